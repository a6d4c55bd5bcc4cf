//! Finds Linux's release export template, which the export tests need.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::debian;
use super::official::Release;
use crate::paths;

/// Debian's name for both the package and the program.
const NAME: &str = "godot-template-release";

/// Looks for the template in `$GODOT_TEMPLATE`, then beside Godot, then in the cache, which is
/// filled if need be.
pub fn release_template() -> Result<PathBuf> {
    if let Some(chosen) = std::env::var_os("GODOT_TEMPLATE").filter(|path| !path.is_empty()) {
        return Ok(std::path::absolute(chosen)?);
    }
    let beside = super::godot()?.with_file_name(NAME);
    let template = match beside.is_file() {
        true => Ok(beside),
        false if debian::is_here() => debian::program(&paths::cache(), NAME),
        false => Release::templates().fetch(&paths::cache()),
    };
    template.context("cannot fetch an export template; install one and set $GODOT_TEMPLATE to it")
}
