//! gdformat and gdlint, installed into the cache at one version so that all machines agree.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::{cached, debian};
use crate::paths;
use crate::process::stdout;

const VERSION: &str = "4.5.0";

pub struct Toolkit {
    python: Python,
    packages: PathBuf,
}

/// The program and arguments that start Python.
struct Python(Command);

impl Python {
    fn command(&self) -> Command {
        let mut command = Command::new(self.0.get_program());
        command.args(self.0.get_args()).env("PYTHONUTF8", "1");
        command
    }

    fn with_pip() -> Result<Self> {
        let mut on_path = ["python3", "python", "py"].into_iter().map(|it| Self(Command::new(it)));
        let has_pip =
            |python: &Self| stdout(python.command().args(["-m", "pip", "--version"])).is_ok();
        if let Some(python) = on_path.find(has_pip) {
            return Ok(python);
        }
        ensure!(
            debian::is_here(),
            "the GDScript linter needs Python 3 with pip, and there is none on PATH"
        );
        let unpack = |folder: &Path| debian::unpack(folder, &["python3", "python3-pip"]);
        debian::command(&cached(&paths::cache(), "python-debian", unpack)?, "usr/bin/python3")
            .map(Self)
    }
}

impl Toolkit {
    pub fn formatter(&self) -> Command {
        self.module("gdtoolkit.formatter")
    }

    pub fn linter(&self) -> Command {
        self.module("gdtoolkit.linter")
    }

    fn module(&self, name: &str) -> Command {
        let mut command = self.python.command();
        command.env("PYTHONPATH", &self.packages).args(["-m", name]);
        command
    }
}

pub fn gdtoolkit() -> Result<Toolkit> {
    let python = Python::with_pip()?;
    // Some of its dependencies are compiled for one version of Python.
    let tag =
        stdout(python.command().args(["-c", "import sys; print(sys.implementation.cache_tag)"]))?;
    let install = |folder: &Path| {
        eprintln!("Installing gdtoolkit {VERSION} into {}", folder.display());
        let mut pip = python.command();
        pip.args(["-m", "pip", "install", "--quiet", "--target"]).arg(folder);
        stdout(pip.arg(format!("gdtoolkit=={VERSION}"))).map(drop)
    };
    let packages = cached(&paths::cache(), &format!("gdtoolkit-{VERSION}-{}", tag.trim()), install);
    Ok(Toolkit { packages: packages.context("cannot install the GDScript linter")?, python })
}
