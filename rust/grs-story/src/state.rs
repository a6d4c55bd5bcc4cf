//! All that has happened in the story, laid out as its section of a save.

use std::collections::{BTreeMap, BTreeSet};

use grs_core::database::story::Goods;
use grs_core::layer::{ActorRef, Exact};
use grs_core::{Engine, Name, Value};
use once_cell::sync::Lazy;
use serde::{Deserialize, Serialize};

use crate::talks::Live;
use crate::{MOST_OF_AN_ITEM, STORY};

pub(crate) type ByName<T> = BTreeMap<Exact<Name>, T>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    /// By the character's id. Those who start dead have none.
    pub deaths: ByName<Death>,
    /// The party's, unless the game has an inventory of its own.
    pub items: Heap,
    pub read: BTreeSet<Exact<Name>>,
    /// Only those that have been opened or changed, so that the rest follow the sheets.
    pub containers: ByName<Container>,
    pub quests: ByName<Progress>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub talk: Option<Talk>,
    /// Talks that were cut short, and whose paths have yet to be followed to their ends.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cut_talks: Vec<Talk>,
    /// Where such a path has come to rest. The next talk opens there, if nothing else leads to it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bookmarks: Vec<Talk>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Death {
    pub how: Exact<Name>,
    /// The actor's, which its id may differ from.
    pub name: Exact<Name>,
    /// The level that it died in. Empty if it had no actor.
    pub place: Exact<Name>,
    /// The same as the host tells it, if the game has named no place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<Exact<Name>>,
    /// For an actor that had no id of its own, the one that it shared. Its death is under a made-up id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shared_id: Option<Exact<Name>>,
    /// Two numbers, three, or none.
    pub position: Vec<Exact<f64>>,
    pub facing: Vec<Exact<f64>>,
    pub has_body: bool,
    pub phase: Phase,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Phase {
    /// Until the talk, or its own line, ends.
    Standing,
    /// Out of play, and the game has yet to be told.
    Fallen,
    Shown,
}

/// Items with their counts, in the order they came.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Heap(Vec<(Exact<Name>, Exact<u32>)>);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Container {
    pub items: Heap,
    pub is_opened: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// How many quests started before it.
    pub order: Exact<u32>,
    pub status: Status,
    pub stage: Exact<Name>,
    /// Each once, the latest last.
    pub earlier: Vec<Exact<Name>>,
    /// By stage, the facts that its journal entry showed as it ended.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub shown: ByName<ByName<Exact<Value>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Open,
    Done,
    Failed,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Talk {
    /// These two are ids. The listener's may be empty.
    pub npc: Exact<Name>,
    pub listener: Exact<Name>,
    pub node: Exact<Name>,
    /// The `randomnum` of this visit to the node, once it has been drawn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roll: Option<Exact<f64>>,
    /// What follows the line.
    pub next: Next,
    #[serde(deserialize_with = "Option::deserialize")]
    pub line: Option<Line>,
    #[serde(default)]
    pub path: Path,
    /// `None` after a load, until the talk is taken up again.
    #[serde(skip)]
    pub live: Option<Live>,
}

/// What it takes to finish a talk that is cut short.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Path {
    pub npc: Option<ActorRef>,
    pub listener: Option<ActorRef>,
    /// The node that it opened with, and then each that the player has chosen in.
    pub hubs: Vec<Exact<Name>>,
    /// The nodes whose lines have gone by unheard.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passed: Vec<Exact<Name>>,
    /// Nothing has been spent or changed on the way, so the player can have it all again.
    pub can_start_over: bool,
    pub has_chosen: bool,
    /// One of the two has died, so it goes no further than its present line.
    pub is_last_line: bool,
    /// Whether it has been live since the last load, so that the game is known to be set up.
    #[serde(skip)]
    pub was_live: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Next {
    /// The node's.
    Line,
    Options,
    End,
}

/// Enough to say it again.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Line {
    pub concept: Exact<Name>,
    pub rule: Exact<Name>,
    pub id: Exact<Name>,
    pub facts: ByName<Exact<Value>>,
}

pub(crate) fn key(name: &Name) -> Exact<Name> {
    Exact(name.clone())
}

impl State {
    pub fn of(engine: &Engine) -> &Self {
        static UNTOUCHED: Lazy<State> = Lazy::new(State::default);
        engine.world_section(&STORY).unwrap_or(&UNTOUCHED)
    }

    pub fn change<T>(engine: &mut Engine, change: impl FnOnce(&mut Self) -> T) -> T {
        change(engine.world_section_mut(&STORY).unwrap_or(&mut Self::default()))
    }
}

impl Status {
    pub const ALL: [Self; 3] = [Self::Open, Self::Done, Self::Failed];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Done => "done",
            Self::Failed => "failed",
        }
    }
}

impl Heap {
    pub fn of(goods: &Goods) -> Self {
        Self(goods.iter().map(|(item, count)| (key(item), Exact(*count))).collect())
    }

    pub fn goods(&self) -> Goods {
        self.0.iter().map(|(item, count)| (item.0.clone(), count.0)).collect()
    }

    pub fn count(&self, item: &Name) -> u32 {
        self.0.iter().find(|(it, _)| it.0 == *item).map_or(0, |(_, count)| count.0)
    }

    /// The counts of two items that have become one are added up.
    pub fn rename(&mut self, present: impl Fn(&Name) -> Name) {
        for (item, count) in std::mem::take(&mut self.0) {
            let item = present(&item.0);
            self.set(&item, self.count(&item).saturating_add(count.0).min(MOST_OF_AN_ITEM));
        }
    }

    pub fn has_room(&self, item: &Name, count: u32) -> bool {
        count <= MOST_OF_AN_ITEM.saturating_sub(self.count(item))
    }

    pub fn set(&mut self, item: &Name, count: u32) {
        match self.0.iter().position(|(it, _)| it.0 == *item) {
            Some(place) if count == 0 => _ = self.0.remove(place),
            Some(place) => self.0[place].1 = Exact(count),
            None if count == 0 => {}
            None => self.0.push((key(item), Exact(count))),
        }
    }
}
