//! The queries that the layer sends once it has updated everyone.

use std::sync::Arc;

use grs_core::database::social::Reach;
use grs_core::layer::QueryOptions;
use grs_core::{ActorId, Engine, Name, Query, Value, supplied};

use crate::names;
use crate::society::{Id, Judgement, Society};

/// How many deeds of one exchange a character is asked about, until it has a line for one.
const DEEDS_TRIED: usize = 4;

/// The characters that a query's facts name. Each entry is a fact, its value, and the character's
/// own name, which differs from the value for one of a crowd.
pub(crate) struct Parties(Vec<[Name; 3]>);

impl Parties {
    pub fn of(query: &Query) -> Option<&Self> {
        query.context()
    }

    pub fn character(&self, fact: &Name, value: &Name) -> Option<Name> {
        let party = self.0.iter().find(|[own, called, _]| own == fact && called == value);
        party.map(|[.., character]| character.clone())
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
        let (mut parties, mut facts) = (vec![(&*supplied::FROM, from.id)], Vec::new());
        if let Some((Judgement { deed, value, is_hearsay, is_target }, reach)) = about {
            parties.push((&names::DOER, deed.doer));
            parties.extend(deed.target.map(|target| (&*names::TARGET, target)));
            facts.extend([
                (names::DEED.clone(), Value::Text(self.kind_name(deed.kind).clone())),
                (names::JUDGEMENT.clone(), Value::Float(value)),
                (names::HEARSAY.clone(), Value::Bool(is_hearsay)),
                (names::IS_TARGET.clone(), Value::Bool(is_target)),
            ]);
            facts.extend(reach.map(|it| (names::REACH.clone(), Value::text(it.as_str()))));
        }
        let party =
            |(fact, id): (&Name, Id)| [fact, self.display_name(id), self.name(id)].map(Name::clone);
        let parties = Vec::from_iter(parties.into_iter().map(party));
        facts.extend(
            parties.iter().map(|[fact, called, _]| (fact.clone(), Value::Text(called.clone()))),
        );
        let mut query = Query::new(concept.clone(), Vec::new());
        if let Some(sender) = from.actor.filter(|&actor| engine.is_present(actor)) {
            query = query.sent_by(sender, engine.actor_name(sender)?.clone());
        }
        let query = query.on(QueryOptions {
            facts: Some(Arc::new(facts)),
            context: Some(Arc::new(Parties(parties))),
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
