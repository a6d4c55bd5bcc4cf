//! Starts an `invite` step: finds a partner who is free and fit, and sets its goal.

use std::sync::Arc;

use grs_core::database::performer::{Behaviour, StepKind};
use grs_core::layer::InterruptPolicy;
use grs_core::{ActorId, Engine, Name, Time, distance};

use crate::act::{Act, Goal, Target};
use crate::deciding::GoalSource;
use crate::facts::Subject;
use crate::layer::PerformerLayer;
use crate::names::DECIDE;
use crate::pairs::{Invitation, Notice};
use crate::performers::{ActingPerformer, Performers};
use crate::stepping::StepRunner;
use crate::{Mark, PerformerEvent, objects, scheduler};

/// How often a step that waits for a busy partner looks again.
const RETRY: Time = Time::from_millis(250);

impl StepRunner<'_> {
    pub fn invite(&self) -> Option<()> {
        let (has_invited, is_ending, is_waiting) = self.change(|_, act| {
            // After a load the step starts again, but the partner is not invited twice.
            let is_restart = act.frames.last().is_some_and(|it| it.step.is_some() && !it.is_done);
            Some((is_restart && act.invitation.is_some(), act.is_ending(), act.running.is_some()))
        })?;
        if has_invited && !is_waiting {
            return self.cue();
        }
        let layer = self.context.with(|engine| PerformerLayer::of(engine));
        let behaviour = match layer.behaviour(&Name::new(&self.step().text)) {
            Ok(behaviour) => behaviour,
            Err(why) => return self.fail(Some(why)),
        };
        let mut partners = self.context.with(|engine| self.candidates(engine));
        partners.retain(|&it| !is_ending && self.is_fit(it, behaviour));
        scheduler::give_up_runaway(self.context, self.id, &behaviour.rule)?;
        let tie = |performers: &mut Performers, engine: &mut Engine| {
            partners.iter().find_map(|&it| self.tie(performers, engine, it, behaviour))
        };
        let is_tied = self.context.with(|engine| Performers::change(engine, tie)).is_some();
        if partners.is_empty() {
            return self.give_up("no partner was there for whom its criteria hold");
        } else if !is_waiting {
            self.cue()?;
        }
        match self.change(|acting, act| wait_unless(is_tied, acting, act))? {
            true => Some(()),
            false => self.give_up("its partner stayed busy"),
        }
    }

    fn give_up(&self, why: &str) -> Option<()> {
        self.change(|acting, act| {
            let (goal, invited) = (act.name(), &self.step().text);
            acting.performer.failure =
                Some(format!("The goal {goal} has failed at `invite {invited}`: {why}."));
            act.running
                .take()
                .into_iter()
                .for_each(|it| acting.tell(PerformerEvent::Cancelled(it.cue)));
            Some(())
        })?;
        self.fail(None)
    }

    fn object(&self) -> Option<ActorId> {
        self.subject.object?.thing()
    }

    /// Returns the behaviour's object if that is a performer, and otherwise the object's other users.
    fn candidates(&self, engine: &Engine) -> Vec<ActorId> {
        let Some(object) = self.object() else { return Vec::new() };
        let performs = Performers::of(engine).is_some_and(|it| it.performers.contains_key(&object));
        let mut candidates = if performs { vec![object] } else { objects::users(engine, object) };
        candidates.retain(|&it| it != self.id && engine.is_present(it));
        candidates
    }

    /// Whether the actor can take an invitation now. A talk, a shock or another partner keeps it busy,
    /// and a fellow user of the object must have got there.
    fn is_free(&self, performers: &mut Performers, engine: &mut Engine, partner: ActorId) -> bool {
        let now = engine.time_of(partner);
        let is_busy = |act: &Act| {
            let goal = act.next.as_ref().unwrap_or(&act.goal);
            let is_walking = act.running.as_ref().is_none_or(|it| it.cue.kind == StepKind::Move);
            act.partner().is_some()
                || act.ties().any(|it| it != self.id)
                || goal.urge.is_some_and(|it| it.at(now) > 0.0)
                || (is_walking && self.object() != Some(partner))
        };
        engine.is_present(partner)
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

    /// Sets the partner's goal, if it is free.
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
        acting.engine.count_run(partner, &behaviour.rule);
        let goals = acting
            .performer
            .act
            .iter()
            .flat_map(|act| act.next.iter().chain(act.outcome.is_none().then_some(&act.goal)));
        let is_at_object =
            |goal: &&Goal| goal.target.claimed().is_some_and(|it| Some(it) == self.object());
        let afterwards = goals.into_iter().find(is_at_object).cloned().map(Box::new);
        let target = Target::new(Some(Mark::Thing(self.id)), false);
        let goal = Goal::new(behaviour.clone(), target, GoalSource::Invitation);
        acting.start_goal(Goal { afterwards, is_invited: true, ..goal });
        acting.wake();
        Some(())
    }
}

/// Has the step look for a partner again soon, unless it `is_tied` to one. Returns false if it has
/// waited for as long as a step may take.
fn wait_unless(is_tied: bool, acting: &mut ActingPerformer, act: &mut Act) -> Option<bool> {
    let (now, inviter) = (acting.now(), acting.id);
    let earlier = act.partner().filter(|_| !is_tied);
    acting.notices.extend(earlier.map(|partner| Notice::Released { inviter, partner }));
    act.invitation.take_if(|_| !is_tied);
    let running = act.running.as_mut()?;
    let timeout = acting.performer.settings.step_timeout;
    let patience = running.patience.unwrap_or(now + timeout);
    (running.patience, running.deadline) = (!is_tied).then_some((patience, now + RETRY)).unzip();
    Some(is_tied || timeout.is_zero() || now < patience)
}
