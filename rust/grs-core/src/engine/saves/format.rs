//! Version 1 of a save. Every time but the clock counts from the moment of saving.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::exact::Exact;
use crate::database::Priority;
use crate::{Name, Time, Value};

pub(super) type ByName<T> = BTreeMap<Exact<Name>, T>;
/// A section for each layer. One of a layer that this release lacks is carried along.
pub(super) type Layers = BTreeMap<String, serde_json::Value>;

#[derive(Serialize, Deserialize)]
pub(super) struct Save {
    pub clock: Exact<Time>,
    /// In seconds; less than one tick.
    pub clock_remainder: Exact<f64>,
    pub generator: Generator<Exact<u64>>,
    pub world: ByName<Fact>,
    pub history: History,
    /// How long ago a response to each concept with a cooldown started.
    pub concepts: ByName<Exact<Time>>,
    /// By id.
    pub actors: ByName<Actor>,
    /// What optional layers keep apart from any actor.
    pub layers: Layers,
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
    /// Null for an initial fact that was erased.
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
    /// How long ago each fired.
    pub rules: ByName<Exact<Time>>,
    /// How long ago each started, by its id or key.
    pub lines: ByName<Exact<Time>>,
    /// By group.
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
    pub facts: ByName<Fact>,
    pub history: History,
    pub idles_in: Option<Exact<Time>>,
    pub follow_ups: Vec<FollowUp>,
    /// The turns of cooldown that each rule has left.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub cooldowns: ByName<Exact<u32>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub layers: Layers,
}

#[derive(Serialize, Deserialize)]
pub(super) struct FollowUp {
    pub due_in: Exact<Time>,
    /// Its place among all actors' follow-ups, for those due at the same moment.
    pub order: Exact<u64>,
    pub target: Target,
    pub concept: Exact<Name>,
    pub facts: ByName<Exact<Value>>,
    /// The priority of the line that it follows, unless that is 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub priority: Option<Exact<Priority>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Target {
    Speaker,
    Any,
    All,
    Actor(Exact<Name>),
}
