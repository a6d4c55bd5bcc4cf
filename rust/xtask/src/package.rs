//! `cargo xtask package`.

use std::collections::HashSet;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use zip::write::SimpleFileOptions;

use crate::addon::{self, Profile};
use crate::process::{cargo, run};
use crate::{notices, paths};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Returns the zip, which unpacks into a project's top folder.
pub fn build() -> Result<PathBuf> {
    let stage = tempfile::tempdir()?;
    addon::install(&addon::build(Profile::Release)?, stage.path())?;
    let addon = stage.path().join(addon::FOLDER);
    for file in ["CHANGELOG.md", "LICENSE", "README.md"] {
        std::fs::copy(paths::root().join(file), addon.join(file))?;
    }
    paths::copy_folder(&paths::root().join("docs"), &addon.join("docs"))?;
    // Keeps the manual's pictures out of the user's imports and exports.
    let ignore = PathBuf::from(addon::FOLDER).join("docs").join(".gdignore");
    paths::write(&stage.path().join(&ignore), "")?;
    paths::write(&addon.join("THIRD-PARTY-NOTICES.txt"), notices::text()?)?;

    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for file in paths::files_below(stage.path())?.into_iter().chain([ignore]) {
        zip.start_file_from_path(&file, SimpleFileOptions::default())?;
        zip.write_all(&paths::read(&stage.path().join(file))?)?;
    }
    paths::write(&zip_path(), zip.finish()?.into_inner())?;
    Ok(zip_path())
}

/// Builds a package's program with optimisation, and returns it.
pub fn program(package: &str, name: &str) -> Result<PathBuf> {
    run(cargo().args(["build", "--locked", "--release", "--package", package]))?;
    Ok(paths::target().join("release").join(name).with_extension(std::env::consts::EXE_EXTENSION))
}

pub fn zip_path() -> PathBuf {
    paths::root().join("dist").join(format!("grs-{VERSION}.zip"))
}

/// Each zip brings its platform's library. Of a file that several have, the first is taken.
pub fn merge(zips: &[PathBuf], merged_path: &Path) -> Result<()> {
    let mut merged = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut names = HashSet::new();
    for path in zips {
        let mut zip = zip::ZipArchive::new(Cursor::new(paths::read(path)?))?;
        for index in 0..zip.len() {
            let file = zip.by_index_raw(index)?;
            if names.insert(file.name_raw().to_owned()) {
                merged.raw_copy_file(file)?;
            }
        }
    }
    paths::write(merged_path, merged.finish()?.into_inner())
}
