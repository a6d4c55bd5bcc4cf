//! Exports a project with the zip for each platform, and runs it there.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use xtask::transcript::Transcript;
use xtask::{paths, process, setup};

use crate::scratch::Scratch;
use crate::{ZIP, browser, given};

pub const PATIENCE: Duration = Duration::from_secs(1800);

const EVERYTHING: &str =
    "export_filter=\"all_resources\"\ninclude_filter=\"\"\nscript_export_mode=0";

#[derive(Clone, Copy, PartialEq)]
pub enum Engine {
    Linux,
    Windows,
    Arm64,
    Web,
}

/// Copies a project of the checkout, and gives it the zip's addon.
pub fn copy_of(folder: &str) -> Scratch {
    let project = Scratch::without_addon();
    paths::copy_folder(&paths::root().join(folder), &project.folder).unwrap();
    paths::remove_folder(&project.folder.join("addons")).unwrap();
    project.unzip(&ZIP);
    project
}

impl Engine {
    pub fn template(self) -> PathBuf {
        match self {
            Self::Linux => setup::release_template().unwrap(),
            Self::Windows => given("GODOT_WINDOWS", "an export template for Windows x86-64"),
            Self::Arm64 => given("GODOT_ARM64", "an export template for Linux arm64"),
            Self::Web => given("GODOT_WEB", "a web template's zip, with extensions and no threads"),
        }
    }

    fn file(self) -> &'static str {
        match self {
            Self::Linux => "out/game",
            Self::Windows => "out/game.exe",
            Self::Arm64 => "out/game.arm64",
            Self::Web => "out/game.html",
        }
    }

    pub fn export(self, project: &Scratch) {
        let (platform, options) = match self {
            Self::Linux => ("Linux", ""),
            Self::Windows => ("Windows Desktop", "application/modify_resources=false"),
            Self::Arm64 => ("Linux", "binary_format/architecture=\"arm64\""),
            Self::Web => ("Web", ""),
        };
        project.add_preset_for(platform, &self.template(), EVERYTHING, options).unwrap();
        project.editor(&["--export-release", "Game", self.file()]).unwrap().clean().unwrap();
    }

    /// Runs the export without a window, as fast as it goes.
    pub fn run(self, project: &Scratch, arguments: &[&str]) -> Transcript {
        let arguments =
            [&["--display-driver", "headless", "--fixed-fps", "60", "--"], arguments].concat();
        let game = project.folder.join(self.file());
        let mut command = match self {
            Self::Web => return browser::run(&game, &arguments),
            Self::Linux => Command::new(game),
            Self::Windows | Self::Arm64 => self.emulated(game),
        };
        command
            .arg("--headless")
            .args(arguments)
            .envs(["XDG_DATA_HOME", "WINEPREFIX"].map(|it| (it, project.folder.join("out/home"))));
        let (status, text) = process::capture(&mut command, PATIENCE).unwrap();
        Transcript::new(status.success(), &text)
    }

    pub fn emulated(self, program: PathBuf) -> Command {
        let mut command = Command::new(if self == Self::Windows { "wine" } else { "qemu-aarch64" });
        command.arg(program).env("WINEDEBUG", "-all");
        command
    }
}
