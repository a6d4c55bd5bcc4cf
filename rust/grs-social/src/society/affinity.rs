//! Looks up and changes what one character feels about another.

use grs_core::layer::round_to_millionths;
use rustc_hash::FxHashSet;

use super::memory::GRAVER;
use super::person::Feeling;
use super::{Deed, Id, Society, Update};
use crate::{MOST_ANCESTORS, SCALE, within_scale};

/// A feeling that has moved no further than this may be dropped for any other.
const SLIGHT_FEELING: f64 = 10.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Reading {
    /// The feeling that was found, and what the two's traits add to it.
    pub base: f64,
    pub traits: f64,
    /// The certainty is 0 unless the feeling is about the subject itself, and not its ancestor.
    pub certainty: f64,
    /// Who holds the feeling and whom it is about, or `None` if no feeling was found.
    pub source: Option<(Id, Id)>,
}

impl Reading {
    pub fn value(self) -> f64 {
        match self.traits {
            0.0 if SCALE.contains(&self.base) => self.base,
            _ => within_scale(self.base + self.traits),
        }
    }
}

/// A change to one feeling.
#[derive(Clone, Copy, Default)]
pub(super) struct FeelingChange {
    pub step: f64,
    pub certainty: f64,
    pub is_kept: bool,
}

impl Society {
    pub fn affinity(&self, judge: Id, subject: Id) -> f64 {
        self.read(judge, subject).value()
    }

    pub fn read(&self, judge: Id, subject: Id) -> Reading {
        if judge == subject {
            let oneself = Reading { base: *SCALE.end(), ..Reading::default() };
            return self.stated(judge, judge).unwrap_or(oneself);
        }
        let reading = |about| {
            let found = self.stated(judge, about).or_else(|| self.inherited(judge, about))?;
            Some(if about == subject { found } else { Reading { certainty: 0.0, ..found } })
        };
        let mut subjects =
            self.with_ancestors(subject).filter(|&it| it == subject || !self[it].row.is_trait);
        let traits = self.trait_feelings(judge, subject).fold(0.0, |sum, it| sum + it.2);
        Reading { traits, ..subjects.find_map(reading).unwrap_or_default() }
    }

    /// Yields what each of the judge's traits feels about each of the subject's.
    pub(super) fn trait_feelings(
        &self,
        judge: Id,
        subject: Id,
    ) -> impl Iterator<Item = (Id, Id, f64)> {
        let is_trait = |&it: &Id| self[it].row.is_trait;
        let adds_up = judge != subject && !is_trait(&judge);
        let own = self[judge].ancestors.iter().copied().filter(move |it| adds_up && is_trait(it));
        own.flat_map(move |own| {
            let others = self.with_ancestors(subject).filter(is_trait);
            others.filter_map(move |other| Some((own, other, self.stated(own, other)?.base)))
        })
    }

    /// Returns the holder's own feeling, without what traits add to it.
    pub fn stated(&self, holder: Id, about: Id) -> Option<Reading> {
        let earned =
            self[holder].feelings.get(&about).map(|it| (it.value - it.traits, it.certainty));
        let (base, certainty) =
            earned.or_else(|| Some((*self[holder].row.affinities.get(&about)?, 0.0)))?;
        Some(Reading { base, traits: 0.0, certainty, source: Some((holder, about)) })
    }

    /// Returns the feeling of the judge's best liked ancestor that has one. Ties go to the nearest.
    pub(super) fn inherited(&self, judge: Id, about: Id) -> Option<Reading> {
        let liking = |ancestor| self.stated(judge, ancestor).map_or(0.0, |it| it.base);
        let factions = self[judge].ancestors.iter().filter(|&&it| !self[it].row.is_trait);
        let views = factions.filter_map(|&it| Some((it, self.stated(it, about)?)));
        let best = views.reduce(|best, it| if liking(it.0) > liking(best.0) { it } else { best });
        best.map(|(_, reading)| reading)
    }

