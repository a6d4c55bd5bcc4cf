//! An actor's section of a save.

use std::collections::BTreeMap;

use grs_core::database::performer::StepKind;
use grs_core::database::{NameKind, Renames};
use grs_core::layer::Exact;
use grs_core::{ActorId, Engine, Name, Time};
use serde::{Deserialize, Serialize};

use crate::{Outcome, PERFORMER};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    #[serde(deserialize_with = "Option::deserialize")]
    pub act: Option<Box<SavedAct>>,
    /// This replaces `act` while the actor holds no id. The world section then has the act's exits.
    #[serde(skip)]
    pub unsaved_act: Option<Box<SavedAct>>,
    /// The shocks whose offers have yet to be taken.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shocks: Vec<SavedShock>,
    /// When the actor last ended each behaviour without failing, on the game clock.
    last_uses: BTreeMap<Exact<Name>, Exact<Time>>,
    /// The latest goal, and how many times in a row the actor has had it.
    #[serde(deserialize_with = "Option::deserialize")]
    streak: Option<(Exact<Name>, Exact<u32>)>,
    /// The serial number of the performer that wrote this section, or 0 if it came from a save or
    /// its performer has left.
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
    /// When the present step ends, on the game clock, if it is a `wait`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wait_ends: Option<Exact<Time>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invitation: Option<SavedInvitation>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_in_talk: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedInvitation {
    pub partner: SavedMark,
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedShock {
    pub offer: Exact<Name>,
    pub source: Option<SavedMark>,
    pub urgency: Exact<f64>,
    pub lasts: Exact<Time>,
    /// When the shock ends, on the game clock.
    pub ends: Exact<Time>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedFrame {
    pub behaviour: Exact<Name>,
    pub object: Option<SavedMark>,
    pub takes_slot: bool,
    /// The present step's index and text. The text finds the step again if rows have been added.
    pub step: Option<(Exact<u32>, Exact<Name>)>,
    pub is_done: bool,
    /// The present step's exit, for use if a patch removes the step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exit: Option<Exact<Name>>,
    /// Whether the frame stands for a goal that its object has invited the performer to.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_invited: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SavedMark {
    Id(Exact<Name>),
    Flat([Exact<f64>; 2]),
    Solid([Exact<f64>; 3]),
    /// The thing had no id, so it cannot be found again.
    Lost,
}

impl SavedMark {
    fn rename(&mut self, renames: &Renames) {
        if let Self::Id(id) = self {
            renames.update(NameKind::Character, id);
        }
    }
}

impl SavedFrame {
    fn rename(&mut self, renames: &Renames) {
        let behaviours = self.exit.iter_mut().chain([&mut self.behaviour]);
        behaviours.for_each(|name| renames.update(NameKind::Behaviour, name));
        self.object.iter_mut().for_each(|mark| mark.rename(renames));
        if let Some((_, words)) = &mut self.step
            && let Some((kind, callee)) = words.0.as_str().split_once(' ')
            && [StepKind::Call, StepKind::Invite].iter().any(|it| it.as_str() == kind)
        {
            words.0 =
                Name::new(&format!("{kind} {}", renames.of(NameKind::Behaviour, &callee.into())));
        }
    }
}

impl State {
    pub fn rename(&mut self, renames: &Renames) {
        for act in self.act.iter_mut().chain(&mut self.unsaved_act) {
            let SavedAct { goal, frames, exits, next, invitation, .. } = &mut **act;
            invitation.iter_mut().for_each(|it| it.partner.rename(renames));
            let all = frames.iter_mut().chain(exits.iter_mut().flatten()).chain(next).chain([goal]);
            all.for_each(|frame| frame.rename(renames));
        }
        for shock in &mut self.shocks {
            renames.update(NameKind::Behaviour, &mut shock.offer);
            shock.source.iter_mut().for_each(|mark| mark.rename(renames));
        }
        renames.update_keys(&mut self.last_uses, |it, name| it.of(NameKind::Behaviour, name));
        self.streak.iter_mut().for_each(|(name, _)| renames.update(NameKind::Behaviour, name));
    }

    /// Merges in the section of an earlier actor with the same id. An act that this one has begun
    /// is kept.
    pub fn inherit(&mut self, earlier: &Self) {
        for (offer, &at) in &earlier.last_uses {
            self.last_uses.entry(offer.clone()).or_insert(at);
        }
        self.streak = self.streak.take().or_else(|| earlier.streak.clone());
        if self.act.is_none() && (earlier.act.is_some() || !earlier.shocks.is_empty()) {
            (self.act, self.shocks) = (earlier.act.clone(), earlier.shocks.clone());
            self.author = if self.unsaved_act.is_some() { self.author } else { earlier.author };
        }
    }

    pub fn present_act(&self) -> Option<&SavedAct> {
        self.unsaved_act.as_deref().or(self.act.as_deref())
    }

    pub fn of(engine: &Engine, id: ActorId) -> Option<&Self> {
        engine.section(id, &PERFORMER)
    }

    pub fn change(engine: &mut Engine, id: ActorId, change: impl FnOnce(&mut Self)) {
        engine.section_mut(id, &PERFORMER).map(change);
    }

    pub fn goal(&self) -> Option<&Name> {
        Some(&self.present_act()?.goal.behaviour.0)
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
