//! Fires a chosen rule: draws its responses, uses them up, writes memory and starts to speak.

use std::sync::Arc;

use smallvec::SmallVec;

use super::history::{Availability, History};
use super::performance::{Drawn, LineAt, PerResponse};
use super::rounds::{self, Pick};
use super::scope::percent;
use super::{Computed, Engine, Gathered, Performance};
use crate::database::{Change, Rule, Write};
use crate::{ActorId, Catalog, Problem, Query, Rendition, StoreId, Value};

impl Engine {
    /// Uses up a response of each listed group. `None`, with nothing used up, if all lost their odds.
    pub(crate) fn draw_responses(&mut self, rule: usize, actor: ActorId) -> Option<Performance> {
        let catalog = Arc::clone(&self.catalog);
        let groups = &catalog.rules[rule].groups;
        let drawn: PerResponse<Drawn> =
            groups.iter().filter_map(|&it| self.draw(&catalog, it, actor)).collect();
        (groups.is_empty() || !drawn.is_empty()).then_some(Performance {
            catalog,
            rule,
            drawn,
            actor,
        })
    }

    pub(crate) fn fire(
        &mut self,
        performance: &Performance,
        renditions: PerResponse<Rendition>,
        query: &Query,
        gathered: &Gathered,
        computed: &Computed,
    ) {
        let (utterances, problems) =
            performance.compose(renditions, &query.concept, &self.scope(query, gathered, computed));
        problems.into_iter().for_each(|problem| self.report(problem));
        self.write_memory(performance.definition(), performance.actor);
        if utterances.is_empty() {
            return;
        }
        if !self.catalog.timing(&query.concept).cooldown.is_zero() {
            self.concepts_started.insert(query.concept.clone(), self.now());
        }
        self.take_the_floor(performance.actor, &query.concept);
        self.speak(performance.actor, utterances, query.sender_id());
    }

    fn draw(&mut self, catalog: &Catalog, group: usize, actor: ActorId) -> Option<Drawn> {
        let (own, now) = (&self.actors.get(&actor)?.history, self.timeline.now());
        let availability = Availability::new(catalog, &self.history, own, now);
        let mut picks: SmallVec<[(usize, Pick); 2]> = SmallVec::new();
        let mut next = Some(group);
        while let Some(group) = next {
            let pick = rounds::pick(&catalog.groups[group], &availability, &mut self.random)?;
            let odds = pick.line().odds;
            if odds < 100.0 && percent(&mut self.random) >= odds {
                return None;
            }
            next = pick.group.inner_group(pick.index);
            picks.push((group, pick));
        }
        let mut via = SmallVec::new();
        for (group, pick) in picks {
            pick.record(self.history_mut(actor, pick.group.definition.per_actor)?, now);
            via.push(LineAt { group, index: pick.index });
        }
        Some(Drawn { spoken: via.pop()?, via })
    }

    fn history_mut(&mut self, actor: ActorId, per_actor: bool) -> Option<&mut History> {
        Some(if per_actor { &mut self.actors.get_mut(&actor)?.history } else { &mut self.history })
    }

    fn write_memory(&mut self, rule: &Rule, actor: ActorId) {
        let now = self.now();
        if (rule.once || !rule.cooldown.is_zero())
            && let Some(history) = self.history_mut(actor, rule.per_actor)
        {
            history.rules.insert(rule.name.clone(), now);
        }
        if let Some(store) = self.actors.get(&actor).map(|actor| actor.store) {
            rule.actor_writes.iter().for_each(|write| self.apply(rule, write, store));
        }
        rule.world_writes.iter().for_each(|write| self.apply(rule, write, self.world));
    }

    fn apply(&mut self, rule: &Rule, write: &Write, store: StoreId) {
        let value = match &write.change {
            Change::Set(value) => Some(value.clone()),
            Change::Erase => None,
            Change::Add(step) => {
                let start = self.catalog.defaults.get(&write.fact).unwrap_or(&Value::Int(0));
                let sum = self.stored_fact(store, &write.fact).unwrap_or(start).plus(step);
                if sum.is_none() {
                    let (rule, fact) = (rule.name.clone(), write.fact.clone());
                    self.report(Problem::CounterWasText { rule, fact });
                }
                Some(sum.unwrap_or_else(|| step.clone()))
            }
        };
        self.write_fact(store, write.fact.clone(), value, write.lifetime);
    }
}
