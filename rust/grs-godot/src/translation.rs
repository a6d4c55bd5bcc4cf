//! Looks a line up in Godot's translations.

use godot::classes::{ProjectSettings, TranslationServer};
use godot::prelude::*;
use grs_core::Name;

/// By id, else by text; but any translation into the player's language goes before one into the
/// project's fallback language.
pub fn translate(id: Option<&Name>, text: &str) -> Option<String> {
    let server = TranslationServer::singleton();
    let has = |locale: &GString, key: &str| {
        let translations = server.find_translations(locale, false);
        translations.iter_shared().any(|translation| !translation.get_message(key).is_empty())
    };
    let by_id = id.map(Name::as_str).filter(|id| {
        let locale = server.get_locale();
        has(&locale, id) || (!has(&locale, text) && has(&fallback_locale(), id))
    });
    let translated = server.translate(by_id.unwrap_or(text)).to_string();
    (translated != text).then_some(translated)
}

fn fallback_locale() -> GString {
    ProjectSettings::singleton().get_setting("internationalization/locale/fallback").stringify()
}
