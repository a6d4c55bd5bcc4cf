//! `cargo xtask package` writes the zips of the addon and of the `grs` command.

use std::collections::HashSet;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use zip::write::SimpleFileOptions;

use crate::platform::{PLATFORMS, System};
use crate::process::{cargo, run};
use crate::product::{self, Binary, Product};
use crate::{addon, cross, notices, paths};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

const NOTICES: &str = "THIRD-PARTY-NOTICES.txt";

/// Writes the addon's zip for this machine alone.
pub fn for_host(zip: &Path) -> Result<()> {
    zip_addon(&addon::release_libraries()?, zip)
}

/// Returns the addon's zip, and then one with the `grs` command for each desktop among the systems.
pub fn for_systems(systems: &[System], zip: &Path) -> Result<Vec<PathBuf>> {
    let mut wanted = Vec::new();
    for platform in PLATFORMS.into_iter().filter(|it| systems.contains(&it.system)) {
        wanted.push((Product::Runtime, platform));
        if platform.system.is_desktop() {
            wanted.extend([(Product::Editor, platform), (Product::Command, platform)]);
        }
    }
    let built = product::build_each(&wanted, cross::build)?.into_iter();
    let (commands, libraries): (Vec<_>, Vec<_>) =
        built.partition(|it| it.product == Product::Command);
    zip_addon(&libraries, zip)?;
    [Ok(zip.to_owned())].into_iter().chain(commands.iter().map(zip_command)).collect()
}

/// Writes the addon's zip, which unpacks into a project's top folder.
pub fn zip_addon(libraries: &[Binary], zip: &Path) -> Result<()> {
    let stage = tempfile::tempdir()?;
    addon::install(libraries, stage.path())?;
    let addon = stage.path().join(addon::FOLDER);
    for file in ["CHANGELOG.md", "LICENSE", "README.md"] {
        std::fs::copy(paths::root().join(file), addon.join(file))?;
    }
    paths::copy_folder(&paths::root().join("docs"), &addon.join("docs"))?;
    // This file keeps the manual's pictures out of the user's imports and exports.
    paths::write(&addon.join("docs/.gdignore"), "")?;
    paths::write(&addon.join(NOTICES), notices::text(Product::Editor.package())?)?;

    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for file in paths::files_below(stage.path())? {
        writer.start_file_from_path(&file, SimpleFileOptions::default())?;
        writer.write_all(&paths::read(&stage.path().join(file))?)?;
    }
    paths::write(zip, writer.finish()?.into_inner())
}

fn zip_command(Binary { product, platform, path }: &Binary) -> Result<PathBuf> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, mode, bytes) in [
        (product.file(*platform), 0o755, paths::read(path)?),
        ("LICENSE".into(), 0o644, paths::read(&paths::root().join("LICENSE"))?),
        (NOTICES.into(), 0o644, notices::text(product.package())?.into()),
    ] {
        writer.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        writer.write_all(&bytes)?;
    }
    let zip = zip_path().with_file_name(command_zip(platform.name));
    paths::write(&zip, writer.finish()?.into_inner())?;
    Ok(zip)
}

/// Returns the path of a platform's command zip, relative to the folder of the addon's zip.
pub fn command_zip(platform: &str) -> String {
    format!("command/grs-command-{VERSION}-{platform}.zip")
}

/// Builds a package's program with optimisation, and returns its path.
pub fn program(package: &str, name: &str) -> Result<PathBuf> {
    run(cargo().args(["build", "--locked", "--release", "--package", package]))?;
    Ok(paths::target().join("release").join(name).with_extension(std::env::consts::EXE_EXTENSION))
}

pub fn zip_path() -> PathBuf {
    paths::root().join("dist").join(format!("grs-{VERSION}.zip"))
}

/// Merges zips that each bring their platforms' libraries. If several have a file, the first copy
/// is taken.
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
