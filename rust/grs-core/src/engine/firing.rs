//! Fires a chosen rule: draws its responses, uses them up, writes memory and starts to speak.

use std::sync::Arc;

use smallvec::SmallVec;

use super::countdown::Countdown;
use super::drawn_rule::{Drawn, LineAt, PerResponse};
use super::history::{Availability, History};
use super::rounds::{self, Pick, UsedUp};
use super::speech::Utterance;
use super::{Computed, DrawnRule, Engine, Gathered, Work, effects};
use crate::database::{Rule, Settled, Write};
use crate::layer::{Call, InterruptPolicy};
use crate::{
    ActorId, Catalog, Facts, LocalisedLine, Name, Problem, Query, Response, Span, StoreId, Value,
};

/// The facts that a rule copies or sums, as the query saw them.
#[derive(Default)]
pub(crate) struct Copies(Vec<(Name, Value)>);

impl Facts for Copies {
    fn get(&self, fact: &Name) -> Option<&Value> {
        self.0.iter().find(|(name, _)| name == fact).map(|(_, value)| value)
    }
}

pub(super) fn copies<'a>(writes: impl Iterator<Item = &'a Write>, facts: &impl Facts) -> Copies {
    let copy = |fact: &Name| Some((fact.clone(), facts.get(fact)?.clone()));
    let mut copies = Copies::default();
    writes.flat_map(Write::sources).filter_map(copy).for_each(|it| copies.0.push(it));
    copies
}

impl Engine {
    /// Draws and uses up a line from each of the rule's groups. Returns `None`, with nothing used
    /// up, if all the lines lost their odds.
    pub(crate) fn draw_responses(
        &mut self,
        rule: usize,
        actor: ActorId,
        unpaid_lines: &[Name],
    ) -> Option<DrawnRule> {
        let catalog = Arc::clone(&self.catalog);
        let groups = &catalog.rules[rule].groups;
        let mut used_up =
            self.has_payments().then(Vec::new).filter(|_| catalog.may_have_effects(rule));
        let drawn: PerResponse<Drawn> = groups
            .iter()
            .filter_map(|&it| self.draw(&catalog, it, (actor, unpaid_lines), &mut used_up))
            .collect();
        (groups.is_empty() || !drawn.is_empty()).then_some(DrawnRule {
            catalog,
            rule,
            drawn,
            actor,
            used_up: used_up.unwrap_or_default(),
        })
    }

    /// Makes the drawn responses available again, since their rule does not fire after all.
    pub(crate) fn give_back(&mut self, drawn_rule: DrawnRule) {
        for used_up in drawn_rule.used_up.into_iter().rev() {
            if let Some(history) = self.history_mut(drawn_rule.actor, used_up.per_actor) {
                used_up.give_back(history);
            }
        }
    }

    /// Makes the rule's writes and starts its responses, which are also added to `said`. Returns
    /// the effects, which the caller must run.
    pub(crate) fn fire(
        &mut self,
        drawn_rule: &DrawnRule,
        localised_lines: PerResponse<LocalisedLine>,
        (query, gathered, computed): (&Query, &Gathered, &Computed),
        said: Option<&mut Vec<Arc<Response>>>,
    ) -> Vec<Call> {
        let (rule, actor) = (drawn_rule.definition(), drawn_rule.actor);
        let scope = self.scope(query, gathered, computed);
        let (mut utterances, mut problems) =
            drawn_rule.compose(localised_lines, &query.concept, &scope);
        drawn_rule.address_follow_ups(&mut utterances, &scope, &mut problems);
        let mut calls = effects::calls(drawn_rule, &scope, &mut problems);
        let copies = copies(rule.writes(), &scope);
        drop(scope);
        problems.into_iter().for_each(|problem| self.report(problem));
        if calls.is_empty() && utterances.iter().all(|it| it.follow_ups.is_empty()) {
            self.spend(Work::Firing, 1);
        } else {
            let cause = self.count_firing(actor, &rule.name, query.options.is_some());
            let is_owed = query.debt.is_owed || drawn_rule.is_once_only();
            utterances
                .iter_mut()
                .for_each(|it| (it.cause, it.debt.is_owed) = (Some(cause.clone()), is_owed));
            calls.iter_mut().for_each(|it| it.cause = Some(cause.clone()));
        }
        self.write_memory(rule, actor, &copies);
        if utterances.is_empty() {
            return calls;
        }
        let timing = self.catalog.timing(&query.concept);
        let priority = query.priority(timing);
        if query.policy() == InterruptPolicy::Insists {
            utterances.iter_mut().for_each(|it| it.clock = ActorId::NOBODY);
        }
        if query.listener().is_some() {
            for Utterance { response, follow_ups, .. } in &mut utterances {
                Arc::make_mut(response).listener = query.listener();
                self.withheld.extend(follow_ups.drain(..).map(|it| (response.part, (*it).clone())));
            }
        }
        if !timing.cooldown.is_zero() {
            self.concepts_started.insert(query.concept.clone(), self.now());
        }
        self.assign_play_ids(&mut utterances);
        if let Some(said) = said {
            said.extend(utterances.iter().map(|it| Arc::clone(&it.response)));
        }
        if query.policy() == InterruptPolicy::Silent {
            return calls;
        }
        if query.policy() == InterruptPolicy::Aside {
            utterances = self.play_aside(actor, (&query.concept, priority), utterances);
            if utterances.is_empty() {
                return calls;
            }
        }
        if query.policy() == InterruptPolicy::Follows && self.can_speak_next(actor) {
            self.speak_next(actor, utterances);
        } else {
            let channel = drawn_rule.catalog.channel(&query.concept);
            match query.listener() {
                Some(_) => self.take_floor_for_talk(actor, channel),
                None => self.take_floor(actor, priority, channel),
            }
            self.speak(actor, utterances, query.sender.as_ref());
        }
        calls
    }

