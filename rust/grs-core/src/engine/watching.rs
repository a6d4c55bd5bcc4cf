//! Lets a layer sleep until something that it cares about has changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Engine;
use crate::layer::{Layer, LayerKind};
use crate::{ActorId, Event, Name};

#[derive(Clone, Default)]
pub(super) struct Watch {
    facts: FxHashSet<Name>,
    touched: Touched,
}

/// The watched facts that may have changed, in any store.
#[derive(Clone, Default)]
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
    /// Has [`Layer::update`] called before the present call returns to the game.
    pub fn mark_dirty(&mut self, kind: &LayerKind) {
        self.place_of(kind).into_iter().for_each(|place| self.dirty_layers.set(place, true));
    }

    pub fn has_dirty_layer(&self) -> bool {
        !self.dirty_layers.is_empty()
    }

    /// Whether any events are queued for the host.
    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    /// Sets whether the layer is marked dirty whenever the actor ends a response or leaves play.
    pub fn watch_actor(&mut self, id: ActorId, kind: &LayerKind, is_watched: bool) {
        if let (Some(place), Some(actor)) = (self.place_of(kind), self.actors.get_mut(&id)) {
            actor.watchers.set(place, is_watched);
        }
    }

    /// Marks the layer dirty whenever one of these facts changes. The set replaces the one that the
    /// layer watched before.
    pub fn watch_facts(&mut self, kind: &LayerKind, facts: FxHashSet<Name>) {
        if let Some(place) = self.place_of(kind) {
            self.fact_watchers.set(place, !facts.is_empty());
            self.layers[place].watch.facts = facts;
        }
    }

    /// Notes that a fact has changed, and marks the layers that watch it dirty. A layer calls this
    /// for the facts that it supplies.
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

    /// Returns the layer's watched facts that may have changed since the last call.
    pub fn take_touched(&mut self, kind: &LayerKind) -> Touched {
        let watch = self.place_of(kind).map(|place| &mut self.layers[place].watch);
        watch.map(|watch| std::mem::take(&mut watch.touched)).unwrap_or_default()
    }

    /// Takes the queued events, or else one dirty layer. A layer stays dirty while `may_update` is
    /// false, or while an activity with its name is under way.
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
