//! The `then` column, from the end of a response until the follow-up falls due.

use std::sync::Arc;

use super::speech::Playing;
use super::timeline::{Timer, TimerKey};
use super::{Cause, Due, Engine};
use crate::database::{FollowUp, Priority, Target};
use crate::query::{Debt, Sender};
use crate::{ActorId, Query};

/// A follow-up that is scheduled or being sent.
#[derive(Clone)]
pub(crate) struct PendingFollowUp {
    pub speaker: ActorId,
    pub target: Target,
    /// The actor that the target `from` stands for.
    pub(crate) answered: Option<Sender>,
    pub query: Query,
    cause: Option<Cause>,
}

/// What a follow-up inherits from the line that it follows.
#[derive(Clone)]
pub(super) struct FollowUpContext {
    pub answered: Option<Sender>,
    pub priority: Priority,
    pub debt: Debt,
    pub cause: Option<Cause>,
}

impl Engine {
    pub(super) fn schedule_follow_ups(&mut self, speaker: ActorId, ended: Playing) {
        let Playing { follow_ups, answers: answered, priority, debt, cause, .. } = ended;
        let context =
            FollowUpContext { answered, priority, debt, cause: cause.map(Cause::of_timer) };
        for follow_up in follow_ups {
            let serial = self.timeline.next_serial();
            self.schedule_follow_up(
                speaker,
                Arc::unwrap_or_clone(follow_up),
                serial,
                context.clone(),
            );
        }
    }

    /// Schedules one follow-up. Of those that fall due together, the lowest `serial` is sent first.
    pub(super) fn schedule_follow_up(
        &mut self,
        speaker: ActorId,
        follow_up: FollowUp,
        serial: u64,
        context: FollowUpContext,
    ) {
        let delay = follow_up.delay;
        let pending = self.pending_follow_up(speaker, follow_up, context);
        let Some((pending, actor)) = pending.zip(self.actors.get_mut(&speaker)) else { return };
        actor.follow_ups.insert(self.timeline.schedule_as(
            serial,
            speaker,
            delay,
            Timer::FollowUp(pending),
        ));
    }

    pub(super) fn pending_follow_up(
        &self,
        speaker: ActorId,
        FollowUp { target, concept, facts, .. }: FollowUp,
        FollowUpContext { answered, priority, debt, cause }: FollowUpContext,
    ) -> Option<Box<PendingFollowUp>> {
        let name = self.actors.get(&speaker)?.profile.name.clone();
        let mut query = Query::new(concept, facts).sent_by(speaker, name);
        (query.inherited_priority, query.debt) = (priority, debt);
        Some(Box::new(PendingFollowUp { speaker, target, answered, query, cause }))
    }

    pub(super) fn release_follow_up(
        &mut self,
        key: TimerKey,
        mut pending: Box<PendingFollowUp>,
    ) -> Due {
        if let Some(actor) = self.actors.get_mut(&pending.speaker) {
            actor.follow_ups.remove(&key);
        }
        if !self.resume_cause(pending.speaker, pending.cause.take())
            || self.hold_for_target(key, &pending)
        {
            return Due::Nothing;
        }
        // The actor that was answered may have been replaced by its namesake of the next scene.
        if let Some(answered) = pending.answered.as_ref().filter(|it| !self.is_in_scene(it.actor))
            && pending.target == Target::Sender
            && self.must_outlast_scene(&pending.query.concept, pending.query.debt)
        {
            pending.target = Target::Actor(answered.name.clone());
        }
        Due::Send(pending)
    }

    pub(super) fn cancel_follow_ups(&mut self, speaker: ActorId) {
        if let Some(actor) = self.actors.get_mut(&speaker) {
            for key in std::mem::take(&mut actor.follow_ups) {
                self.timeline.cancel(Some(key));
            }
        }
        // This also stops a follow-up that is being sent to `all` right now.
        self.follow_up_speaker.take_if(|current| *current == speaker);
    }
}
