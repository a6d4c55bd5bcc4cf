//! Finds the recording of a line for its speaker and the player's language.

mod ahead;
mod cache;

use std::sync::{Mutex, PoisonError};

use godot::classes::{AudioStream, FileAccess, ResourceLoader};
use godot::prelude::*;
use grs_core::clip_path::{self, LOCALE};
use grs_core::{ActorId, Cue, Name, locale};

use crate::runtime::RUNTIME;
use crate::{files, settings, translation};
pub use ahead::{clear, end_frame, note_cast, note_line};

static VOICE_LOCALE: Mutex<String> = Mutex::new(String::new());

/// Returns the locale that the game has chosen for the voices, or an empty text.
pub fn voice_locale() -> String {
    VOICE_LOCALE.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

pub fn set_voice_locale(locale: String) {
    *VOICE_LOCALE.lock().unwrap_or_else(PoisonError::into_inner) = locale;
}

/// Returns the locales whose recordings will do, the best first.
fn locales(player: impl FnOnce() -> String, of_text: Option<&str>) -> Vec<String> {
    let (chosen, source) = (voice_locale(), &settings::of_lines().source_language);
    let of_text = of_text.filter(|_| chosen.is_empty());
    let player = if chosen.is_empty() { player() } else { chosen };
    let whole = [&*player].into_iter().chain(of_text).chain([&**source]);
    let mut locales = Vec::new();
    for locale in whole.flat_map(|it| [it, locale::language_of(it)]).map(str::to_owned) {
        if !locales.contains(&locale) {
            locales.push(locale);
        }
    }
    locales
}

fn exists(path: &str) -> bool {
    files::is_local(path)
        && (ResourceLoader::singleton().exists(path) || FileAccess::file_exists(path))
}

/// Returns the first take that exists. A placeholder counts until its real recording is there.
fn existing(pattern: &str, speaker: &str, id: &str, locales: &[String]) -> Option<String> {
    let locales =
        locales.iter().take(if clip_path::has_field(pattern, LOCALE) { usize::MAX } else { 1 });
    let paths = locales.map(|locale| clip_path::fill(pattern, speaker, id, locale));
    let mut paths = paths.flat_map(|path| {
        let scratch = clip_path::scratch_of(&path).filter(|it| *it != path);
        [path].into_iter().chain(scratch)
    });
    paths.find(|path| exists(path)).inspect(|path| files::trust_if_made_from(path, pattern))
}

/// Returns the path of a line's clip, or an empty one if the line has none.
pub fn path_of(actor: ActorId, cue: &Cue, language: Option<&str>) -> String {
    let default = (cue.audio.is_empty() && cue.is_spoken).then(settings::voice_path).flatten();
    let pattern = default.as_deref().unwrap_or(cue.audio);
    if pattern.is_empty() {
        return String::new();
    }
    let [speaker, id] = [cue.speaker, cue.id].map(|it| it.map_or("", Name::as_str));
    let locales = locales(|| translation::locale_of(actor, cue.is_of_story), language);
    // The sheets may write the name with another Turkish i than the scene does.
    let as_in_sheets = || {
        let spelt = RUNTIME.with(|engine| engine.catalog().spelling(cue.speaker?).cloned())?;
        let differs =
            clip_path::file_name_part(spelt.as_str()) != clip_path::file_name_part(speaker);
        existing(pattern, differs.then_some(spelt.as_str())?, id, &locales)
    };
    existing(pattern, speaker, id, &locales).or_else(as_in_sheets).unwrap_or_else(
        || match default {
            Some(_) => String::new(),
            // The path is kept, so that the warning and the game can name it.
            None => clip_path::fill(pattern, speaker, id, &settings::of_lines().source_language),
        },
    )
}

/// Loads a clip, at no cost if it was loaded ahead or has played lately.
pub fn load(path: &str) -> Option<Gd<AudioStream>> {
    if crate::process::on_main_thread() { cache::load(path) } else { files::load_clip(path) }
}
