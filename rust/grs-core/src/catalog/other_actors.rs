//! The facts that stand for another actor, or for one of its facts.

use super::Catalog;
use crate::Name;
use crate::database::conversation::owners_and_fields;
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
    /// Returns `None` for a fact that is not another actor's.
    pub(super) fn other_fact(&self, fact: &Name) -> Option<OtherFact> {
        let own = self.is_actor_fact(fact).then(|| (fact.clone(), WHO.clone()));
        let by_fact = own.or_else(|| self.owner_and_field(fact));
        // A fact such as `Marta.met` that the sheets write or declare is a fact of its own.
        let is_own =
            || self.declared.written.get(fact).is_some() || self.declared.facts.get(fact).is_some();
        let by_name = || {
            let found = owners_and_fields(fact).find(|it| self.character_called(&it.0).is_some());
            found.filter(|_| !is_own())
        };
        let is_by_name = by_fact.is_none();
        let (owner, field) = by_fact.or_else(by_name)?;
        Some(OtherFact { fact: fact.clone(), owner, field, is_by_name })
    }

    /// Splits a fact such as `attacker.health`, if its first part names an actor.
    pub(crate) fn owner_and_field(&self, fact: &Name) -> Option<(Name, Name)> {
        owners_and_fields(fact).find(|(owner, _)| *owner == *FROM || self.is_actor_fact(owner))
    }

    pub(super) fn may_name_an_actor(&self, fact: &Name) -> bool {
        *fact == *FROM || self.is_actor_fact(fact) || self.character_called(fact).is_some()
    }

    /// Whether any sheet goes from a fact to an actor. Only then do `who` and `from` point to one
    /// actor among its namesakes.
    #[inline]
    pub(crate) fn tells_namesakes_apart(&self) -> bool {
        self.traits.tells_namesakes_apart
    }
}
