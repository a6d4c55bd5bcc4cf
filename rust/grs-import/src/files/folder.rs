//! Where sheets come from: the disk, memory, or a Godot project's files.

use std::io::{self, Read};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use rustc_hash::FxHashSet;

use super::format::Format;

/// The editor plugin's name for its importer.
const SHEET_IMPORTER: &str = "grs.sheet";

/// The language of a project's sheets, unless its setting `grs/source_language` names another.
pub const DEFAULT_LANGUAGE: &str = grs_core::locale::DEFAULT;

pub trait Folder {
    /// Returns the folder as diagnostics name it.
    fn path(&self) -> String;

    fn file_names(&self) -> io::Result<Vec<String>>;

    /// Opens a file, and returns its length in bytes too.
    fn open(&self, file_name: &str) -> io::Result<(impl Read, u64)>;

    /// Whether the file is known to have been a sheet, so that a header that has gone is noticed.
    fn was_sheet(&self, _file_name: &str) -> bool {
        false
    }

    /// Returns the locale that the sheets are written in, which helps to guess a file's encoding.
    fn source_language(&self) -> String {
        DEFAULT_LANGUAGE.to_owned()
    }

    /// Returns the folder on the disk that `res://` stands for, if that is known.
    fn project_root(&self) -> Option<PathBuf> {
        None
    }

    /// Returns the name of the `.tres` that is built from the folder.
    fn database_name(&self) -> String {
        database_file_name(&self.path())
    }
}

/// Returns `FOLDER.tres`. The top of a project has no name, and gets `grs.tres`.
pub fn database_file_name(folder: &str) -> String {
    let name = folder.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    format!("{}.tres", if name.is_empty() || name.ends_with(':') { "grs" } else { name })
}

/// Returns a file of the folder as diagnostics name it.
pub(crate) fn path_in(folder: &impl Folder, file_name: &str) -> String {
    let path = folder.path();
    let separator = if path.is_empty() || path.ends_with('/') { "" } else { "/" };
    format!("{path}{separator}{file_name}")
}

/// Writes a path as messages give it: with `/` on every system, as in Godot.
pub fn path_text(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

pub struct DiskFolder(pub PathBuf);

impl Folder for DiskFolder {
    fn path(&self) -> String {
        path_text(&self.0)
    }

    fn file_names(&self) -> io::Result<Vec<String>> {
        let entries = std::fs::read_dir(&self.0)?.collect::<io::Result<Vec<_>>>()?;
        // Opening a pipe would wait for ever. A broken link stays, to be reported.
        let files =
            entries.iter().filter(|it| it.path().metadata().ok().is_none_or(|it| it.is_file()));
        Ok(files.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect())
    }

    fn open(&self, file_name: &str) -> io::Result<(impl Read, u64)> {
        let file = std::fs::File::open(self.0.join(file_name))?;
        let length = file.metadata()?.len();
        Ok((file, length))
    }
}

/// A folder of files that are held in memory. Diagnostics give their bare names.
pub struct MemoryFolder<'a, T>(pub &'a [(&'a str, T)]);

impl<T: AsRef<[u8]>> Folder for MemoryFolder<'_, T> {
    fn path(&self) -> String {
        String::new()
    }

    fn file_names(&self) -> io::Result<Vec<String>> {
        Ok(self.0.iter().map(|(name, _)| (*name).to_owned()).collect())
    }

    fn open(&self, file_name: &str) -> io::Result<(impl Read, u64)> {
        let file = self.0.iter().find(|(name, _)| *name == file_name);
        let bytes = file.ok_or(io::ErrorKind::NotFound)?.1.as_ref();
        Ok((bytes, bytes.len() as u64))
    }
}

/// A folder as Godot's Import dock has it set up: without the files that it says to keep or skip.
pub struct Imported<F>(pub F);

impl<F: Folder> Imported<F> {
    fn importer(&self, file_name: &str) -> Option<String> {
        let mut settings = String::new();
        let settings_name = format!("{file_name}.import");
        let (file, _) = self.0.open(&settings_name).ok()?;
        file.take(4096).read_to_string(&mut settings).ok()?;
        let importer = settings.lines().find_map(|line| line.strip_prefix("importer="))?;
        Some(importer.trim().trim_matches('"').to_owned())
    }
}

impl<F: Folder> Folder for Imported<F> {
    fn path(&self) -> String {
        self.0.path()
    }

    fn file_names(&self) -> io::Result<Vec<String>> {
        let all = self.0.file_names()?;
        let has_settings: FxHashSet<&str> =
            all.iter().filter_map(|name| name.strip_suffix(".import")).collect();
        let is_left_out = |name: &str| {
            has_settings.contains(name)
                && Format::of(name).is_some()
                && matches!(self.importer(name).as_deref(), Some("keep" | "skip"))
        };
        Ok(all.iter().filter(|name| !is_left_out(name)).cloned().collect())
    }

    fn open(&self, file_name: &str) -> io::Result<(impl Read, u64)> {
        self.0.open(file_name)
    }

    fn was_sheet(&self, file_name: &str) -> bool {
        self.importer(file_name).as_deref() == Some(SHEET_IMPORTER)
    }

    fn source_language(&self) -> String {
        self.0.source_language()
    }

    fn project_root(&self) -> Option<PathBuf> {
        self.0.project_root()
    }
}
