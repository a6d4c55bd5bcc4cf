//! What an actor asks.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::database::{ConceptTiming, Priority};
use crate::layer::{InterruptPolicy, QueryOptions};
use crate::{Name, Value, supplied};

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
    /// The query's own facts. Of two facts with one name, the later counts.
    pub facts: Vec<(Name, Value)>,
    /// A store whose bound facts count as the query's own.
    pub bindings: Option<StoreId>,
    pub extra_stores: Vec<StoreId>,
    /// The options, which only a layer's query has.
    pub options: Option<Arc<QueryOptions>>,
    pub(crate) sender: Option<Sender>,
    /// For a follow-up, this is the priority of the line that it follows. Any other query has 0.
    pub(crate) inherited_priority: Priority,
    pub(crate) debt: Debt,
}

/// What the game owes a follow-up, which decides whether a change of scene may drop it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Debt {
    /// Whether a rule or a line that comes only once led to the follow-up.
    pub is_owed: bool,
    /// Whether the follow-up's target was in the scene as its line began. For `any` and `all`, any
    /// other actor counts.
    pub had_target: bool,
    /// Whether a change of scene has put the follow-up off. It then waits for a target who is busy.
    pub is_late: bool,
    /// Whether the concept has made its writes for this query, which is now being tried again.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_counted: bool,
}

impl Debt {
    pub fn is_none(&self) -> bool {
        *self == Self::default()
    }
}

/// The speaker behind a follow-up.
#[derive(Clone, Debug)]
pub(crate) struct Sender {
    pub actor: ActorId,
    pub name: Name,
}

impl Query {
    pub fn on(self, options: QueryOptions) -> Self {
        Self { options: Some(Arc::new(options)), ..self }
    }

    /// Returns the `context` of the query's options, if it is a `T`.
    pub fn context<T: 'static>(&self) -> Option<&T> {
        self.options.as_ref()?.context.as_ref()?.downcast_ref()
    }

    pub fn new(concept: impl Into<Name>, facts: Vec<(Name, Value)>) -> Self {
        Self {
            concept: concept.into(),
            facts,
            bindings: None,
            extra_stores: vec![],
            options: None,
            sender: None,
            inherited_priority: Priority::default(),
            debt: Debt::default(),
        }
    }

    /// Marks the query as a follow-up from that speaker.
    pub fn sent_by(self, actor: ActorId, name: Name) -> Self {
        Self { sender: Some(Sender { actor, name }), ..self }
    }

    /// Returns all the facts that a layer supplies with the query.
    pub fn layer_facts(&self) -> Vec<(Name, Value)> {
        self.options.iter().flat_map(|it| &it.facts).flat_map(|facts| facts.all()).collect()
    }

    /// Returns the priority of the query's concept, whose `timing` is given, or else the inherited
    /// one.
    pub(crate) fn priority(&self, timing: ConceptTiming) -> Priority {
        timing.priority.unwrap_or(self.inherited_priority)
    }

    pub(crate) fn policy(&self) -> InterruptPolicy {
        self.options.as_ref().map_or(InterruptPolicy::Usual, |options| options.policy)
    }

    pub(crate) fn listener(&self) -> Option<ActorId> {
        self.options.as_ref()?.listener
    }

    /// Returns the only rules that may answer the query, or `None` if any may.
    pub(crate) fn only_rules(&self) -> Option<&[Name]> {
        self.options.as_ref()?.only_rules.as_deref()
    }

    pub(crate) fn own_fact(&self, fact: &Name) -> Option<&Value> {
        self.facts.iter().rev().find(|(name, _)| name == fact).map(|(_, value)| value)
    }

    /// Returns a fact that comes with the query, whoever is asked.
    pub fn brings(&self, fact: &Name) -> Option<Value> {
        let sender = || self.sender.as_ref().filter(|_| *fact == *supplied::FROM);
        let of_layer = || Some(self.options.as_ref()?.facts.as_ref()?.get(fact)?.into_owned());
        let own = self.own_fact(fact).cloned();
        own.or_else(|| Some(Value::Text(sender()?.name.clone()))).or_else(of_layer)
    }

    /// Returns the speaker that sent the query, if it is a follow-up.
    pub fn sender_id(&self) -> Option<ActorId> {
        self.sender.as_ref().map(|sender| sender.actor)
    }
}
