//! Reads the project settings under `grs/`.

use godot::builtin::AnyArray;
use godot::classes::ProjectSettings;
use godot::prelude::*;
use grs_core::Space;

pub const DATABASES: &str = "grs/databases";
pub const LIVE_RELOAD: &str = "grs/live_reload";
pub const SOURCE_LANGUAGE: &str = "grs/source_language";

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
    setting.try_to_relaxed().unwrap_or_else(|_| grs_import::DEFAULT_LANGUAGE.to_owned())
}

pub fn has_autoload() -> bool {
    ProjectSettings::singleton().has_setting("autoload/GRS")
}
