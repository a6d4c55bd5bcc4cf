//! What has been said, and so what may be said now.
//!
//! It is keyed by names and line ids, so it holds when databases are swapped or unloaded.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::countdown::Countdown;
use crate::catalog::LinkedGroup;
use crate::database::Order;
use crate::layer::Section;
use crate::{Block, Catalog, Name, Span, Time};

#[derive(Clone, Default)]
pub(super) struct History {
    /// When each rule with `norepeat` or a cooldown last fired.
    pub rules: FxHashMap<Name, Time>,
    /// When each line with `norepeat` or a `resaydelay` last started.
    pub lines: FxHashMap<Name, Time>,
    pub rounds: FxHashMap<Name, Round>,
    /// When the actor that owns this history last ended a response.
    pub silent_since: Option<Time>,
    /// The owning actor's cooldowns in turns, by rule.
    pub countdowns: FxHashMap<Name, Countdown>,
    pub sections: Sections,
}

/// Each layer's section, by the layer's name.
pub(super) type Sections = BTreeMap<Cow<'static, str>, Box<dyn Section>>;

#[derive(Clone, Default)]
pub(super) struct Round {
    pub played: FxHashSet<Name>,
    pub latest: Option<Name>,
}

impl History {
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
            && self.lines.is_empty()
            && self.rounds.is_empty()
            && self.silent_since.is_none()
            && self.countdowns.is_empty()
            && self.sections.is_empty()
    }
}

/// One actor's view of what is available at one moment.
pub(super) struct Availability<'a> {
    pub catalog: &'a Catalog,
    shared: &'a History,
    own: &'a History,
    now: Time,
    /// The keys of lines that cannot pay for their effects.
    unpaid: &'a [Name],
    /// Caches whether each inner group has a line available. Without it, groups that share inner
    /// groups would take exponential time.
    inner_groups: RefCell<FxHashMap<usize, bool>>,
}

impl<'a> Availability<'a> {
    pub fn new(catalog: &'a Catalog, shared: &'a History, own: &'a History, now: Time) -> Self {
        Self { catalog, shared, own, now, unpaid: &[], inner_groups: RefCell::default() }
    }

    pub fn without(self, unpaid: &'a [Name]) -> Self {
        Self { unpaid, ..self }
    }

    fn history(&self, per_actor: bool) -> &'a History {
        if per_actor { self.own } else { self.shared }
    }

    pub fn round(&self, group: &LinkedGroup) -> Option<&'a Round> {
        self.history(group.definition.per_actor).rounds.get(&group.definition.name)
    }

    pub fn block(&self, place: usize) -> Option<Block> {
        let rule = &self.catalog.rules[place];
        if rule.is_always_available {
            return None;
        }
        let definition = &rule.definition;
        if let Some(&fired) = self.history(definition.per_actor).rules.get(&definition.name) {
            if definition.once {
                return Some(Block::Spent);
            }
            let ready = fired + definition.cooldown.time();
            if ready > self.now {
                return Some(Block::CoolingDown(ready - self.now));
            }
        }
        if let Span::Turns(most) = definition.cooldown
            && let Some(countdown) = self.own.countdowns.get(&definition.name)
        {
            return Some(Block::TurnsLeft(countdown.turns.min(most)));
        }
        let dry = rule.groups.iter().find(|&&group| !self.has_response(group))?;
        Some(Block::NothingAvailable { group: self.catalog.groups[*dry].definition.name.clone() })
    }

    pub fn has_response(&self, place: usize) -> bool {
        self.available_lines(&self.catalog.groups[place]).next().is_some()
    }

    /// Returns the lines that could play now, if it were their turn in the round.
    pub fn available_lines(&self, group: &LinkedGroup) -> impl Iterator<Item = usize> {
        let only_round = group.definition.one_round.then(|| self.round(group)).flatten();
        let is_spent = move |index: usize| {
            only_round.is_some_and(|it| it.played.contains(&group.keys()[index]))
        };
        let lines = 0..group.definition.lines.len();
        let repeats = group.definition.order == Order::Independent && !lines.clone().all(is_spent);
        lines.filter(move |&index| (repeats || !is_spent(index)) && self.is_ready(group, index))
    }

    fn is_ready(&self, group: &LinkedGroup, index: usize) -> bool {
        let line = &group.definition.lines[index];
        let started = || self.history(group.definition.per_actor).lines.get(&group.keys()[index]);
        let resting = (line.once || !line.resay_delay.is_zero())
            && started().is_some_and(|&at| line.once || at + line.resay_delay > self.now);
        let is_unpaid = !self.unpaid.is_empty() && self.unpaid.contains(&group.keys()[index]);
        !resting
            && !is_unpaid
            && group.inner_group(index).is_none_or(|inner| self.inner_has_response(inner))
    }

    fn inner_has_response(&self, place: usize) -> bool {
        let known = self.inner_groups.borrow().get(&place).copied();
        known.unwrap_or_else(|| {
            let answer = self.has_response(place);
            self.inner_groups.borrow_mut().insert(place, answer);
            answer
        })
    }
}
