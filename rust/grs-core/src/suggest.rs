//! Finds the name to offer in a "Did you mean ...?" message.

use crate::fold;

/// A longer name gets no suggestion. Comparing costs the product of the lengths, and nobody types a
/// name this long.
const LONGEST_NAME: usize = 100;

/// Returns the candidate closest to `typed`, if one is close enough to be what was meant.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = fold(typed);
    let length = typed.chars().count();
    if length > LONGEST_NAME {
        return None;
    }
    let allowed = (length / 3).clamp(1, 4);
    let mut letters = [0_u8; 128];
    typed.bytes().filter(u8::is_ascii).for_each(|letter| letters[usize::from(letter)] += 1);
    candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= allowed)
        .filter(|candidate| !candidate.is_ascii() || lacking(&letters, candidate) <= allowed)
        .map(|candidate| (strsim::osa_distance(&typed, &fold(candidate)), candidate))
        .filter(|&(distance, _)| distance <= allowed && distance < length)
        .min()
        .map(|(_, candidate)| candidate)
}

/// Counts the candidate's letters that are not among those typed. Each takes an edit, and counting
/// them is far quicker than finding the edits.
fn lacking(letters: &[u8; 128], candidate: &str) -> usize {
    let mut unused = *letters;
    let is_lacking = |letter: &u8| {
        let count = &mut unused[usize::from(letter.to_ascii_lowercase())];
        std::mem::replace(count, count.saturating_sub(1)) == 0
    };
    candidate.trim().bytes().filter(is_lacking).count()
}
