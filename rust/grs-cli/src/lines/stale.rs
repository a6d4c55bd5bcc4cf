//! Finds the translations whose line has been reworded since they were made.

use std::fmt;

use grs_core::Name;
use grs_import::{Location, ScriptLine};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::lockfile::Lockfile;
use super::project::Project;
use super::translations::Catalogue;

/// How similar two texts must be, from 0 to 1, for one to count as a rewording of the other.
const MIN_SIMILARITY: f64 = 0.7;
/// The most pairs of texts compared for one file. Past this, rewordings of lines with no id are no
/// longer searched for.
const COMPARISONS: usize = 2_000_000;

#[derive(Serialize)]
pub struct Stale {
    id: String,
    pub locale: String,
    translation_file: String,
    text: String,
    /// The line's earlier text, or `None` if the translation is only marked as fuzzy.
    translated_from: Option<String>,
    #[serde(flatten)]
    location: Location,
}

impl fmt::Display for Stale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: \"{}\" in {} ({}) ",
            self.location, self.text, self.locale, self.translation_file
        )?;
        match &self.translated_from {
            Some(earlier) => write!(f, "was translated from \"{earlier}\""),
            None => f.write_str("is marked as fuzzy"),
        }
    }
}

/// Returns the stale translations of each line, by the line's key.
pub fn find(
    lines: &[&ScriptLine],
    catalogues: &[Catalogue],
    lockfile: &Lockfile,
    project: &Project,
) -> FxHashMap<Name, Vec<Stale>> {
    let source_locale =
        source_locale(lines, catalogues).unwrap_or_else(|| project.fallback_locale());
    let has_others = catalogues.iter().any(|it| it.locale != source_locale);
    let originals: Vec<_> =
        catalogues.iter().filter(|it| it.locale == source_locale && has_others).collect();
    let mut found: FxHashMap<Name, Vec<Stale>> = FxHashMap::default();
    for catalogue in catalogues {
        let mut orphans = Orphans::new(lines, catalogue);
        for entry in lines {
            let (id, text) = (entry.line.id.as_ref().map(Name::as_str), entry.line.text.as_str());
            let live = |key: &str| catalogue.messages.get(key).filter(|it| !it.is_obsolete);
            let by_id = id.and_then(|id| Some((id, live(id)?)));
            let earlier = match by_id {
                Some((id, message)) => {
                    match lockfile.locales.get(&catalogue.locale).and_then(|it| it.get(id)) {
                        Some(accepted) => {
                            (accepted.translation == message.text).then_some(&accepted.source)
                        }
                        None => message.source.as_ref().or_else(|| {
                            originals.iter().find_map(|it| it.messages.get(id)).map(|it| &it.text)
                        }),
                    }
                    .map(String::as_str)
                }
                None if live(text).is_none() => orphans.most_similar(text),
                None => None,
            };
            let earlier = earlier.filter(|earlier| !is_same(earlier, text));
            let is_fuzzy =
                by_id.map(|(_, it)| it).or_else(|| live(text)).is_some_and(|it| it.is_fuzzy);
            if earlier.is_some() || is_fuzzy {
                found.entry(entry.key.clone()).or_default().push(Stale {
                    id: entry.key.to_string(),
                    locale: catalogue.locale.clone(),
                    translation_file: catalogue.file.clone(),
                    text: text.to_owned(),
                    translated_from: earlier.map(str::to_owned),
                    location: entry.location.clone(),
                });
            }
        }
    }
    found
}

/// Compares two texts but ignores whitespace, since translation tools rewrap comments.
fn is_same(a: &str, b: &str) -> bool {
    a.split_whitespace().eq(b.split_whitespace())
}

/// Returns the writers' own language: the locale whose "translations" most often equal the lines.
fn source_locale(lines: &[&ScriptLine], catalogues: &[Catalogue]) -> Option<String> {
    let copies = |catalogue: &Catalogue| {
        let pairs = lines.iter().filter_map(|it| {
            Some((&catalogue.messages.get(it.line.id.as_ref()?.as_str())?.text, &it.line.text))
        });
        let (same, other): (Vec<_>, Vec<_>) = pairs.partition(|(a, b)| is_same(a, b));
        // A few lines, such as names and grunts, read the same in every language.
        Some(same.len()).filter(|&count| count > 0 && count >= other.len())
    };
    let counted = catalogues.iter().filter_map(|it| Some((copies(it)?, &it.locale)));
    counted.max().map(|(_, locale)| locale.clone())
}

/// The keys of translations that match no current line. Each may be a line's earlier text.
struct Orphans<'a> {
    texts: Vec<(&'a str, Vec<[char; 2]>)>,
    comparisons: usize,
}

impl<'a> Orphans<'a> {
    fn new(lines: &[&ScriptLine], catalogue: &'a Catalogue) -> Self {
        let keys = lines.iter().flat_map(|it| [it.line.text.as_str(), it.key.as_str()]);
        let keys: FxHashSet<&str> = keys.collect();
        let texts = catalogue.messages.keys().map(String::as_str).filter(|it| !keys.contains(it));
        Self { texts: texts.map(|text| (text, bigrams(text))).collect(), comparisons: 0 }
    }

    fn most_similar(&mut self, text: &str) -> Option<&'a str> {
        self.comparisons += self.texts.len();
        let own = (self.comparisons <= COMPARISONS).then(|| bigrams(text))?;
        let likeness = |other: &[[char; 2]]| {
            let shared = own.iter().filter(|pair| other.binary_search(pair).is_ok()).count();
            2.0 * shared as f64 / (own.len() + other.len()).max(1) as f64
        };
        let alike = self.texts.iter().map(|(text, pairs)| (likeness(pairs), *text));
        alike
            .filter(|&(it, _)| it >= MIN_SIMILARITY)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, text)| text)
    }
}

/// Returns a text's distinct pairs of adjacent characters, sorted. They are computed once, since
/// each text is compared with many others.
fn bigrams(text: &str) -> Vec<[char; 2]> {
    let mut pairs: Vec<_> = text.chars().zip(text.chars().skip(1)).map(<[char; 2]>::from).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}
