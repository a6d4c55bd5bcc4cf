//! Which of a group's lines plays next.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::chance::Chance;
use super::history::{Availability, History, Round};
use crate::catalog::LinkedGroup;
use crate::database::{Line, Order, Tier};
use crate::{Name, Time};

type Lines = SmallVec<[usize; 16]>;

/// A line that was drawn but is not yet used up.
pub(super) struct Pick<'a> {
    pub group: &'a LinkedGroup,
    pub index: usize,
    opens_round: bool,
}

/// How a history stood before a line was drawn.
pub(super) struct UsedUp {
    pub per_actor: bool,
    line: (Name, Option<Time>),
    round: (Name, Option<Round>),
}

impl UsedUp {
    pub fn give_back(self, history: &mut History) {
        let Self { line: (key, started), round: (group, round), .. } = self;
        history.lines.remove(&key);
        history.lines.extend(started.map(|started| (key, started)));
        history.rounds.remove(&group);
        history.rounds.extend(round.map(|round| (group, round)));
    }
}

impl<'a> Pick<'a> {
    /// Notes how the history stands, so that the pick can be undone. Call it before
    /// [`Self::record`].
    pub fn would_use_up(&self, history: &History) -> UsedUp {
        let (group, key) = (&self.group.definition, &self.group.keys()[self.index]);
        UsedUp {
            per_actor: group.per_actor,
            line: (key.clone(), history.lines.get(key).copied()),
            round: (group.name.clone(), history.rounds.get(&group.name).cloned()),
        }
    }

    pub fn line(&self) -> &'a Line {
        &self.group.definition.lines[self.index]
    }

    pub fn record(&self, history: &mut History, now: Time) {
        let (group, key) = (&self.group.definition, &self.group.keys()[self.index]);
        if self.line().once || !self.line().resay_delay.is_zero() {
            history.lines.insert(key.clone(), now);
        }
        if group.one_round || (group.order != Order::Independent && group.lines.len() > 1) {
            let round = history.rounds.entry(group.name.clone()).or_default();
            if self.opens_round {
                round.played.clear();
            }
            round.played.insert(key.clone());
            round.latest = Some(key.clone());
        }
    }
}

pub(super) fn pick<'a>(
    group: &'a LinkedGroup,
    availability: &Availability,
    chance: &mut Chance,
) -> Option<Pick<'a>> {
    let available: Lines = availability.available_lines(group).collect();
    if group.definition.lines.len() == 1 {
        return Some(Pick { group, index: *available.first()?, opens_round: false });
    }
    let unstarted = Round::default();
    let deck = Deck { group, round: availability.round(group).unwrap_or(&unstarted) };
    let (index, ran_out) = match group.definition.order {
        Order::Independent => (deck.draw(&available, chance)?, false),
        Order::Sequential => deck.next_in_sequence(&available)?,
        Order::Shuffled => deck.next_shuffled(available, chance)?,
    };
    Some(Pick { group, index, opens_round: ran_out && !group.definition.one_round })
}

struct Deck<'a> {
    group: &'a LinkedGroup,
    round: &'a Round,
}

impl Deck<'_> {
    fn tier(&self, index: usize) -> Tier {
        self.group.definition.lines[index].tier
    }

    fn was_played(&self, index: usize) -> bool {
        self.round.played.contains(&self.group.keys()[index])
    }

    fn is_latest(&self, index: usize) -> bool {
        self.round.latest.as_ref() == Some(&self.group.keys()[index])
    }

    fn played(&self) -> impl Iterator<Item = usize> {
        (0..self.group.definition.lines.len()).filter(|&index| self.was_played(index))
    }

    /// Returns the next line of a sequential group, and whether the sequence went back to the top.
    fn next_in_sequence(&self, available: &[usize]) -> Option<(usize, bool)> {
        let place = |index: usize| (Reverse(self.tier(index)), index);
        // If the latest line has been edited away, the furthest played one stands in.
        let latest = self.played().find(|&index| self.is_latest(index));
        let reached = latest.map(place).or_else(|| self.played().map(place).max());
        let places = available.iter().map(|&index| place(index));
        match places.clone().filter(|&place| Some(place) > reached).min() {
            Some((_, index)) => Some((index, false)),
            None => places.min().map(|(_, index)| (index, true)),
        }
    }

    /// Returns the next line of a shuffled group, and whether the round had run out.
    fn next_shuffled(&self, available: Lines, chance: &mut Chance) -> Option<(usize, bool)> {
        // A round never goes back a tier: no `first` line plays in its middle, and only `last`
        // lines play after a `last` one.
        let reached = self.played().map(|index| self.tier(index)).min().unwrap_or(Tier::First);
        let is_due = |&index: &usize| !self.was_played(index) && self.tier(index) <= reached;
        let due: Lines = available.iter().copied().filter(is_due).collect();
        let ran_out = due.is_empty();
        let mut pool = if ran_out { available } else { due };
        let leading = pool.iter().map(|&index| self.tier(index)).max()?;
        pool.retain(|&mut index| self.tier(index) == leading);
        if pool.len() > 1 {
            pool.retain(|&mut index| !self.is_latest(index));
        }
        Some((self.draw(&pool, chance)?, ran_out))
    }

    fn draw(&self, pool: &[usize], chance: &mut Chance) -> Option<usize> {
        let (&last, others) = pool.split_last()?;
        if others.is_empty() {
            return Some(last);
        }
        let weights = pool.iter().map(|&index| self.group.definition.lines[index].weight);
        Some(pool[chance.weighted(weights)])
    }
}
