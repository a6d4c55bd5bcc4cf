//! Caches what queries need of the actors in the tree, so that the main thread can read it without
//! looking a node up or binding it.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU32, Ordering};

use godot::builtin::AnyArray;
use godot::prelude::*;
use grs_core::{ActorId, Position, StoreId, distance};
use rustc_hash::FxHashMap;

use crate::position::PositionSource;
use crate::{hooks, ids, process};

struct CachedActor {
    node: Gd<Node>,
    /// The source of the position stays valid, since no ancestor changes before the actor has left
    /// the tree.
    position_source: Option<PositionSource>,
    /// The actor's own array, and not a copy, since a script may change it in place.
    extra_facts: AnyArray,
    edits_seen: u32,
}

thread_local! {
    static ACTORS: RefCell<FxHashMap<ActorId, CachedActor>> = RefCell::default();
}

/// Counts how often another thread has given an actor a new `extra_facts`.
static EDITS_ON_OTHER_THREADS: AtomicU32 = AtomicU32::new(0);

pub fn enter(id: ActorId, actor: Gd<Node>, extra_facts: AnyArray) {
    let position_source = PositionSource::of(actor.clone());
    let edits_seen = EDITS_ON_OTHER_THREADS.load(Ordering::Acquire);
    ACTORS.with_borrow_mut(|actors| {
        actors.insert(id, CachedActor { node: actor, position_source, extra_facts, edits_seen })
    });
}

pub fn leave(id: ActorId) {
    if process::on_main_thread() {
        ACTORS.with_borrow_mut(|actors| actors.remove(&id));
    }
}

pub fn is_present(id: ActorId) -> bool {
    ACTORS.with_borrow(|actors| actors.contains_key(&id))
}

pub fn set_extra_facts(id: ActorId, extra_facts: &AnyArray) {
    if process::on_main_thread() {
        ACTORS.with_borrow_mut(|it| it.get_mut(&id).map(|it| it.extra_facts = extra_facts.clone()));
    } else {
        EDITS_ON_OTHER_THREADS.fetch_add(1, Ordering::Release);
    }
}

pub fn extra_stores(id: ActorId) -> Vec<StoreId> {
    let edits = EDITS_ON_OTHER_THREADS.load(Ordering::Acquire);
    let known = ACTORS.with_borrow_mut(|actors| {
        let cached = actors.get_mut(&id)?;
        (std::mem::replace(&mut cached.edits_seen, edits) == edits)
            .then(|| ids::store_ids(&cached.extra_facts))
    });
    known.unwrap_or_else(|| {
        let Some(extra_facts) = (hooks::get().extra_facts)(id) else { return Vec::new() };
        set_extra_facts(id, &extra_facts);
        ids::store_ids(&extra_facts)
    })
}

/// Reads an actor's node, if it is in the tree. `read` must not run the game's code.
pub fn with_node<T>(id: ActorId, read: impl FnOnce(&Gd<Node>) -> T) -> Option<T> {
    ACTORS.with_borrow(|actors| actors.get(&id).map(|it| read(&it.node)))
}

pub fn position(id: ActorId) -> Option<Position> {
    ACTORS.with_borrow(|actors| actors.get(&id)?.position_source.as_ref()?.position())
}

pub fn distances(from: Option<Position>, ids: &[ActorId]) -> Vec<f64> {
    ACTORS.with_borrow(|actors| {
        let measure = |id| {
            distance(from, actors.get(id).and_then(|it| it.position_source.as_ref()?.position()))
        };
        ids.iter().map(measure).collect()
    })
}

/// Releases Godot's arrays while Godot is still there.
pub fn clear() {
    drop(ACTORS.take());
}
