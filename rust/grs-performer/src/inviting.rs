//! Starts an `invite` step: finds a partner who is free and fit, and sets its goal.

use std::sync::Arc;

use grs_core::database::performer::Behaviour;
use grs_core::layer::InterruptPolicy;
use grs_core::{ActorId, Engine, Name, distance};

use crate::act::{Act, Goal, Target};
use crate::deciding::GoalSource;
use crate::facts::Subject;
use crate::layer::PerformerLayer;
use crate::names::DECIDE;
use crate::pairs::{Invitation, Notice};
use crate::performers::Performers;
use crate::stepping::StepRunner;
use crate::{Mark, objects, scheduler};

impl StepRunner<'_> {
    pub fn invite(&self) -> Option<()> {
        let (has_invited, is_ending) = self.change(|_, act| {
            // After a load the step starts again, but the partner is not invited twice.
            let is_restart = act.frames.last().is_some_and(|it| it.step.is_some() && !it.is_done);
            Some((is_restart && act.invitation.is_some(), act.is_ending()))
        })?;
        if has_invited {
            return self.cue();
        }
        let layer = self.context.with(|engine| PerformerLayer::of(engine));
        let behaviour = match layer.behaviour(&Name::new(&self.step().text)) {
            Ok(behaviour) => behaviour,
            Err(why) => return self.fail(Some(why)),
        };
        let candidates = self.context.with(|engine| self.candidates(engine));
        let partner = candidates.into_iter().find(|&it| !is_ending && self.is_fit(it, behaviour));
        let Some(partner) = partner else { return self.fail(None) };
        scheduler::count_start(self.context, self.id, behaviour)?;
        let tie = |engine: &mut Engine| {
            Performers::change(engine, |it, engine| self.tie(it, engine, partner, behaviour))
        };
        match self.context.with(tie) {
            Some(()) => self.cue(),
            None => self.fail(None),
        }
    }

    /// Returns the behaviour's object if that is a performer, and otherwise the object's other users.
    fn candidates(&self, engine: &mut Engine) -> Vec<ActorId> {
        let Some(object) = self.subject.object.and_then(Mark::thing) else { return Vec::new() };
        let performs = Performers::of(engine).is_some_and(|it| it.performers.contains_key(&object));
        let mut candidates = if performs { vec![object] } else { objects::users(engine, object) };
        Performers::change(engine, |performers, engine| {
            candidates.retain(|&it| self.is_free(performers, engine, it))
        });
        candidates
    }

    /// Whether the actor can take an invitation. A talk, a shock or another partner keeps it busy.
    fn is_free(&self, performers: &mut Performers, engine: &mut Engine, partner: ActorId) -> bool {
        let now = engine.time_of(partner);
        let is_busy = |act: &Act| {
            let goal = act.next.as_ref().unwrap_or(&act.goal);
            act.partner().is_some()
                || act.ties().any(|it| it != self.id)
                || goal.urge.is_some_and(|it| it.at(now) > 0.0)
        };
        partner != self.id
            && engine.is_present(partner)
            && !(engine.is_paused(partner) || engine.is_in_talk(partner))
            && !performers.act_of(engine, partner).is_some_and(is_busy)
    }

    /// Whether the behaviour's criteria hold for the partner, with the inviter as the object.
    fn is_fit(&self, partner: ActorId, behaviour: &Behaviour) -> bool {
        let host = self.context.host;
        let subject = Subject {
            offer: behaviour.name.clone(),
            object: Some(Mark::Thing(self.id)),
            distance: distance(host.position(self.id), host.position(partner)),
            urgency: 0.0,
        };
        let query = subject.query(&DECIDE, InterruptPolicy::Aside);
        let circumstances = self.context.gather_facts(partner, &query, false);
        self.context.with(|engine| engine.holds(&circumstances, &query, &behaviour.rule))
    }

    /// Sets the partner's goal. It is checked again first, since the game's code has run.
    fn tie(
        &self,
        performers: &mut Performers,
        engine: &mut Engine,
        partner: ActorId,
        behaviour: &Arc<Behaviour>,
    ) -> Option<()> {
        self.is_free(performers, engine, partner).then_some(())?;
        let own = performers.performers.get_mut(&self.id)?;
        let act = own.act.as_mut().filter(|act| act.serial == self.act)?;
        let earlier = act.partner().filter(|&it| it != partner);
        act.invitation = Some(Invitation { partner: Some(partner), outcome: None });
        performers
            .notices
            .extend(earlier.map(|partner| Notice::Released { inviter: self.id, partner }));
        let mut acting = performers.acting(engine, partner)?;
        acting.start_goal(Goal {
            behaviour: behaviour.clone(),
            target: Target::new(Some(Mark::Thing(self.id)), false),
            urge: None,
            cause: GoalSource::Invitation,
            is_invited: true,
        });
        acting.wake();
        Some(())
    }
}
