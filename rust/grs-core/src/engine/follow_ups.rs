//! The `then` column, from the end of a response until the follow-up falls due.

use std::sync::Arc;

use super::speech::Playing;
use super::timeline::{Timer, TimerKey};
use super::{Due, Engine};
use crate::database::{FollowUp, Target};
use crate::query::Chain;
use crate::{ActorId, Name, Problem, Query, Time, Value, limits};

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
    pub chain: Chain,
}

/// A pending follow-up in a form that outlives its actors.
#[derive(Clone)]
pub(super) struct Planned {
    pub due: Time,
    pub serial: u64,
    pub target: Target,
    pub concept: Name,
    pub facts: Vec<(Name, Value)>,
}

impl Engine {
    pub(super) fn schedule_follow_ups(&mut self, speaker: ActorId, ended: Playing) {
        for follow_up in ended.follow_ups {
            let due = self.now() + follow_up.delay;
            let chain = Chain { at: due, length: ended.chain.length_at(due) + 1 };
            let Some(actor) = self.actors.get(&speaker) else { return };
            if chain.length > limits::INSTANT_FOLLOW_UPS {
                self.report(Problem::EndlessChain { rule: ended.rule.clone() });
            } else if ended.chain.length > 0 && actor.follow_ups.len() >= limits::PENDING_FOLLOW_UPS
            {
                self.report(Problem::TooManyFollowUps { rule: ended.rule.clone() });
            } else {
                let FollowUp { target, concept, facts, .. } = Arc::unwrap_or_clone(follow_up);
                let planned =
                    Planned { due, serial: self.timeline.next_serial(), target, concept, facts };
                self.plan(speaker, planned, ended.answers, chain);
            }
        }
    }

    fn plan(
        &mut self,
        speaker: ActorId,
        planned: Planned,
        answered: Option<ActorId>,
        chain: Chain,
    ) {
        let Some(actor) = self.actors.get_mut(&speaker) else { return };
        let query =
            Query::new(planned.concept, planned.facts).sent_by(speaker, actor.profile.name.clone());
        let errand = Box::new(Errand { speaker, target: planned.target, answered, query, chain });
        actor.follow_ups.insert(self.timeline.schedule_as(
            planned.serial,
            planned.due,
            Timer::FollowUp(errand),
        ));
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
            Some(Planned { due: key.due, serial: key.serial, target, concept, facts })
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
            let chain = Chain { at: planned.due, length: 1 };
            self.plan(speaker, planned, None, chain);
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
            actor.idles_at = actor.idle_timer.map(|key| key.due).or(actor.idles_at);
        }
    }

    pub(super) fn release_follow_up(&mut self, key: TimerKey, errand: Box<Errand>) -> Due {
        if let Some(actor) = self.actors.get_mut(&errand.speaker) {
            actor.follow_ups.remove(&key);
        }
        Due::Send(errand)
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
