//! The facts that stand for another actor, or for one of its facts.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::Catalog;
use crate::Name;
use crate::database::conversation::owners_and_fields;
use crate::database::{Database, FactKind, Operand};
use crate::name::supplied::{FROM, WHO};

/// A fact such as `attacker.health`, which is the `field` of the actor that the fact `owner` names.
/// A fact of the type `actor` is its own owner, with the field `who`.
pub(crate) struct OtherFact {
    pub fact: Name,
    pub owner: Name,
    pub field: Name,
    /// Whether the owner is a character's name, as in `Lise.debt`. Only talks read such a fact.
    pub is_by_name: bool,
}

impl Catalog {
    #[inline]
    pub(crate) fn has_other_facts(&self) -> bool {
        !self.other_facts.is_empty()
    }

    /// Finds the other actors' facts among all that the sheets use.
    pub(super) fn note_other_facts(&mut self, databases: &[&Database]) {
        for fact in databases.iter().flat_map(|database| &database.facts) {
            match fact.kind {
                Some(FactKind::Actor) => _ = self.actor_facts.insert(fact.name.clone()),
                Some(_) => _ = self.actor_facts.remove(&fact.name),
                None => {}
            }
        }
        self.characters = databases.iter().flat_map(|it| it.characters_of_talks()).collect();
        // A fact such as `Marta.met` that the sheets write or declare is a fact of its own.
        let own_facts = LazyCell::new(|| {
            FxHashSet::from_iter(databases.iter().flat_map(|database| {
                let flags = database.effects().filter_map(|it| it.arguments.first());
                let flags = flags.filter_map(|it| {
                    if let Operand::Literal(it) = it { Some(it.to_name()) } else { None }
                });
                let written = database.writes().map(|it| &it.fact);
                written.chain(database.facts.iter().map(|it| &it.name)).cloned().chain(flags)
            }))
        });
        let found = self.symbols.facts.iter().filter_map(|fact| {
            let own = self.actor_facts.contains(fact).then(|| (fact.clone(), WHO.clone()));
            let by_fact = own.or_else(|| self.owner_and_field(fact));
            let by_name = || {
                let found = owners_and_fields(fact).find(|it| self.characters.contains_key(&it.0));
                found.filter(|_| !own_facts.contains(fact))
            };
            let is_by_name = by_fact.is_none();
            let (owner, field) = by_fact.or_else(by_name)?;
            Some(OtherFact { fact: fact.clone(), owner, field, is_by_name })
        });
        self.other_facts = found.collect();
        self.other_facts.iter().for_each(|it| _ = self.symbols.add_fact(&it.owner));
        let mut follow_ups =
            self.groups.iter().flat_map(|it| &it.definition.lines).flat_map(|it| &it.then);
        self.tells_namesakes_apart = !self.actor_facts.is_empty()
            || self.other_facts.iter().any(|it| !it.is_by_name)
            || !self.conversations.is_empty()
            || follow_ups.any(|then| then.facts_taken().next().is_some());
    }

    /// Splits a fact such as `attacker.health`, if its first part names an actor.
    pub(crate) fn owner_and_field(&self, fact: &Name) -> Option<(Name, Name)> {
        owners_and_fields(fact).find(|(owner, _)| *owner == *FROM || self.is_actor_fact(owner))
    }

    pub fn is_actor_fact(&self, fact: &Name) -> bool {
        self.actor_facts.contains(fact)
    }
}
