//! Turns what an actor is doing into plans, for a save or a change of scene.

use super::{Plans, Unclaimed, follow_ups_of};
use crate::database::{self, Priority, Target};
use crate::engine::follow_ups::FollowUpContext;
use crate::engine::memory::Claim;
use crate::engine::saves::ActorName;
use crate::engine::saves::format::{self, FollowUp, Line, Waiting};
use crate::engine::speech::Playing;
use crate::engine::timeline::{Timer, TimerKey};
use crate::engine::{Engine, Exact, PendingFollowUp};
use crate::query::Debt;
use crate::{ActorId, Name, Response, Time, Value};

fn saved_facts(facts: &[(Name, Value)]) -> format::ByName<Exact<Value>> {
    facts.iter().cloned().map(|(name, value)| (Exact(name), Exact(value))).collect()
}

impl Engine {
    fn time_until(&self, key: TimerKey) -> Time {
        (self.timeline.due(key) - self.now()).max(Time::ZERO)
    }

    /// Converts a follow-up for a save. Returns `None` if its target is `from` and nobody had
    /// asked.
    fn saved_follow_up(
        &self,
        follow_up: &database::FollowUp,
        order: u64,
        context: &FollowUpContext,
    ) -> Option<FollowUp> {
        let answered = context.answered.as_ref().filter(|_| follow_up.target == Target::Sender);
        Some(FollowUp {
            due_in: Exact(follow_up.delay),
            order: Exact(order),
            target: match &follow_up.target {
                Target::Speaker => format::Target::Speaker,
                Target::Any => format::Target::Any,
                Target::All => format::Target::All,
                Target::Actor(name) => format::Target::Actor(Exact(ActorName(name.clone()))),
                Target::Fact(_) => return None,
                Target::Sender => format::Target::Actor(Exact(ActorName(answered?.name.clone()))),
            },
            answered: answered.map(|sender| self.refer_to_sender(sender)),
            concept: Exact(follow_up.concept.clone()),
            facts: saved_facts(&follow_up.facts),
            priority: Some(Exact(context.priority)).filter(|it| it.0 != Priority::default()),
            debt: context.debt,
        })
    }

    fn saved_pending_follow_up(
        &self,
        (delay, order): (Time, u64),
        PendingFollowUp { target, answered, query, .. }: &PendingFollowUp,
    ) -> Option<FollowUp> {
        let follow_up = database::FollowUp {
            target: target.clone(),
            concept: query.concept.clone(),
            delay,
            facts: query.facts.clone(),
            copies: Vec::new(),
        };
        let (answered, priority) = (answered.clone(), query.inherited_priority);
        let context = FollowUpContext { answered, priority, debt: query.debt, cause: None };
        self.saved_follow_up(&follow_up, order, &context).filter(|_| self.is_known(&query.concept))
    }

    fn saved_line(
        &self,
        response: &Response,
        follow_ups: &[std::sync::Arc<database::FollowUp>],
        context: &FollowUpContext,
    ) -> Line {
        let follow_ups = follow_ups.iter().filter(|it| self.is_known(&it.concept));
        Line {
            concept: Exact(response.concept.clone()),
            rule: Exact(response.rule.clone()),
            via: response.via.iter().cloned().map(Exact).collect(),
            id: Exact(response.id.clone()),
            part: Exact(response.part as u32),
            facts: saved_facts(&response.facts),
            priority: Exact(context.priority),
            played: Exact(response.resumed_at.unwrap_or_default()),
            left: response.duration.map(Exact),
            order: None,
            follow_ups: follow_ups.filter_map(|it| self.saved_follow_up(it, 0, context)).collect(),
        }
    }

    fn saved_playing(&self, playing: &Playing) -> Line {
        let Playing { answers, priority, debt, .. } = playing;
        let context = FollowUpContext {
            answered: answers.clone(),
            priority: *priority,
            debt: *debt,
            cause: None,
        };
        let line = self.saved_line(&playing.response, &playing.follow_ups, &context);
        let left = playing.end.map(|key| self.time_until(key));
        let played = line.left.zip(left).map_or(Time::ZERO, |(whole, left)| whole.0 - left);
        let order = playing.end.map(|key| Exact(key.serial));
        Line { played: Exact(line.played.0 + played), left: left.map(Exact), order, ..line }
    }

