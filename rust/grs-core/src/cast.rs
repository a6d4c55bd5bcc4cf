//! Who was found for a conversation's parts, or why nobody was, for explanations.

use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};

use crate::{Name, Origin, Value};

/// The cast that a conversation would have.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CastReport {
    pub conversation: Name,
    /// Each part that has an actor, as the sheet writes it, with the actor's name.
    pub actors: Vec<(Name, Name)>,
    /// The parts' facts that the named row tests.
    pub facts: Vec<(Name, Value, Origin)>,
    /// What those tests add to the score, in millionths.
    pub(crate) weight: i64,
}

/// Why a part of a conversation has no actor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Miscast {
    /// The part as the sheet writes it.
    pub part: Name,
    /// The actor who came closest, if there was any.
    pub actor: Option<Name>,
    pub obstacle: Obstacle,
}

/// What keeps an actor from a part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Obstacle {
    /// The fact that should name the actor is missing.
    Unnamed,
    Absent,
    /// Nobody is left for an `any` part.
    NobodyElse,
    OutOfReach,
    OffChannel(Name),
    Paused,
    InTalk,
    /// This rule's response, or this conversation, holds the floor.
    Busy(Name),
    /// The actor waits to go on with this conversation.
    Reserved(Name),
    /// The actor already has another part.
    Taken,
    /// The actor fails this term. The text also has the values that it saw.
    Fails(String),
}

impl Obstacle {
    /// Whether the obstacle is likely to go away by itself, so that `converse` should wait.
    pub(crate) fn is_passing(&self) -> bool {
        matches!(
            self,
            Self::InTalk | Self::Busy(_) | Self::Reserved(_) | Self::OutOfReach | Self::Paused
        )
    }
}

impl Display for Miscast {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { part, actor, obstacle } = self;
        write!(f, "{part} cannot be cast: {}", obstacle.of(actor.as_ref().unwrap_or(part)))
    }
}

impl Obstacle {
    /// Describes the obstacle as a clause about an actor.
    pub fn of(&self, who: &Name) -> String {
        match self {
            Self::Unnamed => "the query names no such actor".into(),
            Self::Absent => format!("{who} is not in the scene, or is disabled"),
            Self::NobodyElse => "nobody else is within reach".into(),
            Self::OutOfReach => format!("{who} is out of reach"),
            Self::OffChannel(channel) => format!("{who} does not have the channel {channel}"),
            Self::Paused => format!("{who} is paused"),
            Self::InTalk => format!("{who} is in a talk"),
            Self::Busy(rule) => format!("{who} is held up by {rule}"),
            Self::Reserved(other) => format!("{who} is waiting to go on with {other}"),
            Self::Taken => format!("{who} has another part"),
            Self::Fails(term) => format!("{who} fails {term}"),
        }
    }
}
