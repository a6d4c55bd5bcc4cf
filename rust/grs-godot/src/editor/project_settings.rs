//! Adds GRS's entries to the Project Settings dialog.

use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::PropertyHint;
use grs_core::Space;

use crate::settings::{
    CLIP_CACHE, DATABASES, LIVE_RELOAD, SOURCE_LANGUAGE, VOICE_PATH, radius_setting,
};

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
    let language = grs_import::DEFAULT_LANGUAGE.to_variant();
    declare_one(SOURCE_LANGUAGE, &language, PropertyHint::LOCALE_ID, "");
    let example = "res://voice/{locale}/{who}/{id}.ogg";
    declare_one(VOICE_PATH, &"".to_variant(), PropertyHint::PLACEHOLDER_TEXT, example);
    let (command, example) = grs_release::SCRATCH_COMMAND;
    declare_one(
        &format!("grs/{command}"),
        &"".to_variant(),
        PropertyHint::PLACEHOLDER_TEXT,
        example,
    );
    declare_one(
        CLIP_CACHE.0,
        &CLIP_CACHE.1.to_variant(),
        PropertyHint::RANGE,
        "0,256,1,or_greater",
    );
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
