//! Stored facts and their lifetimes.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Engine;
use super::shared::Shared;
use super::timeline::{Timeline, TimerKey};
use crate::{Event, Name, Span, StoreId, Time, Value};

pub(super) type Entries = Shared<FxHashMap<Name, Entry>>;

#[derive(Clone, Default)]
pub(crate) struct Store {
    pub(super) entries: Entries,
    initial: Vec<(Name, Value)>,
    /// Facts that the host computes. They hide stored ones of the same name.
    pub bound: BTreeSet<Name>,
    /// Entries written after this are newer than any remembered copy of the store.
    pub copied_at: u64,
    created_at: u64,
    is_quiet: bool,
    /// Whether any entry may have a lifetime in turns.
    pub counts_turns: bool,
    /// While the store's actor waits for a namesake's memory, this holds how much was added to each
    /// counter, and when.
    pub counts: Option<FxHashMap<Name, (Value, u64)>>,
}

#[derive(Clone)]
pub(super) struct Entry {
    /// The fact's value. `None` marks an erased initial fact, which must not come back in the next
    /// scene.
    pub value: Option<Value>,
    /// The serial number of the last write, or 0 for a value that came from the initial facts.
    pub written_at: u64,
    pub has_initial: bool,
    pub expiry: Option<TimerKey>,
    /// How many more turns the fact lasts, if its lifetime is in turns.
    pub turns: Option<u32>,
}

impl Store {
    pub fn get(&self, fact: &Name) -> Option<&Value> {
        self.entries.get(fact)?.value.as_ref()
    }

    /// Returns how much was added to a fact while the actor waited for its id. Returns `None` if
    /// the fact was set outright, or if the actor is not waiting.
    pub fn counted(&self, fact: &Name) -> Option<Value> {
        let counts = self.counts.as_ref()?;
        match self.entries.get(fact).filter(|entry| entry.written_at > self.copied_at) {
            Some(entry) => {
                counts.get(fact).filter(|it| it.1 == entry.written_at).map(|it| it.0.clone())
            }
            None => Some(Value::Int(0)),
        }
    }

    /// Changes a fact in a copy of a store, which has no timers to keep in step.
    pub fn preview(&mut self, fact: &Name, value: Option<Value>) {
        self.entries.insert(
            fact.clone(),
            Entry { value, written_at: 0, has_initial: false, expiry: None, turns: None },
        );
    }

    pub fn note_count(&mut self, fact: &Name, count: Value) {
        if let Some((counts, entry)) = self.counts.as_mut().zip(self.entries.get(fact)) {
            counts.insert(fact.clone(), (count, entry.written_at));
        }
    }

    fn retain(&mut self, timeline: &mut Timeline, keep: impl Fn(&Entry) -> bool) {
        for (_, dropped) in self.entries.extract_if(|_, entry| !keep(entry)) {
            timeline.cancel(dropped.expiry);
        }
    }

    fn fill_in_initial(&mut self) {
        for (name, value) in &self.initial {
            let fresh = Entry {
                value: Some(value.clone()),
                written_at: 0,
                has_initial: true,
                expiry: None,
                turns: None,
            };
            self.entries.entry(name.clone()).or_insert(fresh).has_initial = true;
        }
    }
}

impl Engine {
    pub fn add_store(&mut self, id: StoreId) {
        let created_at = self.timeline.next_serial();
        self.stores.entry(id).or_insert(Store { created_at, ..Store::default() });
    }

    pub fn remove_store(&mut self, id: StoreId) {
        for entry in
            self.stores.remove(&id).into_iter().flat_map(|s| s.entries.into_inner().into_values())
        {
            self.timeline.cancel(entry.expiry);
        }
    }

    /// Moves the world's facts to another store.
    pub fn set_world_store(&mut self, id: StoreId) {
        let previous = std::mem::replace(&mut self.world, id);
        self.carry_facts(previous, id);
        self.touch_all();
    }

    pub fn world_store(&self) -> StoreId {
        self.world
    }

    /// A quiet store changes without a [`Event::FactChanged`].
    pub fn set_quiet(&mut self, id: StoreId, is_quiet: bool) {
        if let Some(store) = self.stores.get_mut(&id) {
            store.is_quiet = is_quiet;
        }
    }

