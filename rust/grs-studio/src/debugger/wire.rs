//! The messages between the game and the editor. Both ends have the same library, so the format may
//! change freely.

use grs_core::{Name, PlayId, Span, StoreId, Time, Trace, Value};
use serde::{Deserialize, Serialize};

use super::{FeelingsReport, PerformerReport};

#[derive(Serialize, Deserialize)]
pub(super) enum Report {
    /// The text of each loaded database, by folder. It is `None` if it has not changed.
    Databases(Vec<(String, Option<String>)>),
    Query(Trace),
    /// How many queries were not recorded because their frame was over its limits.
    Skipped(usize),
    /// How many queries there were while the editor was not watching.
    Unwatched(usize),
    Interrupted {
        play: PlayId,
        at: Time,
    },
    /// How often each line has played in all, by the line's key.
    Heard(Vec<(Name, u32)>),
    Actors(Vec<LiveActor>),
    Facts(FactOwner, Vec<LiveStore>),
    FeelingsReport(FeelingsReport),
    PerformerReport(PerformerReport),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Asks for everything again. A debugger tab sends it if it was created while the game ran.
    Greet,
    Watch {
        is_watching: bool,
        facts_of: Option<FactOwner>,
        /// The character at the centre of the Feelings view, or `None` while that is hidden.
        feelings_of: Option<String>,
        /// The performer to show, where 0 means the first, or `None` while that view is hidden.
        performer: Option<u64>,
    },
    SetFact {
        store: StoreId,
        fact: Name,
        value: Option<Value>,
    },
    /// Asks for the reports now, since a game at a breakpoint does not reach the end of its frame.
    Flush,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum FactOwner {
    World,
    Actor(u64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LiveActor {
    pub id: u64,
    pub name: Name,
    /// The actor's path in the scene tree.
    pub path: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LiveStore {
    pub id: StoreId,
    pub title: String,
    pub facts: Vec<LiveFact>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LiveFact {
    pub name: Name,
    pub value: Option<Value>,
    pub is_bound: bool,
    pub time_left: Option<Span>,
}

impl Request {
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).unwrap_or_default()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }
}
