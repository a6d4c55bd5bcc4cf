//! Throwaway Godot projects outside the checkout.

use std::ops::Deref;
use std::path::PathBuf;

use once_cell::sync::Lazy;
use tempfile::TempDir;
use xtask::addon::{self, Profile};
use xtask::paths;
use xtask::project::Project;
use xtask::transcript::Transcript;

static LIBRARY: Lazy<PathBuf> = Lazy::new(|| addon::build(Profile::Debug).unwrap());

pub const WITH_PLUGIN: &str = "config_version=5\n\n[editor_plugins]\n\n\
    enabled=PackedStringArray(\"res://addons/grs/plugin.cfg\")\n";

pub struct Scratch {
    project: Project,
    _folder: TempDir,
}

impl Deref for Scratch {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

impl Scratch {
    pub fn without_addon() -> Self {
        let folder = tempfile::Builder::new().prefix("grs test ").tempdir().unwrap();
        Self { project: Project::at(folder.path()).unwrap(), _folder: folder }
    }

    /// An empty project with the plugin enabled.
    pub fn new() -> Self {
        let scratch = Self::without_addon();
        scratch.write("project.godot", WITH_PLUGIN);
        scratch.install_addon();
        scratch
    }

    /// A copy of a project in the checkout.
    pub fn copy_of(folder: &str) -> Self {
        let scratch = Self::without_addon();
        paths::copy_folder(&paths::root().join(folder), &scratch.folder).unwrap();
        scratch.install_addon();
        scratch
    }

    pub fn install_addon(&self) {
        addon::install(&LIBRARY, &self.folder).unwrap();
    }

    pub fn write(&self, file: &str, text: &str) {
        paths::write(&self.folder.join(file), text).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        String::from_utf8(paths::read(&self.folder.join(file)).unwrap()).unwrap()
    }

    pub fn remove(&self, file: &str) {
        std::fs::remove_file(self.folder.join(file)).unwrap();
    }

    pub fn files_in(&self, folder: &str) -> Vec<String> {
        let files = paths::files_below(&self.folder.join(folder)).unwrap();
        files.iter().map(|file| file.display().to_string()).collect()
    }

    pub fn import_cleanly(&self) -> String {
        self.import().and_then(Transcript::clean).unwrap().text
    }

    /// Runs a scene whose root has this script.
    pub fn play(&self, script: &str) -> Transcript {
        self.write("game.gd", script);
        self.write(
            "game.tscn",
            "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://game.gd\" id=\"1\"]\n\
             [node name=\"Game\" type=\"Node\"]\nscript = ExtResource(\"1\")\n",
        );
        self.headless(&["--fixed-fps", "60", "--quit-after", "900", "res://game.tscn"]).unwrap()
    }
}
