//! What the engine tells its host.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::database::{Extra, Group, ResponseKind};
use crate::layer::LayerEvent;
use crate::{ActorId, Lack, Name, Obstacle, StoreId, Time, Value, limits};

/// Tells one playing of a line from the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PlayId(pub(crate) u64);

impl PlayId {
    /// The id of a response that has not been given its own yet.
    pub(crate) const UNSTARTED: Self = Self(0);
}

#[derive(Clone, Debug)]
pub enum Event {
    Started(Arc<Response>),
    /// A response has ended. This comes exactly once for each `Started`.
    Finished {
        play: PlayId,
        ending: Ending,
    },
    FactChanged {
        store: StoreId,
        name: Name,
        value: Option<Value>,
    },
    /// Something has become of the conversation with this name.
    Conversation(Name, ConversationChange),
    Problem(Problem),
    /// A layer's own event, about one actor or about [`ActorId::NOBODY`].
    LayerEvent(ActorId, Arc<dyn LayerEvent>),
}

/// Each `Started` is followed by exactly one `Completed` or `Lost`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ConversationChange {
    Started,
    Paused(Cutoff),
    Resumed,
    Completed,
    Lost(Cutoff),
}

/// Why a conversation did not go on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cutoff {
    /// This actor has started to say something else.
    Speaker(Name),
    /// This member of the cast can no longer take part.
    Cast(Name, Obstacle),
    /// The game has stopped the conversation or its line, or has loaded a save.
    Game,
    OutOfPatience,
    /// The conversation is in no loaded sheet any more, or was part of a loop that was dropped.
    Removed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The response's time was up.
    Completed,
    /// The game finished the response early. Its follow-ups still run.
    Skipped,
    Interrupted,
}

/// A line as an actor plays it, with its facts filled in.
#[derive(Clone, Debug)]
pub struct Response {
    pub play: PlayId,
    pub actor: ActorId,
    /// The name of the actor, or for an option of the listener.
    pub speaker: Option<Name>,
    pub concept: Name,
    pub rule: Name,
    /// Whether the rule is a conversation.
    pub is_of_conversation: bool,
    /// If the response is part of a talk, this is the talk's listener, who may be nobody.
    pub listener: Option<ActorId>,
    /// The channel that the response is spoken on.
    pub channel: Option<Name>,
    /// The line's `id`, or the key derived for it.
    pub id: Name,
    /// The keys of the `group` lines that led to this line, outermost first.
    pub via: Vec<Name>,
    /// The response's index among those that its rule started together.
    pub part: usize,
    /// The values of the line's placeholders.
    pub facts: Vec<(Name, Value)>,
    /// The line's group and its index there, from which another language's text can be made.
    pub line: Option<(Arc<Group>, usize)>,
    /// The [edition](crate::LocalisedLine::edition) that the text was made from.
    pub edition: u32,
    pub kind: ResponseKind,
    pub text: String,
    pub bbcode: String,
    /// The BBCode with its [pacing tags](crate::pacing), if it has any.
    pub paced: Option<Box<str>>,
    /// How long the response lasts, or `None` if it lasts until the game finishes it.
    pub duration: Option<Time>,
    pub audio: String,
    /// Which of the recording's takes the host has chosen, if it has several.
    pub take: Option<Arc<dyn Any + Send + Sync>>,
    pub extra: Extra,
    /// For a response that goes on from a save, this is how much had been played. `duration` is the
    /// rest.
    pub resumed_at: Option<Time>,
}

/// A mistake noticed during play. Each is reported once.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Problem {
    #[error(
        "`{concept}` was dispatched, but no database is loaded. Call GRS.load_database(), or list \
         one in the project setting grs/databases."
    )]
    NoDatabase { concept: Name },
    #[error("no loaded sheet mentions the concept `{concept}`.{}", did_you_mean(.nearest))]
    UnknownConcept { concept: Name, nearest: Option<String> },
    #[error("a line of the group `{group}` shows {{{fact}}}, but the query has no such fact.")]
    MissingPlaceholder { group: Name, fact: Name },
    #[error(
        "the rule `{rule}` adds to the fact `{fact}`, which held text. The count starts from 0."
    )]
    CounterWasText { rule: Name, fact: Name },
    #[error(
        "two actors have the id `{id}`, so only the first is remembered while both are there. Give \
         each its own save_id, or switch off `remember` for a crowd."
    )]
    TakenId { id: Name },
    #[error(
        "a loop was dropped, since it would have frozen the game: {0} ran again and again within one \
         frame. Give the loop an end, a delay or a cooldown."
    )]
    Runaway(String),
    #[error(
        "the rule `{rule}` uses < or > on the fact `{fact}`, which holds text, so the comparison \
         is never true. Set the fact to a number, or give it the type `number` in a facts sheet."
    )]
    TextInRange { rule: Name, fact: Name },
    #[error("none of the effects of the rule `{rule}` ran, since {why}")]
    Unpaid { rule: Name, why: String },
    #[error(
        "a call was refused: signal handlers and bound facts may call GRS at most {} levels deep. \
         Does a handler dispatch the concept that triggers it?",
        limits::NESTED_CALLS
    )]
    NestedTooDeep,
    #[error("the rule `{rule}` did not run `{verb}`, since {why}.")]
    MissingArgument { rule: Name, verb: Name, why: String },
    #[error("the rule `{rule}` left `{fact}` as it was, since {sum} is missing: {lack}.")]
    UnwrittenSum { rule: Name, fact: Name, sum: Name, lack: Lack },
    #[error("a line of the group `{group}` shows {sum}, which is missing: {lack}.")]
    MissingSum { group: Name, sum: Name, lack: Lack },
    #[error(
        "the rule `{rule}` uses the verb `{verb}`, which the game has not registered. Call \
         GRS.register_effect(\"{verb}\", callable)."
    )]
    UnregisteredVerb { rule: Name, verb: Name },
    #[error("the rule `{rule}` did not run `{verb}`, since the actor {who} has no {requirement}.")]
    NeedsLayer { rule: Name, verb: Name, who: Name, requirement: &'static str },
    #[error(
        "the rule `{rule}` counts in turns, but none ever pass for {who}. Give that actor a \
         GrsMind, or count in seconds."
    )]
    NoTurns { rule: Name, who: Name },
    #[error("no loaded sheet has the conversation `{name}`.{}", did_you_mean(.nearest))]
    UnknownConversation { name: Name, nearest: Option<String> },
    #[error("the rule `{rule}` sent no follow-up to {{{fact}}}, since the query has no such fact.")]
    MissingTarget { rule: Name, fact: Name },
    #[error("{0}")]
    OfLayer(String),
}

impl Problem {
    /// Whether something was dropped, rather than played as well as it could be.
    pub fn is_error(&self) -> bool {
        matches!(self, Self::Runaway(_) | Self::NestedTooDeep)
    }
}

fn did_you_mean(nearest: &Option<String>) -> String {
    nearest.as_ref().map(|name| format!(" Did you mean `{name}`?")).unwrap_or_default()
}
