//! Finds a rule that fails only because a range met text.

use std::collections::BTreeMap;

use super::{Catalog, Facts, LinkedTerm};
use crate::Name;
use crate::layer::Mistype;

/// The facts that one concept's rules test for a range, each with the places of those rules.
pub(crate) type Ranges = BTreeMap<Name, Vec<usize>>;

impl Catalog {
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
