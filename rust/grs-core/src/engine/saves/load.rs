//! Loads a save into the engine. All that can fail happens before anything changes.

use std::collections::BTreeMap;

use rand_pcg::Pcg32;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::exact::Exact;
use super::format::{self, ByName, Generator, Save, Sorted};
use super::{Packed, SAVE_VERSION, SaveError, Stored, VERSION_KEY, bytes, damaged};
use crate::database::NameKind;
use crate::engine::Engine;
use crate::engine::agenda::Agenda;
use crate::engine::countdown::Countdown;
use crate::engine::facts::{Entries, Entry};
use crate::engine::history::{History, Round, Sections};
use crate::engine::memory::MemoryData;
use crate::engine::plans::{LastLoad, Plans, Unclaimed};
use crate::engine::renaming::rename_facts;
use crate::engine::timeline::TimerKey;
use crate::layer::{LayerKind, SectionReader, unread};
use crate::{Name, Time};

impl Engine {
    /// Loads a save from JSON. It interrupts every response, and resumes those of the save. Actors
    /// that are not remembered keep their own facts.
    pub fn load_state(&mut self, state: Json) -> Result<(), SaveError> {
        self.apply_save(parse(state)?)
    }

    /// Works like [`Self::load_state`], for a save that was kept as bytes.
    pub fn load_packed(&mut self, packed: &Packed) -> Result<(), SaveError> {
        let mut save: Save = bytes::unpack(&packed.rest).map_err(|cause| damaged(".", &cause))?;
        for (layer, section) in &packed.sections {
            let mut bytes = Vec::new();
            section.write(&mut bytes);
            save.layers.insert(layer.clone(), Stored::Compact(bytes));
        }
        self.apply_save(save)
    }

    fn apply_save(&mut self, save: Save) -> Result<(), SaveError> {
        let (random, reader) = (generator(&save)?, Reader { now: self.now() });
        if save.clock_remainder.0.abs() > 1e-5 {
            return Err(damaged("clock_remainder", "expected less than a tick"));
        }
        let sections = self.read_sections("layers", &save.layers, |it| it.read_world_section)?;
        let actors = save.actors.0.into_iter().map(|(Exact(id), actor)| {
            let place = format!("actors.{id}.layers");
            let sections = self.read_sections(&place, &actor.layers, |it| it.read_actor_section)?;
            Ok((id, reader.actor(actor, sections)))
        });
        let mut actors = actors.collect::<Result<Vec<_>, _>>()?;
        let mut strangers = Vec::from_iter(save.strangers.into_iter().map(stranger));
        let plans = actors.iter_mut().map(|(_, it)| &mut it.plans);
        let plans = plans.chain(strangers.iter_mut().map(|it| &mut it.plans));
        let mut orders = Vec::from_iter(plans.flat_map(Plans::orders));
        orders.sort();
        if !orders.is_sorted_by(|a, b| a < b) {
            return Err(damaged("actors", "two follow-ups have the same order"));
        }

        self.stop_all_and_load_conversations(save.conversations, save.postponed);
        self.drop_suspended_plans(false);
        (self.backlog, self.chance.generator) = (None, random);
        self.timeline.set_clock(save.clock.0, save.clock_remainder.0);
        orders.into_iter().for_each(|order| *order = self.timeline.next_serial());
        self.plan_store.last_load =
            Some(LastLoad { at: reader.now, serial: self.timeline.next_serial() });
        self.plan_store.unclaimed = strangers;
        self.agenda = Agenda::default();
        self.agenda.loaded = save.unfinished;
        self.history = History { sections, ..reader.history(save.history) };
        self.concepts_started = reader.moments(save.concepts);

        let (renames, mut world) = (self.renames_since(save.wordings), reader.facts(save.world));
        if !renames.is_empty() {
            self.rename_world(&renames);
            rename_facts(&mut world, &renames);
            actors.iter_mut().for_each(|(_, it)| self.rename_memory_data(it, &renames));
        }
        let mut actors = BTreeMap::from_iter(actors.into_iter().map(|(id, it)| (Exact(id), it)));
        renames.update_keys(&mut actors, |it, id| it.of(NameKind::Character, id));
        self.replace_facts(self.world, world);
        self.replace_memories(actors.into_iter().map(|(id, it)| (id.0, it)).collect());
        self.refresh_conversations();
        self.refresh_layers();
        self.resume_soon();
        Ok(())
    }

