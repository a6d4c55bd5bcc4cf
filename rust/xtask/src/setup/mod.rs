//! Finds or fetches the tools that Rust does not bring.

pub mod cross;
mod debian;
mod godot;
pub mod official;
mod python;
mod template;
mod toolkit;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Result;
pub use godot::{Finder, godot};
pub use template::release_template;
pub use toolkit::{Toolkit, gdtoolkit};

use crate::paths;

const COMPLETE: &str = "complete";

/// Fills a folder of the cache once, even if several processes ask at the same time. What an
/// interrupted attempt left behind is thrown away.
fn cached(cache: &Path, name: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    std::fs::create_dir_all(cache)?;
    let folder = std::path::absolute(cache.join(name))?;
    let lock = File::create(cache.join(format!("{name}.lock")))?;
    lock.lock()?;
    if !is_complete(&folder) {
        paths::remove_folder(&folder)?;
        std::fs::create_dir_all(&folder)?;
        fill(&folder)?;
        paths::write(&folder.join(COMPLETE), "")?;
    }
    Ok(folder)
}

fn is_complete(folder: &Path) -> bool {
    folder.join(COMPLETE).exists()
}
