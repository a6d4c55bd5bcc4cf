//! Finds the best rules for a query. This has no side effects.

use super::{Catalog, Facts, LinkedRule, LinkedTerm};
use crate::database::Tier;
use crate::name::supplied::WHO;
use crate::{Name, Score, Value};

/// How good an answer is. The tier counts before the score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub tier: Tier,
    pub score: Score,
}

/// Working space that is reused from one query to the next.
#[derive(Default)]
pub struct Search {
    /// For each criterion, the number of the query that last evaluated it, and the result.
    results: Vec<(u64, bool)>,
    query_number: u64,
    winners: Vec<usize>,
}

impl Search {
    /// Finds the rank of the best matching rules among those that `can_fire`.
    pub fn run(
        &mut self,
        catalog: &Catalog,
        concept: &Name,
        facts: &impl Facts,
        mut can_fire: impl FnMut(usize) -> bool,
    ) -> Option<Rank> {
        self.results.resize(catalog.checks.len(), (0, false));
        self.query_number += 1;
        self.winners.clear();
        let who = match facts.get(&WHO) {
            Some(Value::Text(who)) => Some(who),
            _ => None,
        };
        let mut best = None;
        for list in catalog.index.lists(concept, who) {
            for &place in list {
                let rule = &catalog.rules[place];
                if Some(rule.bound) < best {
                    break;
                }
                let rank = self.rank(catalog, rule, facts);
                if rank.is_none() || rank < best || !can_fire(place) {
                    continue;
                }
                if rank > best {
                    best = rank;
                    self.winners.clear();
                }
                self.winners.push(place);
            }
        }
        self.winners.sort_unstable();
        best
    }

    /// The rules that tied for the win in the last run, in order of name.
    pub fn winners(&self) -> &[usize] {
        &self.winners
    }

    fn rank(&mut self, catalog: &Catalog, rule: &LinkedRule, facts: &impl Facts) -> Option<Rank> {
        let mut score = Score::ZERO;
        for term in &rule.terms {
            match self.weigh(catalog, term, facts) {
                Some(weight) => score += weight,
                None if term.required => return None,
                None => {}
            }
        }
        Some(Rank { tier: rule.bound.tier, score })
    }

    /// What a term adds in the query last run, if it holds.
    pub(crate) fn weigh(
        &mut self,
        catalog: &Catalog,
        term: &LinkedTerm,
        facts: &impl Facts,
    ) -> Option<Score> {
        let holding =
            term.sides.iter().filter(|s| self.holds(catalog, s.check, facts) != s.negated);
        holding.map(|side| catalog.checks[side.check].weight).max()
    }

    pub(crate) fn holds(&mut self, catalog: &Catalog, check: usize, facts: &impl Facts) -> bool {
        let result = &mut self.results[check];
        if result.0 != self.query_number {
            *result = (self.query_number, catalog.checks[check].condition.holds(facts));
        }
        result.1
    }
}
