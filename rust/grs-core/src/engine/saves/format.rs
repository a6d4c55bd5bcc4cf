//! Version 1 of a save. Every time but the clock counts from the moment of saving.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Stored;
use super::exact::{ActorName, Exact};
use crate::database::Priority;
use crate::engine::ActorRef;
use crate::engine::conversations::Progress;
use crate::engine::renaming::Wordings;
use crate::layer::InterruptPolicy;
use crate::query::Debt;
use crate::{Name, Selection, Time, Value};

pub(crate) type ByName<T> = BTreeMap<Exact<Name>, T>;
/// Each layer's section, by the layer's name. The section of a layer that this release lacks is
/// carried along unread.
pub(super) type Layers = BTreeMap<String, Stored>;

/// Is saved as a [`ByName`] is, but is quicker to make. The entries must be in an order that depends
/// only on their names.
pub(super) struct Sorted<T>(pub Vec<(Exact<Name>, T)>);

impl<T: Serialize> Serialize for Sorted<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Sorted<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(ByName::deserialize(deserializer)?.into_iter().collect()))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Save {
    pub clock: Exact<Time>,
    /// The part of a tick that the clock has left over, in seconds.
    pub clock_remainder: Exact<f64>,
    pub generator: Generator<Exact<u64>>,
    pub world: Sorted<Fact>,
    pub history: History,
    /// How long ago a response to each concept with a cooldown started.
    pub concepts: ByName<Exact<Time>>,
    /// The actors' memories, by id.
    pub actors: Sorted<Actor>,
    /// What optional layers keep apart from any actor.
    pub layers: Layers,
    /// The plans of actors that are not remembered.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub strangers: Vec<Stranger>,
    /// The effects and queries that had yet to run in the call during which the save was made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unfinished: Vec<Unfinished>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub wordings: Wordings,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conversations: Vec<Conversation>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub postponed: Vec<Postponed>,
}

/// A conversation that is being held or is waiting.
#[derive(Serialize, Deserialize)]
pub(crate) struct Conversation {
    pub name: Exact<Name>,
    pub query: Query,
    pub priority: Exact<Priority>,
    pub lead: Exact<ActorName>,
    /// The actor of each part.
    pub cast: ByName<Exact<ActorName>>,
    pub progress: Progress,
    /// How much longer the conversation waits for its cast.
    pub patience: Exact<Time>,
}

/// A conversation that an effect has asked for, and that has yet to start.
#[derive(Serialize, Deserialize)]
pub(crate) struct Postponed {
    pub name: Exact<Name>,
    pub speaker: Option<Exact<ActorName>>,
    pub query: Query,
    pub left: Exact<Time>,
}

/// The fields of a PCG generator, as `rand_pcg` names them.
#[derive(Serialize, Deserialize)]
pub(super) struct Generator<T> {
    pub state: T,
    pub increment: T,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Fact {
    /// The fact's value. It is null for an initial fact that was erased.
    #[serde(deserialize_with = "Option::deserialize")]
    pub value: Option<Exact<Value>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lasts: Option<Exact<Time>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turns: Option<Exact<u32>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_initial: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct History {
    /// How long ago each rule fired.
    pub rules: ByName<Exact<Time>>,
    /// How long ago each line started, by its id or key.
    pub lines: ByName<Exact<Time>>,
    /// The current round of each group.
    pub rounds: ByName<Round>,
    pub silent_for: Option<Exact<Time>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Round {
    pub played: BTreeSet<Exact<Name>>,
    pub latest: Option<Exact<Name>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Actor {
    pub facts: Sorted<Fact>,
    pub history: History,
    pub idles_in: Option<Exact<Time>>,
    pub follow_ups: Vec<FollowUp>,
    /// The lines in progress, and then each batch that is to follow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<Vec<Line>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiting: Option<Waiting>,
    /// The turns of cooldown that each rule has left.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub cooldowns: ByName<Exact<u32>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub layers: Layers,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Stranger {
    pub name: Exact<Name>,
    /// The actor's position among its namesakes, in order of arrival.
    pub place: Exact<u32>,
    pub lines: Vec<Vec<Line>>,
    pub follow_ups: Vec<FollowUp>,
    pub waiting: Option<Waiting>,
}

/// A response in progress. It is saved by names and not as text, so that it goes on in the language
/// and the words of the game that loads it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Line {
    pub concept: Exact<Name>,
    pub rule: Exact<Name>,
    pub via: Vec<Exact<Name>>,
    pub id: Exact<Name>,
    pub part: Exact<u32>,
    pub facts: ByName<Exact<Value>>,
    pub priority: Exact<Priority>,
    pub played: Exact<Time>,
    /// How much of the line is left to play. It is null if the line lasts until the game finishes
    /// it.
    #[serde(deserialize_with = "Option::deserialize")]
    pub left: Option<Exact<Time>>,
    pub order: Option<Exact<u64>>,
    /// The line's follow-ups, whose times count from the end of the line.
    pub follow_ups: Vec<FollowUp>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Waiting {
    pub query: Query,
    pub priority: Exact<Priority>,
    pub left: Exact<Time>,
    pub order: Exact<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Query {
    pub concept: Exact<Name>,
    pub facts: ByName<Exact<Value>>,
    pub from: Option<ActorRef>,
    /// The priority of the line that the query follows up.
    pub priority: Exact<Priority>,
    #[serde(default, skip_serializing_if = "Debt::is_none")]
    pub debt: Debt,
    /// The options, which only a layer's query has. Saves know the field as `occasion`.
    #[serde(rename = "occasion")]
    pub options: Option<(InterruptPolicy, Option<Selection>)>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Unfinished {
    Effects { speaker: Option<ActorRef>, cause: Query, effects: Vec<Effect> },
    Prompts { prompts: Vec<(ActorRef, Vec<Query>)>, is_once_each: bool },
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Effect {
    pub rule: Exact<Name>,
    pub verb: Exact<Name>,
    pub arguments: Vec<Exact<Value>>,
    /// The fact that each argument came from, if any did.
    pub origins: Vec<Option<Exact<Name>>>,
    pub is_the_games: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct FollowUp {
    pub due_in: Exact<Time>,
    /// The follow-up's rank among all actors' follow-ups, which orders those due at the same
    /// moment.
    pub order: Exact<u64>,
    pub target: Target,
    pub concept: Exact<Name>,
    pub facts: ByName<Exact<Value>>,
    /// The priority of the line that this follows up. It is left out if it is 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub priority: Option<Exact<Priority>>,
    /// For the target `from`, this tells which of the target's namesakes had asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answered: Option<ActorRef>,
    #[serde(default, skip_serializing_if = "Debt::is_none")]
    pub debt: Debt,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Target {
    Speaker,
    Any,
    All,
    Actor(Exact<ActorName>),
}
