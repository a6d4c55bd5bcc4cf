//! Installs Python packages into the cache.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::{cached, debian};
use crate::paths;
use crate::process::stdout;

/// The program and arguments that start Python.
pub struct Python(Command);

impl Python {
    pub fn command(&self) -> Command {
        let mut command = Command::new(self.0.get_program());
        command.args(self.0.get_args()).env("PYTHONUTF8", "1");
        command
    }

    pub fn with_pip() -> Result<Self> {
        let mut on_path = ["python3", "python", "py"].into_iter().map(|it| Self(Command::new(it)));
        let has_pip =
            |python: &Self| stdout(python.command().args(["-m", "pip", "--version"])).is_ok();
        if let Some(python) = on_path.find(has_pip) {
            return Ok(python);
        }
        ensure!(debian::is_here(), "there is no Python 3 with pip on PATH");
        let unpack = |folder: &Path| debian::unpack(folder, &["python3", "python3-pip"]);
        debian::command(&cached(&paths::cache(), "python-debian", unpack)?, "usr/bin/python3")
            .map(Self)
    }

    /// Installs packages that are given as `NAME==VERSION`, and returns the folder that holds them.
    pub fn install(&self, packages: &[&str]) -> Result<PathBuf> {
        // Some packages are compiled for one version of Python.
        let tag =
            stdout(self.command().args(["-c", "import sys; print(sys.implementation.cache_tag)"]))?;
        let name = format!("{}-{}", packages.join("-").replace("==", "-"), tag.trim());
        cached(&paths::cache(), &name, |folder| {
            eprintln!("Installing {} into {}", packages.join(" "), folder.display());
            let mut pip = self.command();
            pip.args(["-m", "pip", "install", "--quiet", "--target"]).arg(folder);
            stdout(pip.args(packages)).map(drop)
        })
    }
}
