//! Keeps an actor's facts and history under its id, so that they outlive the actor.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::Engine;
use super::facts::Entries;
use super::history::History;
use super::plans::Plans;
use super::shared::Shared;
use crate::database::{NameKind, Renames};
use crate::{ActorId, Ending, Name, StoreId, Time};

#[derive(Clone)]
pub(super) enum Memory {
    /// An actor that has left play still holds its memory, until another asks for the id.
    HeldBy(ActorId),
    Parked(Box<MemoryData>),
}

#[derive(Clone, Default)]
pub(super) struct MemoryData {
    pub facts: Entries,
    pub history: Shared<History>,
    /// When the actor next idles. This is set only for a save, and by loading one.
    pub idles_at: Option<Time>,
    pub plans: Plans,
}

impl MemoryData {
    fn is_empty(&self) -> bool {
        self.facts.is_empty()
            && self.history.is_empty()
            && self.idles_at.is_none()
            && self.plans.is_empty()
    }
}

/// What an actor took over with an id, so that [`Engine::undo_claim`] can give it back.
#[derive(Clone)]
pub(super) struct ClaimUndo {
    taken: Option<Box<MemoryData>>,
    /// The serial numbers of the fact writes that came from the taken memory.
    recalled: RangeInclusive<u64>,
}

/// The state of an actor's claim to its memory id.
#[derive(Clone, Default)]
pub(super) enum Claim {
    #[default]
    NeverMade,
    Holds(Name, ClaimUndo),
    /// The actor held an id before, and may ask again.
    Released,
    /// Another actor holds the id. This one has a memory of its own until the holder has gone.
    Awaits(Name),
}

impl Engine {
    /// Returns the actor that last took this id, whether or not it is in play.
    pub fn holder_of(&self, id: &Name) -> Option<ActorId> {
        match self.memories.get(id)? {
            Memory::HeldBy(holder) => Some(*holder),
            Memory::Parked(_) => None,
        }
    }

    /// Returns the other actor in the scene that holds the id which this one wants.
    pub(crate) fn rival_for_memory(&self, id: ActorId) -> Option<ActorId> {
        let holder = self.holder_of(self.actors.get(&id)?.profile.memory_id.as_ref()?)?;
        (holder != id && self.is_in_scene(holder) && !self.is_in_transit(holder)).then_some(holder)
    }

    /// Gives a present actor the memory that its profile names, unless a rival stays to keep it.
    pub(crate) fn claim_memory(&mut self, id: ActorId, rival_stays: bool) {
        let Some(actor) = self.actors.get(&id).filter(|actor| actor.arrival.is_some()) else {
            return;
        };
        let wanted = actor.profile.memory_id.clone();
        match &actor.claim {
            Claim::Holds(name, _) if Some(name) == wanted.as_ref() => return,
            Claim::Awaits(name) if Some(name) != wanted.as_ref() => {
                self.drop_copied_memory(id);
                self.stop_awaiting(id);
            }
            Claim::Holds(name, _) => {
                let name = name.clone();
                self.park_memory(id);
                self.offer_to_heir(&name);
            }
            _ => {}
        }
        let Some(wanted) = wanted else { return };
        if rival_stays {
            return self.await_memory(id, wanted);
        }
        if let Some(holder) = self.holder_of(&wanted) {
            let was_in_transit = self.is_in_transit(holder);
            self.end_transit(holder);
            self.suspend_plans(holder);
            self.park_memory(holder);
            if was_in_transit {
                self.leave(holder);
            }
        }
        self.take_memory(id, wanted);
        self.refresh_layers_of(id);
    }

    /// Makes the actor the holder of the id, and loads the memory kept under it. No other actor may
    /// still hold the id.
    pub(super) fn take_memory(&mut self, id: ActorId, name: Name) {
        let taken = match self.memories.insert(name.clone(), Memory::HeldBy(id)) {
            Some(Memory::Parked(data)) => Some(data),
            _ => None,
        };
        let (start, has_waited) = (self.timeline.next_serial(), self.is_awaiting(id));
        match taken.as_deref().cloned() {
            earlier if has_waited => {
                let both = self.merged_with_heir(earlier.unwrap_or_default(), id);
                self.recall(id, both, Self::replace_facts);
            }
            Some(data) => self.recall(id, data, Self::recall_facts),
            None => {}
        }
        self.stop_awaiting(id);
        let undo = ClaimUndo { taken, recalled: start..=self.timeline.next_serial() };
        if let Some(actor) = self.actors.get_mut(&id) {
            (actor.claim, actor.forgotten_at) = (Claim::Holds(name, undo), None);
        }
    }

