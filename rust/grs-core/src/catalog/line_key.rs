//! Keys for lines that have no `id`. Saves hold these keys, so the recipe must never change.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use crate::Name;
use crate::database::{Group, Line};

/// Returns each line's key: its `id`, or else `group:hash`. A second line with the same text gets
/// `group:hash:2`.
pub fn line_keys(group: &Group) -> impl Iterator<Item = Name> {
    // A key that was once written into the `id` column stays with that line.
    let ids: FxHashSet<&Name> = group.lines.iter().filter_map(|line| line.id.as_ref()).collect();
    let mut seen: FxHashMap<u64, u32> = FxHashMap::default();
    group.lines.iter().map(move |line| {
        if let Some(id) = &line.id {
            return id.clone();
        }
        let (hash, stem) = hash_and_key(&group.name, &line.text);
        loop {
            let key = match *seen.entry(hash).and_modify(|count| *count += 1).or_insert(1) {
                1 => Name::new(&stem),
                count => Name::new(&format!("{stem}:{count}")),
            };
            if !ids.contains(&key) {
                return key;
            }
        }
    })
}

fn hash_and_key(group: &Name, text: &str) -> (u64, String) {
    let composed = (!text.is_ascii()).then(|| text.nfc().collect::<String>());
    let hash = stable_hash(composed.as_deref().unwrap_or(text)) >> 16;
    (hash, format!("{}:{hash:012x}", group.folded()))
}

/// Returns the key that a line had before its id was filled in, if the id differs from that key.
/// That is so for a reply that takes its id from its option's.
pub fn earlier_key(group: &Name, line: &Line) -> Option<String> {
    let id = line.id.as_ref().filter(|id| id.as_str().contains(':'))?;
    Some(hash_and_key(group, &line.text).1).filter(|key| key != id.as_str())
}

/// Hashes with FNV-1a, which gives the same result on every machine and in every release.
pub fn stable_hash(text: &str) -> u64 {
    // The closing zeros spread the last letters into the high bits, which are the ones kept.
    let bytes = text.bytes().chain([0; 4]);
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}
