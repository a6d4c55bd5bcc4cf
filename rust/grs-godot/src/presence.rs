//! Caches what queries need of the actors in the tree, so that the main thread can read it without
//! looking a node up or binding it.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU32, Ordering};

use godot::builtin::AnyArray;
use godot::prelude::*;
use grs_core::{ActorId, Position, StoreId};
use rustc_hash::FxHashMap;

use crate::anchor::Anchor;
use crate::{hooks, ids, process};

struct Presence {
    /// The source of the position stays valid, since no ancestor changes before the actor has left
    /// the tree.
    anchor: Option<Anchor>,
    /// The actor's own array, and not a copy, since a script may change it in place.
    extra_facts: AnyArray,
    edits_seen: u32,
}

thread_local! {
    static PRESENT: RefCell<FxHashMap<ActorId, Presence>> = RefCell::default();
}

/// Counts how often another thread has given an actor a new `extra_facts`.
static EDITS_ELSEWHERE: AtomicU32 = AtomicU32::new(0);

pub fn enter(id: ActorId, actor: Gd<Node>, extra_facts: AnyArray) {
    let anchor = Anchor::of(actor);
    let edits_seen = EDITS_ELSEWHERE.load(Ordering::Acquire);
    PRESENT.with_borrow_mut(|present| {
        present.insert(id, Presence { anchor, extra_facts, edits_seen })
    });
}

pub fn leave(id: ActorId) {
    if process::on_main_thread() {
        PRESENT.with_borrow_mut(|present| present.remove(&id));
    }
}

pub fn is_present(id: ActorId) -> bool {
    PRESENT.with_borrow(|present| present.contains_key(&id))
}

pub fn set_extra_facts(id: ActorId, extra_facts: &AnyArray) {
    if process::on_main_thread() {
        PRESENT
            .with_borrow_mut(|it| it.get_mut(&id).map(|it| it.extra_facts = extra_facts.clone()));
    } else {
        EDITS_ELSEWHERE.fetch_add(1, Ordering::Release);
    }
}

pub fn extra_stores(id: ActorId) -> Vec<StoreId> {
    let edits = EDITS_ELSEWHERE.load(Ordering::Acquire);
    let known = PRESENT.with_borrow_mut(|present| {
        let presence = present.get_mut(&id)?;
        (std::mem::replace(&mut presence.edits_seen, edits) == edits)
            .then(|| ids::store_ids(&presence.extra_facts))
    });
    known.unwrap_or_else(|| {
        let Some(extra_facts) = (hooks::get().extra_facts)(id) else { return Vec::new() };
        set_extra_facts(id, &extra_facts);
        ids::store_ids(&extra_facts)
    })
}

pub fn position(id: ActorId) -> Option<Position> {
    PRESENT.with_borrow(|present| present.get(&id)?.anchor.as_ref()?.position())
}

/// Releases Godot's arrays while Godot is still there.
pub fn clear() {
    drop(PRESENT.take());
}
