//! Works out what a query would do, and changes nothing.

use std::cmp::Reverse;

use super::scope::Scope;
use super::{Computed, Engine, Gathered};
use crate::catalog::{LinkedTerm, Side};
use crate::database::Term;
use crate::{CheckReport, Explanation, Name, Outcome, Query, Rank, RuleReport, Search, TermReport};

impl Engine {
    pub(crate) fn explain(
        &self,
        query: &Query,
        gathered: &Gathered,
        computed: &Computed,
    ) -> Option<Explanation> {
        let availability = self.availability(gathered.actor)?;
        let mut search = Search::default();
        let rank = self.rank(&mut search, query, gathered, computed);
        let winners = search.winners().iter().map(|&place| self.catalog.rule(place).name.clone());
        let mut best: Vec<Name> = winners.collect();
        best.sort_by(|a, b| a.as_str().cmp(b.as_str()));

        let scope = self.scope(query, gathered, computed);
        let mut rules = Vec::new();
        for place in self.catalog.rules_for(&query.concept) {
            let rule = &self.catalog.rules[place];
            let report = |(term, at)| self.report_term(term, &rule.definition.terms[at], &scope);
            let terms: Vec<TermReport> = self.catalog.terms_of(rule).map(report).collect();
            let score = terms.iter().filter_map(|term| term.weight).sum();
            rules.push(RuleReport {
                name: rule.definition.name.clone(),
                source: rule.definition.source.clone(),
                rank: Rank { tier: rule.definition.tier, score },
                terms,
                block: availability.block(place),
            });
        }
        rules.sort_by_cached_key(|it| (it.misses().count(), it.block.is_some(), Reverse(it.rank)));

        let unrefused = if rank.is_some() { Outcome::WouldFire } else { Outcome::NoMatch };
        Some(Explanation {
            who: self.actors.get(&gathered.actor)?.profile.name.clone(),
            concept: query.concept.clone(),
            outcome: self.refusal(gathered.actor, &query.concept).unwrap_or(unrefused),
            best,
            rules,
            hint: match self.is_present(gathered.actor) {
                true => self.concept_problem(&query.concept).map(|problem| problem.to_string()),
                false => {
                    Some("The actor is not in the scene, and says nothing until it is.".into())
                }
            },
        })
    }

    fn report_term(&self, term: &LinkedTerm, written: &Term, scope: &Scope) -> TermReport {
        let weight = self.catalog.weigh(term, scope);
        let report_side = |side: &Side| {
            let condition = &self.catalog.checks[side.check].condition;
            let seen = |fact: &Name| {
                (fact.clone(), scope.find(fact).map(|(value, origin)| (value.clone(), origin)))
            };
            CheckReport {
                condition: condition.to_string(),
                negated: side.negated,
                held: condition.holds(scope) != side.negated,
                facts: condition.facts().map(seen).collect(),
            }
        };
        TermReport {
            written: written.to_string(),
            required: term.required,
            weight,
            checks: term.sides.iter().map(report_side).collect(),
        }
    }
}
