//! gdformat and gdlint, installed into the cache at one version so that all machines agree.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::{cached, debian};
use crate::paths;
use crate::process::stdout;

const VERSION: &str = "4.5.0";
const DEBIAN_PYTHON: &str = "usr/bin/python3";

pub struct Toolkit {
    python: PathBuf,
    packages: PathBuf,
}

impl Toolkit {
    pub fn formatter(&self) -> Command {
        self.module("gdtoolkit.formatter")
    }

    pub fn linter(&self) -> Command {
        self.module("gdtoolkit.linter")
    }

    fn module(&self, name: &str) -> Command {
        let mut command = Command::new(&self.python);
        command.env("PYTHONPATH", &self.packages).env("PYTHONUTF8", "1").args(["-m", name]);
        command
    }
}

pub fn gdtoolkit() -> Result<Toolkit> {
    let python = python_with_pip()?;
    // Some of its dependencies are compiled for one version of Python.
    let tag = stdout(
        Command::new(&python).args(["-c", "import sys; print(sys.implementation.cache_tag)"]),
    )?;
    let packages =
        cached(&paths::cache(), &format!("gdtoolkit-{VERSION}-{}", tag.trim()), |folder| {
            eprintln!("Installing gdtoolkit {VERSION} into {}", folder.display());
            let mut pip = Command::new(&python);
            pip.args(["-m", "pip", "install", "--quiet", "--target"]).arg(folder);
            stdout(pip.arg(format!("gdtoolkit=={VERSION}"))).map(drop)
        });
    Ok(Toolkit { packages: packages.context("cannot install the GDScript linter")?, python })
}

fn python_with_pip() -> Result<PathBuf> {
    let has_pip =
        |python: &&Path| stdout(Command::new(python).args(["-m", "pip", "--version"])).is_ok();
    if let Some(python) = ["python3", "python", "py"].map(Path::new).into_iter().find(has_pip) {
        return Ok(python.to_owned());
    }
    if !debian::is_here() {
        bail!("the GDScript linter needs Python 3 with pip, and there is none on PATH");
    }
    let folder = cached(&paths::cache(), "python-debian", |folder| {
        debian::unpack(folder, &["python3", "python3-pip"], &[DEBIAN_PYTHON])
    })?;
    Ok(folder.join(DEBIAN_PYTHON))
}
