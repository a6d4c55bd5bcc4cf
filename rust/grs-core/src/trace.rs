//! What became of one query, in enough detail for a debugger.

use serde::{Deserialize, Serialize};

use crate::{ConversationChange, Name, PlayId, Refusal, Snapshot, Span, Time, Value};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trace {
    /// When the query was asked, on the game clock.
    pub at: Time,
    pub concept: Name,
    /// The speaker that sent the query, if it is a follow-up.
    pub sender: Option<Name>,
    /// The conversation, if this is one of its turns and not a query.
    pub conversation: Option<Name>,
    /// The facts that the concept itself wrote, each with the actor who was asked.
    pub counted: Vec<(Name, Written)>,
    pub outcome: QueryOutcome,
    /// The actors whose rules were tried, or the one who refused. The winner comes first.
    pub asked: Sample<Snapshot>,
    /// The other actors that the query was meant for, each with the reason why it was not asked.
    pub skipped: Sample<(Name, SkipReason)>,
}

impl Trace {
    /// Makes the trace of a change to a conversation, which has no concept and asks nobody.
    pub fn of_change(at: Time, name: Name, change: ConversationChange) -> Self {
        let (sender, counted, asked, skipped) = Default::default();
        Self {
            at,
            concept: "".into(),
            sender,
            conversation: Some(name),
            counted,
            outcome: QueryOutcome::Changed(change),
            asked,
            skipped,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum QueryOutcome {
    Fired(Firing),
    LostOdds {
        rule: Name,
    },
    NoMatch,
    /// The actor refused the query. Its snapshot says why.
    Refused,
    /// None of the query's targets was present and free.
    Unheard,
    /// A conversation has left out this line, for this reason.
    Skipped {
        text: String,
        why: String,
    },
    Changed(ConversationChange),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Firing {
    pub rule: Name,
    /// If the rule has started a conversation, this has each part with its actor's name.
    pub cast: Vec<(Name, Name)>,
    pub played: Vec<Played>,
    pub written: Vec<Written>,
    /// The rule's effects, each as a verb with its arguments.
    pub effects: Vec<(Name, Vec<Value>)>,
    /// The responses that the rule interrupted.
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
    /// How long the written value lasts. Zero means for ever.
    pub lifetime: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SkipReason {
    Refused(Refusal),
    OutOfReach,
    /// The actor is not in the scene.
    Absent,
}

/// The first few items of a list that may be very long, and the length of the whole list.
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
    pub(crate) const KEPT: usize = 12;

    /// Counts one more item, and builds it only if there is room to keep it.
    pub(crate) fn add(&mut self, item: impl FnOnce() -> Option<T>) {
        self.count += 1;
        if self.first.len() < Self::KEPT {
            self.first.extend(item());
        }
    }
}
