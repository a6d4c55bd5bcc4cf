//! All that decides one actor's answer to one query, as plain data. It can be explained later, and
//! in another process.

use serde::{Deserialize, Serialize};

use crate::database::Priority;
use crate::layer::Mistype;
use crate::{Block, CastReport, Name, Origin, Outcome, Selection, Time, Value};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    pub who: Name,
    pub concept: Name,
    /// The facts that the concept's rules and lines use. Missing ones are left out.
    pub facts: Vec<(Name, Value, Origin)>,
    /// Bound facts that were never computed, because the query was refused first.
    pub uncomputed: Vec<Name>,
    /// The query's own facts that no sheet uses. A misspelt fact shows up here.
    pub unused: Vec<Name>,
    /// The rules that cannot fire, whatever the facts.
    pub blocks: Vec<(Name, Block)>,
    /// The casts of the conversations that match.
    pub casts: Vec<CastReport>,
    /// The only rules that may answer, or `None` if any rule of the concept may.
    pub only_rules: Option<Vec<Name>>,
    pub selection: Selection,
    pub refusal: Option<Refusal>,
    pub mistype: Option<Mistype>,
    /// All the facts that a layer supplied with the query, used or not, in order of name.
    pub options: Vec<(Name, Value)>,
}

/// Why an actor does not take a query.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Refusal {
    Busy(BlockingResponse),
    CoolingDown(Time),
    /// The concept is spoken on this channel, which the actor does not have.
    OffChannel(Name),
    /// The actor is paused. `wait` is how long the query is kept once the actor goes on, if it is
    /// kept.
    Paused {
        wait: Option<Time>,
    },
}

/// The response that a query would have to interrupt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlockingResponse {
    /// Whoever holds the talk group or the channel, or `None` if it is the actor itself.
    pub speaker: Option<Name>,
    /// The channel that the speaker holds, if that is what the two share.
    pub channel: Option<Name>,
    /// The response's rule, or the conversation that holds the floor.
    pub rule: Name,
    pub priority: Priority,
    pub query_priority: Priority,
    /// How long the query waits for its turn, or `None` if it is dropped.
    pub wait: Option<Time>,
}

impl Refusal {
    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Busy(BlockingResponse { wait: None, .. }) => Outcome::Busy,
            Self::Paused { wait: None } => Outcome::Paused,
            Self::Busy(_) | Self::Paused { .. } => Outcome::WouldWait,
            Self::CoolingDown(left) => Outcome::CoolingDown(*left),
            Self::OffChannel(_) => Outcome::OffChannel,
        }
    }
}
