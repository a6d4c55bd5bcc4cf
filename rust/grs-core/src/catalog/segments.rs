//! Adds and removes one database, at a cost that follows that database and not the others.
//!
//! Each database is a segment: a stretch of the catalog's rules, groups and terms, with trees of
//! its own. A segment that is removed leaves a gap in those lists. Once they are half gaps, the next
//! load links all the databases afresh.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::upcoming::Repertoires;
use super::{Catalog, FactId, LinkedGroup};
use crate::Name;
use crate::database::Database;

/// A database's place in the order of loading. The later of two replaces the earlier's names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SegmentId(pub u32);

#[derive(Default)]
pub(super) struct Segment {
    pub rules: Range<usize>,
    pub groups: Range<usize>,
    pub checks: Range<usize>,
    pub terms: Range<usize>,
    pub conversations: Range<usize>,
    /// Every concept that the database mentions.
    pub concepts: Vec<Name>,
    /// The rules with which the database's talks open.
    pub openings: Vec<Name>,
    pub traits: Traits,
    pub summaries: Summaries,
}

/// What is worked out from a segment's rules and lines at the first need.
#[derive(Default)]
pub(super) struct Summaries {
    pub facts: OnceLock<FxHashSet<FactId>>,
    pub texts: OnceLock<FxHashSet<Name>>,
    pub line_ids: OnceLock<FxHashSet<Name>>,
    pub repertoires: OnceLock<Repertoires>,
}

/// The features that any of some databases use. A query skips the work for the others.
#[derive(Clone, Copy, Default)]
pub(super) struct Traits {
    pub has_audio: bool,
    pub has_channels: bool,
    pub has_conversations: bool,
    pub has_counters: bool,
    pub has_waiting_verbs: bool,
    pub tells_namesakes_apart: bool,
}

impl Traits {
    pub fn or(self, other: Self) -> Self {
        Self {
            has_audio: self.has_audio | other.has_audio,
            has_channels: self.has_channels | other.has_channels,
            has_conversations: self.has_conversations | other.has_conversations,
            has_counters: self.has_counters | other.has_counters,
            has_waiting_verbs: self.has_waiting_verbs | other.has_waiting_verbs,
            tells_namesakes_apart: self.tells_namesakes_apart | other.tells_namesakes_apart,
        }
    }
}

/// The rules and groups that a database has the same names for as others.
struct Shared {
    rules: Vec<usize>,
    groups: Vec<usize>,
}

impl Catalog {
    /// Removes the database with this id, if there is one, and puts `database` in its place. Returns
    /// `None` if the databases must be linked afresh instead.
    pub(crate) fn change(mut self, id: SegmentId, database: Option<&Database>) -> Option<Self> {
        if self.segments.contains_key(&id) {
            let shared = self.shared_by(id)?;
            self.remove(id);
            self.settle(&shared)?;
        }
        let Some(database) = database else {
            return (!self.segments.is_empty()).then_some(self);
        };
        let size = self.rules.len() + self.groups.len() + self.checks.len();
        (self.waste * 2 <= size).then_some(())?;
        self.add(&[(id, database)]).ok()?;
        self.settle(&self.shared_by(id)?)?;
        Some(self)
    }

    /// Returns `None` if a shared name is part of a conversation or of nested groups. Those are
    /// checked as a whole, which only linking afresh does.
    fn shared_by(&self, id: SegmentId) -> Option<Shared> {
        let [rules, groups] = [&self.rule_places, &self.group_places].map(|places| {
            let names = places.shared_by(id);
            Vec::from_iter(names.iter().flat_map(|name| places.stack(name)).map(|it| it.1 as usize))
        });
        let is_tied = rules.iter().any(|&it| self.rules[it].is_tied)
            || groups.iter().any(|&it| self.groups[it].is_tied);
        (!is_tied).then_some(Shared { rules, groups })
    }

    fn remove(&mut self, id: SegmentId) {
        let Some(segment) = self.segments.remove(&id) else { return };
        self.rule_places.remove(id);
        self.group_places.remove(id);
        self.declared.remove(id);
        self.remove_buckets(id, &segment.concepts);
        self.waste += segment.rules.len() + segment.groups.len() + segment.checks.len();
        self.note_traits();
        self.release(&segment);
    }

    /// Frees the definitions of a removed segment. Its first rule and group stand in for the rest.
    fn release(&mut self, segment: &Segment) {
        if let [first, rest @ ..] = &mut self.rules[segment.rules.clone()] {
            rest.iter_mut().for_each(|it| it.definition.clone_from(&first.definition));
        }
        if let [first, rest @ ..] = &mut self.groups[segment.groups.clone()] {
            for group in rest {
                group.definition.clone_from(&first.definition);
                group.keys.take();
            }
        }
    }

    pub(super) fn note_traits(&mut self) {
        self.traits = self.segments.values().fold(Traits::default(), |all, it| all.or(it.traits));
    }

    /// Gives each shared name to the last database that has it, and files anew the rules for which
    /// that changes anything.
    fn settle(&mut self, Shared { rules, groups }: &Shared) -> Option<()> {
        let mut changed = BTreeSet::new();
        for &place in rules {
            let is_replaced = self.place_of(&self.rule(place).name) != Some(place);
            if std::mem::replace(&mut self.rules[place].is_replaced, is_replaced) != is_replaced {
                changed.insert(place);
            }
        }
        if !groups.is_empty() {
            let mut is_outdated = vec![false; self.groups.len()];
            groups.iter().for_each(|&it| is_outdated[it] = !self.is_current(it));
            let loaded = self.segments.values().flat_map(|it| it.rules.clone());
            let users =
                loaded.filter(|&it| self.rules[it].groups.iter().any(|&it| is_outdated[it]));
            for place in Vec::from_iter(users) {
                // A conversation's facts include those that its rows' rules show.
                (!self.rules[place].is_tied).then_some(())?;
                self.find_groups(place).ok()?;
                changed.insert(place);
            }
            self.segments.values_mut().for_each(|it| it.summaries = Summaries::default());
        }
        self.file_again(&changed);
        Some(())
    }

    fn is_current(&self, group: usize) -> bool {
        self.group_places.get(&self.groups[group].definition.name) == Some(&(group as u32))
    }

    /// Returns a segment's rules, less those that a later database replaces.
    pub(super) fn rules_in(&self, segment: &Segment) -> impl Iterator<Item = usize> + use<'_> {
        segment.rules.clone().filter(|&place| !self.rules[place].is_replaced)
    }

    /// Returns a segment's groups, less those that a later database replaces.
    pub(super) fn groups_in(
        &self,
        segment: &Segment,
    ) -> impl Iterator<Item = &LinkedGroup> + use<'_> {
        segment.groups.clone().filter(|&it| self.is_current(it)).map(|it| &self.groups[it])
    }
}
