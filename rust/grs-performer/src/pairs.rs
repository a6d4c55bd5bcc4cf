//! Ties the act of a performer who invites to that of its partner, so that they end together.
//!
//! Each side holds its own half of the tie, which is saved with its act. A change on one side only
//! wakes the other, which then compares the halves. So a tie cannot outlive either act.

use grs_core::database::performer::StepKind;
use grs_core::{ActorId, Engine};

use crate::act::{Act, Goal};
use crate::performers::{ActingPerformer, Performers};
use crate::{Outcome, PerformerEvent};

/// The inviter's half of a tie. The partner's is [`Goal::is_invited`].
#[derive(Clone, Copy)]
pub(crate) struct Invitation {
    /// The partner, unless it was missing after a load.
    pub partner: Option<ActorId>,
    /// How the partner's behaviour has ended, once it has.
    pub outcome: Option<Outcome>,
}

#[derive(Clone)]
pub(crate) enum Notice {
    Wake(ActorId),
    /// A partner's behaviour has ended. This cannot wait for a comparison, since the act is gone.
    Ended {
        inviter: ActorId,
        partner: ActorId,
        outcome: Outcome,
    },
    /// An inviter is done, and its partner carries on alone.
    Released {
        inviter: ActorId,
        partner: ActorId,
    },
}

/// How far a partner has got with an invitation.
enum Progress {
    /// The partner is still ending its earlier goal.
    Coming,
    Begun,
    Over(Outcome),
}

impl Goal {
    fn inviter(&self) -> Option<ActorId> {
        self.target.mark?.thing().filter(|_| self.is_invited)
    }
}

impl Act {
    /// Returns the partner whose behaviour is still going on.
    pub fn partner(&self) -> Option<ActorId> {
        self.invitation.filter(|it| it.outcome.is_none())?.partner
    }

    /// Returns those to whom the act is tied, as the inviter or as the partner.
    pub fn ties(&self) -> impl Iterator<Item = ActorId> {
        let inviters = [self.goal.inviter(), self.next.as_ref().and_then(Goal::inviter)];
        inviters.into_iter().flatten().chain(self.partner())
    }

    fn progress_for(&self, inviter: ActorId) -> Progress {
        match self.outcome {
            _ if self.next.as_ref().and_then(Goal::inviter) == Some(inviter) => Progress::Coming,
            _ if self.goal.inviter() != Some(inviter) => Progress::Over(Outcome::Stopped),
            // A partner that is stopped in an atomic step sees that through first.
            Some(outcome) if self.is_ending() => Progress::Over(outcome),
            _ => Progress::Begun,
        }
    }
}

impl ActingPerformer<'_> {
    /// Wakes everyone to whom the act is tied, or has just been.
    pub fn note_partners(&mut self) {
        let partners = Vec::from_iter(self.performer.act.iter().flat_map(|act| act.ties()));
        let earlier = std::mem::replace(&mut self.performer.partners, partners);
        let all = earlier.iter().chain(&self.performer.partners);
        self.notices.extend(all.map(|&it| Notice::Wake(it)));
    }

    /// Tells the partners of an act that has ended.
    pub fn take_leave(&mut self, act: &Act, outcome: Outcome) {
        // A second invitation from the same inviter has replaced the first.
        let is_replaced =
            |inviter: &ActorId| act.next.as_ref().and_then(Goal::inviter) == Some(*inviter);
        let inviter = act.goal.inviter().filter(|it| !is_replaced(it));
        self.notices.extend(inviter.map(|inviter| Notice::Ended {
            inviter,
            partner: self.id,
            outcome,
        }));
        self.notices
            .extend(act.partner().map(|partner| Notice::Released { inviter: self.id, partner }));
    }

    /// Completes the `invite` step, or ends the act, if the partner has got that far.
    fn heed_partner(&mut self, progress: Progress) -> Option<()> {
        let act = self.performer.act.as_mut()?;
        let invitation = act.invitation.as_mut()?;
        let waiting = act
            .running
            .as_mut()
            .filter(|it| it.cue.kind == StepKind::Invite && it.has_succeeded.is_none());
        let is_news = invitation.outcome.is_none();
        match (progress, waiting) {
            (Progress::Begun, Some(step)) if !step.cue.is_awaited => {
                step.has_succeeded = Some(true);
                return Some(());
            }
            (Progress::Coming | Progress::Begun, _) => return None,
            (Progress::Over(Outcome::Done), step) => {
                invitation.outcome = Some(Outcome::Done);
                step.into_iter().for_each(|step| step.has_succeeded = Some(true));
            }
            (Progress::Over(outcome), step) => {
                invitation.outcome = Some(outcome);
                act.outcome.get_or_insert(outcome);
                act.failed_object = act.frames.last().and_then(|frame| frame.target.claimed());
                // Even an atomic step cannot wait for a partner who has gone.
                if let Some(step) = step {
                    step.has_succeeded = Some(false);
                    let cue = step.cue.clone();
                    self.tell(PerformerEvent::Cancelled(cue));
                }
            }
        }
        is_news.then(|| self.sync())
    }
}