    /// Returns what the actor is in the middle of, as plans. A layer says its own lines again, so
    /// only their follow-ups are kept. A conversation says its line again with the follow-ups.
    fn plans_in_play(&self, id: ActorId) -> Plans {
        let Some(actor) = self.actors.get(&id) else { return Plans::default() };
        let (own, layers): (Vec<_>, Vec<_>) = actor
            .playing
            .iter()
            .filter(|it| !self.is_line_of_run(id, it.play))
            .partition(|it| it.clock == id);
        let next = actor.next.iter().map(|batch| {
            let context = |debt: Debt| FollowUpContext {
                answered: None,
                priority: actor.priority,
                debt,
                cause: None,
            };
            batch
                .iter()
                .map(|it| self.saved_line(&it.response, &it.follow_ups, &context(it.debt)))
                .collect()
        });
        let lines = [Vec::from_iter(own.into_iter().map(|it| self.saved_playing(it)))]
            .into_iter()
            .chain(next);
        let due = actor.follow_ups.iter().filter_map(|key| match self.timeline.get(key)? {
            Timer::FollowUp(pending) => {
                self.saved_pending_follow_up((self.time_until(*key), key.serial), pending)
            }
            _ => None,
        });
        let unsaid = layers.into_iter().chain(actor.asides.iter().map(|(_, it)| it));
        let later = unsaid.flat_map(|it| follow_ups_of(self.saved_playing(it), move || it.play.0));
        let waiting = self.waiting.get(&id).filter(|kept| kept.until >= self.time_of(id));
        Plans {
            lines: lines.filter(|batch| !batch.is_empty()).collect(),
            follow_ups: due.chain(later).collect(),
            waiting: waiting.map(|kept| Waiting {
                query: self.saved_query(id, &kept.query),
                priority: Exact(kept.priority),
                left: Exact(kept.until - self.time_of(id)),
                order: Exact(kept.serial),
            }),
        }
    }

    /// Returns the actor's running and suspended plans, for a save.
    pub(in crate::engine) fn plans_of(&self, id: ActorId) -> Plans {
        let mut plans = self.plans_in_play(id);
        self.actors.get(&id).into_iter().for_each(|actor| plans.append(actor.suspended.clone()));
        plans
    }

    fn unclaimed(&self, id: ActorId, after: u64, plans: Plans) -> Option<Unclaimed> {
        let name = self.actor_name(id).filter(|_| plans.has_more_than_lines())?.clone();
        let place = self.actors_named(&name).iter().position(|&it| it == id).unwrap_or_default();
        Some(Unclaimed { name, place, after, plans })
    }

    /// Returns the plans of actors that hold no memory id, for a save.
    pub(in crate::engine) fn unremembered_plans(&self) -> Vec<Unclaimed> {
        let actors = self.present_actors().into_iter().chain(self.actors_in_transit());
        let unremembered = actors.filter(|id| !matches!(self.actors[id].claim, Claim::Holds(..)));
        let own = unremembered.filter_map(|id| self.unclaimed(id, 0, self.plans_of(id)));
        own.chain(self.plan_store.unclaimed.iter().cloned()).collect()
    }

