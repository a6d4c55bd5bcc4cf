//! Finds words whatever their endings, by comparing stems.

use std::ops::Range;

use frostem::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;

use crate::finder::Finder;
use crate::words::Words;

/// The languages whose endings GRS knows, by their codes in Godot.
pub const STEMMED_LANGUAGES: [&str; 18] = [
    "cs", "da", "de", "en", "es", "fi", "fr", "hu", "it", "nb", "nl", "nn", "no", "pl", "pt", "ru",
    "sv", "tr",
];

/// The words of one language, by their stems.
pub(crate) struct Stems<T> {
    stemmer: Stemmer,
    finder: Finder<T>,
}

pub(crate) fn stemmer(language: &str) -> Option<Stemmer> {
    match language {
        "nb" | "nn" => Some(Stemmer::new(Algorithm::Norwegian)),
        other => Stemmer::try_from_name(other).ok(),
    }
}

/// Returns the stems with a space after each, and the offset at which each starts.
fn stemmed(stemmer: Stemmer, words: &Words) -> (String, Vec<usize>) {
    let (mut text, mut starts) = (String::new(), Vec::with_capacity(words.all.len()));
    for (index, word) in words.all.iter().enumerate() {
        let letters = words.letters(index, index);
        starts.push(text.len());
        text += &if word.is_spelt { stemmer.stem(letters) } else { letters.into() };
        text.push(' ');
    }
    (text, starts)
}

/// Returns the key under which [`Stems`] keeps a word or a phrase.
pub(crate) fn key(stemmer: Stemmer, words: &Words) -> String {
    stemmed(stemmer, words).0
}

impl<T> Stems<T> {
    pub fn new(stemmer: Stemmer, by_key: FxHashMap<String, T>) -> Self {
        Self { stemmer, finder: Finder::new(by_key) }
    }

    /// Calls `visit` with the span in the folded text and the value of each word found.
    pub fn find<'a>(&'a self, words: &Words, mut visit: impl FnMut(Range<usize>, &'a T)) {
        let (text, starts) = stemmed(self.stemmer, words);
        let is_edge = |at: usize| at == 0 || text.as_bytes()[at - 1] == b' ';
        let word_at = |offset| starts.partition_point(|&start| start <= offset) - 1;
        self.finder.find(&text, is_edge, is_edge, |start, end, found| {
            visit(words.span(word_at(start), word_at(end - 1)), found)
        });
    }
}
