//! Finds words that were typed with one letter wrong, missing, added or swapped.
//!
//! Two spellings that are one typo apart become the same once at most one letter is taken out of
//! each. So the words are kept under the hashes of all those shortenings, and the cost of a search
//! hardly depends on how many words there are.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::finder::HashFilter;
use crate::words::Words;

/// In a shorter word, one wrong letter too often makes another word.
const FEWEST_LETTERS: usize = 5;
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

pub(crate) struct Typos<T> {
    entries: Vec<Entry<T>>,
    by_hash: FxHashMap<u64, SmallVec<[u32; 2]>>,
    filter: HashFilter,
    /// For each number of letters, the most words of any entry that a typo could make that long.
    most_words: Vec<usize>,
}

struct Entry<T> {
    letters: String,
    words: usize,
    value: T,
}

/// Yields the hash of `letters`, and then its hash without each letter in turn.
fn hashes(letters: &str) -> impl Iterator<Item = u64> {
    let term = |letter: char, power: u64| u64::from(letter).wrapping_mul(power);
    let powers = || std::iter::successors(Some(BASE), |it| Some(it.wrapping_mul(BASE)));
    let whole = letters.chars().zip(powers()).fold(0, |sum, it| term(it.0, it.1).wrapping_add(sum));
    // Without the first letter, each later one has the power of the place before its own.
    let rest = letters.chars().skip(1).zip(powers());
    let without_first = rest.fold(0, |sum, it| term(it.0, it.1).wrapping_add(sum));
    let pairs = letters.chars().zip(letters.chars().skip(1)).zip(powers());
    let others = pairs.scan(without_first, move |hash, ((back, gone), power)| {
        *hash = hash.wrapping_add(term(back, power)).wrapping_sub(term(gone, power));
        Some(*hash)
    });
    [whole, without_first].into_iter().chain(others)
}

/// Returns the letters and the number of words of a phrase, unless it can have no typos.
pub(crate) fn key(words: &Words) -> Option<(String, usize)> {
    let letters = words.letters(0, words.all.len().checked_sub(1)?);
    let is_fit =
        words.all.iter().all(|it| it.is_spelt) && letters.chars().count() >= FEWEST_LETTERS;
    is_fit.then(|| (letters.to_owned(), words.all.len()))
}

impl<T> Typos<T> {
    pub fn new(by_key: impl IntoIterator<Item = ((String, usize), T)>) -> Self {
        let entries = by_key.into_iter();
        let entries = Vec::from_iter(entries.map(|((letters, words), value)| Entry {
            letters,
            words,
            value,
        }));
        let (mut by_hash, mut most_words) = (FxHashMap::<_, SmallVec<_>>::default(), Vec::new());
        for (entry, place) in entries.iter().zip(0..) {
            hashes(&entry.letters).for_each(|hash| by_hash.entry(hash).or_default().push(place));
            let length = entry.letters.chars().count();
            most_words.resize(most_words.len().max(length + 2), 0);
            most_words[length - 1..=length + 1]
                .iter_mut()
                .for_each(|it| *it = entry.words.max(*it));
        }
        Self {
            filter: HashFilter::new(by_hash.keys().copied().collect()),
            entries,
            by_hash,
            most_words,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Calls `visit` with the span in the folded text and the value of each word found. Only the
    /// spans that are `is_unknown` can be typos.
    pub fn find<'a>(
        &'a self,
        words: &Words,
        is_unknown: impl Fn(&Range<usize>) -> bool,
        mut visit: impl FnMut(Range<usize>, &'a T),
    ) {
        let longest = self.most_words.iter().copied().max().unwrap_or_default();
        for first in 0..words.all.len() {
            for last in
                (first..words.all.len()).take(longest).take_while(|&it| words.all[it].is_spelt)
            {
                let (typed, count) = (words.letters(first, last), last - first + 1);
                let Some(&most) = self.most_words.get(typed.chars().count()) else { break };
                if count > most {
                    continue;
                }
                let places = hashes(typed).filter(|&it| self.filter.may_have(it));
                let mut places = SmallVec::<[u32; 8]>::from_iter(
                    places.filter_map(|it| self.by_hash.get(&it)).flatten().copied(),
                );
                if places.is_empty() || !is_unknown(&words.span(first, last)) {
                    continue;
                }
                places.sort_unstable();
                places.dedup();
                for entry in places.into_iter().map(|it| &self.entries[it as usize]) {
                    if count <= entry.words && is_one_typo(typed, &entry.letters) {
                        visit(words.span(first, last), &entry.value);
                    }
                }
            }
        }
    }
}

fn is_one_typo(one: &str, other: &str) -> bool {
    fn unshared<'a>(one: &'a str, other: &str) -> &'a str {
        let same = |(a, b): (char, char)| (a == b).then(|| a.len_utf8());
        let start: usize = one.chars().zip(other.chars()).map_while(same).sum();
        let ends = one[start..].chars().rev().zip(other[start..].chars().rev());
        &one[start..one.len() - ends.map_while(same).sum::<usize>()]
    }
    let (one, other) = (unshared(one, other), unshared(other, one));
    match one.chars().count().max(other.chars().count()) {
        0 | 1 => true,
        2 => one.chars().eq(other.chars().rev()),
        _ => false,
    }
}