impl Performers {
    /// Returns a performer's act, after resuming it if it has only just been loaded.
    pub fn act_of(&mut self, engine: &mut Engine, id: ActorId) -> Option<&Act> {
        engine.is_present(id).then_some(())?;
        self.acting(engine, id)?.resume();
        self.performers.get(&id)?.act.as_deref()
    }

    /// Compares the performer's ties with its partners' halves, and acts on any difference.
    pub fn heed_partners(&mut self, engine: &mut Engine, id: ActorId) -> Option<()> {
        let act = self.act_of(engine, id)?;
        let (invitation, inviter) =
            (act.invitation, act.goal.inviter().filter(|_| act.outcome.is_none()));
        let next_inviter = act.next.as_ref().and_then(Goal::inviter);
        if let Some(Invitation { partner, outcome }) = invitation {
            let of_partner = || Some(self.act_of(engine, partner?)?.progress_for(id));
            let progress = outcome.map(Progress::Over).or_else(of_partner);
            self.acting(engine, id)?
                .heed_partner(progress.unwrap_or(Progress::Over(Outcome::Stopped)));
        }
        let [is_dropped, is_next_dropped] = [inviter, next_inviter].map(|inviter| {
            inviter.is_some_and(|it| self.act_of(engine, it).and_then(Act::partner) != Some(id))
        });
        (is_dropped || is_next_dropped).then_some(())?;
        let mut acting = self.acting(engine, id)?;
        let act = acting.performer.act.as_mut()?;
        act.next.take_if(|_| is_next_dropped);
        if is_dropped {
            act.stop();
        }
        acting.sync();
        Some(())
    }

    pub fn deliver_notices(&mut self, engine: &mut Engine) {
        while !self.notices.is_empty() {
            for notice in std::mem::take(&mut self.notices) {
                self.deliver(engine, notice);
            }
        }
    }

    fn deliver(&mut self, engine: &mut Engine, notice: Notice) -> Option<()> {
        match notice {
            Notice::Wake(id) => self.acting(engine, id)?.wake(),
            Notice::Ended { inviter, partner, outcome } => {
                let mut acting = self.acting(engine, inviter)?;
                (acting.performer.act.as_ref()?.partner() == Some(partner)).then_some(())?;
                acting.heed_partner(Progress::Over(outcome));
                acting.wake();
            }
            Notice::Released { inviter, partner } => {
                let mut acting = self.acting(engine, partner)?;
                let act = &mut **acting.performer.act.as_mut()?;
                let goals = [&mut act.goal].into_iter().chain(&mut act.next);
                goals
                    .filter(|it| it.inviter() == Some(inviter))
                    .for_each(|it| it.is_invited = false);
                acting.sync();
            }
        }
        Some(())
    }
}
