//! Tells a slip of the finger from a name that differs on purpose.

use std::ops::RangeInclusive;

use grs_core::Name;
use unicode_normalization::UnicodeNormalization;

/// How many names a lint compares one name with, so that its work for a row is bounded.
const COMPARISONS: usize = 200;
/// Shorter names differ by one letter all the time, and nobody types a longer one.
pub(crate) const LETTERS: RangeInclusive<usize> = 4..=48;

/// Returns a name's letters and digits, with full-width ones made plain.
pub(crate) fn letters(name: &Name) -> Vec<char> {
    name.folded().nfkc().filter(|it| it.is_alphanumeric()).collect()
}

/// Returns as many of the names as a lint compares one name with, each with its letters.
pub(crate) fn to_compare<'a>(names: impl Iterator<Item = &'a Name>) -> Vec<(&'a Name, Vec<char>)> {
    names.take(COMPARISONS).map(|name| (name, letters(name))).collect()
}

/// Names in a series, such as `door1` and `door2` or `planA` and `planB`, differ on purpose.
pub(crate) fn is_slip(typed: &[char], meant: &[char]) -> bool {
    let same_start = typed.iter().zip(meant).take_while(|(a, b)| a == b).count();
    let (typed_rest, meant_rest) = (&typed[same_start..], &meant[same_start..]);
    let is_plain =
        |rest: &[char]| rest.first().is_none_or(|&it| it.is_alphabetic() && it < '\u{3000}');
    let is_long = LETTERS.contains(&meant.len());
    match (typed_rest, meant_rest) {
        ([], []) => !typed.is_empty(),
        _ if !is_plain(typed_rest) || !is_plain(meant_rest) => false,
        // A doubled letter is a slip even in the shortest name.
        ([extra, rest @ ..], _)
            if rest == meant_rest && typed[..same_start].last() == Some(extra) =>
        {
            true
        }
        ([a, b, rest @ ..], [c, d, other @ ..]) if (a, b) == (d, c) && rest == other => is_long,
        ([] | [_], [] | [_]) => false,
        ([_, rest @ ..], _) if rest == meant_rest => is_long,
        (_, [_, rest @ ..]) if rest == typed_rest => is_long,
        // Changing one letter turns too many short words into others.
        ([_, rest @ ..], [_, other @ ..]) => rest == other && is_long && meant.len() > 6,
        _ => false,
    }
}
