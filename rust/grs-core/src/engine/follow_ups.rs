//! The `then` column, from the end of a response until the follow-up falls due.

use std::sync::Arc;

use super::speech::Playing;
use super::timeline::{Timer, TimerKey};
use super::{Cause, Due, Engine};
use crate::database::{FollowUp, Priority, Target};
use crate::query::{Debt, Sender};
use crate::{ActorId, Query};

/// A follow-up that is scheduled or being sent.
pub(crate) struct Errand {
    pub speaker: ActorId,
    pub target: Target,
    /// The actor that the target `from` stands for.
    pub(crate) answered: Option<Sender>,
    pub query: Query,
    cause: Option<Cause>,
}

/// What a follow-up inherits from the line that it follows.
#[derive(Clone)]
pub(super) struct Lead {
    pub answered: Option<Sender>,
    pub priority: Priority,
    pub debt: Debt,
    pub cause: Option<Cause>,
}

impl Engine {
    pub(super) fn schedule_follow_ups(&mut self, speaker: ActorId, ended: Playing) {
        let Playing { follow_ups, answers: answered, priority, debt, cause, .. } = ended;
        let lead = Lead { answered, priority, debt, cause: cause.map(Cause::of_timer) };
        for follow_up in follow_ups {
            let serial = self.timeline.next_serial();
            self.plan(speaker, Arc::unwrap_or_clone(follow_up), serial, lead.clone());
        }
    }

    /// Schedules one follow-up. Of those that fall due together, the lowest `serial` is sent first.
    pub(super) fn plan(&mut self, speaker: ActorId, follow_up: FollowUp, serial: u64, lead: Lead) {
        let Some(actor) = self.actors.get_mut(&speaker) else { return };
        let FollowUp { target, concept, facts, delay } = follow_up;
        let Lead { answered, priority, debt, cause } = lead;
        let mut query = Query::new(concept, facts).sent_by(speaker, actor.profile.name.clone());
        (query.inherited_priority, query.debt) = (priority, debt);
        let errand = Box::new(Errand { speaker, target, answered, query, cause });
        actor.follow_ups.insert(self.timeline.schedule_as(
            serial,
            speaker,
            delay,
            Timer::FollowUp(errand),
        ));
    }

    pub(super) fn release_follow_up(&mut self, key: TimerKey, mut errand: Box<Errand>) -> Due {
        if let Some(actor) = self.actors.get_mut(&errand.speaker) {
            actor.follow_ups.remove(&key);
        }
        if !self.take_up_cause(errand.speaker, errand.cause.take())
            || self.hold_for_target(key, &errand)
        {
            return Due::Nothing;
        }
        // The actor that was answered may have been replaced by its namesake of the next scene.
        if let Some(answered) = errand.answered.as_ref().filter(|it| !self.is_in_scene(it.actor))
            && errand.target == Target::Sender
            && self.is_at_stake(&errand.query.concept, errand.query.debt)
        {
            errand.target = Target::Actor(answered.name.clone());
        }
        Due::Send(errand)
    }

    pub(super) fn cancel_follow_ups(&mut self, speaker: ActorId) {
        if let Some(actor) = self.actors.get_mut(&speaker) {
            for key in std::mem::take(&mut actor.follow_ups) {
                self.timeline.cancel(Some(key));
            }
        }
        // This also stops a follow-up that is being sent to `all` right now.
        self.errand_speaker.take_if(|current| *current == speaker);
    }
}
