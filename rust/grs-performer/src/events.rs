//! What the layer tells the game.

use std::sync::Arc;

use grs_core::database::Extra;
use grs_core::database::performer::StepKind;
use grs_core::layer::LayerEvent;
use grs_core::{ActorId, Name, Position, Time};

/// Something to go to, or to look at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    /// An object or an actor.
    Thing(ActorId),
    Point(Position),
    /// Any other thing, identified by a number from the host. It is not saved.
    Other(u64),
}

/// A step for the game to carry out.
#[derive(Debug)]
pub struct StepRequest {
    pub token: u64,
    pub behaviour: Name,
    pub kind: StepKind,
    pub text: String,
    pub object: Option<Mark>,
    /// The slot that the performer holds at the object.
    pub slot: Option<usize>,
    /// How long the step lasts, if it is a `wait`.
    pub duration: Option<Time>,
    /// Whether the act waits for this step to finish. If not, the next step starts at once.
    pub is_awaited: bool,
    /// Whether the step is started again, after a load or after a talk has halted it.
    pub is_resumed: bool,
    /// Whether an exit would run if the act were stopped at this step.
    pub has_exit: bool,
    pub extra: Extra,
    /// The animations that have brought the body into its pose, the latest last.
    pub poses: Vec<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Done,
    Stopped,
    Failed,
}

/// Why a performer looks at something. Later reasons override earlier ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GazeReason {
    Glance,
    Behaviour,
    Conversation,
    Talk,
    Look,
    Shock,
}

#[derive(Clone, Debug)]
pub enum PerformerEvent {
    Goal(Option<(Name, Option<Mark>)>),
    Started(Arc<StepRequest>),
    Cancelled(Arc<StepRequest>),
    Ended(Name, Outcome),
    /// The gaze has turned. `None` means straight ahead.
    Gaze(Option<(Mark, GazeReason)>),
}

impl LayerEvent for PerformerEvent {}

impl Mark {
    pub fn thing(self) -> Option<ActorId> {
        match self {
            Self::Thing(thing) => Some(thing),
            Self::Point(_) | Self::Other(_) => None,
        }
    }
}

impl Outcome {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Stopped => "stopped",
            Self::Failed => "failed",
        }
    }
}

impl GazeReason {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Glance => "glance",
            Self::Behaviour => "behaviour",
            Self::Conversation => "conversation",
            Self::Talk => "talk",
            Self::Look => "look",
            Self::Shock => "shock",
        }
    }
}
