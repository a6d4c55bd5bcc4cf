//! A paused actor takes no query, and its lines and timers stand still until it goes on.

use super::Engine;
use super::timeline::TimerKey;
use crate::{ActorId, Time};

impl Engine {
    /// Pauses or resumes an actor. Pausing [`ActorId::NOBODY`] holds the lines that a layer
    /// [insists](crate::layer::InterruptPolicy::Insists) on, whoever speaks them.
    pub fn set_paused(&mut self, id: ActorId, is_paused: bool) {
        if self.is_paused(id) == is_paused {
            return;
        }
        let concerned = match id {
            ActorId::NOBODY => [self.present_actors(), self.actors_in_transit()].concat(),
            _ => vec![id],
        };
        if is_paused {
            let keys = concerned.iter().flat_map(|&actor| self.timers_of(actor));
            let keys = Vec::from_iter(keys.chain(self.layers.iter().filter_map(|it| it.alarm)));
            self.timeline.pause(id, keys);
        } else {
            self.timeline.resume(id);
            concerned.into_iter().for_each(|actor| self.resolve_floor_conflict(actor));
        }
        self.wake_waiting();
        self.review_soon();
    }

    pub fn is_paused(&self, id: ActorId) -> bool {
        self.timeline.is_paused(id)
    }

    /// Returns the actor's own time, which passes whenever the actor is not paused. It never jumps.
    pub fn time_of(&self, id: ActorId) -> Time {
        self.timeline.time_of(id)
    }

    /// Returns steady time, which passes even while the world or an actor is paused.
    pub(crate) fn steady_time(&self) -> Time {
        self.timeline.steady()
    }

    fn timers_of(&self, id: ActorId) -> impl Iterator<Item = TimerKey> {
        self.actors.get(&id).into_iter().flat_map(move |actor| {
            let playing = actor.playing.iter().chain(actor.asides.iter().map(|(_, it)| it));
            let others = actor.follow_ups.iter().chain(actor.alarms.values()).copied();
            playing
                .flat_map(|it| it.end.into_iter().chain(it.announcement))
                .chain(actor.idle_timer)
                .chain(self.timer_of_run(id))
                .chain(others)
        })
    }
}
