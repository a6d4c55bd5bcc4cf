//! Judges every rule of a concept by a snapshot.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Catalog, Facts, LinkedTerm, Rank, Search, Selection, Side, best_ranked};
use crate::database::Term;
use crate::{
    CastReport, CheckReport, Explanation, Name, Origin, Outcome, Refusal, RuleReport, Score,
    Snapshot, TermReport, Value,
};

struct SnapshotFacts<'a>(FxHashMap<&'a Name, (&'a Value, Origin)>);

impl Facts for SnapshotFacts<'_> {
    fn get(&self, fact: &Name) -> Option<&Value> {
        self.0.get(fact).map(|&(value, _)| value)
    }
}

impl Catalog {
    pub fn explain(&self, snapshot: &Snapshot) -> Explanation {
        let seen = snapshot.facts.iter().map(|(fact, value, origin)| (fact, (value, *origin)));
        let seen = SnapshotFacts(seen.collect());
        let blocks: FxHashMap<_, _> = snapshot.blocks.iter().map(|(rule, it)| (rule, it)).collect();
        let block = |place: usize| blocks.get(&self.rule(place).name).copied();

        let casts: FxHashMap<_, _> =
            snapshot.casts.iter().map(|it| (&it.conversation, it)).collect();
        let cast = |place: usize| casts.get(&self.rule(place).name).copied();
        let mut search = Search::default();
        let is_asked = |&place: &usize| {
            snapshot.only_rules.as_ref().is_none_or(|only| only.contains(&self.rule(place).name))
        };
        let can_fire = |place: usize| block(place).is_none() && is_asked(&place);
        let matches = |&place: &usize| can_fire(place) && self.matches(place, &seen);
        let winners = match (snapshot.selection, &snapshot.only_rules) {
            (Selection::Every | Selection::InOrder, _) => {
                self.rules_for(&snapshot.concept).into_iter().filter(matches).collect()
            }
            (Selection::FirstListed, Some(listed)) => {
                listed.iter().filter_map(|it| self.place_of(it)).find(matches).into_iter().collect()
            }
            (selection, _) => {
                let ranked = snapshot.casts.iter().filter_map(|it| {
                    let place = self.place_of(&it.conversation).filter(matches)?;
                    Some((place, self.rank_with_cast(place, &seen, Score::from_units(it.weight))))
                });
                let best =
                    search.run(self, &seen, |place| can_fire(place) && cast(place).is_none());
                let plain = search.winners().iter().filter_map(|&place| Some((place, best?)));
                self.break_tie(&best_ranked(plain.chain(ranked)), selection)
            }
        };
        let mut best = Vec::from_iter(winners.into_iter().map(|it| self.rule(it).name.clone()));
        best.sort_by(|a, b| a.as_str().cmp(b.as_str()));

        let (mut rules, mut reports) = (Vec::new(), FxHashMap::default());
        for place in self.rules_for(&snapshot.concept).into_iter().filter(is_asked) {
            let rule = &self.rules[place];
            let report = |(term, at): (&LinkedTerm, usize)| {
                let written: &Term = &rule.definition.terms[at];
                let fresh = || Arc::new(self.report_term(term, written, &seen));
                let known = reports.entry(&raw const *term).or_insert_with(|| (written, fresh()));
                // One term can be spelt in several ways.
                if known.0 == written { Arc::clone(&known.1) } else { fresh() }
            };
            let mut terms: Vec<Arc<TermReport>> = self.terms_of(rule).map(report).collect();
            let of_cast = match cast(place) {
                Some(cast) => Some(Score::from_units(cast.weight)),
                None => self.conversation(place).map(|it| it.weight),
            };
            let score = terms.iter().filter_map(|term| term.weight).chain(of_cast).sum();
            terms.extend(
                cast(place).into_iter().flat_map(|it| self.report_cast(place, it, snapshot)),
            );
            rules.push(RuleReport {
                name: rule.definition.name.clone(),
                title: rule.definition.name.clone(),
                source: rule.definition.source.clone(),
                rank: Rank { tier: rule.definition.tier, score },
                terms,
                block: block(place).cloned(),
                cast: cast(place).map(|it| it.actors.clone()).unwrap_or_default(),
            });
        }
        rules.sort_by_cached_key(|it| (it.misses().count(), it.block.is_some(), Reverse(it.rank)));

        let unrefused = match best[..] {
            _ if snapshot.mistype.is_some() => Outcome::Mistyped,
            [] => Outcome::NoMatch,
            _ => Outcome::WouldFire,
        };
        Explanation {
            who: snapshot.who.clone(),
            concept: snapshot.concept.clone(),
            outcome: snapshot.refusal.as_ref().map_or(unrefused, Refusal::outcome),
            best,
            selection: snapshot.selection,
            rules,
            hint: None,
            mistype: snapshot.mistype.clone(),
        }
    }

    /// Returns a conversation's rank once it is known what the tests of its cast add.
    pub(crate) fn rank_with_cast(&self, place: usize, facts: &impl Facts, of_cast: Score) -> Rank {
        let rule = &self.rules[place];
        let weights = self.terms_of(rule).filter_map(|(term, _)| self.weigh(term, facts));
        Rank { tier: rule.bound.tier, score: weights.chain([of_cast]).sum() }
    }

    fn report_cast(
        &self,
        place: usize,
        cast: &CastReport,
        snapshot: &Snapshot,
    ) -> Vec<Arc<TermReport>> {
        let tests = self.conversation(place).map_or(&[][..], |it| &it.tests);
        let reports = tests.iter().map(|test| {
            let facts = snapshot.facts.iter().chain(&cast.facts);
            let seen = SnapshotFacts(
                facts.map(|(fact, value, origin)| (fact, (value, *origin))).collect(),
            );
            let report = self.report_term(
                self.term_of(test),
                &self.rule(place).terms[test.written_at],
                &seen,
            );
            // The cast was found, so a test that fails is one that it can do without.
            Arc::new(TermReport { required: report.required && report.weight.is_some(), ..report })
        });
        reports.collect()
    }

    fn report_term(&self, term: &LinkedTerm, written: &Term, seen: &SnapshotFacts) -> TermReport {
        let report_side = |side: &Side| {
            let condition = &self.checks[side.check].condition;
            let found = |fact: &Name| {
                (fact.clone(), seen.0.get(fact).map(|&(value, origin)| (value.clone(), origin)))
            };
            CheckReport {
                condition: condition.to_string(),
                negated: side.negated,
                held: condition.holds(seen) != side.negated,
                facts: condition.facts().map(found).collect(),
                sums: condition.sums().map(|it| (it.written().clone(), it.value(seen))).collect(),
            }
        };
        TermReport {
            written: written.to_string(),
            required: term.required,
            weight: self.weigh(term, seen),
            checks: term.sides.iter().map(report_side).collect(),
        }
    }
}
