//! Builds the extension's libraries for this machine, and lays out `addons/grs`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::platform::Platform;
use crate::process::{cargo, run};
use crate::product::{self, Binary, Product};
use crate::{bindings, paths};

pub const FOLDER: &str = "addons/grs";
const TEST_PROFILE: &str = "test-zip";

fn build(product: Product, platform: Platform, profile: &str, folder: &str) -> Result<PathBuf> {
    let arguments = ["build", "--locked", "--package", product.package(), "--profile", profile];
    run(bindings::restrict(cargo().args(arguments))?)?;
    Ok(paths::target().join(folder).join(product.file(platform)))
}

/// Builds the editor's library alone, with gdext's strictest checks.
pub fn debug_library() -> Result<Vec<Binary>> {
    let (product, platform) = (Product::Editor, Platform::host()?);
    Ok(vec![Binary { product, platform, path: build(product, platform, "dev", "debug")? }])
}

/// Builds the editor's library and the players', optimised as they are shipped.
pub fn release_libraries() -> Result<Vec<Binary>> {
    let host = Platform::host()?;
    product::build_each(
        &[(Product::Editor, host), (Product::Runtime, host)],
        |product, platform| build(product, platform, product.profile(), product.profile()),
    )
}

/// Builds the editor's library and the players' without optimisation, for the tests of the zip and
/// of exports.
pub fn test_libraries() -> Result<Vec<Binary>> {
    let platform = Platform::host()?;
    let binary = |product| {
        Ok(Binary {
            product,
            platform,
            path: build(product, platform, TEST_PROFILE, TEST_PROFILE)?,
        })
    };
    [Product::Editor, Product::Runtime].into_iter().map(binary).collect()
}

/// Replaces the addon in a project. It is copied, since symbolic links break on Windows.
pub fn install(libraries: &[Binary], project: &Path) -> Result<()> {
    let addon = project.join(FOLDER);
    paths::remove_folder(&addon)?;
    paths::copy_folder(&paths::root().join(FOLDER), &addon)?;
    for Binary { platform, path, .. } in libraries {
        let folder = addon.join("bin").join(platform.name);
        std::fs::create_dir_all(&folder)?;
        std::fs::copy(path, folder.join(path.file_name().unwrap_or_default()))?;
    }
    Ok(())
}
