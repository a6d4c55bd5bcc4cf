//! Makes up the facts that the game would supply, from the values that the rules test.

use std::collections::BTreeSet;
use std::sync::Arc;

use grs_core::database::{Condition, Database, Rule, Term};
use grs_core::logic::{Demands, Logic, RuleLogic, ValueSet};
use grs_core::{Name, Value, supplied};
use grs_import::LAYERS;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg32;
use rustc_hash::{FxHashMap, FxHashSet};

/// How many times to try for values that give a comparison between two facts the wanted result.
const ATTEMPTS: usize = 20;

pub struct GameFacts {
    /// The values that each of the game's facts may take. `None` leaves it missing or at its
    /// default.
    values: FxHashMap<Name, Vec<Option<Value>>>,
    defaults: FxHashMap<Name, Value>,
    /// The game's facts that rules copy, and whose values the sheets give no hint of.
    unknown: FxHashSet<Name>,
    /// The conditions that compare two facts, by the names that [`Logic`] gives them.
    comparisons: FxHashMap<Name, Arc<Condition>>,
}

impl GameFacts {
    pub fn new(database: &Database, logic: &Logic, fixed: &[(Name, Value)]) -> Self {
        let mut left_alone = grs_studio::vocabulary::Vocabulary::of(database).written;
        left_alone.extend(fixed.iter().map(|(fact, _)| fact.clone()));
        let is_free = |fact: &Name| !left_alone.contains(fact) && !supplied::includes(fact);
        let defaults: FxHashMap<Name, Value> = database
            .facts
            .iter()
            .filter_map(|it| Some((it.name.clone(), it.default.clone()?)))
            .collect();

        let mut values: FxHashMap<Name, Vec<Option<Value>>> = FxHashMap::default();
        let mut seen = FxHashSet::default();
        for side in logic.terms.iter().flat_map(|term| &term.sides).filter(|it| is_free(&it.fact)) {
            let is_new = |value: &Value| seen.insert((side.fact.clone(), value.to_string()));
            let around = around(&side.values).into_iter().filter(is_new);
            values.entry(side.fact.clone()).or_default().extend(around.map(Some));
        }
        for (fact, values) in &mut values {
            if values.len() < 2 || defaults.contains_key(fact) {
                values.push(None);
            }
        }
        let in_place =
            database.rules.iter().flat_map(|rule| &rule.terms).filter_map(|term| match term {
                Term::InPlace(condition) => Some(condition),
                Term::Named(_) => None,
            });
        let conditions = database.criteria.iter().map(|it| &it.condition).chain(in_place);
        let comparisons = conditions.filter(|it| Logic::passing(it).is_none());
        let comparisons: FxHashMap<_, _> =
            comparisons.map(|it| (Name::new(&it.to_string()), it.clone())).collect();
        for fact in comparisons.values().flat_map(|it| it.facts()).filter(|it| is_free(it)) {
            values
                .entry(fact.clone())
                .or_insert_with(|| [1, 2].map(|it| Some(Value::Int(it))).into());
        }
        let layers = Vec::from_iter(LAYERS.iter().copied().filter(|it| it.is_used_by(database)));
        let is_unknown = |fact: &&Name| {
            let is_a_layers = layers.iter().any(|layer| layer.family(fact).is_some());
            is_free(fact)
                && !(is_a_layers || values.contains_key(fact) || defaults.contains_key(fact))
        };
        let copied = database.rules.iter().flat_map(|rule| rule.facts_copied());
        let unknown = copied.filter(is_unknown).cloned().collect();
        Self { values, defaults, unknown, comparisons }
    }

    /// Gives each unknown fact that the rule copies its own placeholder as a value, such as
    /// `{attacker}`.
    pub fn placeholders(&self, rule: &Rule) -> impl Iterator<Item = (Name, Value)> {
        let unknown = rule.facts_copied().filter(|fact| self.unknown.contains(fact));
        unknown.map(|fact| (fact.clone(), Value::text(&format!("{{{fact}}}"))))
    }

