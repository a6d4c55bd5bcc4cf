//! What the Story layer's sheets say. Its behaviour is in `grs-story`.
//!
//! Each text, condition and list of effects is an ordinary rule, and is named here as that rule.

use std::fmt;

pub use super::dialog::{Address, Dialog, Node, Speaker, Step, Way, is_of_talks};
use crate::Name;

/// Items with their counts. No item is listed twice.
pub type Goods = Vec<(Name, u32)>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StorySheets {
    pub dialogs: Vec<Dialog>,
    pub items: Vec<Item>,
    pub stocks: Vec<Stock>,
    pub quests: Vec<Quest>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub id: Name,
    pub name: Name,
    pub description: Option<Name>,
    /// The rule for the item's text. An item that has one is a note.
    pub read: Option<Name>,
    pub on_read: Option<Name>,
    pub on_use: Option<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stock {
    pub id: Name,
    pub contents: Goods,
    /// The concepts that each member of the party is asked when the stock is first opened.
    pub per_member: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Quest {
    pub name: Name,
    pub title: Option<Name>,
    /// Whether the quest can be started again once it has ended.
    pub repeats: bool,
    /// The quest's stages. It starts in the first.
    pub stages: Vec<Stage>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    pub name: Name,
    pub journal: Option<Name>,
    /// The ways out of the stage. The first whose rule matches is taken.
    pub exits: Vec<Exit>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Exit {
    pub rule: Name,
    /// Whether the exit has criteria. Only an effect or the game takes an exit that has none.
    pub has_criteria: bool,
    pub goal: Goal,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    Stage(Name),
    Done,
    Failed,
}

impl Goal {
    pub const DONE: &str = "done";
    pub const FAILED: &str = "failed";

    pub fn named(name: &Name) -> Self {
        match name.folded() {
            Self::DONE => Self::Done,
            Self::FAILED => Self::Failed,
            _ => Self::Stage(name.clone()),
        }
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stage(name) => name.as_str(),
            Self::Done => Self::DONE,
            Self::Failed => Self::FAILED,
        })
    }
}

/// The Story layer's columns of the actors sheet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Remains {
    pub carries: Goods,
    /// How the character died, if it starts the game as a body.
    pub dead: Option<Name>,
    pub death_line: Option<Name>,
    pub body_line: Option<Name>,
}

impl Quest {
    pub fn stage(&self, name: &Name) -> Option<&Stage> {
        self.stages.iter().find(|stage| stage.name == *name)
    }
}
