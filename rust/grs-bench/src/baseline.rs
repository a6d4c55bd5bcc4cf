//! The baseline chooses a rule the plain way: it scores every rule of the concept, each until its
//! first failed term. It interns names and texts, and shares no code with the engine.

use std::collections::BTreeMap;

use grs_core::database::{Comparison, Condition, Database, Operand, Term, Test, Tier};
use grs_core::logic::Logic;
use grs_core::supplied::CONCEPT;
use grs_core::{Name, Score, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::workload::Sample;

#[derive(Clone, Copy, PartialEq)]
enum Plain {
    Number(f64),
    Text(u32),
}

#[derive(Clone, Copy)]
enum Part {
    Missing,
    Exists,
    Literal(Comparison, Plain),
    Fact(Comparison, u32),
}

struct Criterion {
    fact: u32,
    /// The criterion's tests, each with whether it starts a new alternative.
    parts: SmallVec<[(Part, bool); 1]>,
    weight: Score,
    optional: bool,
}

/// One alternative of a term.
#[derive(Clone, Copy)]
struct Side {
    criterion: u32,
    negated: bool,
    ends_term: bool,
}

#[derive(Clone)]
struct Rule {
    place: usize,
    tier: Tier,
    sides: Box<[Side]>,
}

pub struct Query {
    concept: u32,
    facts: FxHashMap<u32, Plain>,
}

#[derive(Default)]
pub struct Baseline {
    symbols: FxHashMap<Name, u32>,
    criteria: Vec<Criterion>,
    buckets: FxHashMap<u32, Vec<Rule>>,
    general: Vec<Rule>,
}

impl Baseline {
    pub fn new(database: &Database) -> Self {
        let mut baseline = Self::default();
        let mut places: FxHashMap<Name, u32> = FxHashMap::default();
        for it in &database.criteria {
            places.insert(it.name.clone(), baseline.add(&it.condition, it.weight, it.optional));
        }
        let logic = Logic::new(database);
        let mut by_concept: BTreeMap<Option<Name>, Vec<Rule>> = BTreeMap::new();
        for (place, rule, demands) in logic.satisfiable() {
            let mut sides = Vec::new();
            for (_, term) in &rule.terms {
                let criteria = match term {
                    Term::Named(it) => {
                        it.iter().map(|it| (places[&it.criterion], it.negated)).collect()
                    }
                    Term::InPlace(it) => vec![(baseline.add(it, Score::ONE, false), false)],
                };
                let numbered = criteria.iter().zip(1..);
                sides.extend(numbered.map(|(&(criterion, negated), number)| Side {
                    criterion,
                    negated,
                    ends_term: number == criteria.len(),
                }));
            }
            let rule = Rule { place, tier: rule.definition.tier, sides: sides.into() };
            let concepts =
                demands.texts(&CONCEPT).map_or(vec![None], |it| it.into_iter().map(Some).collect());
            concepts
                .into_iter()
                .for_each(|it| by_concept.entry(it).or_default().push(rule.clone()));
        }
        // The rules are copied bucket by bucket, so that each bucket lies together in memory.
        for (concept, rules) in &by_concept {
            match concept.as_ref().map(|it| baseline.symbol(it)) {
                Some(concept) => _ = baseline.buckets.insert(concept, rules.clone()),
                None => baseline.general.clone_from(rules),
            }
        }
        baseline
    }

    fn symbol(&mut self, name: &Name) -> u32 {
        let next = self.symbols.len() as u32;
        *self.symbols.entry(name.clone()).or_insert(next)
    }

    fn plain(&mut self, value: &Value) -> Plain {
        match value {
            Value::Text(text) => Plain::Text(self.symbol(text)),
            number => Plain::Number(number.number().unwrap_or_default()),
        }
    }

    fn add(&mut self, condition: &Condition, weight: Score, optional: bool) -> u32 {
        let mut part = |test: &Test| match test {
            Test::Missing => Part::Missing,
            Test::Exists => Part::Exists,
            Test::Compare(sign, Operand::Literal(value)) => Part::Literal(*sign, self.plain(value)),
            Test::Compare(sign, Operand::Fact(fact)) => Part::Fact(*sign, self.symbol(fact)),
            Test::Compare(_, Operand::Sum(_)) => panic!("the baseline has no sums"),
        };
        let tests = condition.pattern.sides.iter().flat_map(|side| side.iter().enumerate());
        let parts = tests.map(|(number, test)| (part(test), number == 0)).collect();
        let fact = self.symbol(&condition.fact);
        self.criteria.push(Criterion { fact, parts, weight, optional });
        self.criteria.len() as u32 - 1
    }

    pub fn intern(&mut self, sample: &Sample) -> Query {
        let facts = sample
            .all_facts()
            .map(|(fact, value)| (self.symbol(&fact), self.plain(&value)))
            .collect();
        Query { concept: self.symbol(&sample.concept), facts }
    }

    /// Finds the best rules for a query, and leaves their indices in `winners`.
    pub fn choose(&self, query: &Query, winners: &mut Vec<usize>) {
        let mut best = None;
        winners.clear();
        for rule in self.buckets.get(&query.concept).into_iter().flatten().chain(&self.general) {
            let Some(score) = self.score(rule, query) else { continue };
            let rank = Some((rule.tier, score));
            if rank > best {
                best = rank;
                winners.clear();
            }
            if rank == best {
                winners.push(rule.place);
            }
        }
    }

    fn score(&self, rule: &Rule, query: &Query) -> Option<Score> {
        let (mut score, mut weight, mut required) = (Score::ZERO, None, false);
        for side in &rule.sides {
            let criterion = &self.criteria[side.criterion as usize];
            required |= !criterion.optional;
            if criterion.holds(query) != side.negated {
                weight = weight.max(Some(criterion.weight));
            }
            if side.ends_term {
                match (weight.take(), std::mem::take(&mut required)) {
                    (None, true) => return None,
                    (weight, _) => score += weight.unwrap_or_default(),
                }
            }
        }
        Some(score)
    }
}

impl Criterion {
    fn holds(&self, query: &Query) -> bool {
        let value = query.facts.get(&self.fact).copied();
        let mut side_holds = false;
        for &(part, starts_side) in &self.parts {
            if starts_side && side_holds {
                return true;
            }
            side_holds = (starts_side || side_holds)
                && match part {
                    Part::Missing => value.is_none(),
                    Part::Exists => value.is_some(),
                    Part::Literal(sign, other) => compare(sign, value, Some(other)),
                    Part::Fact(sign, fact) => compare(sign, value, query.facts.get(&fact).copied()),
                };
        }
        side_holds
    }
}

fn compare(sign: Comparison, value: Option<Plain>, other: Option<Plain>) -> bool {
    match (sign, value, other) {
        (Comparison::Equal, ..) => value.is_some() && value == other,
        (Comparison::NotEqual, ..) => value.is_none() || value != other,
        (_, Some(Plain::Number(a)), Some(Plain::Number(b))) => match sign {
            Comparison::Less => a < b,
            Comparison::AtMost => a <= b,
            Comparison::Greater => a > b,
            _ => a >= b,
        },
        _ => false,
    }
}