    /// Adds what the rule needs to `demands`, as far as it agrees with what they already hold.
    pub fn demand(
        &self,
        rule: &RuleLogic,
        logic: &Logic,
        demands: &mut Demands,
        random: &mut Pcg32,
    ) {
        for term in rule.terms.iter().map(|&(id, _)| &logic.terms[id]) {
            let open = term.by_fact.iter().filter(|(fact, values)| {
                self.values.contains_key(fact) && demands.allows(fact, values)
            });
            let open: Vec<_> = open.collect();
            if let Some((fact, values)) =
                open.choose(random).filter(|_| term.required || random.random())
            {
                demands.narrow(fact, values);
            }
        }
    }

    pub fn satisfying(&self, demands: &Demands, random: &mut Pcg32) -> Vec<(Name, Value)> {
        let facts = demands.iter().filter_map(|(fact, wanted)| {
            let fits = |value: &&Option<Value>| {
                wanted.contains(value.as_ref().or(self.defaults.get(fact)))
            };
            let fitting: Vec<_> = self.values.get(fact)?.iter().filter(fits).collect();
            let value = match fitting.choose(random) {
                Some(&value) => value.clone(),
                None if wanted.contains(None) => None,
                None => wanted.samples().pop().or(Some(Value::Int(1))),
            };
            Some((fact.clone(), value?))
        });
        let mut facts: Vec<_> =
            facts.filter(|(it, _)| !self.comparisons.contains_key(it)).collect();
        for (name, wanted) in demands.iter() {
            if let Some(comparison) = self.comparisons.get(name) {
                self.satisfy_comparison(
                    comparison,
                    wanted.contains(Some(&Value::Bool(true))),
                    &mut facts,
                    random,
                );
            }
        }
        facts
    }

    /// Returns a random value for each fact that one of the rules tests.
    pub fn any<'a>(
        &self,
        rules: impl Iterator<Item = &'a RuleLogic<'a>>,
        logic: &Logic,
        random: &mut Pcg32,
    ) -> Vec<(Name, Value)> {
        let terms: BTreeSet<_> = rules.flat_map(|rule| &rule.terms).map(|&(id, _)| id).collect();
        let facts = terms.into_iter().flat_map(|id| &logic.terms[id].by_fact).map(|(fact, _)| fact);
        let (compared, plain): (BTreeSet<_>, BTreeSet<_>) =
            facts.partition(|fact| self.comparisons.contains_key(fact));
        let mut facts = plain.into_iter().filter_map(|it| self.draw(it, random)).collect();
        for name in compared {
            self.satisfy_comparison(&self.comparisons[name], random.random(), &mut facts, random);
        }
        facts
    }

    fn draw(&self, fact: &Name, random: &mut Pcg32) -> Option<(Name, Value)> {
        Some((fact.clone(), self.values.get(fact)?.choose(random)?.clone()?))
    }

    /// Adds the facts that a comparison lacks, with values that give the wanted result if possible.
    fn satisfy_comparison(
        &self,
        comparison: &Condition,
        wanted: bool,
        facts: &mut Vec<(Name, Value)>,
        random: &mut Pcg32,
    ) {
        let mut known = self.defaults.clone();
        known.extend(facts.iter().cloned());
        let is_open = |fact: &&Name| {
            self.values.contains_key(fact) && facts.iter().all(|(it, _)| it != *fact)
        };
        let open: Vec<&Name> = comparison.facts().filter(is_open).collect();
        for _ in 0..ATTEMPTS {
            for &fact in &open {
                let other =
                    comparison.facts().filter(|&it| it != fact).find_map(|it| known.get(it));
                let step = random.random_range(-1..=1);
                let near = other.map(|it| {
                    it.number().map_or(it.clone(), |it| Value::Float(it + f64::from(step)))
                });
                let value =
                    near.filter(|_| random.random()).or_else(|| Some(self.draw(fact, random)?.1));
                known.extend(value.map(|value| (fact.clone(), value)));
            }
            if comparison.holds(&known) == wanted {
                break;
            }
        }
        facts.extend(open.into_iter().filter_map(|fact| known.remove_entry(fact)));
    }
}

/// Returns values that pass a test and values that fail it. A test for 1 fails with 0, and not 2.
fn around(values: &ValueSet) -> Vec<Value> {
    let others = values.clone().complement();
    let named =
        [values, &others].into_iter().find_map(|it| it.without(&ValueSet::missing()).members());
    let Some(mut named) = named else { return [values.samples(), others.samples()].concat() };
    if let Some(flag @ (0 | 1)) = named.first().and_then(Value::whole) {
        named.push(Value::Int(1 - flag));
    }
    named
}
