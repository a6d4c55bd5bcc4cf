//! Keeps an actor's facts and history under its id, so that they outlive the actor.

use std::ops::RangeInclusive;

use super::Engine;
use super::facts::Entries;
use super::history::History;
use crate::{ActorId, Name, Problem};

pub(super) enum Memory {
    /// An actor that has left play still holds its memory, until another asks for the id.
    HeldBy(ActorId),
    Parked(Box<Recollection>),
}

#[derive(Clone)]
pub(super) struct Recollection {
    facts: Entries,
    history: History,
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
    /// The present actor that holds the id which this one wants.
    pub(crate) fn rival_for_memory(&self, id: ActorId) -> Option<ActorId> {
        match self.memories.get(self.actors.get(&id)?.profile.memory_id.as_ref()?)? {
            &Memory::HeldBy(holder) if holder != id && self.is_present(holder) => Some(holder),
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
            self.recall(id, Recollection::clone(recollection));
        }
        let receipt = Receipt { taken, recalled: start..=self.timeline.next_serial() };
        if let Some(actor) = self.actors.get_mut(&id) {
            actor.claim = Claim::Holds(wanted, receipt);
        }
    }

    fn recall(&mut self, id: ActorId, recollection: Recollection) {
        let Some(actor) = self.actors.get_mut(&id) else { return };
        actor.history = recollection.history;
        let store = actor.store;
        self.recall_facts(store, recollection.facts);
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
        let Some(actor) = self.actors.get_mut(&id) else { return };
        let Claim::Holds(name, _) = &actor.claim else { return };
        let (name, store, history) = (name.clone(), actor.store, actor.history.clone());
        actor.claim = Claim::Released;
        let facts = self.copy_facts(store);
        if facts.is_empty() && history.is_empty() {
            self.memories.remove(&name);
        } else {
            self.memories.insert(name, Memory::Parked(Box::new(Recollection { facts, history })));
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