    fn recall(
        &mut self,
        id: ActorId,
        data: MemoryData,
        take_facts: fn(&mut Self, StoreId, Entries),
    ) {
        let Some(actor) = self.actors.get_mut(&id) else { return };
        (actor.history, actor.idles_at) = (data.history, data.idles_at);
        actor.suspended.append(data.plans);
        let store = actor.store;
        take_facts(self, store, data.facts);
        if data.idles_at.is_some() {
            self.restart_idle(id);
        }
        self.resume_plans(id);
    }

    /// Gives back an id that the actor had only while it was being set up, as if it had never
    /// asked for it. What it wrote meanwhile stays with the actor.
    pub(crate) fn undo_claim(&mut self, id: ActorId) {
        let Some(actor) = self.actors.get_mut(&id) else { return };
        let wanted = actor.profile.memory_id.as_ref();
        if !matches!(&actor.claim, Claim::Holds(name, _) if Some(name) != wanted) {
            return;
        }
        let Claim::Holds(name, undo) = std::mem::take(&mut actor.claim) else { return };
        let Some(taken) = undo.taken else {
            self.memories.remove(&name);
            return self.offer_to_heir(&name);
        };
        self.memories.insert(name.clone(), Memory::Parked(taken));
        (actor.history, actor.suspended) = Default::default();
        let store = actor.store;
        self.end(id, Ending::Interrupted, |playing| playing.announcement.is_some());
        self.waiting.shift_remove(&id);
        self.cancel_follow_ups(id);
        self.retain_facts(store, |entry| !undo.recalled.contains(&entry.written_at));
        self.offer_to_heir(&name);
    }

    /// Files a copy of the actor's memory under its id, and gives the id up.
    pub(super) fn park_memory(&mut self, id: ActorId) {
        let Some(Claim::Holds(name, _)) = self.actors.get(&id).map(|actor| &actor.claim) else {
            return;
        };
        let name = name.clone();
        let Some(actor) = self.actors.get_mut(&id) else { return };
        actor.claim = Claim::Released;
        let (store, history, idles_at) =
            (actor.store, actor.history.clone(), actor.idles_at.take());
        let plans = std::mem::take(&mut actor.suspended);
        let data = MemoryData { facts: self.copy_facts(store), history, idles_at, plans };
        if data.is_empty() {
            self.memories.remove(&name);
        } else {
            self.memories.insert(name, Memory::Parked(Box::new(data)));
        }
    }

    /// Returns every memory by its id, for a save.
    pub(super) fn memories_for_save(&self) -> Vec<(Name, MemoryData)> {
        let memories = self.memories.iter().filter_map(|(name, memory)| match memory {
            Memory::Parked(data) => Some((name.clone(), MemoryData::clone(data))),
            Memory::HeldBy(holder) => {
                let own = self.memory_data_of(*holder)?;
                let heir = self.successor_of(name, *holder);
                Some((
                    name.clone(),
                    if let Some(heir) = heir { self.merged_with_heir(own, heir) } else { own },
                ))
            }
        });
        let mut all = Vec::with_capacity(self.memories.len());
        all.extend(memories.filter(|(_, data)| !data.is_empty()));
        all
    }

    fn memory_data_of(&self, id: ActorId) -> Option<MemoryData> {
        let actor = self.actors.get(&id)?;
        Some(MemoryData {
            facts: self.stores.get(&actor.store)?.entries.clone(),
            history: actor.history.clone(),
            idles_at: actor.idle_timer.map(|key| self.timeline.due(key)).or(actor.idles_at),
            plans: self.plans_of(id),
        })
    }

    /// Replaces all memories with those of a save. An actor whose id is not in the save starts
    /// afresh.
    pub(super) fn replace_memories(&mut self, mut loaded: BTreeMap<Name, MemoryData>) {
        self.memories.retain(|_, memory| matches!(memory, Memory::HeldBy(_)));
        let (mut replaced, mut heirs) = (Vec::new(), Vec::new());
        for (&id, actor) in &mut self.actors {
            match &mut actor.claim {
                Claim::Holds(name, undo) => {
                    undo.taken = None;
                    replaced.push((
                        Some(name.clone()),
                        id,
                        loaded.remove(name).unwrap_or_default(),
                    ));
                }
                // Otherwise this actor would bring its old facts back when it enters again.
                Claim::Released if actor.arrival.is_none() && actor.profile.memory_id.is_some() => {
                    replaced.push((None, id, MemoryData::default()));
                }
                // What an heir has done so far belongs to the game before the load, and must not
                // win later.
                Claim::Awaits(_) => {
                    heirs.push(id);
                    actor.history = Shared::default();
                    if let Some(store) = self.stores.get_mut(&actor.store) {
                        store.copied_at = self.timeline.next_serial();
                    }
                }
                _ => {}
            }
        }
        replaced.sort_by(|a, b| a.0.cmp(&b.0));
        for (_, id, data) in replaced {
            self.recall(id, data, Self::replace_facts);
        }
        for heir in heirs {
            if self.drop_copied_memory(heir) {
                self.copy_memory_to(heir);
            }
        }
        self.memories
            .extend(loaded.into_iter().map(|(name, it)| (name, Memory::Parked(Box::new(it)))));
    }

