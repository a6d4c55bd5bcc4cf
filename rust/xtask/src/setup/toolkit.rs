//! gdformat and gdlint, installed into the cache at one version so that all machines agree.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::python::Python;

pub struct Toolkit {
    python: Python,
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
        let mut command = self.python.command();
        command.env("PYTHONPATH", &self.packages).args(["-m", name]);
        command
    }
}

pub fn gdtoolkit() -> Result<Toolkit> {
    let install =
        |python: Python| Ok(Toolkit { packages: python.install(&["gdtoolkit==4.5.0"])?, python });
    Python::with_pip().and_then(install).context("cannot install the GDScript linter")
}
