//! Handles heirs: actors that enter while a namesake holds their id, as when two scenes overlap.
//!
//! Each heir has a memory of its own until the holder leaves. The first heir then takes the id, and
//! what it has done in the meantime is laid over what the holder remembered. An heir that has come
//! with the next level starts from a copy of the holder's memory.

use std::any::Any;

use rustc_hash::FxHashMap;

use super::Engine;
use super::facts::Entry;
use super::history::History;
use super::memory::{Claim, MemoryData};
use crate::{ActorId, Name, Problem, Time};

fn keep_later(earlier: &mut FxHashMap<Name, Time>, own: &FxHashMap<Name, Time>) {
    for (name, &at) in own {
        earlier.entry(name.clone()).and_modify(|known| *known = at.max(*known)).or_insert(at);
    }
}

impl Engine {
    pub(super) fn is_awaiting(&self, id: ActorId) -> bool {
        self.actors.get(&id).is_some_and(|actor| matches!(actor.claim, Claim::Awaits(_)))
    }

    /// Whether the actor has its id to itself, so that whatever is kept under that id is about it
    /// alone.
    pub fn has_own_id(&self, id: ActorId) -> bool {
        let name = self.actors.get(&id).and_then(|actor| actor.profile.memory_id.as_ref());
        name.is_some_and(|name| self.heirs.get(name).is_empty())
    }

    /// Returns the one other actor that holds or waits for this actor's id, if the two entered in
    /// different frames.
    pub fn id_sharer_of(&self, id: ActorId) -> Option<ActorId> {
        let name = self.actors.get(&id)?.profile.memory_id.as_ref()?;
        let holder = self.holder_of(name)?;
        let heir = self.successor_of(name, holder)?;
        Some(if id == holder { heir } else { holder })
    }

    /// Copies the holder's memory to an heir, so that nothing is given twice while the two overlap.
    pub(crate) fn copy_memory_to(&mut self, heir: ActorId) -> Option<()> {
        let holder =
            self.actors.get(&self.id_sharer_of(heir).filter(|_| self.is_awaiting(heir))?)?;
        let (facts, known) =
            (self.stores.get(&holder.store)?.entries.clone(), holder.history.clone());
        let actor = self.actors.get_mut(&heir).filter(|it| !it.has_copied_memory)?;
        actor.has_copied_memory = true;
        keep_later(&mut actor.history.rules, &known.rules);
        keep_later(&mut actor.history.lines, &known.lines);
        actor.history.rounds.extend(known.rounds.clone());
        let store = self.stores.get_mut(&actor.store)?;
        for (name, entry) in facts.into_inner().into_iter().filter(|(_, it)| it.written_at != 0) {
            if store.entries.get(&name).is_none_or(|own| own.written_at <= store.copied_at) {
                // The copied fact counts as unwritten, so the holder's final value wins over it.
                store
                    .entries
                    .insert(name, Entry { written_at: 0, expiry: None, turns: None, ..entry });
            }
        }
        Some(())
    }

    /// Drops what an heir copied from the holder. Returns whether it had a copy.
    pub(super) fn drop_copied_memory(&mut self, heir: ActorId) -> bool {
        let Some(actor) = self.actors.get_mut(&heir).filter(|it| it.has_copied_memory) else {
            return false;
        };
        (actor.has_copied_memory, actor.history) = Default::default();
        let store = actor.store;
        self.retain_facts(store, |entry| entry.written_at != 0);
        true
    }

    pub(super) fn await_memory(&mut self, id: ActorId, name: Name) {
        let Some(actor) =
            self.actors.get_mut(&id).filter(|it| !matches!(it.claim, Claim::Awaits(_)))
        else {
            return;
        };
        self.stores
            .get_mut(&actor.store)
            .into_iter()
            .for_each(|it| it.counts = Some(FxHashMap::default()));
        self.heirs.add(&name, id);
        self.newly_shared_ids.insert(name.clone());
        actor.claim = Claim::Awaits(name);
    }

