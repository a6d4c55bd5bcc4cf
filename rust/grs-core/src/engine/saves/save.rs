//! From the engine to a save.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::exact::Exact;
use super::format::{self, ByName, Generator, Save};
use super::{SAVE_VERSION, VERSION_KEY};
use crate::database::Target;
use crate::engine::Engine;
use crate::engine::facts::Entries;
use crate::engine::follow_ups::Planned;
use crate::engine::history::{History, Sections};
use crate::engine::memory::Recollection;
use crate::{Name, Time};

impl Engine {
    /// Holds only text, nulls, bools and the version, so that it passes through JSON unharmed.
    pub fn save_state(&self) -> serde_json::Result<serde_json::Value> {
        let recollections = self.recollections();
        let planned = recollections.iter().flat_map(|(_, it)| &it.follow_ups);
        let serials: BTreeSet<u64> = planned.map(|it| it.serial).collect();
        let writer = Writer { now: self.now(), order: serials.into_iter().zip(0..).collect() };
        let generator: Generator<u64> =
            serde_json::from_value(serde_json::to_value(&self.random)?)?;
        let world = self.stores.get(&self.world).map(|store| writer.facts(&store.entries));
        let mut save = serde_json::to_value(Save {
            clock: Exact(self.clock()),
            clock_remainder: Exact(self.timeline.remainder),
            generator: Generator {
                state: Exact(generator.state),
                increment: Exact(generator.increment),
            },
            world: world.unwrap_or_default(),
            history: writer.history(&self.history),
            concepts: writer.ages(&self.concepts_started),
            actors: recollections
                .iter()
                .map(|(id, it)| Ok((Exact(id.clone()), writer.actor(it)?)))
                .collect::<serde_json::Result<_>>()?,
            layers: layers(&self.history.sections)?,
        })?;
        save[VERSION_KEY] = SAVE_VERSION.into();
        Ok(save)
    }
}

fn layers(sections: &Sections) -> serde_json::Result<format::Layers> {
    sections.iter().map(|(layer, it)| Ok((layer.to_string(), it.to_json()?))).collect()
}

struct Writer {
    now: Time,
    /// The place of each follow-up, by its serial number.
    order: FxHashMap<u64, u64>,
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

    fn actor(&self, recollection: &Recollection) -> serde_json::Result<format::Actor> {
        let History { countdowns, sections, .. } = &recollection.history;
        Ok(format::Actor {
            cooldowns: countdowns
                .iter()
                .map(|(rule, it)| (Exact(rule.clone()), Exact(it.turns)))
                .collect(),
            layers: layers(sections)?,
            facts: self.facts(&recollection.facts),
            history: self.history(&recollection.history),
            idles_in: recollection.idles_at.and_then(|due| self.remaining(due)),
            follow_ups: recollection
                .follow_ups
                .iter()
                .filter_map(|it| self.follow_up(it))
                .collect(),
        })
    }

    fn follow_up(&self, planned: &Planned) -> Option<format::FollowUp> {
        let facts = planned.facts.iter().cloned().map(|(name, value)| (Exact(name), Exact(value)));
        Some(format::FollowUp {
            due_in: self.remaining(planned.due)?,
            order: Exact(*self.order.get(&planned.serial)?),
            target: match &planned.target {
                Target::Speaker => format::Target::Speaker,
                Target::Any => format::Target::Any,
                Target::All => format::Target::All,
                Target::Actor(name) => format::Target::Actor(Exact(name.clone())),
                // Nobody asked, so nobody would be answered.
                Target::Sender => return None,
            },
            concept: Exact(planned.concept.clone()),
            facts: facts.collect(),
            priority: Some(Exact(planned.priority)).filter(|it| it.0 != Default::default()),
        })
    }
}
