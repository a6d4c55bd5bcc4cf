//! A database's rules, with each term as sets of values.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Clash, Demands, ValueSet};
use crate::database::{Condition, Criterion, Database, FactKind, Rule, Term};
use crate::{Name, Rank, Score, Value, fold, supplied};

/// An index into [`Logic::terms`]. Rules that share a term share its id.
pub type TermId = usize;

pub struct Logic<'a> {
    pub terms: Vec<TermLogic>,
    /// The logic of each of the database's rules, or `None` for a rule that names an unknown
    /// criterion.
    pub rules: Vec<Option<RuleLogic<'a>>>,
    /// The values that each fact can have at all, where that is known.
    domains: FxHashMap<Name, ValueSet>,
}

/// One alternative of a term. A condition that cannot be put as a set, such as `>$other`, counts as
/// a fact of its own, named by its text.
pub struct Side {
    pub fact: Name,
    pub values: Rc<ValueSet>,
    pub weight: Score,
}

pub struct TermLogic {
    pub sides: Vec<Side>,
    /// The term holds if any of these facts has one of the values listed with it.
    pub by_fact: Vec<(Name, Rc<ValueSet>)>,
    pub required: bool,
    pub always_holds: bool,
}

pub struct RuleLogic<'a> {
    pub definition: &'a Rule,
    /// The rule's distinct terms, each with its written form.
    pub terms: Vec<(TermId, &'a Term)>,
    pub demands: Result<Demands, Clash>,
    /// The best rank that the rule can reach.
    pub bound: Rank,
}

#[derive(PartialEq, Eq, Hash)]
enum TermKey<'a> {
    Named(Vec<(&'a Name, bool)>),
    InPlace(String),
}

impl<'a> Logic<'a> {
    pub fn new(database: &'a Database) -> Self {
        let mut logic = Self { terms: Vec::new(), rules: Vec::new(), domains: domains(database) };
        let criteria: FxHashMap<_, _> = database.criteria.iter().map(|it| (&it.name, it)).collect();
        let (mut by_key, mut by_address) = (FxHashMap::default(), FxHashMap::default());
        logic.rules.reserve_exact(database.rules.len());
        for rule in &database.rules {
            let mut terms = Vec::with_capacity(rule.terms.len());
            let is_known = rule.terms.iter().all(|term| {
                // Most rules share their terms, and an address is much cheaper than a key.
                let id = *by_address.entry(address(term)).or_insert_with(|| {
                    *by_key.entry(key(term)).or_insert_with(|| logic.add_term(term, &criteria))
                });
                let is_new = |id: &TermId| terms.iter().all(|(earlier, _)| earlier != id);
                terms.extend(id.filter(is_new).map(|id| (id, term)));
                id.is_some()
            });
            logic.rules.push(is_known.then(|| logic.rule(rule, terms)));
        }
        logic
    }

    fn rule(&self, definition: &'a Rule, terms: Vec<(TermId, &'a Term)>) -> RuleLogic<'a> {
        let mut required = Vec::with_capacity(terms.len());
        required.extend(terms.iter().map(|&(id, _)| id).filter(|&id| self.terms[id].required));
        let score = terms.iter().map(|&(id, _)| self.terms[id].best_weight()).sum();
        RuleLogic {
            definition,
            demands: Demands::of(required, &self.terms),
            terms,
            bound: Rank { tier: definition.tier, score },
        }
    }

    fn add_term(&mut self, term: &Term, criteria: &FxHashMap<&Name, &Criterion>) -> Option<TermId> {
        let (mut sides, mut required) = (Vec::with_capacity(1), matches!(term, Term::InPlace(_)));
        match term {
            Term::InPlace(condition) => sides.push(self.side(condition, false, Score::ONE)),
            Term::Named(references) => {
                for reference in references.iter() {
                    let criterion = criteria.get(&reference.criterion)?;
                    required |= !criterion.optional;
                    sides.push(self.side(
                        &criterion.condition,
                        reference.negated,
                        criterion.weight,
                    ));
                }
            }
        }
        sides.sort_by(|a, b| a.fact.cmp(&b.fact));
        let unite = |sides: &[Side]| match sides {
            [only] => (only.fact.clone(), Rc::clone(&only.values)),
            _ => {
                let sets = Vec::from_iter(sides.iter().map(|side| (*side.values).clone()));
                (sides[0].fact.clone(), Rc::new(ValueSet::union_of(&sets)))
            }
        };
        let mut by_fact = Vec::with_capacity(sides.len());
        by_fact.extend(sides.chunk_by(|a, b| a.fact == b.fact).map(unite));
        let always_holds = by_fact.iter().any(|(fact, values)| self.domain(fact).is_within(values));
        self.terms.push(TermLogic { sides, by_fact, required, always_holds });
        Some(self.terms.len() - 1)
    }

    pub fn side(&self, condition: &Condition, negated: bool, weight: Score) -> Side {
        let (fact, passing) = match Self::passing(condition) {
            Some(passing) => (condition.fact.clone(), passing),
            None => (Name::new(&condition.to_string()), ValueSet::only(&Value::Bool(true))),
        };
        let values = if negated { passing.complement() } else { passing };
        Side { values: Rc::new(values.and(&self.domain(&fact))), fact, weight }
    }

    /// Returns the values of its one fact that pass a condition, if that fact alone decides.
    pub fn passing(condition: &Condition) -> Option<ValueSet> {
        ValueSet::passing(&condition.pattern).filter(|_| condition.sum.is_none())
    }

    fn domain(&self, fact: &Name) -> ValueSet {
        self.domains.get(fact).cloned().unwrap_or_else(ValueSet::anything)
    }

    /// Returns the rules that can match, each with its index in the database and its demands.
    pub fn satisfiable(&self) -> impl Iterator<Item = (usize, &RuleLogic<'a>, &Demands)> {
        self.rules.iter().enumerate().filter_map(|(place, rule)| {
            let rule = rule.as_ref()?;
            Some((place, rule, rule.demands.as_ref().ok()?))
        })
    }
}

