//! Loads the files that sheets name, without letting them run code.
//!
//! Godot runs any script inside a resource as it loads it. A path that one of the game's own `.tres`
//! databases spells out is trusted, as the game's scenes are. Any other is a mod's, or was built from a
//! fact, and is inspected first.

mod binary;
mod clip_source;
mod inspection;

use std::borrow::Cow;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::{AudioStream, ClassDb, FileAccess, ResourceLoader, Texture2D};
use godot::prelude::*;
use grs_core::bbcode;
use grs_core::database::Database;
use once_cell::sync::Lazy;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::runtime::RUNTIME;
use crate::settings;
pub use clip_source::ClipSource;

/// This limit bounds the memory of a game that builds a new path for each line.
const MOST_REMEMBERED: usize = 4096;

#[derive(Default)]
struct Trust {
    /// The loaded databases that are part of the game, by folder, each with the paths that it
    /// spells out. A set is built when it is first needed.
    own_databases: FxHashMap<String, Option<FxHashSet<String>>>,
    /// Files under `res://` that have passed the inspection.
    passed: FxHashSet<String>,
    reported: FxHashSet<String>,
}

fn trust() -> MutexGuard<'static, Trust> {
    static TRUST: Lazy<Mutex<Trust>> = Lazy::new(Mutex::default);
    TRUST.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Updates which paths are trusted. Call this whenever a database has been loaded, swapped or
/// unloaded.
pub fn note_database(folder: &str, is_in_project: bool) {
    settings::forget();
    let mut trust = trust();
    trust.own_databases.remove(folder);
    trust.own_databases.extend(is_in_project.then(|| (folder.to_owned(), None)));
    trust.passed.clear();
}

/// Returns the clips, images and fonts that a database names.
pub fn paths_in(database: &Database) -> impl Iterator<Item = &str> {
    let lines = database.groups.iter().flat_map(|group| &group.lines);
    let of_lines = lines.flat_map(|it| bbcode::resource_paths(&it.text).chain([it.audio.as_str()]));
    let steps = database.behaviours.iter().flat_map(|behaviour| &behaviour.steps);
    let sounds = steps.filter(|step| step.kind == grs_core::database::performer::StepKind::Sound);
    let portraits = database.actors.iter().map(|actor| actor.portrait.as_str());
    of_lines
        .chain(sounds.map(|step| step.text.as_str()))
        .chain(portraits)
        .filter(|path| !path.is_empty())
}

fn is_trusted(path: &str) -> bool {
    let Trust { own_databases, passed, .. } = &mut *trust();
    let paths_of = |folder: &str| {
        RUNTIME.with(|engine| {
            let own = engine.databases().filter(|it| it.0 == folder);
            own.flat_map(|(_, database)| paths_in(database)).map(str::to_owned).collect()
        })
    };
    let mut own = own_databases.iter_mut();
    passed.contains(path)
        || own.any(|(folder, paths)| paths.get_or_insert_with(|| paths_of(folder)).contains(path))
}

/// Trusts a file of the project if one of the game's own patterns has led to it. Inspecting the clip
/// would take as long as loading it.
pub fn trust_if_made_from(path: &str, pattern: &str) {
    let is_own = || settings::voice_path().is_some_and(|it| *it == *pattern) || is_trusted(pattern);
    if path != pattern && path.starts_with("res://") && is_own() {
        let passed = &mut trust().passed;
        if passed.len() >= MOST_REMEMBERED {
            passed.clear();
        }
        passed.insert(path.to_owned());
    }
}

/// Whether a path could be that of an ordinary file on this machine.
pub fn is_local(path: &str) -> bool {
    inspection::local_path(path).is_some()
}

fn may_load(path: &str) -> bool {
    is_trusted(path) || {
        let has_passed = inspection::holds_only_data(path);
        let passed = &mut trust().passed;
        if has_passed && path.starts_with("res://") && passed.len() < MOST_REMEMBERED {
            passed.insert(path.to_owned());
        }
        has_passed
    }
}

/// Returns true only the first time that it is given a path, so that each path is warned of once.
pub fn is_first_report(path: &str) -> bool {
    let reported = &mut trust().reported;
    reported.len() < MOST_REMEMBERED && reported.insert(path.to_owned())
}

/// This sentence ends a warning, to explain why a file that exists may not have been loaded.
pub const NO_SCRIPTS_HINT: &str = "A file that a mod's sheet or a fact names must hold no script.";

/// Returns the BBCode without the images and fonts whose loading could run code.
pub fn safe_bbcode(text: &str) -> Cow<'_, str> {
    bbcode::without_resources(text, |path| {
        let may_load = may_load(path);
        if !may_load && is_first_report(path) {
            godot_warn!(
                "GRS: there is no image or font at {path}, so its tag is left out. {NO_SCRIPTS_HINT}"
            );
        }
        may_load
    })
}

/// Loads an audio clip, in the current locale's version.
pub fn load_clip(path: &str) -> Option<Gd<AudioStream>> {
    ClipSource::of(path)?.load()
}

/// Loads a picture. One that Godot has not imported, such as a mod's, is read as a plain image file.
pub fn load_picture(path: &str) -> Option<Gd<Texture2D>> {
    let mut loader = ResourceLoader::singleton();
    if may_load(path) && loader.exists_ex(path).type_hint("Texture2D").done() {
        return loader.load_ex(path).type_hint("Texture2D").done()?.try_cast().ok();
    }
    let path = inspection::local_path(path).filter(|it| FileAccess::file_exists(it))?;
    let mut classes = ClassDb::singleton();
    let image = classes.class_call_static("Image", "load_from_file", &[path.to_variant()]);
    image.booleanize().then_some(())?;
    classes.class_call_static("ImageTexture", "create_from_image", &[image]).try_to().ok()
}
