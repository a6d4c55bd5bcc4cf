//! Lets a layer sleep until something that it cares about has changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Engine;
use crate::layer::{Layer, LayerKind};
use crate::{ActorId, Event, Name};

#[derive(Default)]
pub(super) struct Watch {
    facts: FxHashSet<Name>,
    touched: Touched,
}

/// The watched facts that may have changed, in any store.
#[derive(Default)]
pub struct Touched {
    pub facts: BTreeSet<Name>,
    pub is_all: bool,
}

/// What the runtime has yet to pass on.
pub(crate) enum Pending {
    Events(Vec<Event>),
    DirtyLayer(&'static LayerKind, Arc<dyn Layer>),
}

impl Engine {
    /// Has the layer [catch up](Layer::update) before the present call returns to the game.
    pub fn mark_dirty(&mut self, kind: &LayerKind) {
        self.place_of(kind).into_iter().for_each(|place| self.dirty_layers.set(place, true));
    }

    pub fn has_dirty_layer(&self) -> bool {
        !self.dirty_layers.is_empty()
    }

    /// Whether the host has yet to hear of something.
    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    /// Stirs the layer whenever the actor ends a response or leaves play.
    pub fn watch_actor(&mut self, id: ActorId, kind: &LayerKind, is_watched: bool) {
        if let (Some(place), Some(actor)) = (self.place_of(kind), self.actors.get_mut(&id)) {
            actor.watchers.set(place, is_watched);
        }
    }

    /// Stirs the layer whenever one of these changes. It replaces the earlier ones.
    pub fn watch_facts(&mut self, kind: &LayerKind, facts: FxHashSet<Name>) {
        if let Some(place) = self.place_of(kind) {
            self.fact_watchers.set(place, !facts.is_empty());
            self.layers[place].watch.facts = facts;
        }
    }

    /// A layer calls this for its own facts.
    pub fn touch(&mut self, fact: &Name) {
        for (place, slot) in self.layers.iter_mut().enumerate() {
            if slot.watch.facts.contains(fact) {
                slot.watch.touched.facts.insert(fact.clone());
                self.dirty_layers.set(place, true);
            }
        }
    }

    pub fn touch_all(&mut self) {
        self.layers.iter_mut().for_each(|slot| slot.watch.touched.is_all = true);
        self.dirty_layers.include(self.fact_watchers);
    }

    /// Since the last call.
    pub fn take_touched(&mut self, kind: &LayerKind) -> Touched {
        let watch = self.place_of(kind).map(|place| &mut self.layers[place].watch);
        watch.map(|watch| std::mem::take(&mut watch.touched)).unwrap_or_default()
    }

    /// A stirred layer stays so until it `may_update`, and is not in the middle of something.
    pub(crate) fn take_pending(&mut self, may_update: impl Fn() -> bool) -> Option<Pending> {
        if self.has_events() {
            return Some(Pending::Events(std::mem::take(&mut self.events)));
        }
        (self.has_dirty_layer() && may_update()).then(|| self.take_dirty_layer())?
    }

    #[cold]
    fn take_dirty_layer(&mut self) -> Option<Pending> {
        let is_free =
            |place: usize| self.underway.iter().all(|it| it.0 != self.layers[place].kind.name);
        let place =
            (0..self.layers.len()).find(|&place| self.dirty_layers.has(place) && is_free(place))?;
        self.dirty_layers.set(place, false);
        Some(Pending::DirtyLayer(self.layers[place].kind, Arc::clone(&self.layers[place].layer)))
    }
}
