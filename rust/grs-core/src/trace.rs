//! What became of one query, in enough detail for a debugger.

use serde::{Deserialize, Serialize};

use crate::{Name, PlayId, Refusal, Snapshot, Span, Time, Value};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trace {
    /// On the game clock.
    pub at: Time,
    pub concept: Name,
    /// The speaker whose follow-up it is.
    pub sender: Option<Name>,
    pub outcome: QueryOutcome,
    /// Those whose rules were tried, or the one who refused. Whoever won is first.
    pub asked: Sample<Snapshot>,
    /// Those whom it was meant for too, and who were not asked.
    pub excused: Sample<(Name, Excuse)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum QueryOutcome {
    Fired(Firing),
    LostOdds {
        rule: Name,
    },
    NoMatch,
    /// The snapshot says why.
    Refused,
    /// Nobody of those meant was there and free.
    Unheard,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Firing {
    pub rule: Name,
    pub played: Vec<Played>,
    pub written: Vec<Written>,
    /// Each verb with its arguments.
    pub effects: Vec<(Name, Vec<Value>)>,
    /// The responses that it interrupted.
    pub cut_short: Vec<PlayId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Played {
    pub play: PlayId,
    /// The line's key.
    pub id: Name,
    pub kind: String,
    pub text: String,
}

/// A fact as a rule has left it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Written {
    pub is_of_world: bool,
    pub fact: Name,
    pub value: Option<Value>,
    /// Zero is for ever.
    pub lifetime: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Excuse {
    Refused(Refusal),
    OutOfReach,
    /// Not in the scene.
    Absent,
}

/// The first few of what may be a crowd.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sample<T> {
    pub first: Vec<T>,
    pub count: usize,
}

impl<T> Default for Sample<T> {
    fn default() -> Self {
        Self { first: Vec::new(), count: 0 }
    }
}

impl<T> Sample<T> {
    const KEPT: usize = 12;

    /// Makes the item only if it is kept.
    pub(crate) fn add(&mut self, item: impl FnOnce() -> Option<T>) {
        self.count += 1;
        if self.first.len() < Self::KEPT {
            self.first.extend(item());
        }
    }
}
