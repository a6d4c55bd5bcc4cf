//! The `then` column, from the end of a response until the follow-up falls due.

use std::sync::Arc;

use super::speech::Playing;
use super::timeline::{Timer, TimerKey};
use super::{Cause, Due, Engine};
use crate::database::{FollowUp, Priority, Target};
use crate::{ActorId, Name, Query, Time, Value};

/// Of game time: a few frames, however slow.
const SECONDS_TO_CHANGE_SCENE: f64 = 0.5;

#[derive(Clone, Copy)]
pub(super) struct LastLoad {
    pub at: Time,
    /// Follow-ups up to this one came from the save.
    pub serial: u64,
}

/// A follow-up on its way.
pub(crate) struct Errand {
    pub speaker: ActorId,
    pub target: Target,
    /// Whom the target `from` means.
    pub answered: Option<ActorId>,
    pub query: Query,
    cause: Option<Cause>,
}

/// A pending follow-up in a form that outlives its actors.
#[derive(Clone)]
pub(super) struct Planned {
    pub due: Time,
    pub serial: u64,
    pub target: Target,
    pub concept: Name,
    pub facts: Vec<(Name, Value)>,
    /// The priority of the line that it follows.
    pub priority: Priority,
}

impl Engine {
    pub(super) fn schedule_follow_ups(&mut self, speaker: ActorId, ended: Playing) {
        for follow_up in ended.follow_ups {
            let FollowUp { target, concept, facts, delay } = Arc::unwrap_or_clone(follow_up);
            let (due, serial) = (self.now() + delay, self.timeline.next_serial());
            let planned = Planned { due, serial, target, concept, facts, priority: ended.priority };
            self.plan(speaker, planned, ended.answers, ended.cause.clone().map(Cause::of_timer));
        }
    }

    fn plan(
        &mut self,
        speaker: ActorId,
        planned: Planned,
        answered: Option<ActorId>,
        cause: Option<Cause>,
    ) {
        let Some(actor) = self.actors.get_mut(&speaker) else { return };
        let mut query =
            Query::new(planned.concept, planned.facts).sent_by(speaker, actor.profile.name.clone());
        query.inherited_priority = planned.priority;
        let errand = Box::new(Errand { speaker, target: planned.target, answered, query, cause });
        let wait = planned.due - self.timeline.now();
        let key = self.timeline.schedule_as(planned.serial, speaker, wait, Timer::FollowUp(errand));
        actor.follow_ups.insert(key);
    }

    /// The target `from` becomes that actor's name.
    pub(super) fn planned_follow_ups(&self, speaker: ActorId) -> Vec<Planned> {
        let keys = self.actors.get(&speaker).into_iter().flat_map(|actor| &actor.follow_ups);
        let planned = keys.filter_map(|key| {
            let Timer::FollowUp(errand) = self.timeline.get(key)? else { return None };
            let target = match &errand.target {
                Target::Sender => {
                    Target::Actor(self.actors.get(&errand.answered?)?.profile.name.clone())
                }
                other => other.clone(),
            };
            let (concept, facts) = (errand.query.concept.clone(), errand.query.facts.clone());
            let (due, priority) = (self.timeline.due(*key), errand.query.inherited_priority);
            Some(Planned { due, serial: key.serial, target, concept, facts, priority })
        });
        planned.collect()
    }

    /// Schedules the shelved follow-ups of an actor that is in play, unless their time has passed.
    pub(super) fn resume_follow_ups(&mut self, speaker: ActorId) {
        let Some(actor) = self.actors.get_mut(&speaker).filter(|it| it.is_in_play()) else {
            return;
        };
        let now = self.timeline.now();
        for planned in std::mem::take(&mut actor.shelved).into_iter().filter(|it| it.due >= now) {
            self.plan(speaker, planned, None, None);
        }
    }

    /// Whether a change of scene now would belong to the last load.
    pub fn has_just_loaded(&self) -> bool {
        self.last_load
            .is_some_and(|load| (self.now() - load.at).seconds() <= SECONDS_TO_CHANGE_SCENE)
    }

    /// A game that loads a save usually changes scene with it. The actors on their way out then keep
    /// the save's follow-ups and idle timers for those that replace them.
    pub(super) fn shelve_loaded_plans(&mut self, id: ActorId) {
        let Some(load) = self.last_load.filter(|_| self.has_just_loaded()) else { return };
        let loaded = self.planned_follow_ups(id).into_iter().filter(|it| it.serial <= load.serial);
        self.cancel_follow_ups(id);
        if let Some(actor) = self.actors.get_mut(&id) {
            actor.shelved.extend(loaded);
            actor.idles_at = actor.idle_timer.map(|key| self.timeline.due(key)).or(actor.idles_at);
        }
    }

    pub(super) fn release_follow_up(&mut self, key: TimerKey, mut errand: Box<Errand>) -> Due {
        if let Some(actor) = self.actors.get_mut(&errand.speaker) {
            actor.follow_ups.remove(&key);
        }
        match self.take_up_cause(errand.speaker, errand.cause.take()) {
            true => Due::Send(errand),
            false => Due::Nothing,
        }
    }

    pub(super) fn cancel_follow_ups(&mut self, speaker: ActorId) {
        if let Some(actor) = self.actors.get_mut(&speaker) {
            for key in std::mem::take(&mut actor.follow_ups) {
                self.timeline.cancel(Some(key));
            }
        }
        // One that is being passed round `all` right now stops too.
        self.errand_speaker.take_if(|current| *current == speaker);
    }
}