    pub(super) fn draw(
        &mut self,
        catalog: &Catalog,
        group: usize,
        (actor, unpaid_lines): (ActorId, &[Name]),
        used_up: &mut Option<Vec<UsedUp>>,
    ) -> Option<Drawn> {
        let (own, now) = (&self.actors.get(&actor)?.history, self.timeline.now());
        let availability =
            Availability::new(catalog, &self.history, own, now).without(unpaid_lines);
        let mut picks: SmallVec<[(usize, Pick); 2]> = SmallVec::new();
        let mut next = Some(group);
        while let Some(group) = next {
            let pick = rounds::pick(&catalog.groups[group], &availability, &mut self.chance)?;
            let odds = pick.line().odds;
            if odds < 100.0 && !self.chance.passes(odds) {
                return None;
            }
            next = pick.group.inner_group(pick.index);
            picks.push((group, pick));
        }
        let mut via = SmallVec::new();
        for (group, pick) in picks {
            let history = self.history_mut(actor, pick.group.definition.per_actor)?;
            used_up.iter_mut().for_each(|it| it.push(pick.would_use_up(history)));
            pick.record(history, now);
            via.push(LineAt { group, index: pick.index });
        }
        Some(Drawn { spoken: via.pop()?, via })
    }

    fn history_mut(&mut self, actor: ActorId, per_actor: bool) -> Option<&mut History> {
        Some(if per_actor { &mut self.actors.get_mut(&actor)?.history } else { &mut self.history })
    }

    pub(super) fn write_memory(&mut self, rule: &Rule, id: ActorId, copies: &Copies) {
        let now = self.now();
        if (rule.once || !rule.cooldown.time().is_zero())
            && let Some(history) = self.history_mut(id, rule.per_actor)
        {
            history.rules.insert(rule.name.clone(), now);
        }
        if let Some(actor) = self.actors.get_mut(&id) {
            if let Span::Turns(turns) = rule.cooldown {
                let countdown = Countdown { turns, started_at: self.timeline.next_serial() };
                actor.history.countdowns.insert(rule.name.clone(), countdown);
            }
            let (store, lifetimes) = (actor.store, rule.actor_writes.iter().map(|it| it.lifetime));
            if lifetimes.chain([rule.cooldown]).any(|span| matches!(span, Span::Turns(_))) {
                self.expect_turns(&rule.name, id);
            }
            rule.actor_writes.iter().for_each(|write| self.apply(&rule.name, write, store, copies));
        }
        rule.world_writes
            .iter()
            .for_each(|write| self.apply(&rule.name, write, self.world, copies));
    }

    /// Warns if no turns ever pass for an actor whose rule counts in them.
    pub(super) fn expect_turns(&mut self, rule: &Name, id: ActorId) {
        if !self.slots_of(id).any(|slot| slot.kind.counts_turns) {
            self.report(Problem::NoTurns { rule: rule.clone(), who: self.name_in_messages(id) });
        }
    }

    /// Makes one write. `rule` is used only in messages.
    pub(super) fn apply(&mut self, rule: &Name, write: &Write, store: StoreId, copies: &Copies) {
        let Write { fact, change, lifetime } = write;
        match change.settled(copies) {
            Ok(Settled::To(value)) => self.write_fact_for(store, fact, value, *lifetime),
            Ok(Settled::By(step)) => self.add_to_fact(rule, store, fact, &step, *lifetime),
            Err(lack) => change.sum().into_iter().for_each(|sum| {
                let (rule, fact, sum) = (rule.clone(), fact.clone(), sum.written().clone());
                self.report(Problem::UnwrittenSum { rule, fact, sum, lack: lack.clone() });
            }),
        }
    }

    /// Adds `step` to a fact, as `++` does. `rule` is used only in messages.
    pub fn add_to_fact(
        &mut self,
        rule: &Name,
        store: StoreId,
        fact: &Name,
        step: &Value,
        lifetime: Span,
    ) {
        let sum = self.stored_or_default(store, fact).unwrap_or(Value::Int(0)).plus(step);
        if sum.is_none() {
            self.report(Problem::CounterWasText { rule: rule.clone(), fact: fact.clone() });
        }
        let counted = self.stores.get(&store).and_then(|it| it.counted(fact)?.plus(step));
        self.write_fact_for(store, fact, Some(sum.unwrap_or_else(|| step.clone())), lifetime);
        if let Some((store, counted)) = self.stores.get_mut(&store).zip(counted) {
            store.note_count(fact, counted);
        }
    }
}