    /// Ends the store's being quiet. Returns false, and changes nothing, if the fact is bound.
    #[inline]
    pub fn wake_store_unless_bound(&mut self, id: StoreId, fact: &Name) -> bool {
        let store = self.stores.get_mut(&id);
        let unbound = store.filter(|it| it.bound.is_empty() || !it.bound.contains(fact));
        unbound.map(|store| store.is_quiet = false).is_some()
    }

    /// Sets the store's initial facts. Values that were written or remembered win over them.
    pub fn set_initial_facts(&mut self, id: StoreId, facts: Vec<(Name, Value)>) {
        if let Some(store) = self.stores.get_mut(&id) {
            store.initial = facts;
            store.entries.retain(|_, entry| entry.written_at != 0);
            store.fill_in_initial();
            let names: Vec<Name> = store.initial.iter().map(|(name, _)| name.clone()).collect();
            names.iter().for_each(|name| self.touch(name));
        }
    }

    /// Sets a fact, or erases it if `value` is `None`. A lifetime of zero is for ever.
    pub fn write_fact(&mut self, id: StoreId, name: Name, value: Option<Value>, lifetime: Time) {
        if self.write_fact_quietly(id, &name, value.clone(), lifetime) {
            self.events.push(Event::FactChanged { store: id, name, value });
        }
    }

    /// Works like [`Self::write_fact`] without the event, for a host that knows that nobody
    /// listens. Returns whether there would have been an event.
    pub fn write_fact_quietly(
        &mut self,
        id: StoreId,
        name: &Name,
        value: Option<Value>,
        lifetime: Time,
    ) -> bool {
        if !self.fact_watchers.is_empty() && differ(self.stored_fact(id, name), value.as_ref()) {
            self.touch(name);
        }
        let Some(store) = self.stores.get_mut(&id) else { return false };
        let expiry = (value.is_some() && !lifetime.is_zero()).then(|| {
            let due = self.timeline.now() + lifetime;
            self.timeline.expire(due, id, name.clone())
        });
        let written_at = self.timeline.next_serial();
        let Some(entry) = store.entries.get_mut(name) else {
            let entry = value.map(|it| Entry {
                value: Some(it),
                written_at,
                has_initial: false,
                expiry,
                turns: None,
            });
            return entry.map(|it| store.entries.insert(name.clone(), it)).is_some()
                && !store.is_quiet;
        };
        let has_changed = differ(entry.value.as_ref(), value.as_ref());
        self.timeline.cancel(std::mem::replace(&mut entry.expiry, expiry));
        (entry.value, entry.written_at, entry.turns) = (value, written_at, None);
        if entry.value.is_none() && !entry.has_initial {
            store.entries.remove(name);
        }
        has_changed && !store.is_quiet
    }

    pub fn stored_fact(&self, id: StoreId, fact: &Name) -> Option<&Value> {
        self.stores.get(&id)?.get(fact)
    }

    /// Returns a stored fact as rules read it, or else its default.
    pub fn stored_or_default(&self, id: StoreId, fact: &Name) -> Option<Value> {
        let value = self.stored_fact(id, fact).or_else(|| self.catalog.default_of(fact))?;
        Some(self.catalog.as_declared(fact, value).unwrap_or_else(|| value.clone()))
    }

    /// Returns how long it is until a stored fact expires, or `None` if it never does.
    pub fn lifetime_left(&self, id: StoreId, fact: &Name) -> Option<Span> {
        let entry = self.stores.get(&id)?.entries.get(fact)?;
        let seconds = || Some(Span::Seconds(entry.expiry?.due - self.now()));
        entry.turns.map(Span::Turns).or_else(seconds)
    }

    /// Returns the stored facts whose folded names start with `prefix`, in order of name.
    pub fn facts_under(&self, id: StoreId, prefix: &str) -> Vec<(&Name, &Value)> {
        let entries = self.stores.get(&id).into_iter().flat_map(|store| store.entries.iter());
        let under = entries.filter(|(name, _)| name.folded().starts_with(prefix));
        let mut facts: Vec<_> =
            under.filter_map(|(name, entry)| Some((name, entry.value.as_ref()?))).collect();
        facts.sort_by_key(|&(name, _)| name);
        facts
    }

    /// Returns the names of a store's facts, stored and bound.
    pub fn fact_names(&self, id: StoreId) -> BTreeSet<Name> {
        let Some(store) = self.stores.get(&id) else { return BTreeSet::new() };
        let stored = store.entries.iter().filter(|(_, entry)| entry.value.is_some());
        stored.map(|(name, _)| name).chain(&store.bound).cloned().collect()
    }

