//! Tests of the zip for all platforms. `docs/architecture.md` says what they need.
#![cfg(test)]

mod binaries;
mod browser;
mod csharp;
mod engines;
mod games;
#[path = "../real_godot/libraries.rs"]
mod libraries;
#[path = "../real_godot/scratch.rs"]
#[expect(dead_code, reason = "the tests in `real_godot` use the rest")]
mod scratch;

use std::path::PathBuf;

use once_cell::sync::Lazy;
use xtask::package;
use xtask::platform::System;

/// The zip that `$GRS_ZIP` names, or else the one that `cargo xtask package --all` makes.
static ZIP: Lazy<PathBuf> = Lazy::new(|| match std::env::var_os("GRS_ZIP") {
    Some(zip) => xtask::paths::root().join(zip),
    None => package::for_systems(&System::WITHOUT_SDK, &package::zip_path()).unwrap().remove(0),
});

/// Returns the path in an environment variable, and fails the test if the variable is not set.
fn given(variable: &str, what: &str) -> PathBuf {
    let path = std::env::var_os(variable).unwrap_or_else(|| panic!("set ${variable} to {what}"));
    xtask::paths::root().join(path)
}
