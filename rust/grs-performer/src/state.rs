//! An actor's section of a save.

use std::collections::BTreeMap;

use grs_core::layer::Exact;
use grs_core::{ActorId, Engine, Name, Time};
use serde::{Deserialize, Serialize};

use crate::{Outcome, PERFORMER};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    #[serde(deserialize_with = "Option::deserialize")]
    pub act: Option<Box<SavedAct>>,
    /// By the game's clock.
    last_uses: BTreeMap<Exact<Name>, Exact<Time>>,
    /// The latest goal, and how many times in a row it has been that.
    #[serde(deserialize_with = "Option::deserialize")]
    streak: Option<(Exact<Name>, Exact<u32>)>,
    /// The performer that has written it; 0 if it came from a save.
    #[serde(skip)]
    pub author: u64,
    /// Whether the act is still where a save had it.
    #[serde(skip)]
    pub is_as_loaded: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedAct {
    pub goal: SavedFrame,
    pub frames: Vec<SavedFrame>,
    pub outcome: Option<Outcome>,
    pub exits: Option<Vec<SavedFrame>>,
    pub next: Option<SavedFrame>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub poses: Vec<Exact<Name>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedFrame {
    pub behaviour: Exact<Name>,
    pub object: Option<SavedMark>,
    pub takes_slot: bool,
    /// Its place, and its words, by which it is found again if rows have been added.
    pub step: Option<(Exact<u32>, Exact<Name>)>,
    pub is_done: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SavedMark {
    Id(Exact<Name>),
    Flat([Exact<f64>; 2]),
    Solid([Exact<f64>; 3]),
    /// It had no id.
    Lost,
}

impl State {
    pub fn of(engine: &Engine, id: ActorId) -> Option<&Self> {
        engine.section(id, &PERFORMER)
    }

    pub fn change(engine: &mut Engine, id: ActorId, change: impl FnOnce(&mut Self)) {
        engine.section_mut(id, &PERFORMER).map(change);
    }

    pub fn goal(&self) -> Option<&Name> {
        Some(&self.act.as_ref()?.goal.behaviour.0)
    }

    pub fn last_use(&self, offer: &Name) -> Option<Time> {
        Some(self.last_uses.get(&Exact(offer.clone()))?.0)
    }

    pub fn streak_of(&self, offer: &Name) -> u32 {
        self.streak.as_ref().filter(|(last, _)| last.0 == *offer).map_or(0, |(_, count)| count.0)
    }

    pub fn note_use(engine: &mut Engine, id: ActorId, offer: &Name) {
        let now = engine.clock();
        Self::change(engine, id, |state| {
            state.streak =
                Some((Exact(offer.clone()), Exact(state.streak_of(offer).saturating_add(1))));
            state.last_uses.insert(Exact(offer.clone()), Exact(now));
        });
    }
}
