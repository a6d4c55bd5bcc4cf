//! Keeps an actor's facts and history under its id, so that they outlive the actor.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::Engine;
use super::facts::Entries;
use super::follow_ups::Planned;
use super::history::History;
use crate::{ActorId, Name, Problem, StoreId, Time};

pub(super) enum Memory {
    /// An actor that has left play still holds its memory, until another asks for the id.
    HeldBy(ActorId),
    Parked(Box<Recollection>),
}

#[derive(Clone, Default)]
pub(super) struct Recollection {
    pub facts: Entries,
    pub history: History,
    /// This and the follow-ups come only from a save. Otherwise leaving the scene ends both.
    pub idles_at: Option<Time>,
    pub follow_ups: Vec<Planned>,
}

impl Recollection {
    fn is_empty(&self) -> bool {
        self.facts.is_empty()
            && self.history.is_empty()
            && self.idles_at.is_none()
            && self.follow_ups.is_empty()
    }
}

/// What a claim took, so that it can be given back.
pub(super) struct Receipt {
    taken: Option<Box<Recollection>>,
    /// Facts written in this span were recalled.
    recalled: RangeInclusive<u64>,
}

/// How an actor stands to the id that it asked for.
#[derive(Default)]
pub(super) enum Claim {
    #[default]
    NeverMade,
    Holds(Name, Receipt),
    /// It held an id before, and may ask again.
    Released,
    /// It came second, and stays a stranger to that memory even once the first has gone.
    Refused(Name),
}

impl Engine {
    /// The actor that last took this id, whether or not it is in play.
    pub fn holder_of(&self, id: &Name) -> Option<ActorId> {
        match self.memories.get(id)? {
            Memory::HeldBy(holder) => Some(*holder),
            Memory::Parked(_) => None,
        }
    }

    /// The actor in the scene that holds the id which this one wants.
    pub(crate) fn rival_for_memory(&self, id: ActorId) -> Option<ActorId> {
        match self.memories.get(self.actors.get(&id)?.profile.memory_id.as_ref()?)? {
            &Memory::HeldBy(holder) if holder != id && self.is_in_scene(holder) => Some(holder),
            _ => None,
        }
    }

    /// Gives a present actor the memory that its profile names, unless a rival stays to keep it.
    pub(crate) fn claim_memory(&mut self, id: ActorId, rival_stays: bool) {
        let Some(actor) = self.actors.get(&id).filter(|actor| actor.arrival.is_some()) else {
            return;
        };
        let wanted = actor.profile.memory_id.clone();
        if let Claim::Holds(name, _) | Claim::Refused(name) = &actor.claim
            && Some(name) == wanted.as_ref()
        {
            return;
        }
        self.park_memory(id);
        let Some(wanted) = wanted else { return };
        if rival_stays {
            return self.refuse_claim(id, wanted);
        }
        if let Some(&Memory::HeldBy(holder)) = self.memories.get(&wanted) {
            self.park_memory(holder);
        }
        let taken = match self.memories.insert(wanted.clone(), Memory::HeldBy(id)) {
            Some(Memory::Parked(recollection)) => Some(recollection),
            _ => None,
        };
        let start = self.timeline.next_serial();
        if let Some(recollection) = &taken {
            self.recall(id, Recollection::clone(recollection), Self::recall_facts);
        }
        let receipt = Receipt { taken, recalled: start..=self.timeline.next_serial() };
        if let Some(actor) = self.actors.get_mut(&id) {
            actor.claim = Claim::Holds(wanted, receipt);
        }
        self.refresh_layers_of(id);
    }

    fn recall(
        &mut self,
        id: ActorId,
        recollection: Recollection,
        take_facts: fn(&mut Self, StoreId, Entries),
    ) {
        let Some(actor) = self.actors.get_mut(&id) else { return };
        (actor.history, actor.idles_at) = (recollection.history, recollection.idles_at);
        actor.shelved = recollection.follow_ups;
        let store = actor.store;
        take_facts(self, store, recollection.facts);
        if recollection.idles_at.is_some() {
            self.restart_idle(id);
        }
        self.resume_follow_ups(id);
    }

    /// Gives back an id that the actor had only while it was being set up, as if it had never
    /// asked for it. What it wrote meanwhile stays with the actor.
    pub(crate) fn undo_claim(&mut self, id: ActorId) {
        let Some(actor) = self.actors.get_mut(&id) else { return };
        let wanted = actor.profile.memory_id.as_ref();
        if !matches!(&actor.claim, Claim::Holds(name, _) if Some(name) != wanted) {
            return;
        }
        let Claim::Holds(name, receipt) = std::mem::take(&mut actor.claim) else { return };
        let Some(taken) = receipt.taken else {
            self.memories.remove(&name);
            return;
        };
        self.memories.insert(name, Memory::Parked(taken));
        actor.history = History::default();
        let store = actor.store;
        self.cancel_follow_ups(id);
        self.retain_facts(store, |entry| !receipt.recalled.contains(&entry.written_at));
    }

