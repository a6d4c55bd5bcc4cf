//! Finds the translations of the sheets' lines that the running game will not use.

use std::fmt;

use grs_core::Name;
use grs_import::{Location, ScriptLine};
use serde::Serialize;

use super::translations::Catalogue;

/// An entry for a line, all or part of which the game will not use.
#[derive(Serialize)]
pub struct Unused {
    id: String,
    locale: String,
    translation_file: String,
    text: String,
    cause: String,
    #[serde(flatten)]
    location: Location,
}

impl fmt::Display for Unused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { location, text, locale, translation_file, cause, .. } = self;
        write!(f, "{location}: \"{text}\" in {locale} ({translation_file}): {cause}")
    }
}

/// Returns the keys that the game looks a line up by, in the order in which it tries them.
fn keys(entry: &ScriptLine) -> impl Iterator<Item = &str> {
    entry.line.id.iter().map(Name::as_str).chain([entry.line.text.as_str()])
}

/// Returns a line's unused entry in each catalogue that has one.
pub fn find(entry: &ScriptLine, catalogues: &[Catalogue]) -> Vec<Unused> {
    let unused = |catalogue: &Catalogue| {
        let key = keys(entry).find(|key| catalogue.has_entry(key))?;
        Some(Unused {
            cause: catalogue.unused.get(key)?.clone(),
            id: entry.key.to_string(),
            locale: catalogue.locale.clone(),
            translation_file: catalogue.file.clone(),
            text: entry.line.text.clone(),
            location: entry.location.clone(),
        })
    };
    catalogues.iter().filter_map(unused).collect()
}

/// Returns a note on each file that translates one of the lines, but that Godot would refuse or
/// take for another language.
pub fn file_notes(lines: &[&ScriptLine], catalogues: &[Catalogue]) -> Vec<String> {
    let note = |catalogue: &Catalogue| {
        let warning = catalogue.warning.as_ref()?;
        let is_relevant = lines.iter().flat_map(|it| keys(it)).any(|key| catalogue.has_entry(key));
        is_relevant.then(|| format!("{}: {warning}", catalogue.file))
    };
    catalogues.iter().filter_map(note).collect()
}
