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

pub fn nearby_radius(space: Space) -> f64 {
    let (name, default) = radius_setting(space);
    ProjectSettings::singleton().get_setting(name).try_to_relaxed().unwrap_or(default)
}

pub fn databases() -> Vec<GString> {
    let setting = ProjectSettings::singleton().get_setting(DATABASES);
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
    godot::sys::is_editor_binary()
        && ProjectSettings::singleton().get_setting(LIVE_RELOAD).try_to().unwrap_or(true)
}

/// Returns the locale that the project's sheets are written in.
pub fn source_language() -> String {
    let setting = ProjectSettings::singleton().get_setting(SOURCE_LANGUAGE);
    setting.try_to_relaxed().unwrap_or_else(|_| grs_import::DEFAULT_LANGUAGE.to_owned())
}

pub fn has_autoload() -> bool {
    ProjectSettings::singleton().has_setting("autoload/GRS")
}
