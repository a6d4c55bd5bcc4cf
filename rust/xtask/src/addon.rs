//! Builds the extension's libraries for this machine, and lays out `addons/grs`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::platform::Platform;
use crate::process::{cargo, run};
use crate::{bindings, paths};

pub const FOLDER: &str = "addons/grs";

/// The package of the library that the editor loads.
pub const EDITOR: &str = "grs-editor";
/// The package of the library that exports get.
pub const RUNTIME: &str = "grs-runtime";

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    /// The editor's library alone, with gdext's strictest checks.
    Debug,
    Release,
}

/// A built library or program.
pub struct Binary {
    pub platform: Platform,
    pub path: PathBuf,
}

pub fn library_file(platform: Platform, package: &str) -> String {
    platform.system.library_file(&package.replace('-', "_"))
}

pub fn build(profile: Profile) -> Result<Vec<Binary>> {
    let platform = Platform::host()?;
    let (name, folder, packages) = match profile {
        Profile::Debug => ("dev", "debug", &[EDITOR][..]),
        Profile::Release => ("release", "release", &[EDITOR, RUNTIME][..]),
    };
    // One at a time, or cargo would give both the features of the editor's.
    let build = |package: &&str| {
        let arguments = ["build", "--locked", "--package", package, "--profile", name];
        run(bindings::restrict(cargo().args(arguments))?)?;
        let path = paths::target().join(folder).join(library_file(platform, package));
        Ok(Binary { platform, path })
    };
    packages.iter().map(build).collect()
}

/// Replaces the addon in a project. It is copied, since symbolic links break on Windows.
pub fn install(libraries: &[Binary], project: &Path) -> Result<()> {
    let addon = project.join(FOLDER);
    paths::remove_folder(&addon)?;
    paths::copy_folder(&paths::root().join(FOLDER), &addon)?;
    for Binary { platform, path } in libraries {
        let folder = addon.join("bin").join(platform.name);
        std::fs::create_dir_all(&folder)?;
        std::fs::copy(path, folder.join(path.file_name().unwrap_or_default()))?;
    }
    Ok(())
}
