//! The facts that stand for another actor, or for one of its facts.

use super::Catalog;
use crate::Name;
use crate::database::conversation::owners_and_fields;
use crate::database::{Database, FactKind};
use crate::name::supplied::{FROM, WHO};

/// A fact such as `attacker.health`, which is the `field` of the actor that the fact `owner` names.
/// A fact of the type `actor` is its own owner, with the field `who`.
pub(crate) struct OtherFact {
    pub fact: Name,
    pub owner: Name,
    pub field: Name,
}

impl Catalog {
    /// Finds the other actors' facts among all that the sheets use.
    pub(super) fn note_other_facts(&mut self, databases: &[&Database]) {
        for fact in databases.iter().flat_map(|database| &database.facts) {
            match fact.kind {
                Some(FactKind::Actor) => _ = self.actor_facts.insert(fact.name.clone()),
                Some(_) => _ = self.actor_facts.remove(&fact.name),
                None => {}
            }
        }
        let found = self.symbols.facts.iter().filter_map(|fact| {
            let own = self.actor_facts.contains(fact).then(|| (fact.clone(), WHO.clone()));
            let (owner, field) = own.or_else(|| self.owner_and_field(fact))?;
            Some(OtherFact { fact: fact.clone(), owner, field })
        });
        self.other_facts = found.collect();
        self.other_facts.iter().for_each(|it| _ = self.symbols.add_fact(&it.owner));
        let mut follow_ups =
            self.groups.iter().flat_map(|it| &it.definition.lines).flat_map(|it| &it.then);
        self.tells_namesakes_apart = !self.actor_facts.is_empty()
            || !self.other_facts.is_empty()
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