    fn read_sections(
        &self,
        place: &str,
        layers: &format::Layers,
        reader: fn(&LayerKind) -> SectionReader,
    ) -> Result<Sections, SaveError> {
        let read = |(layer, stored): (&String, &Stored)| {
            let slot = self.layers.iter().find(|slot| slot.kind.name == layer);
            let section = slot.map_or_else(|| unread(stored), |slot| reader(slot.kind)(stored));
            let damaged = |cause| SaveError::Damaged { place: format!("{place}.{layer}"), cause };
            Ok((layer.clone().into(), section.map_err(damaged)?))
        };
        layers.iter().map(read).collect()
    }
}

fn parse(state: Json) -> Result<Save, SaveError> {
    if state.is_string() {
        return Err(SaveError::Unparsed);
    }
    let version = state.get(VERSION_KEY).ok_or(SaveError::NotASave)?.as_f64();
    match version.filter(|&version| version >= 1.0 && version.fract() == 0.0) {
        None => return Err(damaged(VERSION_KEY, "expected a whole number from 1")),
        Some(version) if version > f64::from(SAVE_VERSION) => {
            return Err(SaveError::Newer(version));
        }
        Some(_) => {}
    }
    serde_path_to_error::deserialize(state)
        .map_err(|error| damaged(&error.path().to_string(), &error.inner().to_string()))
}

fn stranger(
    format::Stranger { name, place, lines, follow_ups, waiting }: format::Stranger,
) -> Unclaimed {
    Unclaimed {
        name: name.0,
        place: place.0 as usize,
        after: 0,
        plans: Plans { lines, follow_ups, waiting },
    }
}

fn generator(save: &Save) -> Result<Pcg32, SaveError> {
    let generator =
        Generator { state: save.generator.state.0, increment: save.generator.increment.0 };
    let random = serde_json::to_value(&generator).and_then(serde_json::from_value).ok();
    let random = random.filter(|_| generator.increment % 2 == 1);
    random.ok_or_else(|| damaged("generator.increment", "expected an odd number"))
}

struct Reader {
    now: Time,
}

impl Reader {
    fn moments(&self, ages: ByName<Exact<Time>>) -> FxHashMap<Name, Time> {
        ages.into_iter().map(|(name, age)| (name.0, self.now - age.0)).collect()
    }

    fn facts(&self, facts: Sorted<format::Fact>) -> Entries {
        let entry = |fact: format::Fact| Entry {
            value: fact.value.map(|value| value.0),
            written_at: 0,
            has_initial: fact.has_initial,
            turns: fact.turns.map(|turns| turns.0),
            expiry: fact.lasts.map(|lasts| TimerKey::unscheduled(self.now + lasts.0)),
        };
        facts.0.into_iter().map(|(name, fact)| (name.0, entry(fact))).collect()
    }

    fn history(&self, history: format::History) -> History {
        let rounds = history.rounds.into_iter().map(|(group, round)| {
            let played = round.played.into_iter().map(|key| key.0).collect();
            (group.0, Round { played, latest: round.latest.map(|key| key.0) })
        });
        History {
            rules: self.moments(history.rules),
            lines: self.moments(history.lines),
            rounds: rounds.collect(),
            silent_since: history.silent_for.map(|age| self.now - age.0),
            ..History::default()
        }
    }

    fn actor(&self, actor: format::Actor, sections: Sections) -> MemoryData {
        let countdown = |turns: Exact<u32>| Countdown { turns: turns.0, started_at: 0 };
        let countdowns = actor.cooldowns.into_iter().map(|(rule, it)| (rule.0, countdown(it)));
        let countdowns = countdowns.collect();
        MemoryData {
            facts: self.facts(actor.facts),
            history: History { countdowns, sections, ..self.history(actor.history) }.into(),
            idles_at: actor.idles_in.map(|wait| self.now + wait.0),
            plans: Plans {
                lines: actor.lines,
                follow_ups: actor.follow_ups,
                waiting: actor.waiting,
            },
        }
    }
}