    pub fn set_affinity(&mut self, judge: Id, subject: Id, value: f64, update: &mut Update) {
        let (before, value) = (self.read(judge, subject), within_scale(value));
        let certainty = before.certainty;
        let feeling = Feeling {
            value,
            traits: before.traits,
            certainty,
            start: round_to_millionths(value - before.traits),
            origin: None,
            since: self.deeds,
            is_kept: true,
        };
        self[judge].feelings.insert(subject, feeling);
        self[judge].clear_causes(|it| it == subject);
        self.note_affinity((judge, subject), before.value(), value, update);
    }

    pub fn move_affinity(&mut self, judge: Id, subject: Id, step: f64, update: &mut Update) {
        self.change_feeling(
            judge,
            subject,
            FeelingChange { step, certainty: 0.0, is_kept: true },
            update,
        );
    }

    /// Changes the judge's own feeling about the subject, and returns how far the affinity moved.
    pub(super) fn change_feeling(
        &mut self,
        judge: Id,
        subject: Id,
        change: FeelingChange,
        update: &mut Update,
    ) -> f64 {
        let reading @ Reading { base, traits, certainty, source } = self.read(judge, subject);
        let before = reading.value();
        if source != Some((judge, subject)) {
            self.make_room_for_feeling(judge, change.step, update.settings.most_feelings);
        }
        let fresh = Feeling {
            value: before,
            traits,
            certainty,
            start: base,
            origin: source,
            since: self.deeds,
            is_kept: false,
        };
        let feeling = self[judge].feelings.entry(subject).or_insert(fresh);
        let value = within_scale(before + change.step);
        (feeling.value, feeling.certainty) = (value, within_scale(certainty + change.certainty));
        feeling.traits = traits;
        feeling.is_kept |= change.is_kept;
        self.note_affinity((judge, subject), before, value, update);
        round_to_millionths(value - before)
    }

    /// Yields the feelings that the judge's about the subject rests on: the one that applies, then
    /// the one that it began as, and so on. It stops at one that began before the deed was done.
    pub(super) fn sources(
        &self,
        judge: Id,
        subject: Id,
        deed: &Deed,
    ) -> impl Iterator<Item = (Id, Id)> {
        let earlier = |&(holder, about): &(Id, Id)| {
            let feeling = self[holder].feelings.get(&about).filter(|it| deed.number <= it.since)?;
            feeling.origin.filter(|&origin| origin != (holder, about))
        };
        std::iter::successors(self.read(judge, subject).source, earlier).take(MOST_ANCESTORS)
    }

    /// Whether the judge's feeling about the doer already counts the deed, through an ancestor that
    /// it inherits the feeling from, or did when its own feeling began.
    pub(super) fn has_inherited(&self, judge: Id, deed: &Deed) -> bool {
        let has_moved = |holder: Id| self.has_mattered(holder, deed) == Some(true);
        self.sources(judge, deed.doer, deed).any(|(holder, _)| holder != judge && has_moved(holder))
    }

    /// Drops the feelings that have moved least, once the judge has `most`. It drops an eighth at a
    /// time, so that the sort is rarely needed. A feeling that begins with a small `step` goes one
    /// over the limit sooner than push out a strong one, and is then the next to be dropped.
    pub(super) fn make_room_for_feeling(&mut self, judge: Id, step: f64, most: usize) {
        let person = &mut self[judge];
        let count = person.feelings.len();
        if count == person.feelings.capacity() && count <= most {
            // Left to itself, the map would grow to nearly twice the limit. Few steps leave few gaps
            // in the heap.
            let room = (4 * count).max(4);
            let room = if room < most { room } else { most.saturating_add(1) };
            person.feelings.reserve_exact(room - count);
        }
        let Some(excess) = count.checked_sub(most) else { return };
        let earned = person.feelings.iter().filter(|(_, feeling)| !feeling.is_kept);
        let mut earned =
            Vec::from_iter(earned.map(|(&id, it)| ((it.value - it.traits - it.start).abs(), id)));
        earned.sort_by(|a, b| a.0.total_cmp(&b.0));
        let weak = earned.partition_point(|it| it.0 <= (GRAVER * step.abs()).max(SLIGHT_FEELING));
        let count = weak.clamp(excess, excess + most.div_ceil(8));
        let gone = FxHashSet::from_iter(earned.into_iter().take(count).map(|(_, id)| id));
        person.feelings.retain(|subject, _| !gone.contains(subject));
        person.clear_causes(|subject| gone.contains(&subject));
    }
}
