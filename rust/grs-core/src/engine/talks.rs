//! How the story's talks hold the floor. A talk holds it between its lines too, and no talk cuts off
//! another.

use smallvec::SmallVec;

use super::Engine;
use super::follow_ups::FollowUpContext;
use crate::database::{FollowUp, Priority};
use crate::query::{Debt, Sender};
use crate::{ActorId, Cutoff, Ending, Obstacle, PlayId};

/// The priority of a talk, which is high so that no ordinary bark cuts in.
pub const TALK_PRIORITY: Priority = Priority::Level(1000);

/// The [activity](crate::layer::LayerContext::enter) of firing a talk's row, with its effects.
pub const SAYING: &str = "story.saying";

/// An actor who is in a talk, and so holds its talk group.
#[derive(Clone, Copy, PartialEq)]
pub struct Talker {
    pub actor: ActorId,
    /// Whether the actor has lines. One who only listens may still bark, unless it has a talk group.
    pub is_speaker: bool,
    /// The actor whom this one faces: the listener for a speaker, and the npc for the listener.
    pub partner: ActorId,
}

impl Engine {
    /// Sets who is in a talk. Their conversations are cut off and wait until it is over, and their talk
    /// groups fall silent.
    pub fn set_talkers(&mut self, talkers: Vec<Talker>) {
        if talkers == self.talkers {
            return;
        }
        let earlier = std::mem::replace(&mut self.talkers, talkers.clone());
        for Talker { actor, .. } in earlier.iter().chain(&talkers) {
            self.notify_company_changed(*actor);
        }
        let is_new = |new: &Talker| {
            earlier.iter().all(|it| (it.actor, it.is_speaker) != (new.actor, new.is_speaker))
        };
        for Talker { actor, .. } in talkers.into_iter().filter(is_new) {
            let group = SmallVec::<[ActorId; 4]>::from_iter(self.holders_in_group_of(actor));
            self.leave_for_talk(actor, actor);
            for other in group {
                if self.priority_held(other) < Some(TALK_PRIORITY) {
                    self.silence_for_talk(other, actor);
                }
            }
        }
        self.wake_waiting();
        self.review_soon();
    }

    pub fn is_in_talk(&self, id: ActorId) -> bool {
        self.talkers.iter().any(|it| it.actor == id)
    }

    /// Returns the actor whom this one faces in its talk.
    pub fn partner_in_talk(&self, id: ActorId) -> Option<ActorId> {
        let partners = self.talkers.iter().filter(|it| it.actor == id).map(|it| it.partner);
        partners.into_iter().find(|&it| it != id && self.is_present(it))
    }

    fn is_firing_talk_row(&self) -> bool {
        self.underway.iter().any(|it| it.0 == SAYING)
    }

    /// Whether the work in hand is a talk's own: a row's effects, or a verb that is waited for.
    pub fn is_run_by_talk(&self) -> bool {
        self.is_firing_talk_row()
            || self
                .waits()
                .iter()
                .any(|it| it.actor == ActorId::NOBODY || self.is_in_talk(it.actor))
    }

    /// Returns one whose talk holds this actor or its talk group.
    pub(super) fn talker_holding(&self, id: ActorId) -> Option<ActorId> {
        let holds =
            |it: &&Talker| (it.is_speaker && it.actor == id) || self.is_in_group_of(id, it.actor);
        let talker = self.talkers.iter().find(holds)?;
        // What a row's own effects set off, such as a witness's rule, is part of the talk.
        (!self.is_firing_talk_row() && !self.is_paused(ActorId::NOBODY)).then_some(talker.actor)
    }

    fn leave_for_talk(&mut self, id: ActorId, talker: ActorId) {
        if let Some(run) = self.run_of(id) {
            self.cut_off(run, Cutoff::Cast(self.name_in_messages(talker), Obstacle::InTalk));
        }
    }

    /// Interrupts all that the actor is playing, except for the lines of talks.
    pub(super) fn silence_for_talk(&mut self, id: ActorId, talker: ActorId) {
        self.leave_for_talk(id, talker);
        self.end(id, Ending::Interrupted, |playing| playing.response.listener.is_none());
    }

    /// Whether a response has started and has yet to end.
    pub fn is_still_playing(&self, id: ActorId, play: PlayId) -> bool {
        self.actors.get(&id).is_some_and(|actor| actor.playing.iter().any(|it| it.play == play))
    }

    /// Ends what the actor is playing in the talk that has this listener.
    pub fn end_talk_lines(&mut self, id: ActorId, listener: ActorId, ending: Ending) {
        self.end(id, ending, |playing| playing.response.listener == Some(listener));
    }

    /// Makes a response last until it is ended, as with the delay `manual`.
    pub fn make_duration_manual(&mut self, id: ActorId, play: PlayId) {
        let playing = self.actors.get_mut(&id).into_iter().flat_map(|actor| &mut actor.playing);
        for playing in playing.filter(|it| it.play == play) {
            self.timeline.cancel(playing.end.take());
        }
    }

    /// Sends a follow-up as if a line of `speaker`'s had just ended, in answer to `answered`.
    pub fn follow_up(&mut self, speaker: ActorId, answered: ActorId, follow_up: FollowUp) {
        if self.is_present(speaker) {
            let (context, serial) = (self.context_for(answered), self.timeline.next_serial());
            self.schedule_follow_up(speaker, follow_up, serial, context);
        }
    }

    /// Sends the follow-up of a line that went unheard, if losing it could cost the player anything.
    /// A stand-in's waits until its actor is back, as after a change of scene.
    pub fn follow_up_late(&mut self, speaker: ActorId, answered: ActorId, follow_up: FollowUp) {
        let mut context = self.context_for(answered);
        if !self.must_outlast_scene(&follow_up.concept, context.debt) {
            return;
        }
        context.debt = Debt { is_owed: true, had_target: true, is_late: true, is_counted: false };
        let serial = self.timeline.next_serial();
        if self.is_present(speaker) {
            self.schedule_follow_up(speaker, follow_up, serial, context);
        } else if let Some(pending) = self.pending_follow_up(speaker, follow_up, context) {
            self.hold(serial, &pending, false);
        }
    }

    fn context_for(&self, answered: ActorId) -> FollowUpContext {
        let answered =
            self.actor_name(answered).map(|name| Sender { actor: answered, name: name.clone() });
        let (priority, debt) = Default::default();
        FollowUpContext { answered, priority, debt, cause: None }
    }
}
