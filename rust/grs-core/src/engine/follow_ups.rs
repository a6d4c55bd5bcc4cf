//! The `then` column, from the end of a response until the follow-up falls due.

use super::speech::Playing;
use super::timeline::{Timer, TimerKey};
use super::{Due, Engine};
use crate::database::Target;
use crate::query::{Chain, Sender};
use crate::{ActorId, Problem, Query, limits};

/// A follow-up on its way.
pub(crate) struct Errand {
    pub speaker: ActorId,
    pub target: Target,
    /// Whom the target `from` means.
    pub answered: Option<ActorId>,
    pub query: Query,
    pub chain: Chain,
}

impl Engine {
    pub(super) fn schedule_follow_ups(&mut self, speaker: ActorId, ended: Playing) {
        for follow_up in ended.follow_ups {
            let due = self.now() + follow_up.delay;
            let chain = Chain { at: due, length: ended.chain.length_at(due) + 1 };
            let Some(actor) = self.actors.get_mut(&speaker) else { return };
            if chain.length > limits::INSTANT_FOLLOW_UPS {
                self.report(Problem::EndlessChain { rule: ended.rule.clone() });
            } else if ended.chain.length > 0 && actor.follow_ups.len() >= limits::PENDING_FOLLOW_UPS
            {
                self.report(Problem::TooManyFollowUps { rule: ended.rule.clone() });
            } else {
                let mut query = Query::new(follow_up.concept, follow_up.facts);
                query.sender = Some(Sender { actor: speaker, name: actor.profile.name.clone() });
                let (target, answered) = (follow_up.target, ended.answers);
                let errand = Box::new(Errand { speaker, target, answered, query, chain });
                actor.follow_ups.insert(self.timeline.schedule(due, Timer::FollowUp(errand)));
            }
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
