//! What an actor asks.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::layer::{Manner, Occasion};
use crate::{Name, Time, Value, supplied};

/// An actor, under any number above 0 that the host chooses. The number never affects a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ActorId(pub u64);

impl ActorId {
    pub const NOBODY: Self = Self(0);
}

/// A dictionary of facts, under any number above 0 that the host chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StoreId(pub u64);

impl StoreId {
    /// Holds the world's facts until the host supplies a store for them.
    pub const DEFAULT_WORLD: Self = Self(0);
}

/// A concept and the facts that come with it.
#[derive(Clone, Debug)]
pub struct Query {
    pub concept: Name,
    /// Of two facts with one name, the later counts.
    pub facts: Vec<(Name, Value)>,
    /// A store whose bound facts count as the query's own.
    pub bindings: Option<StoreId>,
    pub extra_stores: Vec<StoreId>,
    /// Only a layer's query has one.
    pub occasion: Option<Arc<Occasion>>,
    pub(crate) sender: Option<Sender>,
}

/// The speaker behind a follow-up.
#[derive(Clone, Debug)]
pub(crate) struct Sender {
    pub actor: ActorId,
    pub name: Name,
}

/// How many follow-ups have led to something with no time passing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Chain {
    pub at: Time,
    pub length: u32,
}

impl Chain {
    pub fn length_at(self, moment: Time) -> u32 {
        if self.at == moment { self.length } else { 0 }
    }
}

impl Query {
    pub fn on(self, occasion: Occasion) -> Self {
        Self { occasion: Some(Arc::new(occasion)), ..self }
    }

    /// That of its occasion, if it is of this type.
    pub fn context<T: 'static>(&self) -> Option<&T> {
        self.occasion.as_ref()?.context.as_ref()?.downcast_ref()
    }

    pub fn new(concept: impl Into<Name>, facts: Vec<(Name, Value)>) -> Self {
        Self {
            concept: concept.into(),
            facts,
            bindings: None,
            extra_stores: vec![],
            occasion: None,
            sender: None,
        }
    }

    /// The query as that speaker's follow-up.
    pub fn sent_by(self, actor: ActorId, name: Name) -> Self {
        Self { sender: Some(Sender { actor, name }), ..self }
    }

    /// All that a layer supplies with it.
    pub fn occasion_facts(&self) -> Vec<(Name, Value)> {
        self.occasion.iter().flat_map(|it| &it.facts).flat_map(|facts| facts.all()).collect()
    }

    pub(crate) fn manner(&self) -> Manner {
        self.occasion.as_ref().map_or(Manner::Usual, |occasion| occasion.manner)
    }

    /// `None` if any rule may answer it.
    pub(crate) fn only_rules(&self) -> Option<&[Name]> {
        self.occasion.as_ref()?.only_rules.as_deref()
    }

    pub(crate) fn own_fact(&self, fact: &Name) -> Option<&Value> {
        self.facts.iter().rev().find(|(name, _)| name == fact).map(|(_, value)| value)
    }

    /// A fact that comes with the query, whoever is asked.
    pub fn brings(&self, fact: &Name) -> Option<Value> {
        let sender = || self.sender.as_ref().filter(|_| *fact == *supplied::FROM);
        let of_occasion = || Some(self.occasion.as_ref()?.facts.as_ref()?.get(fact)?.into_owned());
        let own = self.own_fact(fact).cloned();
        own.or_else(|| Some(Value::Text(sender()?.name.clone()))).or_else(of_occasion)
    }

    /// The speaker whose follow-up this is.
    pub fn sender_id(&self) -> Option<ActorId> {
        self.sender.as_ref().map(|sender| sender.actor)
    }
}
