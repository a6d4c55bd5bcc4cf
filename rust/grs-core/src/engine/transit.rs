//! An actor that has left its parent, and is either moving to another or leaving the scene.
//!
//! Until it is known which, nobody can find the actor, and all that it is doing stands still.

use super::Engine;
use crate::ActorId;

impl Engine {
    /// Puts the actor in transit until it enters or leaves. Returns whether the actor is playing
    /// anything.
    pub fn begin_transit(&mut self, id: ActorId) -> bool {
        let Some(actor) = self.actors.get_mut(&id).filter(|it| !it.is_in_transit) else {
            return false;
        };
        let Some(arrival) = actor.arrival else { return false };
        let is_playing = !actor.playing.is_empty() || !actor.asides.is_empty();
        actor.is_in_transit = true;
        if self.present.remove(&arrival).is_some() {
            self.by_name.remove(&actor.profile.name, id);
        }
        self.in_transit.insert(id, self.timeline.is_paused(id));
        self.set_paused(id, true);
        is_playing
    }

    /// Ends the transit. The actor goes on where it was, and keeps its place in the order of
    /// arrival.
    pub fn end_transit(&mut self, id: ActorId) {
        let Some(was_paused) = self.in_transit.swap_remove(&id) else { return };
        let Some(actor) = self.actors.get_mut(&id) else { return };
        actor.is_in_transit = false;
        self.dirty_layers.include(actor.watchers);
        let name = actor.profile.name.clone();
        self.bring_into_play(id);
        self.by_name.sort_last_in(&name, |it| self.actors.get(it).and_then(|actor| actor.arrival));
        self.set_paused(id, was_paused);
    }

    pub fn is_in_transit(&self, id: ActorId) -> bool {
        self.in_transit.contains_key(&id)
    }

    pub fn actors_in_transit(&self) -> Vec<ActorId> {
        self.in_transit.keys().copied().collect()
    }

    /// Takes the actors that are still in transit out of the scene, since they have found no new
    /// parent.
    pub fn end_transits(&mut self) {
        self.actors_in_transit().into_iter().for_each(|id| _ = self.leave(id));
    }

    /// Ends a frame, for a host that has frames. Actors that enter in one frame belong to one
    /// scene.
    pub fn end_frame(&mut self) {
        self.end_transits();
        self.report_shared_ids();
        self.frame += 1;
    }
}
