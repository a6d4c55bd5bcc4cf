//! Finds a set of words in a text, at a cost that hardly depends on how many there are.
//!
//! It hashes only between the places where a word may start and end. It is not `aho-corasick`
//! because that also visits every word inside a typed one, so in `grs-bench --only mind` 10,000
//! words cost it about twice what 100 do, and take three or more times as long to build.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::folded::Folded;

/// A filter has at least this many bits for each hash, so at most one lookup in 16 is a false hit.
const BITS_PER_HASH: usize = 16;

pub(crate) struct Finder<T> {
    /// Words of up to 16 bytes are stored inline, so a lookup reads one place in memory.
    words: FxHashMap<SmallVec<[u8; 16]>, T>,
    /// The hashes of the words and of their prefixes. Unlike `words`, these two filters are small
    /// enough to stay in the processor's cache.
    word_filter: HashFilter,
    prefix_filter: HashFilter,
}

/// A set of hashes, one bit each. It can give a false positive, but never a false negative.
pub(crate) struct HashFilter {
    bits: Vec<u64>,
    shift: u32,
}

/// One way to read a text up to `at`, as `length` bytes that have this hash.
#[derive(Default)]
struct Branch {
    at: usize,
    length: usize,
    hash: u64,
    left_out: usize,
    /// Where the last letter was, if it was left out.
    just_left_out: Option<usize>,
}

fn extend(hash: u64, byte: u8) -> u64 {
    (hash.rotate_left(26) ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Yields the hash of each prefix of `word`, ending with that of the whole word.
fn hashes(word: &str) -> impl Iterator<Item = u64> {
    word.bytes().scan(0, |hash, byte| {
        *hash = extend(*hash, byte);
        Some(*hash)
    })
}

impl HashFilter {
    pub fn new(hashes: Vec<u64>) -> Self {
        let size = (hashes.len() * BITS_PER_HASH).next_power_of_two().max(64);
        let mut filter = Self { bits: vec![0; size / 64], shift: u64::BITS - size.ilog2() };
        for place in hashes.into_iter().map(|hash| hash >> filter.shift) {
            filter.bits[(place / 64) as usize] |= 1 << (place % 64);
        }
        filter
    }

    pub fn may_have(&self, hash: u64) -> bool {
        let place = hash >> self.shift;
        self.bits[(place / 64) as usize] >> (place % 64) & 1 == 1
    }
}

impl<T> Finder<T> {
    pub fn new(words: FxHashMap<String, T>) -> Self {
        let word_hashes = words.keys().filter_map(|word| hashes(word).last());
        let prefix_hashes = words.keys().flat_map(|word| {
            let ends = hashes(word).zip(1..word.len());
            ends.filter(|&(_, end)| word.is_char_boundary(end)).map(|(hash, _)| hash)
        });
        let (word_filter, prefix_filter) =
            (HashFilter::new(word_hashes.collect()), HashFilter::new(prefix_hashes.collect()));
        let words = words.into_iter().map(|(word, it)| (word.as_bytes().into(), it)).collect();
        Self { words, word_filter, prefix_filter }
    }

    /// Calls `visit` with the start, end and value of each word found, ordered by start and then
    /// end. `may_start` and `may_end` take byte offsets, and must refuse any inside a character.
    pub fn find<'a>(
        &'a self,
        text: &str,
        may_start: impl Fn(usize) -> bool,
        may_end: impl Fn(usize) -> bool,
        mut visit: impl FnMut(usize, usize, &'a T),
    ) {
        let length = if self.words.is_empty() { 0 } else { text.len() };
        let mut candidates = SmallVec::<[(usize, usize); 128]>::new();
        for start in (0..length).filter(|&start| may_start(start)) {
            for (hash, end) in hashes(&text[start..]).zip(start + 1..).filter(|it| may_end(it.1)) {
                if self.word_filter.may_have(hash) {
                    candidates.push((start, end));
                }
                if !self.prefix_filter.may_have(hash) {
                    break;
                }
            }
        }
        // The table lookups have a loop of their own, so that their cache misses overlap.
        for (start, end) in candidates {
            if let Some(found) = self.words.get(&text.as_bytes()[start..end]) {
                visit(start, end, found);
            }
        }
    }

    /// Finds the words that [`Self::find`] misses because the text has a stretched letter twice
    /// where they have it once. `visit` also gets how many letters were left out inside the word.
    pub fn find_stretched<'a>(
        &'a self,
        folded: &Folded,
        may_start: impl Fn(usize) -> bool,
        may_end: impl Fn(usize) -> bool,
        mut visit: impl FnMut(usize, usize, usize, &'a T),
    ) {
        let text = &folded.text;
        let (mut word, mut branches) = (Vec::new(), Vec::new());
        for start in (0..text.len()).filter(|&start| may_start(start)) {
            branches.push(Branch { at: start, ..Branch::default() });
            while let Some(Branch { at, length, hash, left_out, just_left_out }) = branches.pop() {
                word.truncate(length);
                if left_out > 0
                    && just_left_out.is_none_or(|it| folded.may_end_without(it))
                    && may_end(at)
                    && self.word_filter.may_have(hash)
                {
                    let left_out = left_out - just_left_out.iter().count();
                    self.words
                        .get(&word[..])
                        .into_iter()
                        .for_each(|it| visit(start, at, left_out, it));
                }
                let Some(letter) = text[at..].chars().next() else { continue };
                let next = at + letter.len_utf8();
                if at > start && folded.may_leave_out(at, at - start == letter.len_utf8()) {
                    branches.push(Branch {
                        at: next,
                        length,
                        hash,
                        left_out: left_out + 1,
                        just_left_out: Some(at),
                    });
                }
                // The filter ends nearly every branch at once, so stretches cannot multiply the work.
                if at == start || self.prefix_filter.may_have(hash) {
                    word.extend(text[at..next].bytes());
                    let hash = text[at..next].bytes().fold(hash, extend);
                    branches.push(Branch {
                        at: next,
                        length: word.len(),
                        hash,
                        left_out,
                        just_left_out: None,
                    });
                }
            }
        }
    }
}
