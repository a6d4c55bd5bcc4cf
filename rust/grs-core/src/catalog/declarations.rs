//! What the databases say of concepts, facts, characters, items and verbs.

use super::stacked::Stacked;
use super::{Catalog, SegmentId};
use crate::database::{Character, Concept, ConceptTiming, Database, Fact, FactKind, Operand};
use crate::{Name, Value};

#[derive(Default)]
pub(super) struct Declarations {
    concepts: Stacked<Box<Concept>>,
    pub facts: Stacked<Box<Fact>>,
    pub actors: Stacked<Box<Character>>,
    /// The characters whose facts a talk can read, by their names with `_` for each space.
    pub characters: Stacked<Name>,
    /// The rule that holds each item's name, by the item's id.
    pub item_names: Stacked<Name>,
    /// Whether each verb waits.
    verbs: Stacked<bool>,
    /// The facts with a dot that the sheets write, such as `Marta.met`.
    pub written: Stacked<bool>,
    pub tested_for_range: Stacked<bool>,
}

impl Declarations {
    pub fn add(&mut self, id: SegmentId, database: &Database) {
        let Database { concepts, facts, actors, verbs, story, .. } = database;
        self.concepts.add(id, concepts.iter().map(|it| (it.name.clone(), it.clone().into())));
        self.facts.add(id, facts.iter().map(|it| (it.name.clone(), it.clone().into())));
        self.actors.add(id, actors.iter().map(|it| (it.name.clone(), it.clone().into())));
        self.characters.add(id, database.characters_of_talks());
        self.item_names.add(id, story.items.iter().map(|it| (it.id.clone(), it.name.clone())));
        self.verbs.add(id, verbs.iter().map(|it| (it.name.clone(), it.waits)));
        let flags = database.effects().filter_map(|it| match it.arguments.first()? {
            Operand::Literal(flag) => Some(flag.to_name()),
            _ => None,
        });
        let written = database.writes().map(|it| it.fact.clone()).chain(flags);
        self.written.add(id, written.filter(|it| it.as_str().contains('.')).map(|it| (it, true)));
    }

    pub fn remove(&mut self, id: SegmentId) {
        self.concepts.remove(id);
        self.facts.remove(id);
        self.actors.remove(id);
        self.characters.remove(id);
        self.item_names.remove(id);
        self.verbs.remove(id);
        self.written.remove(id);
        self.tested_for_range.remove(id);
    }
}

impl Catalog {
    pub(crate) fn timing(&self, concept: &Name) -> ConceptTiming {
        self.declared.concepts.get(concept).map(|it| it.timing).unwrap_or_default()
    }

    #[inline]
    pub fn channel(&self, concept: &Name) -> Option<&Name> {
        self.traits.has_channels.then(|| self.declared.concepts.get(concept)?.channel.as_ref())?
    }

    /// Returns the concept's row, if it writes facts.
    #[inline]
    pub(crate) fn counter(&self, concept: &Name) -> Option<&Concept> {
        let row = self.traits.has_counters.then(|| self.declared.concepts.get(concept))??;
        row.writes().next().map(|_| &**row)
    }

    pub(crate) fn default_of(&self, fact: &Name) -> Option<&Value> {
        self.declared.facts.find(fact, |it| it.default.as_ref())
    }

    pub fn is_actor_fact(&self, fact: &Name) -> bool {
        self.declared.facts.find(fact, |it| it.kind) == Some(FactKind::Actor)
    }

    /// Returns the channels that the actors sheets give to a character.
    pub(crate) fn channels_of(&self, character: &Name) -> Option<&Vec<Name>> {
        self.declared.actors.find(character, |it| Some(&it.channels).filter(|it| !it.is_empty()))
    }

    /// Returns the talk group that the actors sheets give to a character.
    pub(crate) fn talk_group_of(&self, character: &Name) -> Option<&Name> {
        self.declared.actors.find(character, |it| Some(&it.talk_group).filter(|it| !it.is_empty()))
    }

    pub(crate) fn waits_for(&self, verb: &Name) -> bool {
        self.declared.verbs.get(verb) == Some(&true)
    }

    pub(crate) fn has_waiting_verbs(&self) -> bool {
        self.traits.has_waiting_verbs
    }
}
