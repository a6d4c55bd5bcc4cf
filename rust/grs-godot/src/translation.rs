//! Looks a line up in Godot's translations.

use godot::classes::{ProjectSettings, TranslationServer};
use godot::prelude::*;
use grs_core::Name;

/// By id, else by text; but any translation into the player's language goes before one into the
/// project's fallback language.
pub fn translate(id: Option<&Name>, text: &str) -> Option<String> {
    let server = TranslationServer::singleton();
    let message = |locale: &GString, key: &str| {
        let translations = server.find_translations(locale, false);
        translations.iter_shared().map(|it| it.get_message(key)).find(|it| !it.is_empty())
    };
    let by_id = id.map(Name::as_str).filter(|id| {
        let locale = server.get_locale();
        message(&locale, id).is_some()
            || (message(&locale, text).is_none() && message(&fallback_locale(), id).is_some())
    });
    let key = by_id.unwrap_or(text);
    if server.is_pseudolocalization_enabled() {
        let found = message(&server.get_locale(), key).or_else(|| message(&fallback_locale(), key));
        return Some(pseudolocalise(&found.map_or(text.to_owned(), |it| it.to_string())));
    }
    Some(server.translate(key).to_string()).filter(|translated| translated != text)
}

/// Godot's own would garble `{facts}` and `[tags]` along with the words.
fn pseudolocalise(text: &str) -> String {
    let pieces = text.split_inclusive(['}', ']']).map(|piece| {
        let (words, markup) = piece.split_at(piece.find(['{', '[']).unwrap_or(piece.len()));
        match words.contains(char::is_alphabetic) {
            true => format!("{}{markup}", TranslationServer::singleton().pseudolocalize(words)),
            false => piece.to_owned(),
        }
    });
    pieces.collect()
}

fn fallback_locale() -> GString {
    ProjectSettings::singleton().get_setting("internationalization/locale/fallback").stringify()
}
