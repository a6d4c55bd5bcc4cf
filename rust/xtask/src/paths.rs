//! The paths of the checkout and the cache, and helpers that read, write and copy files.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use walkdir::WalkDir;

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).map(Path::to_owned).unwrap_or_default()
}

pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// Returns the folder where fetched tools are kept, for all checkouts.
pub fn cache() -> PathBuf {
    let set = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let general = set("XDG_CACHE_HOME")
        .or_else(|| set("LOCALAPPDATA"))
        .or_else(|| Some(env::home_dir()?.join(".cache")));
    set("GRS_CACHE").unwrap_or_else(|| general.unwrap_or_else(target).join("grs"))
}

/// Returns the files below a folder, sorted and relative to it, without hidden ones such as
/// `.godot`. A `.gdignore` is kept, since it is part of a project.
pub fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    let is_kept = |name: &str| !name.starts_with('.') || name == ".gdignore";
    for entry in walk.filter_entry(|entry| is_kept(&entry.file_name().to_string_lossy())) {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.path().strip_prefix(folder)?.to_owned());
        }
    }
    Ok(files)
}

/// Writes a file, and makes any missing folders above it.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    files_below(from)?.iter().try_for_each(|file| write(&to.join(file), read(&from.join(file))?))
}

/// Removes a folder with its contents, if it exists.
pub fn remove_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)
            .with_context(|| format!("cannot remove {}", folder.display()))?;
    }
    Ok(())
}
