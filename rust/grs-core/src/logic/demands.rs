//! What must be true of each fact for a rule to match.

use std::rc::Rc;

use super::{TermId, TermLogic, ValueSet};
use crate::database::{FollowUp, Target};
use crate::supplied::{CONCEPT, FROM, WHO};
use crate::{Name, Value};

/// The values that each fact must have for a rule to match. Meeting them is not always enough,
/// since a term that offers a choice of facts is left out.
#[derive(Clone, Debug, Default)]
pub struct Demands(Vec<(Name, Rc<ValueSet>)>);

/// Terms that cannot all hold.
#[derive(Debug)]
pub struct Clash(pub Vec<TermId>);

impl Demands {
    pub(super) fn of(mut order: Vec<TermId>, terms: &[TermLogic]) -> Result<Self, Clash> {
        // A choice between facts can be judged only once the plain terms are known.
        order.sort_by_key(|&id| terms[id].by_fact.len() > 1);
        let mut demands = Self(Vec::with_capacity(order.len()));
        for (count, &id) in order.iter().enumerate() {
            let mut open = terms[id].by_fact.iter().filter(|(fact, set)| demands.allows(fact, set));
            match (open.next(), open.next()) {
                (None, _) => return Err(clash(&order[..count], id, terms)),
                (Some((fact, values)), None) => demands.narrow(fact, values),
                _ => {}
            }
        }
        Ok(demands)
    }

    /// Returns what is certain about the query that a `then` sends, if one of `speakers` sends it.
    pub fn of_follow_up(then: &FollowUp, speakers: ValueSet) -> Self {
        let named = |name: &Name| ValueSet::only(&Value::Text(name.clone()));
        let mut known = Self::default();
        known.set(&FROM, speakers.clone());
        match &then.target {
            Target::Speaker => known.set(&WHO, speakers),
            Target::Actor(name) => known.set(&WHO, named(name)),
            Target::Sender | Target::Any | Target::All | Target::Fact(_) => {}
        }
        then.facts.iter().for_each(|(fact, value)| known.set(fact, ValueSet::only(value)));
        then.copies.iter().for_each(|(fact, _)| known.set(fact, ValueSet::anything()));
        known.set(&CONCEPT, named(&then.concept));
        known
    }

    pub fn narrow(&mut self, fact: &Name, values: &Rc<ValueSet>) {
        match self.0.iter_mut().find(|(name, _)| name == fact) {
            Some((_, known)) => *known = Rc::new(known.and(values)),
            None => self.0.push((fact.clone(), Rc::clone(values))),
        }
    }

    /// Replaces what is known of the fact.
    pub fn set(&mut self, fact: &Name, values: ValueSet) {
        self.0.retain(|(name, _)| name != fact);
        self.0.push((fact.clone(), Rc::new(values)));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Name, &ValueSet)> {
        self.0.iter().map(|(fact, values)| (fact, &**values))
    }

    pub fn get(&self, fact: &Name) -> Option<&ValueSet> {
        self.iter().find(|&(name, _)| name == fact).map(|(_, values)| values)
    }

    /// Returns the texts that the fact must be one of, or `None` if it is not limited to particular
    /// values.
    pub fn texts(&self, fact: &Name) -> Option<Vec<Name>> {
        let texts = self.get(fact)?.members()?.into_iter().filter_map(|value| match value {
            Value::Text(text) => Some(text),
            _ => None,
        });
        Some(texts.collect())
    }

    /// Whether the fact may have one of the values.
    pub fn allows(&self, fact: &Name, values: &ValueSet) -> bool {
        self.get(fact).map_or_else(|| !values.is_empty(), |known| known.meets(values))
    }

    /// Whether the fact must have one of the values.
    pub fn ensures(&self, fact: &Name, values: &ValueSet) -> bool {
        self.get(fact).is_some_and(|known| known.is_within(values))
    }

    pub fn fulfils(&self, term: &TermLogic) -> bool {
        term.always_holds || term.by_fact.iter().any(|(fact, values)| self.ensures(fact, values))
    }

    pub fn fits(&self, other: &Self) -> bool {
        self.iter().all(|(fact, values)| other.allows(fact, values))
    }
}

/// Finds the fewest terms to blame: one alone, or a pair, or else all that test the same facts.
fn clash(earlier: &[TermId], last: TermId, terms: &[TermLogic]) -> Clash {
    let choices = &terms[last].by_fact;
    if choices.iter().all(|(_, values)| values.is_empty()) {
        return Clash(vec![last]);
    }
    let rules_out = |id: &TermId| match &terms[*id].by_fact[..] {
        [(own, known)] => choices.iter().all(|(fact, values)| fact == own && !known.meets(values)),
        _ => false,
    };
    let is_related = |id: &TermId| {
        terms[*id].by_fact.iter().any(|(own, _)| choices.iter().any(|(fact, _)| fact == own))
    };
    let earlier = earlier.iter().copied();
    Clash(match earlier.clone().find(rules_out) {
        Some(rival) => vec![rival, last],
        None => earlier.filter(is_related).chain([last]).collect(),
    })
}
