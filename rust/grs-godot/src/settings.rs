//! Reads the project settings under `grs/`.

use std::cell::RefCell;
use std::rc::Rc;

use godot::builtin::AnyArray;
use godot::classes::ProjectSettings;
use godot::prelude::*;
use grs_core::Space;

pub const DATABASES: &str = "grs/databases";
pub const LIVE_RELOAD: &str = "grs/live_reload";
pub const SOURCE_LANGUAGE: &str = "grs/source_language";
pub const VOICE_PATH: &str = "grs/voice_path";
pub const CLIP_CACHE: (&str, i64) = ("grs/clip_cache_megabytes", 32);

/// The settings that every line needs. Reading one takes as long as a tenth of a query.
pub struct OfLines {
    pub source_language: Rc<str>,
    voice_path: Option<Rc<str>>,
    clip_cache_bytes: usize,
}

thread_local! {
    static OF_LINES: RefCell<Option<Rc<OfLines>>> = const { RefCell::new(None) };
}

pub fn of_lines() -> Rc<OfLines> {
    let read_all = || {
        let voice_path = read(VOICE_PATH, "").try_to_relaxed::<String>().unwrap_or_default();
        let megabytes = read(CLIP_CACHE.0, CLIP_CACHE.1).try_to_relaxed::<f64>();
        Rc::new(OfLines {
            source_language: source_language().into(),
            voice_path: Some(voice_path.trim()).filter(|it| !it.is_empty()).map(Rc::from),
            clip_cache_bytes: (megabytes.unwrap_or(CLIP_CACHE.1 as f64) * 1e6) as usize,
        })
    };
    OF_LINES.with_borrow_mut(|known| Rc::clone(known.get_or_insert_with(read_all)))
}

/// Has [`of_lines`] read the settings again. Godot tells of a change only at the end of the frame.
pub fn forget() {
    drop(OF_LINES.take());
}

/// Returns the pattern for the clips of lines with a blank `audio`.
pub fn voice_path() -> Option<Rc<str>> {
    of_lines().voice_path.clone()
}

pub fn clip_cache_bytes() -> usize {
    of_lines().clip_cache_bytes
}

/// Returns the name and the default of the nearby radius setting for 2D or 3D.
pub fn radius_setting(space: Space) -> (&'static str, f64) {
    match space {
        Space::Flat => ("grs/nearby_radius_2d", 600.0),
        Space::Solid => ("grs/nearby_radius_3d", 20.0),
    }
}

/// Returns a setting with any override for one of the game's feature tags.
pub fn read(name: &str, default: impl ToGodot) -> Variant {
    let (mut settings, default) = (ProjectSettings::singleton(), default.to_variant());
    // A setting that is left at its default is not saved, even if it has an override. Godot warns
    // when it is asked for such a one.
    if !settings.has_setting(name) {
        settings.set_setting(name, &default);
        settings.set_initial_value(name, &default);
    }
    settings.get_setting_with_override(name)
}

pub fn nearby_radius(space: Space) -> f64 {
    let (name, default) = radius_setting(space);
    read(name, default).try_to_relaxed().unwrap_or(default)
}

pub fn databases() -> Vec<GString> {
    paths_in(&read(DATABASES, PackedStringArray::new()))
}

pub fn paths_in(setting: &Variant) -> Vec<GString> {
    let paths = match setting.get_type() {
        VariantType::NIL => Vec::new(),
        VariantType::PACKED_STRING_ARRAY => setting.to::<PackedStringArray>().to_vec(),
        VariantType::ARRAY => {
            setting.to::<AnyArray>().iter_shared().map(|it| it.stringify()).collect()
        }
        _ => vec![setting.stringify()],
    };
    paths.into_iter().filter(|path| !path.is_empty()).collect()
}

/// Returns whether live reload is on. It is never on in an exported game.
pub fn live_reload() -> bool {
    godot::sys::is_editor_binary() && read(LIVE_RELOAD, true).try_to().unwrap_or(true)
}

/// Returns the locale that the project's sheets are written in.
pub fn source_language() -> String {
    let setting = read(SOURCE_LANGUAGE, grs_import::DEFAULT_LANGUAGE);
    let language = setting.try_to_relaxed().ok().filter(|it: &String| !it.is_empty());
    language.unwrap_or_else(|| grs_import::DEFAULT_LANGUAGE.to_owned())
}

pub fn has_autoload() -> bool {
    ProjectSettings::singleton().has_setting("autoload/GRS")
}