    /// Returns the stored facts that no binding hides.
    pub fn stored_facts(&self, id: StoreId) -> Vec<(Name, Value)> {
        let unbound = self.fact_names(id).into_iter().filter(|name| !self.is_bound(id, name));
        unbound
            .filter_map(|name| Some((name.clone(), self.stored_fact(id, &name)?.clone())))
            .collect()
    }

    /// Sets whether the host computes this fact. Returns whether the fact was bound before.
    pub fn set_bound(&mut self, id: StoreId, fact: &Name, bound: bool) -> bool {
        self.stores.get_mut(&id).is_some_and(|store| {
            if bound { !store.bound.insert(fact.clone()) } else { store.bound.remove(fact) }
        })
    }

    pub fn is_bound(&self, id: StoreId, fact: &Name) -> bool {
        self.stores
            .get(&id)
            .is_some_and(|store| !store.bound.is_empty() && store.bound.contains(fact))
    }

    /// Copies a store's facts for [`Self::recall_facts`], and notes when the copy was made.
    pub(super) fn copy_facts(&mut self, id: StoreId) -> Entries {
        let Some(store) = self.stores.get_mut(&id) else { return Entries::default() };
        store.copied_at = self.timeline.next_serial();
        store.entries.clone()
    }

    /// Merges copied facts into a store. Facts written since the store was last copied win over
    /// them, and they win over the initial facts.
    pub(super) fn recall_facts(&mut self, id: StoreId, copied: Entries) {
        let Some(store) = self.stores.get_mut(&id) else { return };
        let copied_at = store.copied_at;
        store.retain(&mut self.timeline, |entry| entry.written_at > copied_at);
        let mut copied: Vec<_> = copied.into_inner().into_iter().collect();
        copied.sort_by(|a, b| a.0.cmp(&b.0));
        for (name, mut entry) in copied {
            let due = entry.expiry.take().map(|key| key.due);
            entry.value.take_if(|_| due.is_some_and(|due| due <= self.timeline.now()));
            if store.entries.contains_key(&name) || (entry.value.is_none() && !entry.has_initial) {
                continue;
            }
            let due = due.filter(|_| entry.value.is_some());
            entry.expiry = due.map(|due| self.timeline.expire(due, id, name.clone()));
            entry.written_at = self.timeline.next_serial();
            store.counts_turns |= entry.turns.is_some();
            store.entries.insert(name, entry);
        }
        store.fill_in_initial();
    }

    /// Drops the facts that `keep` refuses, without an event. Initial facts take their places.
    pub(super) fn retain_facts(&mut self, id: StoreId, keep: impl Fn(&Entry) -> bool) {
        let Some(store) = self.stores.get_mut(&id) else { return };
        store.retain(&mut self.timeline, keep);
        store.fill_in_initial();
    }

    /// Hands an owner's facts from its old store to its new one.
    pub fn carry_facts(&mut self, from: StoreId, to: StoreId) {
        let copied = self.copy_facts(from);
        self.recall_facts(to, copied);
    }

    pub(super) fn restore_initial_facts(&mut self) {
        let mut stores: Vec<_> = self.stores.iter().map(|(&id, it)| (it.created_at, id)).collect();
        stores.sort_by_key(|&(created_at, _)| created_at);
        stores.into_iter().for_each(|(_, id)| self.replace_facts(id, Entries::default()));
    }

    /// Leaves the store with only these facts and the initial ones, and queues an event for each
    /// change.
    pub(super) fn replace_facts(&mut self, id: StoreId, entries: Entries) {
        let old = self.copy_facts(id);
        self.recall_facts(id, entries);
        let Some(store) = self.stores.get(&id).filter(|store| !store.is_quiet) else { return };
        for name in old.keys().chain(store.entries.keys()).collect::<BTreeSet<_>>() {
            let value = store.get(name);
            if differ(old.get(name).and_then(|entry| entry.value.as_ref()), value) {
                let (name, value) = (name.clone(), value.cloned());
                self.events.push(Event::FactChanged { store: id, name, value });
            }
        }
    }
}

fn differ(old: Option<&Value>, new: Option<&Value>) -> bool {
    match (old, new) {
        (Some(old), Some(new)) => !old.is_identical(new),
        _ => old.is_some() != new.is_some(),
    }
}
