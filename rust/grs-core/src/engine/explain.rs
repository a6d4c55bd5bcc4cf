//! Works out what a query would do, and changes nothing.

use super::scope::Lookup;
use super::{Computed, Engine, Gathered};
use crate::layer::InterruptPolicy;
use crate::name::supplied::CONCEPT;
use crate::{Block, Explanation, Outcome, Query, Snapshot};

impl Engine {
    pub(crate) fn snapshot(
        &self,
        query: &Query,
        gathered: &Gathered,
        computed: &Computed,
    ) -> Option<Snapshot> {
        let (concept, availability) = (&query.concept, self.availability(gathered.actor)?);
        let scope = self.scope(query, gathered, computed);
        let (mut facts, mut uncomputed) = (Vec::new(), Vec::new());
        let others = self.catalog.facts_used(concept).iter().filter(|&fact| *fact != *CONCEPT);
        for fact in [&*CONCEPT].into_iter().chain(others) {
            match scope.look_up(fact) {
                Some(Lookup::Found(value, origin)) => {
                    facts.push((fact.clone(), value.clone(), origin));
                }
                Some(Lookup::Uncomputed(_)) => uncomputed.push(fact.clone()),
                None => {}
            }
        }
        let stated = query.facts.iter().map(|(fact, _)| fact);
        let blocks = self.catalog.rules_for(concept).into_iter().filter_map(|place| {
            availability.block(place).map(|block| (self.catalog.rule(place).name.clone(), block))
        });
        let unpaid =
            gathered.unpaid.iter().map(|(rule, why)| (rule.clone(), Block::Unpaid(why.clone())));
        let (tried, mut casts, mut uncast) = (gathered.casts.borrow(), Vec::new(), Vec::new());
        let mut tried = Vec::from_iter(tried.iter().flat_map(|it| &it.tried));
        tried.sort_unstable_by(|a, b| self.catalog.by_name(*a.0, *b.0));
        for (&rule, cast) in tried {
            match (self.catalog.conversation(rule), cast) {
                (Some(conversation), Ok(cast)) => casts.push(self.report_cast(conversation, cast)),
                (Some(conversation), Err(block)) => {
                    uncast.push((conversation.definition.name.clone(), block.clone()))
                }
                (None, _) => {}
            }
        }
        let of_aside = || {
            let own = (query.policy() == InterruptPolicy::Aside
                && self.catalog.has_general_rules())
            .then(|| self.catalog.rules_for(concept))?;
            let own = own.into_iter().filter(|&place| !self.catalog.is_general(place));
            Some(own.map(|place| self.catalog.rule(place).name.clone()).collect())
        };
        let mut options = query.layer_facts();
        options.sort_by(|a, b| a.0.cmp(&b.0));
        Some(Snapshot {
            who: self.name_in_messages(gathered.actor),
            concept: concept.clone(),
            facts,
            uncomputed,
            unused: stated.filter(|fact| !self.catalog.is_used(fact)).cloned().collect(),
            blocks: blocks.chain(unpaid).chain(uncast).collect(),
            casts,
            selection: self.selection(query),
            only_rules: query.only_rules().map(<[_]>::to_vec).or_else(of_aside),
            refusal: self.refusal_in_full(gathered.actor, query),
            mistype: self.find_mistype(query, gathered, computed),
            options,
        })
    }

    pub(crate) fn explain(
        &self,
        query: &Query,
        gathered: &Gathered,
        computed: &Computed,
    ) -> Option<Explanation> {
        let mut explanation = self.catalog.explain(&self.snapshot(query, gathered, computed)?);
        self.titles().put_in_explanation(&mut explanation);
        let Some(actor) = self.actors.get(&gathered.actor) else { return Some(explanation) };
        explanation.hint = match actor.arrival {
            Some(_) => self.concept_problem(query).map(|problem| problem.to_string()),
            None => Some("The actor is not in the scene, and says nothing until it is.".into()),
        };
        if actor.is_disabled() {
            explanation.outcome = Outcome::Disabled;
        }
        Some(explanation)
    }
}
