//! The facts that must be numbers, and the rules that find text in them.

use std::collections::BTreeMap;

use super::{Catalog, Facts, LinkedTerm};
use crate::database::FactKind;
use crate::layer::Mistype;
use crate::{Name, Value};

/// The facts that one concept's rules test for a range, each with the indices of those rules.
pub(crate) type Ranges = BTreeMap<Name, Vec<usize>>;

/// Why a fact should not hold text.
#[derive(Clone, Copy)]
pub(crate) enum Numeric {
    Declared(FactKind),
    TestedForRange,
}

impl Catalog {
    /// Returns why the fact should not hold text, if it should not.
    pub(crate) fn numeric(&self, fact: &Name) -> Option<Numeric> {
        let tested = self.declared.tested_for_range.get(fact).map(|_| Numeric::TestedForRange);
        let kinds = self.declared.facts.stack(fact).iter().filter_map(|it| it.1.kind);
        kinds.map(FactKind::of_values).fold(tested, |earlier, kind| {
            (kind != FactKind::Text || earlier.is_some()).then_some(Numeric::Declared(kind))
        })
    }

    /// Converts a text to the number or bool that it spells, if the facts sheet gives the fact that
    /// type.
    pub fn as_declared(&self, fact: &Name, value: &Value) -> Option<Value> {
        let Value::Text(text) = value else { return None };
        let Numeric::Declared(kind) = self.numeric(fact)? else { return None };
        Value::spelt(text, kind)
    }

    /// Returns the facts that hold text in a rule's range tests, provided that the rule's other
    /// terms hold.
    pub(crate) fn texts_in_ranges(&self, place: usize, facts: &impl Facts) -> Vec<&Name> {
        let mut texts = Vec::new();
        for (term, _) in self.terms_of(&self.rules[place]) {
            let conditions = term.sides.iter().map(|side| &self.checks[side.check].condition);
            let tested = conditions.filter(|it| it.is_range()).flat_map(|it| it.facts());
            let earlier = texts.len();
            texts.extend(tested.filter(|fact| matches!(facts.get(fact), Some(Value::Text(_)))));
            if texts.len() == earlier && term.required && self.weigh(term, facts).is_none() {
                return Vec::new();
            }
        }
        texts
    }

    pub(crate) fn ranges(&self, concept: &Name) -> Ranges {
        let mut ranges = Ranges::new();
        for place in self.rules_for(concept) {
            let sides = self.terms_of(&self.rules[place]).flat_map(|(term, _)| &term.sides);
            let conditions = sides.map(|side| &self.checks[side.check].condition);
            for fact in conditions.filter(|it| it.is_range()).flat_map(|it| it.facts()) {
                ranges.entry(fact.clone()).or_default().push(place);
            }
        }
        ranges
    }

    pub(crate) fn mistype(&self, place: usize, facts: &impl Facts) -> Option<Mistype> {
        let culprit = |term: &LinkedTerm| {
            term.sides.iter().filter(|side| !side.negated).find_map(|side| {
                let condition = &self.checks[side.check].condition;
                Some((condition, condition.text_in_range(facts)?))
            })
        };
        let terms = self.terms_of(&self.rules[place]).map(|(term, _)| term);
        let failing = terms.filter(|term| term.required && self.weigh(term, facts).is_none());
        let (condition, fact) = failing.map(culprit).collect::<Option<Vec<_>>>()?.pop()?;
        let rule = self.rule(place).name.clone();
        Some(Mistype { rule, test: condition.to_string(), fact: fact.clone() })
    }
}
