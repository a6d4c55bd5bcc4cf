//! Writes the engine's state as a save.

use rustc_hash::FxHashMap;

use super::exact::Exact;
use super::format::{self, ByName, Generator, Save};
use super::{Packed, SAVE_VERSION, Stored, VERSION_KEY};
use crate::engine::Engine;
use crate::engine::facts::Entries;
use crate::engine::history::{History, Sections};
use crate::engine::memory::MemoryData;
use crate::engine::plans::{Plans, Unclaimed};
use crate::layer::Section;
use crate::{Name, Time};

type Store = fn(&dyn Section) -> Result<Stored, String>;

impl Engine {
    /// Returns the save as JSON. Apart from the version, it has no numbers, so that it passes
    /// through Godot's JSON unharmed.
    pub fn save_state(&self) -> Result<serde_json::Value, String> {
        let save = self.save(|section| section.to_json().map(Stored::Json))?;
        let mut save = serde_json::to_value(save).map_err(|error| error.to_string())?;
        save[VERSION_KEY] = SAVE_VERSION.into();
        Ok(save)
    }

    pub fn save_packed(&self) -> Result<Packed, String> {
        let save = self.save(|section| section.to_packed().map(Stored::Packed))?;
        rmp_serde::to_vec_named(&save).map(Packed).map_err(|error| error.to_string())
    }

    fn save(&self, store: Store) -> Result<Save, String> {
        let (mut memories, mut strangers) = (self.memories_for_save(), self.unremembered_plans());
        let plans = memories.iter_mut().map(|(_, it)| &mut it.plans);
        let plans = plans.chain(strangers.iter_mut().map(|it| &mut it.plans));
        let mut orders = Vec::from_iter(plans.flat_map(Plans::orders));
        orders.sort();
        orders.into_iter().zip(0..).for_each(|(order, place)| *order = place);

        let writer = Writer { now: self.now(), store };
        let generator =
            serde_json::to_value(&self.chance.generator).and_then(serde_json::from_value);
        let Generator::<u64> { state, increment } = generator.map_err(|error| error.to_string())?;
        let world = self.stores.get(&self.world).map(|store| writer.facts(&store.entries));
        let actors = memories.into_iter().map(|(id, it)| Ok((Exact(id), writer.actor(it)?)));
        Ok(Save {
            clock: Exact(self.clock()),
            clock_remainder: Exact(self.timeline.remainder),
            generator: Generator { state: Exact(state), increment: Exact(increment) },
            world: world.unwrap_or_default(),
            history: writer.history(&self.history),
            concepts: writer.ages(&self.concepts_started),
            actors: actors.collect::<Result<_, String>>()?,
            layers: writer.layers(&self.history.sections)?,
            strangers: strangers.into_iter().map(stranger).collect(),
            unfinished: self.unfinished(),
            wordings: self.wordings(),
            conversations: self.saved_conversations(),
            postponed: self.saved_postponed(),
        })
    }
}

fn stranger(Unclaimed { name, place, plans, .. }: Unclaimed) -> format::Stranger {
    let Plans { lines, follow_ups, waiting } = plans;
    format::Stranger { name: Exact(name), place: Exact(place as u32), lines, follow_ups, waiting }
}

struct Writer {
    now: Time,
    store: Store,
}

impl Writer {
    fn remaining(&self, due: Time) -> Option<Exact<Time>> {
        (due >= self.now).then(|| Exact(due - self.now))
    }

    fn ages(&self, moments: &FxHashMap<Name, Time>) -> ByName<Exact<Time>> {
        moments.iter().map(|(name, &at)| (Exact(name.clone()), Exact(self.now - at))).collect()
    }

    fn facts(&self, entries: &Entries) -> ByName<format::Fact> {
        let facts = entries.iter().filter_map(|(name, entry)| {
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
        });
        facts.collect()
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

    fn layers(&self, sections: &Sections) -> Result<format::Layers, String> {
        sections.iter().map(|(layer, it)| Ok((layer.to_string(), (self.store)(&**it)?))).collect()
    }

    fn actor(&self, data: MemoryData) -> Result<format::Actor, String> {
        let MemoryData { facts, history, idles_at, plans: Plans { lines, follow_ups, waiting } } =
            data;
        let cooldowns =
            history.countdowns.iter().map(|(rule, it)| (Exact(rule.clone()), Exact(it.turns)));
        Ok(format::Actor {
            cooldowns: cooldowns.collect(),
            layers: self.layers(&history.sections)?,
            facts: self.facts(&facts),
            history: self.history(&history),
            idles_in: idles_at.and_then(|due| self.remaining(due)),
            follow_ups,
            lines,
            waiting,
        })
    }
}
