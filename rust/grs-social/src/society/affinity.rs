//! Looks up and changes what one character feels about another.

use grs_core::layer::round_to_millionths;
use rustc_hash::FxHashSet;

use super::person::Feeling;
use super::{Deed, Id, Society, Update};
use crate::{MOST_ANCESTORS, SCALE, within_scale};

#[derive(Clone, Copy, Default)]
pub(crate) struct Reading {
    pub value: f64,
    /// The certainty is 0 unless the feeling is about the subject itself, and not its ancestor.
    pub certainty: f64,
    /// Who holds the feeling and whom it is about, or `None` if no feeling was found.
    pub source: Option<(Id, Id)>,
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
        self.read(judge, subject).value
    }

    pub fn read(&self, judge: Id, subject: Id) -> Reading {
        if judge == subject {
            let oneself = Reading { value: *SCALE.end(), ..Reading::default() };
            return self.stated(judge, judge).unwrap_or(oneself);
        }
        let reading = |about| {
            let found = self.stated(judge, about).or_else(|| self.inherited(judge, about))?;
            Some(if about == subject { found } else { Reading { certainty: 0.0, ..found } })
        };
        self.with_ancestors(subject).find_map(reading).unwrap_or_default()
    }

    pub fn stated(&self, holder: Id, about: Id) -> Option<Reading> {
        let earned = self[holder].feelings.get(&about).map(|it| (it.value, it.certainty));
        let (value, certainty) =
            earned.or_else(|| Some((*self[holder].row.affinities.get(&about)?, 0.0)))?;
        Some(Reading { value, certainty, source: Some((holder, about)) })
    }

    /// Returns the feeling of the judge's best liked ancestor that has one. Ties go to the nearest.
    fn inherited(&self, judge: Id, about: Id) -> Option<Reading> {
        let liking = |ancestor| self.stated(judge, ancestor).map_or(0.0, |it| it.value);
        let views =
            self[judge].ancestors.iter().filter_map(|&it| Some((it, self.stated(it, about)?)));
        let best = views.reduce(|best, it| if liking(it.0) > liking(best.0) { it } else { best });
        best.map(|(_, reading)| reading)
    }

    pub fn set_affinity(&mut self, judge: Id, subject: Id, value: f64, update: &mut Update) {
        let (before, value) = (self.read(judge, subject), within_scale(value));
        let certainty = before.certainty;
        let feeling = Feeling {
            value,
            certainty,
            start: value,
            origin: None,
            since: self.deeds,
            is_kept: true,
        };
        self[judge].feelings.insert(subject, feeling);
        self[judge].clear_causes(|it| it == subject);
        self.note_affinity((judge, subject), before.value, value, update);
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
        let Reading { value: before, certainty, source } = self.read(judge, subject);
        if source != Some((judge, subject)) {
            self.make_room_for_feeling(judge, update.settings.most_feelings);
        }
        let fresh = Feeling {
            value: before,
            certainty,
            start: before,
            origin: source,
            since: self.deeds,
            is_kept: false,
        };
        let feeling = self[judge].feelings.entry(subject).or_insert(fresh);
        let value = within_scale(before + change.step);
        (feeling.value, feeling.certainty) = (value, within_scale(certainty + change.certainty));
        feeling.is_kept |= change.is_kept;
        self.note_affinity((judge, subject), before, value, update);
        round_to_millionths(value - before)
    }

    /// Drops an earned feeling, but only if the judge then inherits the faction's in its place.
    pub(super) fn revert_to_inherited(
        &mut self,
        judge: Id,
        subject: Id,
        faction: Id,
        update: &mut Update,
    ) {
        let inherited =
            self.inherited(judge, subject).filter(|it| it.source == Some((faction, subject)));
        let person = &mut self[judge];
        let earned = person.feelings.get(&subject).filter(|it| !it.is_kept);
        let earned = earned.filter(|_| !person.row.affinities.contains_key(&subject));
        let (Some(&Feeling { value: before, .. }), Some(after)) = (earned, inherited) else {
            return;
        };
        person.feelings.shift_remove(&subject);
        person.clear_causes(|it| it == subject);
        self.note_affinity((judge, subject), before, after.value, update);
    }

    /// Whether the judge's feeling about the doer already counts the deed, through an ancestor that
    /// it inherits the feeling from, or did when its own feeling began.
    pub(super) fn has_inherited(&self, judge: Id, deed: &Deed) -> bool {
        let earlier = |&(holder, about): &(Id, Id)| {
            let feeling = self[holder].feelings.get(&about).filter(|it| deed.number <= it.since)?;
            feeling.origin.filter(|&origin| origin != (holder, about))
        };
        let sources = std::iter::successors(self.read(judge, deed.doer).source, earlier);
        let has_moved = |holder: Id| self[holder].judged.has_mattered(deed) == Some(true);
        sources.take(MOST_ANCESTORS).any(|(holder, _)| holder != judge && has_moved(holder))
    }

    /// Drops the feelings that have moved least, once the judge has `most`. It drops an eighth at a
    /// time, so that the sort is rarely needed.
    fn make_room_for_feeling(&mut self, judge: Id, most: usize) {
        let person = &mut self[judge];
        let Some(excess) = person.feelings.len().checked_sub(most) else { return };
        let earned = person.feelings.iter().filter(|(_, feeling)| !feeling.is_kept);
        let mut earned = Vec::from_iter(earned.map(|(&id, it)| ((it.value - it.start).abs(), id)));
        earned.sort_by(|a, b| a.0.total_cmp(&b.0));
        let count = excess + most.div_ceil(8);
        let gone = FxHashSet::from_iter(earned.into_iter().take(count).map(|(_, id)| id));
        person.feelings.retain(|subject, _| !gone.contains(subject));
        person.clear_causes(|subject| gone.contains(&subject));
    }
}
