//! The queries that the layer sends once it has updated everyone.

use std::borrow::Cow;
use std::sync::Arc;

use grs_core::database::social::Reach;
use grs_core::layer::{LayerFacts, QueryOptions};
use grs_core::{ActorId, Engine, Name, Query, Value, supplied};

use crate::names;
use crate::society::{Id, Judgement, Society};

/// How many deeds of one exchange a character is asked about, until it has a line for one.
const DEEDS_TRIED: usize = 4;

/// The facts that come with one of the layer's queries. Most queries are never asked, so nothing
/// is made of them until a rule needs it.
#[derive(Debug)]
pub(crate) struct Parties {
    /// The characters in `from`, `doer` and `target`.
    characters: [Option<Character>; 3],
    deed: Option<JudgedDeed>,
}

#[derive(Debug)]
struct Character {
    name: Name,
    /// The name of the character's crowd, which is then the fact's value.
    crowd: Option<Name>,
}

#[derive(Debug)]
struct JudgedDeed {
    kind: Name,
    judgement: f64,
    is_hearsay: bool,
    is_target: bool,
    reach: Option<Reach>,
}

impl Character {
    fn called(&self) -> &Name {
        self.crowd.as_ref().unwrap_or(&self.name)
    }
}

fn party_facts() -> [&'static Name; 3] {
    [&supplied::FROM, &names::DOER, &names::TARGET]
}

fn deed_facts() -> [&'static Name; 5] {
    [&names::DEED, &names::JUDGEMENT, &names::HEARSAY, &names::IS_TARGET, &names::REACH]
}

impl Parties {
    pub fn of(query: &Query) -> Option<&Self> {
        query.context()
    }

    fn in_fact(&self, fact: &Name) -> Option<&Character> {
        self.characters[party_facts().iter().position(|&it| it == fact)?].as_ref()
    }

    /// Returns the own name of the character that a fact holds, if the fact has this value.
    pub fn character(&self, fact: &Name, value: &Name) -> Option<Name> {
        self.in_fact(fact).filter(|it| it.called() == value).map(|it| it.name.clone())
    }

    fn value(&self, fact: &Name) -> Option<Value> {
        if let Some(character) = self.in_fact(fact) {
            return Some(Value::Text(character.called().clone()));
        }
        let deed = self.deed.as_ref()?;
        match deed_facts().map(|it| it == fact) {
            [true, ..] => Some(Value::Text(deed.kind.clone())),
            [_, true, ..] => Some(Value::Float(deed.judgement)),
            [_, _, true, ..] => Some(Value::Bool(deed.is_hearsay)),
            [.., true, _] => Some(Value::Bool(deed.is_target)),
            [.., true] => deed.reach.map(|it| Value::text(it.as_str())),
            _ => None,
        }
    }
}

impl LayerFacts for Parties {
    fn get(&self, fact: &Name) -> Option<Cow<'_, Value>> {
        self.value(fact).map(Cow::Owned)
    }

    fn all(&self) -> Vec<(Name, Value)> {
        let facts = deed_facts().into_iter().chain(party_facts());
        facts.filter_map(|fact| Some((fact.clone(), self.value(fact)?))).collect()
    }
}

/// A character, with the actor that stands for it here.
#[derive(Clone, Copy)]
pub(crate) struct Party {
    pub id: Id,
    pub actor: Option<ActorId>,
}

impl Society {
    /// Builds one of the layer's queries. Returns `None` unless a sheet names the concept, since a
    /// game need not answer any of them.
    pub(crate) fn query(
        &self,
        engine: &Engine,
        concept: &Name,
        from: Party,
        about: Option<(Judgement, Option<Reach>)>,
    ) -> Option<Query> {
        engine.catalog().mentions(concept).then_some(())?;
        let deed = about.map(|(judgement, _)| judgement.deed);
        let ids = [Some(from.id), deed.map(|it| it.doer), deed.and_then(|it| it.target)];
        let character = |id: Id| Character {
            name: self.name(id).clone(),
            crowd: self[id].crowd.map(|crowd| self.name(crowd).clone()),
        };
        let parties = Arc::new(Parties {
            characters: ids.map(|id| id.map(character)),
            deed: about.map(|(Judgement { deed, value, is_hearsay, is_target }, reach)| {
                let kind = self.kind_name(deed.kind).clone();
                JudgedDeed { kind, judgement: value, is_hearsay, is_target, reach }
            }),
        });
        let mut query = Query::new(concept.clone(), Vec::new());
        if let Some(sender) = from.actor.filter(|&actor| engine.is_present(actor)) {
            query = query.sent_by(sender, engine.actor_name(sender)?.clone());
        }
        let query = query.on(QueryOptions {
            facts: Some(parties.clone()),
            context: Some(parties),
            ..QueryOptions::default()
        });
        Some(query)
    }

    /// Builds a query for each of the few most strongly judged deeds, strongest first.
    pub(crate) fn queries_about(
        &self,
        engine: &Engine,
        concept: &Name,
        from: Party,
        mut deeds: Vec<Judgement>,
    ) -> Vec<Query> {
        deeds.sort_by(|a, b| b.value.abs().total_cmp(&a.value.abs()));
        let query = |judgement| self.query(engine, concept, from, Some((judgement, None)));
        deeds.into_iter().take(DEEDS_TRIED).filter_map(query).collect()
    }
}
