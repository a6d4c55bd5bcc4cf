//! A talk as a save holds it.

use grs_core::layer::{ActorRef, Exact};
use grs_core::{Name, Time, Value};
use serde::{Deserialize, Serialize};

use super::LiveTalk;
use crate::state::ByName;

/// Nodes go by their names if they are the opening npc's, and as `NPC:node` if they are another's.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Talk {
    /// The id of the npc whom the talk opened with. `listener` is an id too, and may be empty.
    pub npc: Exact<Name>,
    pub listener: Exact<Name>,
    pub node: Exact<Name>,
    /// The `randomnum` of this visit to the node, once it has been drawn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roll: Option<Exact<f64>>,
    /// What follows the present line and the `turns`.
    pub next: Next,
    #[serde(deserialize_with = "Option::deserialize")]
    pub line: Option<Line>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub turns: Vec<Turn>,
    /// The follow-ups that are sent once the talk is over, since they may start conversations.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub afterwards: Vec<FollowUp>,
    /// Where the talk goes on as each call ends, innermost last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub returns: Vec<Return>,
    #[serde(default)]
    pub path: Path,
    /// The running part of the talk. It is `None` after a load, until the talk is resumed.
    #[serde(skip)]
    pub live: Option<LiveTalk>,
}

/// What is needed to finish a talk that is cut short.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Path {
    pub npc: Option<ActorRef>,
    pub listener: Option<ActorRef>,
    /// The other npcs and the speakers that the talk may come to, and that were there for it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cast: Vec<ActorRef>,
    /// The ids of those who have died in the talk or by it. They stand until it is over.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub victims: Vec<Exact<Name>>,
    /// The node that the talk opened with, and then each node in which the player has chosen.
    pub hubs: Vec<Exact<Name>>,
    /// The nodes whose lines were skipped after the talk was cut short.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passed: Vec<Exact<Name>>,
    /// Whether nothing has been spent or changed so far, so that the player can have the talk
    /// again.
    pub can_start_over: bool,
    pub has_chosen: bool,
    /// Whether the npc or the listener has died, so that the talk ends with its present line.
    pub is_last_line: bool,
    /// Whether the talk has run since the last load, which shows that the game is set up.
    #[serde(skip)]
    pub was_live: bool,
    /// The talk is held only by verbs that began after this mark. One from a save is held by any.
    #[serde(skip)]
    pub began: u64,
    /// How many steps have gone by unheard.
    #[serde(skip)]
    pub unheard: usize,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Next {
    /// The talk enters its node.
    Line,
    /// The node's leading rows are over, and the best of its other lines comes next.
    Best,
    Row(Row),
    Options,
    End,
}

/// A row with a speaker whose turn has come. It is named in several ways, since a patch may reword
/// either it or the row before it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Row {
    pub rule: Exact<Name>,
    /// The rule of the row before it, or `None` for a node's first row.
    #[serde(deserialize_with = "Option::deserialize")]
    pub after: Option<Exact<Name>>,
    /// The rule of the line that the rows follow, or `None` for a node's leading rows.
    #[serde(deserialize_with = "Option::deserialize")]
    pub head: Option<Exact<Name>>,
    pub index: Exact<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Return {
    /// The node whose row made the call.
    pub caller: Exact<Name>,
    pub node: Exact<Name>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub roll: Option<Exact<f64>>,
    pub next: Next,
    /// How many nodes the path had passed unheard as the call began.
    pub passed: Exact<u32>,
}

/// What a row that has fired has yet to say.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Turn {
    Say(Line),
    Ask(FollowUp),
}

/// A line of a talk, with enough to say it later or again.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Line {
    /// `None` stands for the npc whom the talk opened with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speaker: Option<ActorRef>,
    pub concept: Exact<Name>,
    pub rule: Exact<Name>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub via: Vec<Exact<Name>>,
    pub id: Exact<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<Exact<u32>>,
    pub facts: ByName<Exact<Value>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct FollowUp {
    pub speaker: ActorRef,
    pub target: Target,
    pub concept: Exact<Name>,
    pub delay: Exact<Time>,
    pub facts: ByName<Exact<Value>>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Target {
    Any,
    All,
    Named(Exact<Name>),
    Actor(ActorRef),
}

impl Talk {
    /// Returns the name under which the dialog sheet has the npc whom the talk opened with.
    pub fn npc_name(&self) -> &Name {
        self.path.npc.as_ref().map_or(&self.npc.0, |who| &who.name.0)
    }

    /// Whether no row is left to fire.
    pub fn is_at_end(&self) -> bool {
        self.next == Next::End && self.returns.is_empty()
    }
}
