//! Holds loaded clips within a bound, and loads more on worker threads.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::time::SystemTime;

use godot::classes::{AudioStream, ClassDb};
use godot::prelude::*;
use grs_core::Name;

use crate::files::ClipSource;
use crate::{disk, settings};

const MOST_CLIPS: usize = 1024;
const MOST_THREADS: usize = 2;
/// This stands in for the size of a compressed clip whose data Godot does not show. It is 192 kbit/s.
const BYTES_PER_SECOND: f64 = 24_000.0;

/// Why a clip is in the cache.
#[derive(Clone, PartialEq)]
pub(super) enum Reason {
    /// The clip has played, or may follow a line that is playing. It pushes the oldest clips out.
    Soon,
    /// This character, who is in the scene, may say it. It takes only free room.
    Speaker(Name),
}

struct Entry<T> {
    path: String,
    reason: Reason,
    /// When the file was written, if Godot has not imported it. The game may write it again.
    written: Option<SystemTime>,
    source: ClipSource,
    content: T,
}

/// A clip with its size.
type Held = Entry<(Gd<AudioStream>, usize)>;

#[derive(Default)]
struct Cache {
    /// The clips, the one that was needed longest ago first.
    held: VecDeque<Held>,
    bytes: usize,
    /// Each has a `Thread`, a class that gdext leaves out.
    loading: Vec<Entry<Variant>>,
    /// Whether a clip has been turned away for want of room.
    is_full: bool,
}

thread_local! {
    static CACHE: RefCell<Cache> = RefCell::default();
}

impl<T> Entry<T> {
    fn with<U>(self, content: U) -> Entry<U> {
        let Self { path, reason, written, source, .. } = self;
        Entry { path, reason, written, source, content }
    }
}

fn entry(path: &str, reason: Reason) -> Option<Entry<()>> {
    let source = ClipSource::of(path)?;
    let written =
        source.plain_path().and_then(|it| disk::on_disk(it).metadata().ok()?.modified().ok());
    Some(Entry { path: path.to_owned(), reason, written, source, content: () })
}

fn size_of(clip: &Gd<AudioStream>) -> usize {
    let data = clip.get("data").try_to::<PackedByteArray>().map(|it| it.len());
    data.unwrap_or_else(|_| (clip.get_length() * BYTES_PER_SECOND) as usize)
}

impl Cache {
    fn has_room(&self, size: usize, bound: usize) -> bool {
        bound > 0 && self.bytes + size <= bound && self.held.len() < MOST_CLIPS
    }

    /// Takes out and returns as many of the oldest clips as it must.
    fn make_room(&mut self, size: usize, bound: usize) -> Vec<Held> {
        let mut dropped = Vec::new();
        while !self.has_room(size, bound)
            && let Some(oldest) = self.held.pop_front()
        {
            self.bytes -= oldest.content.1;
            dropped.push(oldest);
        }
        dropped
    }

    fn take(&mut self, path: &str) -> Option<Held> {
        let entry = self.held.remove(self.held.iter().rposition(|it| it.path == path)?)?;
        self.bytes -= entry.content.1;
        Some(entry)
    }
}

fn hold(entry: Entry<()>, clip: Gd<AudioStream>) {
    let (size, bound) = (size_of(&clip), settings::clip_cache_bytes());
    // A clip's script may run as it is freed, so that happens once the cache is no longer borrowed.
    let mut dropped = Vec::new();
    CACHE.with_borrow_mut(|cache| {
        dropped.extend(cache.take(&entry.path));
        if entry.reason == Reason::Soon && size <= bound {
            dropped.extend(cache.make_room(size, bound));
        }
        if !cache.has_room(size, bound) {
            return cache.is_full |= size <= bound;
        }
        cache.bytes += size;
        match entry.reason {
            Reason::Soon => cache.held.push_back(entry.with((clip.clone(), size))),
            Reason::Speaker(_) => cache.held.push_front(entry.with((clip.clone(), size))),
        }
    });
}

/// Takes in the clips of the wanted threads, and waits for them if it must.
fn collect(is_wanted: impl Fn(&Entry<Variant>) -> bool) {
    let done =
        CACHE.with_borrow_mut(|it| Vec::from_iter(it.loading.extract_if(.., |it| is_wanted(it))));
    for entry in done {
        if let Ok(clip) = entry.content.call("wait_to_finish", &[]).try_to() {
            hold(entry.with(()), clip);
        }
    }
}

pub(super) fn load(path: &str) -> Option<Gd<AudioStream>> {
    collect(|it| it.path == path);
    let (held, entry) = (CACHE.with_borrow_mut(|it| it.take(path)), entry(path, Reason::Soon)?);
    // Godot's own cache has an imported clip, and knows when a remap has replaced it.
    let is_current =
        |it: &&Entry<_>| entry.source.plain_path().is_some() && it.written == entry.written;
    let own = held.as_ref().filter(is_current).map(|it| it.content.0.clone());
    let clip = own.or_else(|| entry.source.load())?;
    hold(entry, clip.clone());
    Some(clip)
}

/// Takes in the clips that have been loaded, and follows a change of the bound.
pub(super) fn update() {
    collect(|it| !it.content.call("is_alive", &[]).booleanize());
    let bound = settings::clip_cache_bytes();
    drop(CACHE.with_borrow_mut(|it| (it.bytes > bound).then(|| it.make_room(0, bound))));
}

pub(super) fn has_free_thread() -> bool {
    CACHE.with_borrow(|cache| cache.loading.len() < MOST_THREADS)
}

pub(super) fn is_full() -> bool {
    CACHE.with_borrow(|cache| cache.is_full)
}

pub(super) fn request(path: &str, reason: Reason) -> Option<()> {
    let is_known = CACHE.with_borrow_mut(|cache| {
        let held = cache.held.iter().rposition(|it| it.path == path);
        if let Some(entry) =
            held.filter(|_| reason == Reason::Soon).and_then(|it| cache.held.remove(it))
        {
            cache.held.push_back(entry);
        }
        held.is_some() || cache.loading.iter().any(|it| it.path == path)
    });
    let entry = (!is_known).then(|| entry(path, reason))??;
    let thread = ClassDb::singleton().instantiate("Thread");
    let error = thread.call("start", vslice![entry.source.loader()]);
    (!error.booleanize()).then_some(())?;
    CACHE.with_borrow_mut(|cache| cache.loading.push(entry.with(thread)));
    Some(())
}

/// Drops the clips that were loaded for characters who have left. Returns whether there were any.
pub(super) fn keep_only_of(is_present: impl Fn(&Name) -> bool) -> bool {
    let has_left = |reason: &Reason| matches!(reason, Reason::Speaker(name) if !is_present(name));
    let dropped = CACHE.with_borrow_mut(|cache| {
        let (dropped, held): (VecDeque<_>, _) =
            cache.held.drain(..).partition(|it| has_left(&it.reason));
        cache.held = held;
        cache.bytes = cache.held.iter().map(|it| it.content.1).sum();
        cache.is_full &= dropped.is_empty();
        dropped
    });
    !dropped.is_empty()
}

pub(super) fn clear() {
    collect(|_| true);
    drop(CACHE.take());
}
