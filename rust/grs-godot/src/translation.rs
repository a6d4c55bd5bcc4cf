//! Looks a line up in Godot's translations.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::TranslationServer;
use godot::prelude::*;
use grs_core::Name;
use rustc_hash::FxHashMap;

use crate::settings;

/// The cache of lines' texts and ids is emptied at this size.
const MOST_REMEMBERED: usize = 8192;

struct Translator {
    /// The server is in an `Rc`, since cloning a `Gd` takes a lock.
    server: Rc<Gd<TranslationServer>>,
    /// The keys are cached, since making a `StringName` takes several times as long as looking it
    /// up.
    keys: FxHashMap<Box<str>, StringName>,
}

thread_local! {
    static TRANSLATOR: RefCell<Option<Translator>> = const { RefCell::new(None) };
}

/// Returns the server and a text's key as copies. A translation may be a script's, so nothing may
/// be borrowed while one is asked.
fn server_and_key(text: &str) -> (Rc<Gd<TranslationServer>>, StringName) {
    TRANSLATOR.with_borrow_mut(|translator| {
        let Translator { server, keys } = translator.get_or_insert_with(|| Translator {
            server: Rc::new(TranslationServer::singleton()),
            keys: FxHashMap::default(),
        });
        let key = keys.get(text).cloned().unwrap_or_else(|| {
            if keys.len() >= MOST_REMEMBERED {
                keys.clear();
            }
            keys.entry(text.into()).or_insert(text.into()).clone()
        });
        (server.clone(), key)
    })
}

/// Releases Godot's strings while Godot is still there.
pub fn clear() {
    drop(TRANSLATOR.take());
}

/// Translates a line by its id, or else by its text. Any translation into the player's language
/// goes before one into the project's fallback language.
pub fn translate(id: Option<&Name>, text: &str) -> Option<String> {
    let (server, by_text) = server_and_key(text);
    let by_id = id.map(|id| server_and_key(id.as_str()).1);
    if by_id.iter().chain([&by_text]).all(|key| server.translate(key) == *key) {
        return None;
    }
    let message = |locale: &GString, key: &StringName| {
        let translations = server.find_translations(locale, false);
        translations.iter_shared().map(|it| it.get_message(key)).find(|it| !it.is_empty())
    };
    let by_id = by_id.filter(|id| {
        let locale = server.get_locale();
        message(&locale, id).is_some()
            || (message(&locale, &by_text).is_none() && message(&fallback_locale(), id).is_some())
    });
    let key = by_id.as_ref().unwrap_or(&by_text);
    if server.is_pseudolocalization_enabled() {
        let found = message(&server.get_locale(), key).or_else(|| message(&fallback_locale(), key));
        return Some(pseudolocalise(&found.map_or(text.to_owned(), |it| it.to_string())));
    }
    Some(server.translate(key).to_string()).filter(|translated| translated != text)
}

/// Pseudolocalises only the words. Godot's own method would garble `{facts}` and `[tags]` too.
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
    settings::read("internationalization/locale/fallback", "en").stringify()
}
