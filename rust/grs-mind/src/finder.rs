//! Finds a set of words in a text, at a cost that hardly depends on how many there are.
//!
//! It hashes only between the places where a word may start and end. It is not `aho-corasick`
//! because that also visits every word inside a typed one, so in `grs-bench --only mind` 10,000
//! words cost it about twice what 100 do, and take three or more times as long to build.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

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
struct HashFilter {
    bits: Vec<u64>,
    shift: u32,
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
    fn new(hashes: Vec<u64>) -> Self {
        let size = (hashes.len() * BITS_PER_HASH).next_power_of_two().max(64);
        let mut filter = Self { bits: vec![0; size / 64], shift: u64::BITS - size.ilog2() };
        for place in hashes.into_iter().map(|hash| hash >> filter.shift) {
            filter.bits[(place / 64) as usize] |= 1 << (place % 64);
        }
        filter
    }

    fn may_have(&self, hash: u64) -> bool {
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
}
