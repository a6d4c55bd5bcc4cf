//! What a dialog sheet says: each npc's nodes, with their lines and options.

use std::fmt;

use super::Database;
use crate::{Name, Time};

#[derive(Clone, Debug, PartialEq)]
pub struct Dialog {
    pub npc: Name,
    /// The dialog's nodes. A talk opens with the first.
    pub nodes: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub name: Name,
    /// The rows with a `speaker` that stand above all other lines. They are said first, in order.
    pub leading: Vec<Step>,
    /// The lines with no `speaker`, of which the best is said.
    pub lines: Vec<Step>,
    /// The options, in the order they are offered. Each rule's first group is the option's label.
    pub options: Vec<Step>,
}

/// A line or an option.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub rule: Name,
    pub way: Way,
    /// The node that is played before the step's way is taken.
    pub call: Option<Address>,
    /// Who says the line, or the option's reply. `None` stands for the npc.
    pub speaker: Option<Speaker>,
    /// For a line with no speaker, these are the rows with one that follow it.
    pub following: Vec<Step>,
    /// The rule for the text of an option that is offered while its criteria fail.
    pub locked: Option<Name>,
    pub timeout: Option<Time>,
    /// Whether the listener says the option aloud.
    pub is_spoken: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Speaker {
    Listener,
    Named(Name),
}

/// Where a line or an option leads.
#[derive(Clone, Debug, PartialEq)]
pub enum Way {
    /// The step leads to the rest of its own node.
    Stays,
    Next(Address),
    Ends,
}

/// A node, as a row names it.
#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    /// The npc whose node it is, or `None` for the row's own.
    pub npc: Option<Name>,
    pub node: Name,
}

/// Whether a concept is one that the rows of a dialog answer.
pub fn is_of_talks(concept: &Name) -> bool {
    matches!(concept.folded(), "story.say" | "story.speech" | "story.option" | "story.locked")
}

impl Database {
    /// Returns the characters whose facts a row of dialog can read, each under its name with `_` for
    /// every space.
    pub fn characters_of_talks(&self) -> impl Iterator<Item = (Name, Name)> {
        let dialogs = &self.story.dialogs;
        let listed = self.actors.iter().map(|it| &it.name).take_while(|_| !dialogs.is_empty());
        let cast = dialogs.iter().flat_map(|it| it.speakers().chain([&it.npc]));
        let unspaced = |name: &Name| Name::new(&name.as_str().replace(char::is_whitespace, "_"));
        cast.chain(listed).map(move |name| (unspaced(name), name.clone()))
    }
}

impl Dialog {
    pub fn node(&self, name: &Name) -> Option<&Node> {
        self.nodes.iter().find(|node| node.name == *name)
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.nodes.iter().flat_map(Node::steps)
    }

    /// Returns the names under `speaker`, with repeats.
    pub fn speakers(&self) -> impl Iterator<Item = &Name> {
        self.steps().filter_map(|step| step.speaker.as_ref()?.name())
    }
}

impl Node {
    pub fn new(name: Name) -> Self {
        Self { name, leading: Vec::new(), lines: Vec::new(), options: Vec::new() }
    }

    /// Adds a row that is no option, below those that the node has.
    pub fn add_line(&mut self, step: Step) {
        match (&step.speaker, self.lines.last_mut()) {
            (None, _) => self.lines.push(step),
            (Some(_), Some(above)) => above.following.push(step),
            (Some(_), None) => self.leading.push(step),
        }
    }

    pub fn last_line(&self) -> Option<&Step> {
        self.lines.last().map(|it| it.following.last().unwrap_or(it)).or(self.leading.last())
    }

    /// Returns every row that is no option.
    pub fn speeches(&self) -> impl Iterator<Item = &Step> {
        let lines = self.lines.iter().flat_map(|it| std::iter::once(it).chain(&it.following));
        self.leading.iter().chain(lines)
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.speeches().chain(&self.options)
    }

    pub fn change_steps(&mut self, mut change: impl FnMut(&mut Step)) {
        for step in self.leading.iter_mut().chain(&mut self.lines).chain(&mut self.options) {
            change(step);
            step.following.iter_mut().for_each(&mut change);
        }
    }
}

impl Step {
    pub fn new(rule: Name, way: Way) -> Self {
        let (call, speaker, following, locked, timeout, is_spoken) = Default::default();
        Self { rule, way, call, speaker, following, locked, timeout, is_spoken }
    }

    /// Returns the node that the step calls, and then the one that it goes on to.
    pub fn addresses(&self) -> impl Iterator<Item = &Address> {
        self.call.iter().chain(if let Way::Next(next) = &self.way { Some(next) } else { None })
    }
}

impl Speaker {
    pub fn name(&self) -> Option<&Name> {
        if let Self::Named(name) = self { Some(name) } else { None }
    }
}

impl Address {
    /// Reads `node` or `NPC:node`. Neither name can hold a colon.
    pub fn of(text: &Name) -> Self {
        match text.as_str().split_once(':') {
            Some((npc, node)) => Self { npc: Some(npc.into()), node: node.into() },
            None => Self { npc: None, node: text.clone() },
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.npc.iter().try_for_each(|npc| write!(f, "{npc}:"))?;
        self.node.fmt(f)
    }
}
