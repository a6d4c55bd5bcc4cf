//! What the Story layer's sheets say. Its behaviour is in `grs-story`.
//!
//! Each text, condition and list of effects is an ordinary rule, and is named here as that rule.

use std::fmt;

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
pub struct Dialog {
    pub npc: Name,
    /// The dialog's nodes. A talk opens with the first.
    pub nodes: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub name: Name,
    pub lines: Vec<Step>,
    /// The options, in the order they are offered. Each rule's first group is the option's label.
    pub options: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub rule: Name,
    pub way: Way,
}

/// Where a line or an option leads.
#[derive(Clone, Debug, PartialEq)]
pub enum Way {
    /// The step leads to the options of its own node.
    Stays,
    Next(Name),
    Ends,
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

impl Dialog {
    pub fn node(&self, name: &Name) -> Option<&Node> {
        self.nodes.iter().find(|node| node.name == *name)
    }
}

impl Node {
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.lines.iter().chain(&self.options)
    }
}

impl Quest {
    pub fn stage(&self, name: &Name) -> Option<&Stage> {
        self.stages.iter().find(|stage| stage.name == *name)
    }
}