    pub(super) fn stop_awaiting(&mut self, id: ActorId) {
        if let Some(actor) = self.actors.get_mut(&id)
            && let Claim::Awaits(name) = &actor.claim
        {
            self.heirs.remove(name, id);
            self.stores.get_mut(&actor.store).into_iter().for_each(|it| it.counts = None);
            (actor.claim, actor.has_copied_memory) = (Claim::NeverMade, false);
        }
    }

    /// Passes the actor's id on to an heir, if there is one. Call it once the actor has left the
    /// scene.
    pub(super) fn hand_memory_on(&mut self, id: ActorId) {
        self.stop_awaiting(id);
        let Some(Claim::Holds(name, _)) = self.actors.get(&id).map(|actor| &actor.claim) else {
            return;
        };
        self.offer_to_heir(&name.clone());
    }

    /// Gives the id to the first heir that is not in transit. No actor in the scene may still hold
    /// the id.
    pub(super) fn offer_to_heir(&mut self, name: &Name) {
        if let Some(&heir) = self.heirs.get(name).iter().find(|&&heir| !self.is_in_transit(heir)) {
            self.claim_memory(heir, false);
            self.notify_actor_entered(heir);
        }
    }

    /// Returns the id's only heir, if that came with a later scene and so is the same character.
    pub(super) fn successor_of(&self, name: &Name, holder: ActorId) -> Option<ActorId> {
        let &[heir] = self.heirs.get(name) else { return None };
        (self.actors.get(&heir)?.arrival_frame != self.actors.get(&holder)?.arrival_frame)
            .then_some(heir)
    }

    /// Reports namesakes that share an id within one scene. Two scenes that overlap are no mistake.
    pub(super) fn report_shared_ids(&mut self) {
        for id in std::mem::take(&mut self.newly_shared_ids) {
            let holder = self.holder_of(&id).filter(|_| !self.heirs.get(&id).is_empty());
            if holder.is_some_and(|holder| self.successor_of(&id, holder).is_none()) {
                self.report(Problem::TakenId { id });
            }
        }
    }

    /// Returns the earlier memory, merged with all that the heir has written, counted and spent.
    pub(super) fn merged_with_heir(&self, mut earlier: MemoryData, heir: ActorId) -> MemoryData {
        let Some(actor) = self.actors.get(&heir) else { return earlier };
        if let Some(store) = self.stores.get(&actor.store) {
            for (name, entry) in
                store.entries.iter().filter(|(_, it)| it.written_at > store.copied_at)
            {
                let sum = || earlier.facts.get(name)?.value.as_ref()?.plus(&store.counted(name)?);
                let value = sum().or_else(|| entry.value.clone());
                earlier.facts.insert(name.clone(), Entry { value, ..entry.clone() });
            }
        }
        self.merge_history(&mut earlier.history, &actor.history);
        earlier
    }

    fn merge_history(&self, earlier: &mut History, own: &History) {
        keep_later(&mut earlier.rules, &own.rules);
        keep_later(&mut earlier.lines, &own.lines);
        earlier.countdowns.extend(own.countdowns.clone());
        earlier.silent_since = own.silent_since.max(earlier.silent_since);
        for (group, round) in &own.rounds {
            let known = earlier.rounds.entry(group.clone()).or_default();
            known.played.extend(round.played.iter().cloned());
            known.latest = known.latest.take().or_else(|| round.latest.clone());
        }
        for (layer, section) in &own.sections {
            let mut section = section.clone();
            let slot = self.layers.iter().find(|slot| slot.kind.name == layer);
            if let Some((slot, before)) = slot.zip(earlier.sections.get(layer)) {
                slot.layer.inherit(&mut *section as &mut dyn Any, &**before as &dyn Any);
            }
            earlier.sections.insert(layer.clone(), section);
        }
    }
}
