//! Converts Godot's strings to the engine's names. A game sends the same few over and over, so the
//! main thread caches them.

use std::cell::RefCell;

use godot::prelude::*;
use grs_core::Name;
use rustc_hash::FxHashMap;

use crate::process;

/// The cache is emptied at this size, in case a game makes up new texts all the time.
const MOST_REMEMBERED: usize = 2048;
const LONGEST_REMEMBERED: usize = 64;

#[derive(Default)]
struct Known {
    names: FxHashMap<StringName, Name>,
    texts: FxHashMap<Box<[char]>, Name>,
}

thread_local! {
    static KNOWN: RefCell<Known> = RefCell::default();
}

/// Converts a `StringName` to a name, without its outer spaces.
pub fn of_string_name(text: &StringName) -> Name {
    let convert = || Name::new(text.to_string().trim());
    // Only the main thread caches. Another might end after Godot has, and could then not release
    // its strings.
    if !process::on_main_thread() {
        return convert();
    }
    KNOWN.with_borrow_mut(|Known { names, .. }| match names.get(text) {
        Some(name) => name.clone(),
        None => remember(names, text.clone(), convert()),
    })
}

/// Converts a string to a name, without its outer spaces.
pub fn of_string(text: &GString) -> Name {
    let name = exactly(text);
    let trimmed = name.as_str().trim();
    if trimmed.len() == name.as_str().len() { name } else { Name::new(trimmed) }
}

/// Converts like [`of_string`], but returns `None` for an empty name.
pub fn optional(text: &GString) -> Option<Name> {
    Some(of_string(text)).filter(|name| !name.is_empty())
}

/// Converts a text value with its spaces, since a game reads the value back as it wrote it.
pub fn exactly(text: &GString) -> Name {
    let letters = text.chars();
    let convert = || Name::new(&String::from_iter(letters));
    if letters.len() > LONGEST_REMEMBERED || !process::on_main_thread() {
        return convert();
    }
    KNOWN.with_borrow_mut(|Known { texts, .. }| match texts.get(letters) {
        Some(name) => name.clone(),
        None => remember(texts, letters.into(), convert()),
    })
}

fn remember<K: std::hash::Hash + Eq>(known: &mut FxHashMap<K, Name>, key: K, name: Name) -> Name {
    if known.len() >= MOST_REMEMBERED {
        known.clear();
    }
    known.entry(key).or_insert(name).clone()
}

/// Releases Godot's strings while Godot is still there.
pub fn clear() {
    drop(KNOWN.take());
}
