//! `cargo xtask package`.

use std::io::{Cursor, Write};
use std::path::PathBuf;

use anyhow::Result;
use zip::write::SimpleFileOptions;

use crate::addon::{self, Profile};
use crate::{notices, paths};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Returns the zip, which unpacks into a project's top folder.
pub fn build() -> Result<PathBuf> {
    let stage = tempfile::tempdir()?;
    addon::install(&addon::build(Profile::Release)?, stage.path())?;
    let addon = stage.path().join(addon::FOLDER);
    for file in ["LICENSE", "README.md"] {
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
    let path = paths::root().join("dist").join(format!("grs-{VERSION}.zip"));
    paths::write(&path, zip.finish()?.into_inner())?;
    Ok(path)
}
