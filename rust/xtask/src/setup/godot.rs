//! Finds Godot: `$GODOT`, then `PATH`, then the cache, which is filled if need be.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::official::Release;
use super::{debian, is_complete};
use crate::{paths, process};

/// The oldest Godot that will do, since the library is built against its API.
const OLDEST: (u32, u32) = (4, 6);

pub fn godot() -> Result<PathBuf> {
    Finder {
        chosen: env::var_os("GODOT").filter(|path| !path.is_empty()).map(PathBuf::from),
        search_path: env::var_os("PATH").unwrap_or_default(),
        cache: paths::cache(),
        use_debian: debian::is_here(),
        release: Release::for_this_machine(),
    }
    .find()
}

pub struct Finder {
    pub chosen: Option<PathBuf>,
    pub search_path: OsString,
    pub cache: PathBuf,
    pub use_debian: bool,
    pub release: Option<Release>,
}

impl Finder {
    pub fn find(&self) -> Result<PathBuf> {
        if let Some(chosen) = &self.chosen {
            let is_bare_name = chosen.components().count() == 1;
            let chosen = if is_bare_name { chosen.clone() } else { std::path::absolute(chosen)? };
            return checked(chosen).context("$GODOT names a program that cannot be used");
        }
        let names = ["godot", "godot4"].map(|name| format!("{name}{}", env::consts::EXE_SUFFIX));
        let folders = env::split_paths(&self.search_path);
        let candidates = folders.flat_map(|folder| names.clone().map(|name| folder.join(name)));
        for candidate in candidates.filter(|candidate| candidate.is_file()) {
            match checked(candidate) {
                Ok(godot) => return Ok(godot),
                Err(why) => eprintln!("Passing over a Godot on PATH: {why}"),
            }
        }
        self.fetch().context("cannot fetch Godot; install it yourself and set $GODOT to it")
    }

    fn fetch(&self) -> Result<PathBuf> {
        let has_official =
            self.release.as_ref().is_some_and(|it| is_complete(&self.cache.join(&it.archive)));
        if self.use_debian && !has_official {
            match debian::program(&self.cache, "godot").and_then(checked) {
                Ok(godot) => return Ok(godot),
                Err(why) => eprintln!("Debian's Godot is not to be had: {why:#}"),
            }
        }
        let release =
            self.release.as_ref().context("there is no official build for this machine")?;
        checked(release.fetch(&self.cache)?)
    }
}

fn checked(godot: PathBuf) -> Result<PathBuf> {
    let output = process::stdout(Command::new(&godot).args(["--headless", "--version"]))?;
    let printed = output.lines().last().unwrap_or_default();
    let mut numbers = printed.split('.').map(|number| number.parse::<u32>().ok());
    let version = numbers.next().flatten().zip(numbers.next().flatten());
    ensure!(
        version.is_some_and(|version| version.0 == OLDEST.0 && version >= OLDEST),
        "{} has the version `{printed}`, and GRS needs Godot {}.{} or a later 4.x",
        godot.display(),
        OLDEST.0,
        OLDEST.1
    );
    Ok(godot)
}
