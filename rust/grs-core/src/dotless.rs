//! Compares names that have a Turkish `ı` or `İ`.
//!
//! Turkish pairs `ı` with `I` and `i` with `İ`, and other languages pair `i` with `I`. A name does
//! not say which language it is in, so a capital `I` may stand for either small letter.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;

/// Folding `İ` leaves this dot after the `i`.
const DOTTED: &str = "i\u{307}";

pub(crate) fn is_in(folded: &str) -> bool {
    folded.contains('ı') || folded.contains(DOTTED)
}

/// Writes every i of a folded text alike.
pub fn merged(folded: &str) -> String {
    folded.replace(DOTTED, "i").replace('ı', "i")
}

/// Orders two names whose merged forms are equal, by the first i that has a dot in only one.
pub(crate) fn compare_dots(one: &str, other: &str) -> Ordering {
    let dots = |text: &str| {
        let dot = |letter| match letter {
            'i' | 'İ' => Some(Some(true)),
            'ı' => Some(Some(false)),
            _ => (letter == 'I').then_some(None),
        };
        Vec::from_iter(text.nfc().filter_map(dot))
    };
    let known = dots(one).into_iter().zip(dots(other)).filter_map(|(a, b)| a.zip(b));
    known.map(|(a, b)| b.cmp(&a)).find(|it| it.is_ne()).unwrap_or(Ordering::Equal)
}
