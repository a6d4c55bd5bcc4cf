//! Alarms: one timer for each actor and layer. An alarm is not saved, and is cancelled when the
//! actor leaves play.

use super::timeline::Timer;
use super::{Cause, Due, Engine};
use crate::layer::LayerKind;
use crate::{ActorId, Time};

impl Engine {
    /// Sets the actor's alarm for a layer, in place of any earlier one. A `wait` of `None` only
    /// cancels.
    pub fn set_alarm(&mut self, id: ActorId, kind: &LayerKind, wait: Option<Time>) {
        let (Some(place), Some(actor)) = (self.place_of(kind), self.actors.get_mut(&id)) else {
            return;
        };
        self.timeline.cancel(actor.alarms.remove(&place));
        if let Some(wait) = wait.filter(|_| actor.is_in_play()) {
            // An alarm with no wait belongs to the rule that set it, and can be part of a loop.
            let cause = self.budget.cause.clone().filter(|_| wait.is_zero());
            let timer = Timer::Alarm(id, place, cause.map(|it| Box::new(it.of_timer())));
            actor.alarms.insert(place, self.timeline.schedule(id, wait, timer));
        }
    }

    /// Marks a layer dirty after a wait, in place of any earlier such alarm. The wait runs on the clock
    /// of [`ActorId::NOBODY`]. A `wait` of `None` only cancels.
    pub fn set_world_alarm(&mut self, kind: &LayerKind, wait: Option<Time>) {
        let Some(place) = self.place_of(kind) else { return };
        self.timeline.cancel(self.layers[place].alarm.take());
        self.layers[place].alarm = wait
            .map(|wait| self.timeline.schedule(ActorId::NOBODY, wait, Timer::WorldAlarm(place)));
    }

    pub(super) fn run_world_alarm(&mut self, place: usize) -> Due {
        self.layers[place].alarm = None;
        self.dirty_layers.set(place, true);
        Due::Nothing
    }

    pub fn time_to_alarm(&self, id: ActorId, kind: &LayerKind) -> Option<Time> {
        Some(self.actors.get(&id)?.alarms.get(&self.place_of(kind)?)?.due - self.time_of(id))
    }

    pub(super) fn run_alarm(&mut self, id: ActorId, place: usize, cause: Option<Cause>) -> Due {
        self.actors.get_mut(&id).into_iter().for_each(|actor| _ = actor.alarms.remove(&place));
        let query = self.layers[place].layer.clone().on_timer(self, id);
        query
            .filter(|_| self.resume_cause(id, cause))
            .map_or(Due::Nothing, |query| Due::Ask(id, query))
    }
}
