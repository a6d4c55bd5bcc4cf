//! What GRS builds for its users.

use std::path::PathBuf;

use anyhow::Result;

use crate::platform::Platform;

#[derive(Clone, Copy, PartialEq)]
pub enum Product {
    /// The library that the editor loads.
    Editor,
    /// The library that exports get.
    Runtime,
    Command,
}

/// A product as it was built.
pub struct Binary {
    pub product: Product,
    pub platform: Platform,
    pub path: PathBuf,
}

impl Product {
    pub fn package(self) -> &'static str {
        match self {
            Self::Editor => "grs-editor",
            Self::Runtime => "grs-runtime",
            Self::Command => "grs-cli",
        }
    }

    /// Returns the product's optimised cargo profile, which also names its output folder.
    pub fn profile(self) -> &'static str {
        if self == Self::Runtime { "runtime" } else { "release" }
    }

    pub fn file(self, platform: Platform) -> String {
        match self {
            Self::Command => platform.system.program_file("grs"),
            _ => platform.system.library_file(&self.package().replace('-', "_")),
        }
    }
}

/// Builds the products in parallel, since linking keeps only one core busy and cargo can work on
/// two profiles at once.
pub fn build_each(
    wanted: &[(Product, Platform)],
    build: impl Fn(Product, Platform) -> Result<PathBuf> + Sync,
) -> Result<Vec<Binary>> {
    let build_profile = |profile: &str| -> Result<Vec<Binary>> {
        let ours = wanted.iter().filter(|(product, _)| product.profile() == profile);
        ours.map(|&(product, platform)| {
            Ok(Binary { product, platform, path: build(product, platform)? })
        })
        .collect()
    };
    std::thread::scope(|scope| {
        let runtimes = scope.spawn(|| build_profile("runtime"));
        let mut built = build_profile("release")?;
        built.extend(runtimes.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        Ok(built)
    })
}
