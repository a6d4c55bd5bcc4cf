//! Runs Godot on a project.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use crate::transcript::Transcript;
use crate::{addon, paths, process, setup};

const PATIENCE: Duration = Duration::from_secs(600);

pub struct Project {
    pub folder: PathBuf,
    godot: PathBuf,
}

impl Project {
    pub fn at(folder: &Path) -> Result<Self> {
        Ok(Self { folder: folder.to_owned(), godot: setup::godot()? })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.godot);
        command.arg("--path").arg(&self.folder);
        command
    }

    /// Keeps the user's own editor settings and game data out of it.
    pub fn headless(&self, arguments: &[&str]) -> Result<Transcript> {
        let mut command = self.command();
        let home = self.folder.join(".godot").join("home");
        std::fs::create_dir_all(&home)?;
        for variable in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "APPDATA"] {
            command.env(variable, &home);
        }
        let (status, text) = process::capture(command.arg("--headless").args(arguments), PATIENCE)?;
        Ok(Transcript::new(status.success(), &text))
    }

    /// Runs the editor without a window.
    pub fn editor(&self, arguments: &[&str]) -> Result<Transcript> {
        // Godot aborts at exit if it finds an extension only while scanning (godot#111048).
        let list = self.folder.join(".godot").join("extension_list.cfg");
        if !list.exists() {
            paths::write(&list, format!("res://{}/grs.gdextension\n", addon::FOLDER))?;
        }
        self.headless(&[&["--editor"], arguments].concat())
    }

    pub fn import(&self) -> Result<Transcript> {
        self.editor(&["--import"])
    }
}
