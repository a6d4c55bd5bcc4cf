//! Writes the engine's state as a save.

use std::any::Any;

use rustc_hash::FxHashMap;

use super::exact::Exact;
use super::format::{self, ByName, Generator, Save, Sorted};
use super::{Compact, Packed, SAVE_VERSION, Stored, VERSION_KEY};
use crate::engine::Engine;
use crate::engine::facts::Entries;
use crate::engine::history::{History, Sections};
use crate::engine::memory::MemoryData;
use crate::engine::plans::{Plans, Unclaimed};
use crate::layer::Section;
use crate::{Name, Time};

type Store = fn(&dyn Section) -> Result<Stored, String>;

/// A copy of all that a save holds. The rest of the work needs no engine, so a thread that saves
/// holds the game up only while it takes this copy.
pub struct SaveCopy {
    now: Time,
    /// The save without its `actors` and `layers`, which come from the next two fields.
    save: Save,
    memories: Vec<(Name, MemoryData)>,
    sections: Sections,
    compact: Vec<(String, Box<dyn Compact>)>,
}

impl SaveCopy {
    /// Returns the save as JSON. Apart from the version, it has no numbers, so that it passes
    /// through Godot's JSON unharmed.
    pub fn into_json(self) -> Result<serde_json::Value, String> {
        let save = self.complete(|section| section.to_json().map(Stored::Json))?;
        let mut save = serde_json::to_value(save).map_err(|error| error.to_string())?;
        save[VERSION_KEY] = SAVE_VERSION.into();
        Ok(save)
    }

    pub fn into_packed(mut self) -> Result<Packed, String> {
        let sections = std::mem::take(&mut self.compact);
        sections.iter().for_each(|(layer, _)| _ = self.sections.remove(layer.as_str()));
        let save = self.complete(|section| section.to_packed().map(Stored::Packed))?;
        let rest = rmp_serde::to_vec_named(&save).map_err(|error| error.to_string())?;
        Ok(Packed { sections, rest })
    }

    fn complete(mut self, store: Store) -> Result<Save, String> {
        let (writer, mut save) = (Writer { now: self.now }, self.save);
        save.layers = layers(&self.sections, store)?;
        save.actors.0.reserve(self.memories.len());
        let order = in_order(self.memories.iter().map(|(id, _)| id).collect());
        for place in order {
            let (id, data) = &mut self.memories[place];
            save.actors.0.push((Exact(id.clone()), writer.actor(data, store)?));
        }
        Ok(save)
    }
}

/// Returns the indices of the names, in an order that is the same on every platform.
fn in_order(names: Vec<&Name>) -> Vec<usize> {
    // Most names differ within eight bytes, which compare as one number.
    let start = |name: &Name| {
        name.as_str().bytes().take(8).fold(0, |start: u64, byte| start << 8 | u64::from(byte))
    };
    let keys = names.iter().enumerate().map(|(place, name)| (start(name), name.as_str(), place));
    let mut keys = Vec::from_iter(keys);
    keys.sort_unstable();
    keys.iter().map(|&(.., place)| place).collect()
}

fn layers(sections: &Sections, store: Store) -> Result<format::Layers, String> {
    let mut layers = format::Layers::new();
    for (layer, section) in sections {
        layers.insert(layer.to_string(), store(&**section)?);
    }
    Ok(layers)
}

impl Engine {
    pub fn save_state(&self) -> Result<serde_json::Value, String> {
        self.copy_for_save()?.into_json()
    }

    pub fn save_packed(&self) -> Result<Packed, String> {
        self.copy_for_save()?.into_packed()
    }

