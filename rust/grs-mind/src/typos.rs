//! Finds words that were typed with one letter wrong, missing, added or swapped.
//!
//! Two spellings that are one typo apart become the same once at most one letter is taken out of
//! each. So the words are kept under the hashes of all those shortenings, and the cost of a search
//! hardly depends on how many words there are.

use std::ops::Range;

use smallvec::SmallVec;

use crate::Limits;
use crate::finder::HashFilter;
use crate::folded::LONGEST_RUN;
use crate::folding::Letters;
use crate::words::Words;

/// In a shorter word, one wrong letter too often makes another word.
const FEWEST_LETTERS: usize = 5;
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

pub(crate) struct Typos<T> {
    entries: Vec<Entry<T>>,
    /// Each hash with the index of its entry, sorted. A hash map would be several times as large,
    /// and so miss the processor's cache far more often.
    hashes: Vec<(u32, u32)>,
    /// Where the hashes start that have each value in their top bits.
    buckets: Vec<u32>,
    shift: u32,
    /// This spares nearly all hashes the look into their bucket.
    filter: HashFilter,
    /// For each number of letters, the most words of any entry that a typo could make that long.
    most_words: Vec<usize>,
}

struct Entry<T> {
    letters: SmallVec<[u8; 16]>,
    words: usize,
    value: T,
}

/// Yields the hash of `letters`, and then its hash without each letter in turn.
fn hashes(letters: &str) -> impl Iterator<Item = u32> {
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
    [whole, without_first].into_iter().chain(others).map(|hash| (hash >> u32::BITS) as u32)
}

/// Moves a hash into the top bits, which are those that a filter reads.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << u32::BITS
}

/// Returns the letters and the number of words of a phrase, unless it can have no typos.
pub(crate) fn key(words: &Words) -> Option<(String, usize)> {
    let letters = words.letters(0, words.all.len().checked_sub(1)?);
    let is_fit =
        words.all.iter().all(|it| it.is_spelt) && letters.chars().count() >= FEWEST_LETTERS;
    is_fit.then(|| (letters.to_owned(), words.all.len()))
}

/// Whether a lexicon's word or phrase is one in which a typo can be forgiven.
pub fn can_have_typos(text: &str) -> bool {
    key(&Letters::of(text, Limits::default().characters).words(LONGEST_RUN)).is_some()
}

impl<T> Typos<T> {
    pub fn new(by_key: impl IntoIterator<Item = ((String, usize), T)>) -> Self {
        let (mut entries, mut all, mut most_words) = (Vec::new(), Vec::new(), Vec::new());
        for (((letters, words), value), place) in by_key.into_iter().zip(0..) {
            all.extend(hashes(&letters).map(|hash| (hash, place)));
            let length = letters.chars().count();
            most_words.resize(most_words.len().max(length + 2), 0);
            most_words[length - 1..=length + 1].iter_mut().for_each(|it| *it = words.max(*it));
            entries.push(Entry { letters: letters.as_bytes().into(), words, value });
        }
        all.sort_unstable();
        all.dedup();
        let count = all.len().next_power_of_two().max(2);
        let shift = u32::BITS - count.ilog2();
        let start = |bucket| all.partition_point(|it| ((it.0 >> shift) as usize) < bucket) as u32;
        let (buckets, filter) = (
            (0..=count).map(start).collect(),
            HashFilter::new(all.iter().map(|it| widened(it.0)).collect()),
        );
        Self { entries, buckets, hashes: all, shift, filter, most_words }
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
            let lasts = (first..words.all.len()).take(longest);
            for last in lasts.take_while(|&it| words.all[it].is_spelt) {
                let (typed, count) = (words.letters(first, last), last - first + 1);
                let Some(&most) = self.most_words.get(typed.chars().count()) else { break };
                if count > most || !is_unknown(&words.span(first, last)) {
                    continue;
                }
                for entry in self.near(typed).into_iter().map(|it| &self.entries[it as usize]) {
                    let letters = str::from_utf8(&entry.letters).unwrap_or_default();
                    if count <= entry.words && is_one_typo(typed, letters) {
                        visit(words.span(first, last), &entry.value);
                    }
                }
            }
        }
    }

    /// Returns the indices of the entries that share a hash with `typed`.
    fn near(&self, typed: &str) -> SmallVec<[u32; 8]> {
        let likely = hashes(typed).filter(|&hash| self.filter.may_have(widened(hash)));
        // The buckets are read in a loop of their own, so that their cache misses overlap.
        let buckets = SmallVec::<[_; 16]>::from_iter(likely.map(|hash| {
            let bucket = (hash >> self.shift) as usize;
            (hash, self.buckets[bucket] as usize..self.buckets[bucket + 1] as usize)
        }));
        let mut places = SmallVec::new();
        for (hash, bucket) in buckets {
            for &(_, place) in self.hashes[bucket].iter().filter(|it| it.0 == hash) {
                if !places.contains(&place) {
                    places.push(place);
                }
            }
        }
        places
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