    fn refuse_claim(&mut self, id: ActorId, wanted: Name) {
        if let Some(actor) = self.actors.get_mut(&id)
            && !matches!(actor.claim, Claim::Released)
        {
            actor.claim = Claim::Refused(wanted.clone());
        }
        self.report(Problem::TakenId { id: wanted });
    }

    /// Files a copy of the actor's memory under its id, and gives the id up.
    pub(super) fn park_memory(&mut self, id: ActorId) {
        let Some(Claim::Holds(name, _)) = self.actors.get(&id).map(|actor| &actor.claim) else {
            return;
        };
        let name = name.clone();
        self.shelve_loaded_plans(id);
        let Some(actor) = self.actors.get_mut(&id) else { return };
        actor.claim = Claim::Released;
        let (store, history, idles_at) =
            (actor.store, actor.history.clone(), actor.idles_at.take());
        let follow_ups = std::mem::take(&mut actor.shelved);
        let recollection =
            Recollection { facts: self.copy_facts(store), history, idles_at, follow_ups };
        if recollection.is_empty() {
            self.memories.remove(&name);
        } else {
            self.memories.insert(name, Memory::Parked(Box::new(recollection)));
        }
    }

    /// Every memory by its id, as a save holds it.
    pub(super) fn recollections(&self) -> Vec<(Name, Recollection)> {
        let recollections = self.memories.iter().filter_map(|(name, memory)| match memory {
            Memory::Parked(recollection) => Some((name.clone(), Recollection::clone(recollection))),
            Memory::HeldBy(holder) => Some((name.clone(), self.recollection_of(*holder)?)),
        });
        recollections.filter(|(_, recollection)| !recollection.is_empty()).collect()
    }

    fn recollection_of(&self, id: ActorId) -> Option<Recollection> {
        let actor = self.actors.get(&id)?;
        let mut history = actor.history.clone();
        if !actor.playing.is_empty() {
            // Loading ends what is being played.
            history.silent_since = Some(self.now());
        }
        Some(Recollection {
            facts: self.stores.get(&actor.store)?.entries.clone(),
            history,
            idles_at: actor.idle_timer.map(|key| self.timeline.due(key)).or(actor.idles_at),
            follow_ups: [actor.shelved.clone(), self.planned_follow_ups(id)].concat(),
        })
    }

    /// An actor whose id is not among these starts afresh.
    pub(super) fn replace_memories(&mut self, mut loaded: BTreeMap<Name, Recollection>) {
        self.memories.retain(|_, memory| matches!(memory, Memory::HeldBy(_)));
        let mut replaced = Vec::new();
        for (&id, actor) in &mut self.actors {
            match &mut actor.claim {
                Claim::Holds(name, receipt) => {
                    receipt.taken = None;
                    replaced.push((
                        Some(name.clone()),
                        id,
                        loaded.remove(name).unwrap_or_default(),
                    ));
                }
                // It would bring its old facts back as it entered.
                Claim::Released if actor.arrival.is_none() && actor.profile.memory_id.is_some() => {
                    replaced.push((None, id, Recollection::default()));
                }
                _ => {}
            }
        }
        replaced.sort_by(|a, b| a.0.cmp(&b.0));
        for (_, id, recollection) in replaced {
            self.recall(id, recollection, Self::replace_facts);
        }
        self.memories
            .extend(loaded.into_iter().map(|(name, it)| (name, Memory::Parked(Box::new(it)))));
    }

    /// Drops the follow-ups that wait for an absent actor.
    pub(super) fn drop_shelved_follow_ups(&mut self) {
        self.actors.values_mut().for_each(|actor| actor.shelved.clear());
        for memory in self.memories.values_mut() {
            if let Memory::Parked(recollection) = memory {
                recollection.follow_ups.clear();
            }
        }
    }

    pub(super) fn forget_memories(&mut self) {
        self.memories.retain(|_, memory| matches!(memory, Memory::HeldBy(_)));
        for actor in self.actors.values_mut() {
            actor.history = History::default();
            if let Claim::Holds(_, receipt) = &mut actor.claim {
                receipt.taken = None;
            }
        }
    }
}