    pub fn copy_for_save(&self) -> Result<SaveCopy, String> {
        let (mut memories, mut strangers) = (self.memories_for_save(), self.unremembered_plans());
        let plans = memories.iter_mut().map(|(_, it)| &mut it.plans);
        let plans = plans.chain(strangers.iter_mut().map(|it| &mut it.plans));
        let mut orders = Vec::from_iter(plans.flat_map(Plans::orders));
        orders.sort();
        orders.into_iter().zip(0..).for_each(|(order, place)| *order = place);

        let writer = Writer { now: self.now() };
        let generator =
            serde_json::to_value(&self.chance.generator).and_then(serde_json::from_value);
        let Generator::<u64> { state, increment } = generator.map_err(|error| error.to_string())?;
        let world = self.stores.get(&self.world).map(|store| writer.facts(&store.entries));
        let save = Save {
            clock: Exact(self.clock()),
            clock_remainder: Exact(self.timeline.remainder),
            generator: Generator { state: Exact(state), increment: Exact(increment) },
            world: world.unwrap_or(Sorted(Vec::new())),
            history: writer.history(&self.history),
            concepts: writer.ages(&self.concepts_started),
            actors: Sorted(Vec::new()),
            layers: format::Layers::new(),
            strangers: strangers.into_iter().map(stranger).collect(),
            unfinished: self.unfinished(),
            wordings: self.wordings(),
            conversations: self.saved_conversations(),
            postponed: self.saved_postponed(),
        };
        let sections = self.history.sections.clone();
        let compact = self.layers.iter().filter_map(|slot| {
            let world: &dyn Any = &**sections.get(slot.kind.name)?;
            Some((slot.kind.name.to_owned(), slot.layer.compact(world)?))
        });
        Ok(SaveCopy { now: writer.now, save, memories, compact: compact.collect(), sections })
    }
}

fn stranger(Unclaimed { name, place, plans, .. }: Unclaimed) -> format::Stranger {
    let Plans { lines, follow_ups, waiting } = plans;
    format::Stranger { name: Exact(name), place: Exact(place as u32), lines, follow_ups, waiting }
}

struct Writer {
    now: Time,
}

impl Writer {
    fn remaining(&self, due: Time) -> Option<Exact<Time>> {
        (due >= self.now).then(|| Exact(due - self.now))
    }

    fn ages(&self, moments: &FxHashMap<Name, Time>) -> ByName<Exact<Time>> {
        moments.iter().map(|(name, &at)| (Exact(name.clone()), Exact(self.now - at))).collect()
    }

    fn facts(&self, entries: &Entries) -> Sorted<format::Fact> {
        let entries = Vec::from_iter(entries.iter());
        let order = in_order(entries.iter().map(|(name, _)| *name).collect());
        let mut sorted = Vec::with_capacity(entries.len());
        sorted.extend(order.into_iter().filter_map(|place| {
            let (name, entry) = entries[place];
            let due = entry.expiry.map(|key| key.due);
            let value = entry.value.clone().filter(|_| due.is_none_or(|due| due > self.now));
            let lasts = due.filter(|_| value.is_some()).and_then(|due| self.remaining(due));
            let fact = format::Fact {
                value: value.map(Exact),
                lasts,
                turns: entry.turns.map(Exact),
                has_initial: entry.has_initial,
            };
            (fact.value.is_some() || fact.has_initial).then(|| (Exact(name.clone()), fact))
        }));
        Sorted(sorted)
    }

    fn history(&self, history: &History) -> format::History {
        let rounds = history.rounds.iter().map(|(group, round)| {
            let played = round.played.iter().cloned().map(Exact).collect();
            (
                Exact(group.clone()),
                format::Round { played, latest: round.latest.clone().map(Exact) },
            )
        });
        format::History {
            rules: self.ages(&history.rules),
            lines: self.ages(&history.lines),
            rounds: rounds.collect(),
            silent_for: history.silent_since.map(|since| Exact(self.now - since)),
        }
    }

    fn actor(&self, data: &mut MemoryData, store: Store) -> Result<format::Actor, String> {
        let Plans { lines, follow_ups, waiting } = std::mem::take(&mut data.plans);
        let MemoryData { facts, history, idles_at, .. } = &*data;
        let cooldowns =
            history.countdowns.iter().map(|(rule, it)| (Exact(rule.clone()), Exact(it.turns)));
        Ok(format::Actor {
            cooldowns: cooldowns.collect(),
            layers: layers(&history.sections, store)?,
            facts: self.facts(facts),
            history: self.history(history),
            idles_in: idles_at.and_then(|due| self.remaining(due)),
            follow_ups,
            lines,
            waiting,
        })
    }
}
