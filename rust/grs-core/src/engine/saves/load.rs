//! From a save to the engine. All that can fail happens before anything changes.

use rand_pcg::Pcg32;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::exact::Exact;
use super::format::{self, ByName, Generator, Save};
use super::{SAVE_VERSION, SaveError, VERSION_KEY};
use crate::database::Target;
use crate::engine::Engine;
use crate::engine::countdown::Countdown;
use crate::engine::facts::{Entries, Entry};
use crate::engine::follow_ups::{LastLoad, Planned};
use crate::engine::history::{History, Round, Sections};
use crate::engine::memory::Recollection;
use crate::engine::timeline::TimerKey;
use crate::layer::{LayerKind, SectionReader, unread};
use crate::{Name, Time};

impl Engine {
    /// Interrupts every response. Actors that are not remembered keep their own state.
    pub fn load_state(&mut self, state: Json) -> Result<(), SaveError> {
        let (save, random) = parse(state)?;
        let of_world = self.read_sections("layers", &save.layers, |it| it.read_world_section)?;
        let sections = save.actors.iter().map(|(id, actor)| {
            let place = format!("actors.{}.layers", id.0);
            self.read_sections(&place, &actor.layers, |it| it.read_actor_section)
        });
        let sections = sections.collect::<Result<Vec<_>, _>>()?;
        self.stop_all();
        self.backlog = None;
        self.random = random;
        self.timeline.set_clock(save.clock.0, save.clock_remainder.0);

        let follow_ups = save.actors.values().flat_map(|actor| &actor.follow_ups);
        let mut orders: Vec<u64> = follow_ups.map(|it| it.order.0).collect();
        orders.sort_unstable();
        let serials =
            orders.into_iter().map(|order| (order, self.timeline.next_serial())).collect();
        let reader = Reader { now: self.timeline.now(), serials };
        self.last_load = Some(LastLoad { at: reader.now, serial: self.timeline.next_serial() });
        self.history = History { sections: of_world, ..reader.history(save.history) };
        self.concepts_started = reader.moments(save.concepts);
        self.replace_facts(self.world, reader.facts(save.world));
        let actors = save.actors.into_iter().zip(sections);
        self.replace_memories(
            actors.map(|((id, it), sections)| (id.0, reader.actor(it, sections))).collect(),
        );
        self.refresh_layers();
        Ok(())
    }

    fn read_sections(
        &self,
        place: &str,
        layers: &format::Layers,
        reader: fn(&LayerKind) -> SectionReader,
    ) -> Result<Sections, SaveError> {
        let read = |(layer, json): (&String, &Json)| {
            let slot = self.layers.iter().find(|slot| slot.kind.name == layer);
            let section = slot.map_or_else(|| unread(json), |slot| reader(slot.kind)(json));
            let damaged = |cause| SaveError::Damaged { place: format!("{place}.{layer}"), cause };
            Ok((layer.clone().into(), section.map_err(damaged)?))
        };
        layers.iter().map(read).collect()
    }
}

fn parse(state: Json) -> Result<(Save, Pcg32), SaveError> {
    let damaged =
        |place: &str, cause: &str| SaveError::Damaged { place: place.into(), cause: cause.into() };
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
    let save: Save = serde_path_to_error::deserialize(state)
        .map_err(|error| damaged(&error.path().to_string(), &error.inner().to_string()))?;
    if save.clock_remainder.0.abs() > 1e-5 {
        return Err(damaged("clock_remainder", "expected less than a tick"));
    }
    let mut orders = rustc_hash::FxHashSet::default();
    if !save.actors.values().flat_map(|it| &it.follow_ups).all(|it| orders.insert(it.order.0)) {
        return Err(damaged("actors", "two follow-ups have the same order"));
    }
    let generator =
        Generator { state: save.generator.state.0, increment: save.generator.increment.0 };
    let random = serde_json::to_value(&generator).and_then(serde_json::from_value).ok();
    let random = random.filter(|_| generator.increment % 2 == 1);
    Ok((save, random.ok_or_else(|| damaged("generator.increment", "expected an odd number"))?))
}

struct Reader {
    now: Time,
    /// A new serial number for each follow-up's order.
    serials: FxHashMap<u64, u64>,
}

impl Reader {
    fn moments(&self, ages: ByName<Exact<Time>>) -> FxHashMap<Name, Time> {
        ages.into_iter().map(|(name, age)| (name.0, self.now - age.0)).collect()
    }

    fn facts(&self, facts: ByName<format::Fact>) -> Entries {
        let entry = |fact: format::Fact| Entry {
            value: fact.value.map(|value| value.0),
            written_at: 0,
            has_initial: fact.has_initial,
            turns: fact.turns.map(|turns| turns.0),
            expiry: fact.lasts.map(|lasts| TimerKey::unscheduled(self.now + lasts.0)),
        };
        facts.into_iter().map(|(name, fact)| (name.0, entry(fact))).collect()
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

    fn actor(&self, actor: format::Actor, sections: Sections) -> Recollection {
        let countdown = |turns: Exact<u32>| Countdown { turns: turns.0, started_at: 0 };
        let countdowns = actor.cooldowns.into_iter().map(|(rule, it)| (rule.0, countdown(it)));
        let countdowns = countdowns.collect();
        Recollection {
            facts: self.facts(actor.facts),
            history: History { countdowns, sections, ..self.history(actor.history) },
            idles_at: actor.idles_in.map(|wait| self.now + wait.0),
            follow_ups: actor.follow_ups.into_iter().filter_map(|it| self.follow_up(it)).collect(),
        }
    }

    fn follow_up(&self, saved: format::FollowUp) -> Option<Planned> {
        Some(Planned {
            due: self.now + saved.due_in.0,
            serial: *self.serials.get(&saved.order.0)?,
            target: match saved.target {
                format::Target::Speaker => Target::Speaker,
                format::Target::Any => Target::Any,
                format::Target::All => Target::All,
                format::Target::Actor(name) => Target::Actor(name.0),
            },
            concept: saved.concept.0,
            facts: saved.facts.into_iter().map(|(name, value)| (name.0, value.0)).collect(),
            priority: saved.priority.unwrap_or_default().0,
        })
    }
}
