//! What the layer tells the game.

use std::sync::Arc;

use grs_core::layer::LayerEvent;
use grs_core::{ActorId, Name, Response};

use crate::{Fate, Offered, Status, Text};

#[derive(Clone, Debug)]
pub enum StoryEvent {
    /// The game should call [`crate::Story::present`] once its scene is whole.
    Stale,
    /// This listener is now in a talk. The event comes just before `TalkStarted`.
    Entered(ActorId),
    TalkStarted(Name),
    Line(Arc<Response>),
    Options(Vec<Offered>),
    Chosen(Offered),
    /// This listener is no longer in a talk. The event comes just before `TalkEnded`.
    Left(ActorId),
    TalkEnded(Name),
    /// The scene should lose this character, and any body of it.
    Removed(Name),
    /// A character has died, with this death line. The event comes only once for each death.
    FateShown(Fate, Option<Text>),
    BodyLaid(Fate),
    Restored(Name),
    Stocking(Name),
    /// A container has been opened. The text is a body's line, at the first look only.
    Opened(Name, Option<Text>),
    NoteOpened(Name, Text),
    Inventory {
        item: Name,
        count: u32,
        change: i64,
    },
    /// A row's effects were left out, since the party could not pay.
    TradeRefused {
        item: Name,
        needed: u32,
        held: u32,
    },
    Quest {
        name: Name,
        status: Status,
        stage: Name,
        /// The rule of the row by which the quest has left its last stage.
        exit: Option<Name>,
    },
}

impl LayerEvent for StoryEvent {}
