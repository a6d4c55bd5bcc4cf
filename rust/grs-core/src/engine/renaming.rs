//! Brings all that is remembered into line with sheets in which things have been renamed or
//! reworded. It runs at each load of a save and of a database, so their order does not matter.

use std::any::Any;
use std::cell::LazyCell;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::Entries;
use super::history::History;
use super::loading::Loaded;
use super::memory::{Memory, MemoryData};
use super::saves::format::{ByName, Line};
use super::{Engine, Exact};
use crate::database::{
    NameKind, Passage, Renames, Wording, pair_up, rule_of_silent_key, silent_key,
};
use crate::{ActorId, Name, StoreId};

/// The wordings of once-only lines that pay and have no `id`, by group or node, from when one of
/// them was spent. They identify a reworded line where no build could compare the sheets with
/// earlier ones, as in a mod.
pub(crate) type Wordings = ByName<ByName<(Exact<Name>, Exact<Name>)>>;

/// Renames a map's keys. Where both names have an entry, the present name's entry stays.
fn rekey<T>(map: &mut FxHashMap<Name, T>, kind: NameKind, renames: &Renames) {
    let mut moved = Vec::from_iter(map.extract_if(|name, _| renames.of(kind, name) != *name));
    moved.sort_by(|a, b| a.0.cmp(&b.0));
    for (name, value) in moved {
        map.entry(renames.of(kind, &name)).or_insert(value);
    }
}

/// Renames the spent rules and lines. A row of dialog is spent as a line if it has words and as a
/// rule if not, so an entry may move between the two.
fn rename_spent(History { rules, lines, .. }: &mut History, renames: &Renames) {
    rekey(lines, NameKind::Line, renames);
    let silenced = lines.extract_if(|key, _| rule_of_silent_key(key).is_some());
    rules.extend(silenced.filter_map(|(key, at)| Some((rule_of_silent_key(&key)?, at))));
    rekey(rules, NameKind::Rule, renames);
    rules.retain(|rule, at| {
        let key = renames.of(NameKind::Line, &silent_key(rule));
        let is_silent = rule_of_silent_key(&key).is_some();
        lines.extend((!is_silent).then_some((key, *at)));
        is_silent
    });
}

impl Renames {
    pub fn update(&self, kind: NameKind, name: &mut Exact<Name>) {
        name.0 = self.of(kind, &name.0);
    }

    /// Renames a saved map's keys. Where both names have an entry, the present name's entry stays.
    pub fn update_keys<T>(&self, map: &mut ByName<T>, present: impl Fn(&Self, &Name) -> Name) {
        let moved = Vec::from_iter(map.extract_if(.., |name, _| present(self, &name.0) != name.0));
        for (name, value) in moved {
            map.entry(Exact(present(self, &name.0))).or_insert(value);
        }
    }

    pub fn update_facts<T>(&self, facts: &mut ByName<T>) {
        self.update_keys(facts, |it, name| it.of(NameKind::Fact, name));
    }
}

impl Line {
    pub(crate) fn rename(&mut self, renames: &Renames) {
        renames.update(NameKind::Concept, &mut self.concept);
        renames.update(NameKind::Rule, &mut self.rule);
        let keys = self.via.iter_mut().chain([&mut self.id]);
        keys.for_each(|key| renames.update(NameKind::Line, key));
        renames.update_facts(&mut self.facts);
    }
}

pub(super) fn rename_facts(facts: &mut Entries, renames: &Renames) {
    // An erased fact is not carried over to its new name.
    facts.retain(|name, it| it.value.is_some() || renames.of(NameKind::Fact, name) == *name);
    rekey(facts, NameKind::Fact, renames);
}

impl Engine {
    pub fn renames(&self) -> &Renames {
        &self.renames
    }

    /// Returns the once-only lines that pay and have no `id`, of one group or node.
    fn paying_lines(&self, family: &Name) -> Option<&[Passage]> {
        let last = self.databases.values().rev().find_map(|it| it.paying_lines().get(family))?;
        (!last.is_empty()).then_some(last)
    }

    fn histories(&self) -> impl Iterator<Item = &History> {
        let parked = self.memories.values().filter_map(|memory| match memory {
            Memory::Parked(data) => Some(&*data.history),
            Memory::HeldBy(_) => None,
        });
        self.actors.values().map(|actor| &*actor.history).chain(parked).chain([&self.history])
    }

    /// Returns the wordings to save: those of the loaded sheets, and those that an earlier save had
    /// for sheets that are not loaded.
    pub(super) fn wordings(&self) -> Wordings {
        self.wordings_in(&Vec::from_iter(self.databases.values()))
    }

