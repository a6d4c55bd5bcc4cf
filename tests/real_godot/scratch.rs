//! Throwaway Godot projects outside the checkout.

use std::ops::Deref;
use std::path::{Path, PathBuf};

use once_cell::sync::Lazy;
use tempfile::TempDir;
use xtask::product::Binary;
use xtask::project::Project;
use xtask::transcript::Transcript;
use xtask::{addon, package, paths};

static LIBRARY: Lazy<Vec<Binary>> = Lazy::new(|| addon::debug_library().unwrap());

/// The addon's zip. It is not written to `dist`, where it would replace a zip for all platforms.
pub static ZIP: Lazy<PathBuf> = Lazy::new(|| {
    let zip = Path::new(env!("CARGO_TARGET_TMPDIR")).join("grs.zip");
    package::zip_addon(&addon::test_libraries().unwrap(), &zip).unwrap();
    zip
});

const WITH_PLUGIN: &str = "config_version=5\n\n[editor_plugins]\n\n\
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

    /// Makes an empty project with the plugin enabled.
    pub fn new() -> Self {
        let scratch = Self::without_addon();
        scratch.write("project.godot", WITH_PLUGIN);
        scratch.install_addon();
        scratch
    }

    /// Makes an empty project with the packaged addon, which has the players' library too.
    pub fn from_zip() -> Self {
        Self::with_addon_from(&ZIP)
    }

    pub fn with_addon_from(zip: &Path) -> Self {
        let scratch = Self::without_addon();
        scratch.write("project.godot", WITH_PLUGIN);
        scratch.unzip(zip);
        scratch
    }

    pub fn unzip(&self, zip: &Path) {
        let zip = std::fs::File::open(zip).unwrap();
        zip::ZipArchive::new(zip).unwrap().extract(&self.folder).unwrap();
    }

    /// Copies a project of the checkout.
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

    /// Copies a file from below `tests`.
    pub fn bring(&self, source: &str, file: &str) {
        let bytes = paths::read(&paths::root().join("tests").join(source)).unwrap();
        paths::write(&self.folder.join(file), bytes).unwrap();
    }

    pub fn add_settings(&self, settings: &str) {
        self.write("project.godot", &format!("{}\n{settings}\n", self.read("project.godot")));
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

    /// Opens the editor with a script from `editor_driver` as a plugin, after those in `plugins`.
    pub fn drive(&self, script: &str, plugins: &[&str]) {
        self.add_driver(script, plugins);
        self.editor(&["--quit-after", "15000"]).unwrap().passed_tests().unwrap();
    }

    /// Enables a script from `editor_driver` as a plugin, for every later run of the editor.
    pub fn add_driver(&self, script: &str, plugins: &[&str]) {
        let driver = self.folder.join("addons/driver");
        paths::copy_folder(&paths::root().join("tests/editor_driver"), &driver).unwrap();
        let about = "name=\"Driver\"\ndescription=\"\"\nauthor=\"\"\nversion=\"\"";
        self.write(
            "addons/driver/plugin.cfg",
            &format!("[plugin]\n{about}\nscript=\"{script}.gd\""),
        );
        self.enable(&[plugins, &["driver"]].concat());
    }

    /// Enables these plugins alone, each by its folder in `addons`.
    pub fn enable(&self, plugins: &[&str]) {
        let files: Vec<_> =
            plugins.iter().map(|it| format!("\"res://addons/{it}/plugin.cfg\"")).collect();
        self.add_settings(&format!(
            "[editor_plugins]\nenabled=PackedStringArray({})",
            files.join(", ")
        ));
    }

    /// Adds `game.tscn`, whose root has the script `game.gd`.
    pub fn add_game_scene(&self) {
        self.write(
            "game.tscn",
            "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://game.gd\" id=\"1\"]\n\
             [node name=\"Game\" type=\"Node\"]\nscript = ExtResource(\"1\")\n",
        );
    }

    /// Runs a script for 15 seconds of game time.
    pub fn play(&self, script: &str) -> Transcript {
        self.write("game.gd", script);
        self.add_game_scene();
        self.headless(&["--fixed-fps", "60", "--quit-after", "1800", "res://game.tscn"]).unwrap()
    }
}