    pub(super) fn parked_memories(&mut self) -> impl Iterator<Item = &mut MemoryData> {
        self.memories.values_mut().filter_map(|memory| match memory {
            Memory::Parked(data) => Some(&mut **data),
            Memory::HeldBy(_) => None,
        })
    }

    /// Files each memory under its character's present name. An actor that has entered under that
    /// name before the sheets told of the former one takes the memory on now.
    pub(super) fn rename_memories(&mut self, renames: &Renames) {
        let present = |name: &Name| renames.of(NameKind::Character, name);
        let mut moved = Vec::from_iter(self.memories.extract_if(|name, _| present(name) != *name));
        moved.sort_by(|a, b| a.0.cmp(&b.0));
        for (former, memory) in moved {
            let name = present(&former);
            match (memory, self.holder_of(&name)) {
                (Memory::Parked(earlier), Some(holder)) => {
                    self.recall(
                        holder,
                        self.merged_with_heir(*earlier, holder),
                        Self::replace_facts,
                    );
                }
                (memory, _) if self.memories.contains_key(&name) => {
                    _ = self.memories.insert(former, memory)
                }
                (memory, _) => {
                    if let Memory::HeldBy(holder) = &memory
                        && let Some(actor) = self.actors.get_mut(holder)
                        && let Claim::Holds(held, _) = &mut actor.claim
                    {
                        (*held, actor.profile.memory_id) = (name.clone(), Some(name.clone()));
                    }
                    self.memories.insert(name, memory);
                }
            }
        }
    }

    /// Drops all that the core and every layer keep of a character. An actor that has the id starts
    /// afresh.
    pub fn forget(&mut self, name: &Name) {
        let name = &self.renames.of(NameKind::Character, name);
        self.plan_store.unclaimed.retain(|it| it.name != *name);
        let holder = self.holder_of(name);
        match holder.and_then(|id| Some((id, self.actors.get_mut(&id)?))) {
            Some((id, actor)) => {
                actor.suspended = Plans::default();
                if let Claim::Holds(_, undo) = &mut actor.claim {
                    undo.taken = None;
                }
                self.waiting.shift_remove(&id);
                self.cancel_follow_ups(id);
                self.stop(id);
                self.recall(id, MemoryData::default(), Self::replace_facts);
            }
            None => _ = self.memories.remove(name),
        }
        self.each_layer(|layer, engine| layer.forget(engine, name));
        if let Some(id) = holder {
            self.refresh_layers_of(id);
            self.notify_actor_entered(id);
            let now = self.timeline.next_serial();
            self.actors.get_mut(&id).into_iter().for_each(|actor| actor.forgotten_at = Some(now));
        }
    }

    /// Returns the id to forget again as the actor is freed, since a game may forget a character
    /// just before it frees it. Returns `None` if the actor has written or spent anything since.
    pub(super) fn id_to_stay_forgotten(&self, id: ActorId) -> Option<Name> {
        let actor = self.actors.get(&id)?;
        let (since, Claim::Holds(name, _)) = (actor.forgotten_at?, &actor.claim) else {
            return None;
        };
        let has_written =
            self.stores.get(&actor.store)?.entries.values().any(|it| it.written_at > since);
        let has_spent = !actor.history.rules.is_empty() || !actor.history.lines.is_empty();
        (!has_written && !has_spent).then(|| name.clone())
    }

    pub(super) fn forget_memories(&mut self) {
        self.memories.retain(|_, memory| matches!(memory, Memory::HeldBy(_)));
        for actor in self.actors.values_mut() {
            actor.history = Shared::default();
            if let Claim::Holds(_, undo) = &mut actor.claim {
                undo.taken = None;
            }
        }
    }
}