impl TermLogic {
    pub fn best_weight(&self) -> Score {
        let failing = (!self.required).then_some(Score::ZERO);
        self.sides.iter().map(|side| side.weight).chain(failing).max().unwrap_or_default()
    }

    /// Returns the least weight that the term adds to a matching rule, given that `known` holds.
    pub fn least_weight(&self, known: &Demands) -> Score {
        let sure = self.sides.iter().filter(|side| known.ensures(&side.fact, &side.values));
        let possible = self.sides.iter().filter(|side| known.allows(&side.fact, &side.values));
        let failing = (!self.required).then_some(Score::ZERO);
        let at_worst = || possible.map(|side| side.weight).chain(failing).min();
        sure.map(|side| side.weight).max().or_else(at_worst).unwrap_or_default()
    }
}

impl RuleLogic<'_> {
    pub fn has_term(&self, id: TermId) -> bool {
        self.terms.iter().any(|&(own, _)| own == id)
    }
}

fn address(term: &Term) -> *const () {
    match term {
        Term::InPlace(condition) => Arc::as_ptr(condition).cast(),
        Term::Named(references) => Arc::as_ptr(references).cast(),
    }
}

/// Returns a key that is equal for terms which the engine counts as one.
fn key(term: &Term) -> TermKey<'_> {
    match term {
        Term::InPlace(condition) => TermKey::InPlace(fold(&condition.to_string())),
        Term::Named(references) => {
            let mut sides: Vec<_> =
                references.iter().map(|it| (&it.criterion, it.negated)).collect();
            sides.sort_unstable();
            sides.dedup();
            TermKey::Named(sides)
        }
    }
}

fn domains(database: &Database) -> FxHashMap<Name, ValueSet> {
    let mut domains = FxHashMap::default();
    for fact in &database.facts {
        let values = match fact.kind {
            None => ValueSet::missing().complement(),
            Some(FactKind::Number) => ValueSet::numbers(),
            Some(FactKind::Text | FactKind::Actor) => ValueSet::texts(),
            Some(FactKind::Bool) => {
                ValueSet::union_of(&[false, true].map(|flag| ValueSet::only(&Value::Bool(flag))))
            }
        };
        let values = if fact.default.is_some() { values } else { values.or(&ValueSet::missing()) };
        domains.insert(fact.name.clone(), values);
    }
    domains.insert(supplied::CONCEPT.clone(), ValueSet::texts());
    domains.insert(supplied::WHO.clone(), ValueSet::missing().complement());
    let percent = ValueSet::below(100.0).without(&ValueSet::below(0.0));
    domains.insert(supplied::RANDOMNUM.clone(), percent);
    domains
}