    /// Suspends the plans that must outlast the scene, as the actor leaves it. A game that loads a
    /// save usually changes scene with it, so all that came from the save is then kept for the
    /// actor's replacement.
    pub(in crate::engine) fn suspend_plans(&mut self, id: ActorId) {
        let Some(actor) = self.actors.get(&id).filter(|it| it.is_in_play()) else { return };
        let (is_remembered, arrival) = (matches!(actor.claim, Claim::Holds(..)), actor.arrival);
        let loaded_until =
            self.plan_store.last_load.filter(|_| self.has_just_loaded()).map_or(0, |it| it.serial);
        let is_line_loaded =
            loaded_until > 0 && actor.playing.iter().any(|it| it.response.resumed_at.is_some());
        let idles_at =
            actor.idle_timer.filter(|_| loaded_until > 0).map(|key| self.timeline.due(key));
        let mut plans = self.plans_in_play(id);
        for line in plans.lines.extract_if(.., |_| !is_line_loaded).flatten().collect::<Vec<_>>() {
            plans.follow_ups.extend(follow_ups_of(line, || self.timeline.next_serial()));
        }
        // An actor that is not remembered never comes back, so it passes on only what cannot be
        // triggered again.
        let mut keep = |order: u64, concept: &Name, debt: &mut Debt| {
            debt.is_late |= order > loaded_until;
            order <= loaded_until
                || debt.is_owed
                || (is_remembered && self.must_outlast_scene(concept, *debt))
        };
        plans.follow_ups.retain_mut(|it| keep(it.order.0, &it.concept.0, &mut it.debt));
        plans.waiting.take_if(|it| !keep(it.order.0, &it.query.concept.0, &mut it.query.debt));

        let sent =
            self.waiting.values().enumerate().filter(|(_, it)| it.query.sender_id() == Some(id));
        for (place, concept, debt) in
            Vec::from_iter(sent.map(|(at, it)| (at, it.query.concept.clone(), it.query.debt)))
        {
            self.waiting[place].query.debt.is_late |=
                debt.is_owed || (is_remembered && self.must_outlast_scene(&concept, debt));
        }
        self.cancel_follow_ups(id);
        self.waiting.shift_remove(&id);
        self.plan_store.held.swap_remove(&id);
        let Some(actor) = self.actors.get_mut(&id) else { return };
        let playing = actor.playing.iter_mut().chain(actor.asides.iter_mut().map(|(_, it)| it));
        playing.for_each(|it| it.follow_ups.clear());
        actor.next.clear();
        actor.idles_at = idles_at.or(actor.idles_at);
        actor.suspended.append(plans);
        if !is_remembered && !actor.suspended.is_empty() {
            let plans = std::mem::take(&mut actor.suspended);
            let after = self.last_arrival_with(id).or(arrival).unwrap_or_default();
            self.plan_store.unclaimed.extend(self.unclaimed(id, after, plans));
            self.resume_soon();
        }
    }

    /// Returns the latest arrival number among the actor's namesakes that entered in the same
    /// frame, and so belong to its scene.
    fn last_arrival_with(&self, id: ActorId) -> Option<u64> {
        let actor = self.actors.get(&id)?;
        let namesakes =
            self.actors_named(&actor.profile.name).iter().filter_map(|it| self.actors.get(it));
        namesakes
            .filter(|it| it.arrival_frame == actor.arrival_frame)
            .filter_map(|it| it.arrival)
            .max()
    }

    /// Suspends a follow-up that must not be lost, if its target has left the scene since its line
    /// began. Returns whether it did.
    pub(in crate::engine) fn hold_for_target(
        &mut self,
        key: TimerKey,
        pending: &PendingFollowUp,
    ) -> bool {
        let target = match &pending.target {
            Target::Actor(name) => Some(name),
            Target::Sender => pending.answered.as_ref().map(|it| &it.name),
            _ => None,
        };
        let is_held = pending.query.debt.had_target
            && target.is_some_and(|name| self.is_away(name))
            && self.must_outlast_scene(&pending.query.concept, pending.query.debt);
        if is_held {
            self.hold(key.serial, pending, false);
        }
        is_held
    }

    /// Suspends an unanswered follow-up for `any` or `all`, to be tried again as each actor enters.
    /// It applies only to one that cannot come again, and that a change of scene has parted from
    /// its listeners.
    pub(crate) fn hold_unanswered(&mut self, pending: &PendingFollowUp) {
        let Debt { is_owed, had_target, is_late, .. } = pending.query.debt;
        if is_owed && had_target && is_late && matches!(pending.target, Target::Any | Target::All) {
            let order = self.timeline.next_serial();
            self.hold(order, pending, self.catalog.counter(&pending.query.concept).is_some());
        }
    }

    pub(in crate::engine) fn hold(
        &mut self,
        order: u64,
        pending: &PendingFollowUp,
        is_counted: bool,
    ) {
        let saved = self.saved_pending_follow_up((Time::ZERO, order), pending);
        if let Some((mut saved, actor)) = saved.zip(self.actors.get_mut(&pending.speaker)) {
            (saved.debt.is_late, saved.debt.is_counted) = (true, is_counted);
            actor.suspended.follow_ups.push(saved);
            self.plan_store.held.extend(actor.is_in_play().then_some(pending.speaker));
        }
    }

    /// Whether no actor of that name is in the scene, not even a disabled one.
    pub(super) fn is_away(&self, name: &Name) -> bool {
        self.actors_named(name).is_empty() && self.disabled_actors_named(name).is_empty()
    }
}
