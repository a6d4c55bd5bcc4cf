//! Lets the game give each of its facts every value that the sheets can tell apart.

use std::sync::Arc;

use grs_core::database::{Condition, FactKind};
use grs_core::logic::{Logic, ValueSet};
use grs_core::{Name, Value, supplied};
use grs_studio::playthrough::Action;
use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::{Kind, Row, Variable, VariableId, Write};

/// The text for a fact that is none of those which the sheets name.
const OTHER_TEXT: &str = "something else";
/// The numbers that are tried for a fact which is compared with another, besides those nearby.
const SAMPLES: [i64; 4] = [0, 1, 2, 1000];

fn number(number: f64) -> Value {
    Value::Float(number).whole().map_or(Value::Float(number), Value::Int)
}

/// Returns values on and around all that the tests name, the most natural first.
fn candidates(tests: &[Arc<Condition>], kind: Option<FactKind>) -> Vec<Value> {
    let literals = Vec::from_iter(tests.iter().flat_map(|it| it.literals()));
    let is_flag = !literals.is_empty() && literals.iter().all(|it| matches!(it, Value::Bool(_)));
    if kind == Some(FactKind::Bool) || (kind.is_none() && is_flag) {
        return vec![Value::Bool(true), Value::Bool(false)];
    }
    let mut numbers = Vec::from_iter(literals.iter().filter_map(|it| it.number()));
    numbers.sort_by(f64::total_cmp);
    let around = numbers.iter().flat_map(|it| [*it, it.floor() + 1.0, it.ceil() - 1.0]);
    let between = numbers.windows(2).map(|pair| pair[0].midpoint(pair[1]));
    let mut values = Vec::from_iter(around.chain(between).map(number));
    let texts = Vec::from_iter(tests.iter().flat_map(|it| it.texts()).cloned().map(Value::Text));
    let is_text = !texts.is_empty() || kind.is_some_and(|it| it.of_values() == FactKind::Text);
    values.extend(texts);
    values.push(if is_text { Value::text(OTHER_TEXT) } else { Value::Int(1) });
    values
}

impl Builder<'_> {
    pub fn add_game_values(&mut self) {
        for id in 0..self.model.variables.all.len() {
            if let Variable::Fact { owner, fact } = self.model.variables.all[id].0.clone()
                && self.is_the_games(&fact)
            {
                self.add_values(id, owner, &fact);
            }
        }
    }

    /// Returns the type of a fact that GRS or one of the folder's layers would supply.
    fn supplied_kind(&self, fact: &Name) -> Option<FactKind> {
        let mut layers = grs_import::LAYERS.iter().filter(|it| it.is_used_by(self.database));
        let of_core = supplied::all().into_iter().find(|it| it.0 == fact).map(|it| it.1);
        of_core.or_else(|| layers.find_map(|layer| layer.family(fact)?.kind))
    }

    fn add_values(&mut self, id: VariableId, owner: Option<Name>, fact: &Name) {
        let set = |value| Action::Set { fact: fact.clone(), owner: owner.clone(), value };
        let supplied = self.supplied_kind(fact);
        let first = match supplied {
            Some(FactKind::Number) => Some(Value::Int(0)),
            Some(FactKind::Bool) => Some(Value::Bool(false)),
            _ => None,
        };
        if first.is_some() {
            self.model.assumptions.push((id, set(first.clone())));
            self.model.variables[id].blank = first;
        }
        let declared =
            self.database.facts.iter().find(|it| it.name == *fact).and_then(|it| it.kind);
        let values = self.values(id, supplied.or(declared));
        self.model.variables[id].is_cost = true;
        for value in values {
            let mut row = Row::new(Kind::Game(set(value.clone())));
            let values = value.as_ref().map_or_else(ValueSet::missing, ValueSet::only);
            self.guard(&mut row, id, values.clone().complement());
            row.writes.push(Write::to(id, values));
            self.add_row(row);
        }
    }

    /// Returns one value for each way in which the tests can turn out.
    fn values(&mut self, id: VariableId, kind: Option<FactKind>) -> Vec<Option<Value>> {
        let tests = self.tests.get(&id).cloned().unwrap_or_default();
        let names = self.names_taken.get(&id).into_iter().flatten().cloned().map(Value::Text);
        let (names, description) = (Vec::from_iter(names), &mut self.model.variables[id]);
        let blank = description.blank.clone();
        let is_compared = tests.iter().any(|it| Logic::passing(it).is_none());
        description.is_sampled = is_compared;
        if tests.is_empty() && names.is_empty() {
            // A fact that is only a price or an amount needs a value, and any one will do.
            return Vec::from_iter(
                (blank.is_none() && description.counter.is_opaque).then_some(Some(Value::Int(1))),
            );
        }
        let mut values = Vec::from_iter(blank.clone().into_iter().chain(names.iter().cloned()));
        values.extend(candidates(&tests, kind).into_iter().filter(|_| !tests.is_empty()));
        values.extend(SAMPLES.map(Value::Int).into_iter().filter(|_| is_compared));
        let mut outcomes = Vec::new();
        let is_new = |value: &Option<Value>| {
            let holds = |test: &Arc<Condition>| {
                test.holds(&FxHashMap::from_iter(value.clone().map(|it| (test.fact.clone(), it))))
            };
            let exact =
                value.as_ref().filter(|_| is_compared || !names.is_empty()).map(Value::to_string);
            let outcome = (Vec::from_iter(tests.iter().map(holds)), exact);
            let is_new = !outcomes.contains(&outcome);
            outcomes.push(outcome);
            is_new
        };
        values.into_iter().map(Some).chain(blank.is_none().then_some(None)).filter(is_new).collect()
    }
}
