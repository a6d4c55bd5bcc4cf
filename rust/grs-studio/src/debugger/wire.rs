//! What passes between the game and the editor. Both have the same library, so this is no promise.

use grs_core::{Name, PlayId, Span, StoreId, Time, Trace, Value};
use serde::{Deserialize, Serialize};

use super::{Company, Web};

#[derive(Serialize, Deserialize)]
pub(super) enum Report {
    /// Those that are loaded, by folder. The text of one that has not changed is left out.
    Databases(Vec<(String, Option<String>)>),
    Query(Trace),
    /// How many queries there was no time to record.
    Skipped(usize),
    /// How many there were while nobody watched.
    Unwatched(usize),
    Interrupted {
        play: PlayId,
        at: Time,
    },
    /// Lines by their keys, each with how often it has played in all.
    Heard(Vec<(Name, u32)>),
    Actors(Vec<LiveActor>),
    Facts(FactOwner, Vec<LiveStore>),
    Web(Web),
    Company(Company),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// From a tab that was made in the middle of the game, and so has been told nothing.
    Greet,
    Watch {
        is_watching: bool,
        facts_of: Option<FactOwner>,
        /// The centre of the feelings that are shown, if they are.
        feelings_of: Option<String>,
        /// The performer that is shown, if that view is. 0 stands for the first.
        performer: Option<u64>,
    },
    SetFact {
        store: StoreId,
        fact: Name,
        value: Option<Value>,
    },
    /// For a game that has stopped at a breakpoint, and so does not reach the end of its frame.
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
    /// In the scene tree.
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
