//! The project settings under `grs/`.

use godot::builtin::AnyArray;
use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::PropertyHint;
use grs_core::Space;

const DATABASES: &str = "grs/databases";
const LIVE_RELOAD: &str = "grs/live_reload";

fn radius_setting(space: Space) -> (&'static str, f64) {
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

/// Never in an exported game.
pub fn live_reload() -> bool {
    godot::sys::is_editor_binary()
        && ProjectSettings::singleton().get_setting(LIVE_RELOAD).try_to().unwrap_or(true)
}

pub fn has_autoload() -> bool {
    ProjectSettings::singleton().has_setting("autoload/GRS")
}

/// Makes the settings show in the editor. Values left at their default are not saved.
pub fn declare() {
    let files = format!("{}/{}:*.tres", VariantType::STRING.ord(), PropertyHint::FILE.ord());
    declare_one(
        DATABASES,
        &PackedStringArray::new().to_variant(),
        PropertyHint::TYPE_STRING,
        &files,
    );
    declare_one(LIVE_RELOAD, &true.to_variant(), PropertyHint::NONE, "");
    for (space, unit) in [(Space::Flat, "px"), (Space::Solid, "m")] {
        let (name, default) = radius_setting(space);
        let range = format!("0,{},0.1,or_greater,suffix:{unit}", default * 5.0);
        declare_one(name, &default.to_variant(), PropertyHint::RANGE, &range);
    }
}

fn declare_one(name: &str, default: &Variant, hint: PropertyHint, hint_string: &str) {
    let mut settings = ProjectSettings::singleton();
    if !settings.has_setting(name) {
        settings.set_setting(name, default);
    }
    settings.set_initial_value(name, default);
    settings.set_as_basic(name, true);
    let info: VarDictionary = vdict! {
        "name" => name,
        "type" => default.get_type().ord(),
        "hint" => hint.ord(),
        "hint_string" => hint_string,
    };
    settings.add_property_info(&info);
}
