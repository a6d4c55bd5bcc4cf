//! Runs Godot on a project.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use crate::transcript::Transcript;
use crate::{addon, paths, process, setup};

const PATIENCE: Duration = Duration::from_secs(600);

/// The variables by which Godot finds the user's own folders on Linux, Windows and macOS.
const HOMES: [&str; 6] =
    ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "APPDATA", "LOCALAPPDATA", "HOME"];

pub struct Project {
    pub folder: PathBuf,
    pub godot: PathBuf,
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

    /// Runs Godot without a window, and apart from the user's own editor settings and game data.
    pub fn headless(&self, arguments: &[&str]) -> Result<Transcript> {
        let mut command = self.command();
        let home = self.folder.join(".godot").join("home");
        std::fs::create_dir_all(&home)?;
        command.envs(HOMES.map(|variable| (variable, &home)));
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

    /// Sets up the Linux release export that [`Self::export`] makes. `filter` chooses its files.
    pub fn add_export_preset(&self, filter: &str) -> Result<()> {
        let processor = if cfg!(target_arch = "aarch64") { "arm64" } else { "x86_64" };
        let options = format!("binary_format/architecture=\"{processor}\"");
        self.add_preset_for("Linux", &setup::release_template()?, filter, &options)
    }

    /// Writes the project's one export preset, `Game`. `platform` is a name from Godot's export
    /// dialog.
    pub fn add_preset_for(
        &self,
        platform: &str,
        template: &Path,
        filter: &str,
        options: &str,
    ) -> Result<()> {
        let preset = format!(
            "[preset.0]\nname=\"Game\"\nplatform=\"{platform}\"\nrunnable=true\n{filter}\n\
             exclude_filter=\"\"\n[preset.0.options]\n\
             custom_template/release={template:?}\ncustom_template/debug={template:?}\n{options}\n"
        );
        paths::write(&self.folder.join("export_presets.cfg"), preset)?;
        paths::write(&self.folder.join("out/.gdignore"), "")
    }

    pub fn export(&self) -> Result<Transcript> {
        self.editor(&["--export-release", "Game", "out/game"])
    }

    /// Returns the command that runs the exported game without a window.
    pub fn exported_command(&self) -> Command {
        let mut command = Command::new(self.folder.join("out/game"));
        command.arg("--headless").env("XDG_DATA_HOME", self.folder.join("out"));
        command
    }

    pub fn import(&self) -> Result<Transcript> {
        self.editor(&["--import"])
    }
}
