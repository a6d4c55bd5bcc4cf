//! Builds the extension library and lays out `addons/grs`.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::paths;
use crate::process::{cargo, run};

pub const FOLDER: &str = "addons/grs";

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    /// With gdext's strictest checks.
    Debug,
    Release,
}

/// Returns the built library.
pub fn build(profile: Profile) -> Result<PathBuf> {
    let (name, folder) = match profile {
        Profile::Debug => ("dev", "debug"),
        Profile::Release => ("release", "release"),
    };
    run(cargo().args(["build", "--locked", "--package", "grs-godot", "--profile", name]))?;
    Ok(paths::target().join(folder).join(library_name()))
}

fn library_name() -> String {
    format!("{DLL_PREFIX}grs_godot{DLL_SUFFIX}")
}

/// Replaces the addon in a project. It is copied, since symbolic links break on Windows.
pub fn install(library: &Path, project: &Path) -> Result<()> {
    let addon = project.join(FOLDER);
    paths::remove_folder(&addon)?;
    paths::copy_folder(&paths::root().join(FOLDER), &addon)?;
    let binaries = addon.join("bin").join(format!("{OS}-{ARCH}"));
    std::fs::create_dir_all(&binaries)?;
    std::fs::copy(library, binaries.join(library_name()))?;
    Ok(())
}
