//! All that has happened in the story, laid out as its section of a save.

use std::collections::{BTreeMap, BTreeSet};

use grs_core::layer::Exact;
use grs_core::{Engine, Name, Value};
use once_cell::sync::Lazy;
use serde::{Deserialize, Serialize};

use crate::STORY;
use crate::item_counts::ItemCounts;
use crate::talks::Talk;

pub(crate) type ByName<T> = BTreeMap<Exact<Name>, T>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    /// The deaths, by character id. Characters who start dead have no entry.
    pub deaths: ByName<Death>,
    /// The party's items, unless the game has an inventory of its own.
    pub items: ItemCounts,
    pub read: BTreeSet<Exact<Name>>,
    /// The containers that have been opened or changed. The rest follow the sheets.
    pub containers: ByName<Container>,
    pub quests: ByName<Progress>,
    /// The `order` of the next quest to start, if it is known.
    #[serde(skip)]
    pub next_order: Option<u32>,
    /// The oldest talk. Those of other players follow it.
    #[serde(deserialize_with = "Option::deserialize")]
    talk: Option<Talk>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    other_talks: Vec<Talk>,
    /// Talks that were cut short, and whose paths have yet to be followed to their ends.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cut_talks: Vec<Talk>,
    /// Cut talks that have stopped at a node. The next talk opens there, if nothing else leads to
    /// it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bookmarks: Vec<Talk>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Death {
    pub how: Exact<Name>,
    /// The actor's name, which may differ from its id.
    pub name: Exact<Name>,
    /// The place where the character died. It is empty if it had no actor, or no place was set.
    pub place: Exact<Name>,
    /// The level where the character died, as the host names it, if the game has set no place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<Exact<Name>>,
    /// The id that the actor shared with namesakes. The death is then stored under a generated id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shared_id: Option<Exact<Name>>,
    /// The character's fact `gender`, which its `body_line` needs after its actor has gone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gender: Option<Exact<Value>>,
    /// Where the body lies: two coordinates, three, or none if that is unknown.
    pub position: Vec<Exact<f64>>,
    pub facing: Vec<Exact<f64>>,
    pub has_body: bool,
    pub phase: Phase,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Phase {
    /// The character stays in play until the talk, or its own line, ends.
    Standing,
    /// The character is out of play, and the game has yet to be told.
    Fallen,
    Shown,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Container {
    pub items: ItemCounts,
    pub is_opened: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// How many quests started before this one.
    pub order: Exact<u32>,
    pub status: Status,
    pub stage: Exact<Name>,
    /// The stages that the quest has left, each once, oldest first.
    pub earlier: Vec<Exact<Name>>,
    /// For each stage, the facts that its journal text showed as the stage ended.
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

    /// Returns the `order` for a quest that starts now.
    pub fn take_order(&mut self) -> Exact<u32> {
        let after_all = || self.quests.values().map(|it| it.order.0.saturating_add(1)).max();
        let order = self.next_order.or_else(after_all).unwrap_or_default();
        self.next_order = Some(order.saturating_add(1));
        Exact(order)
    }

    pub fn undo_start(&mut self, quest: &Name) {
        let after = self.quests.remove(&key(quest)).map(|it| it.order.0.saturating_add(1));
        self.next_order.take_if(|next| Some(*next) == after);
    }

    pub fn talks(&self) -> impl Iterator<Item = &Talk> {
        self.talk.iter().chain(&self.other_talks)
    }

    pub fn talks_mut(&mut self) -> impl Iterator<Item = &mut Talk> {
        self.talk.iter_mut().chain(&mut self.other_talks)
    }

    pub fn add_talk(&mut self, talk: Talk) {
        match self.talk {
            None => self.talk = Some(talk),
            Some(_) => self.other_talks.push(talk),
        }
    }

    pub fn take_talks(&mut self, which: impl Fn(&Talk) -> bool) -> Vec<Talk> {
        let all = self.talk.take().into_iter().chain(std::mem::take(&mut self.other_talks));
        let (taken, kept): (Vec<_>, Vec<_>) = all.partition(which);
        kept.into_iter().for_each(|talk| self.add_talk(talk));
        taken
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