    /// Works like [`Self::wordings`], but leaves out the loaded groups and nodes that these
    /// databases do not have.
    pub(super) fn wordings_in(&self, databases: &[&Loaded]) -> Wordings {
        let keys = || {
            self.histories().flat_map(|history| {
                history.lines.keys().chain(history.rounds.values().flat_map(|round| &round.played))
            })
        };
        let spent = LazyCell::new(|| FxHashSet::from_iter(keys()));
        let databases = keys().take(1).flat_map(|_| databases);
        let mut wordings = self.absent_wordings.clone();
        for family in databases.flat_map(|it| it.paying_lines().keys()) {
            let Some(passages) = self.paying_lines(family) else { continue };
            let lines = passages.iter().filter_map(|it| Some((&it.line.as_ref()?.1, &it.wording)));
            if lines.clone().any(|(key, _)| spent.contains(key)) {
                let saved = |(key, it): (&Name, &Wording)| {
                    (
                        Exact(key.clone()),
                        (Exact(Name::new(&it.text)), Exact(Name::new(&it.substance))),
                    )
                };
                wordings.insert(Exact(family.clone()), lines.map(saved).collect());
            }
        }
        wordings
    }

    /// Returns the sheets' renames, plus one for each line that has been reworded since `earlier`.
    pub(super) fn renames_since(&mut self, earlier: Wordings) -> Renames {
        let (mut renames, mut absent) = (Renames::clone(&self.renames), Wordings::new());
        for (family, lines) in earlier {
            let Some(passages) = self.paying_lines(&self.renames.of(NameKind::Group, &family.0))
            else {
                absent.insert(family, lines);
                continue;
            };
            let mut gone =
                BTreeMap::from_iter(lines.into_iter().map(|(key, (text, substance))| {
                    let wording =
                        Wording { text: text.0.to_string(), substance: substance.0.to_string() };
                    (self.renames.of(NameKind::Line, &key.0), wording)
                }));
            let mut new = Vec::from_iter(
                passages.iter().filter_map(|it| Some((&it.line.as_ref()?.1, &it.wording))),
            );
            new.retain(|(key, _)| gone.remove(key).is_none());
            let (keys, old): (Vec<_>, Vec<_>) =
                gone.iter().map(|(key, it)| (key, it.with_present_names(&self.renames))).unzip();
            let now =
                Vec::from_iter(new.iter().map(|(_, it)| it.with_present_names(&self.renames)));
            for (from, to) in pair_up(&old, &now) {
                renames.add_line(keys[from], new[to].0);
            }
        }
        self.absent_wordings = absent;
        renames
    }

    pub(super) fn rename_history(&self, history: &mut History, renames: &Renames) {
        rename_spent(history, renames);
        rekey(&mut history.countdowns, NameKind::Rule, renames);
        rekey(&mut history.rounds, NameKind::Group, renames);
        for round in history.rounds.values_mut() {
            round.played = round.played.iter().map(|key| renames.of(NameKind::Line, key)).collect();
            round.latest = round.latest.as_ref().map(|key| renames.of(NameKind::Line, key));
        }
        for slot in &self.layers {
            if let Some(section) = history.sections.get_mut(slot.kind.name) {
                slot.layer.rename(&mut **section as &mut dyn Any, renames);
            }
        }
    }

    pub(super) fn rename_memory_data(&self, data: &mut MemoryData, renames: &Renames) {
        rename_facts(&mut data.facts, renames);
        self.rename_history(&mut data.history, renames);
        data.plans.rename(renames);
    }

    fn rename_store(&mut self, id: StoreId, renames: &Renames) {
        let Some(store) = self.stores.get(&id) else { return };
        let mut written = store.entries.clone();
        written.retain(|_, entry| entry.written_at != 0);
        if written.keys().any(|name| renames.of(NameKind::Fact, name) != *name) {
            rename_facts(&mut written, renames);
            self.replace_facts(id, written);
        }
    }

    /// Applies renames to the state that belongs to no one actor, except for the world's facts.
    pub(super) fn rename_world(&mut self, renames: &Renames) {
        let mut history = std::mem::take(&mut self.history);
        self.rename_history(&mut history, renames);
        self.history = history;
        rekey(&mut self.concepts_started, NameKind::Concept, renames);
        self.rename_unclaimed_plans(renames);
        self.rename_unfinished(renames);
        self.rename_conversations(renames);
    }

    /// Applies renames to all state. It is for a database that is loaded after the save, or that
    /// replaces another in play.
    pub(super) fn rename_all(&mut self, renames: &Renames) {
        if renames.is_empty() {
            return;
        }
        self.rename_world(renames);
        self.rename_store(self.world, renames);
        let mut memories = std::mem::take(&mut self.memories);
        for memory in memories.values_mut() {
            if let Memory::Parked(data) = memory {
                self.rename_memory_data(data, renames);
            }
        }
        self.memories = memories;
        let mut ids = Vec::from_iter(self.actors.iter().map(|(&id, it)| (it.arrival, id)));
        ids.sort_by_key(|&(arrival, ActorId(id))| (arrival, id));
        for (_, id) in ids {
            let Some(actor) = self.actors.get_mut(&id) else { continue };
            actor.suspended.rename(renames);
            let (mut history, store) = (std::mem::take(&mut actor.history), actor.store);
            self.rename_history(&mut history, renames);
            self.actors.get_mut(&id).map(|actor| actor.history = history).unwrap_or_default();
            self.rename_store(store, renames);
        }
        self.rename_memories(renames);
    }
}
