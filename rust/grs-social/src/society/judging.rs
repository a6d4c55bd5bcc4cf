//! What one character makes of one deed.

use grs_core::layer::round_to_millionths;

use super::affinity::FeelingChange;
use super::person::{Memory, Provenance};
use super::{Change, Deed, Id, KindId, Society, Update};
use crate::SCALE;

#[derive(Clone, Copy)]
pub(crate) struct Judgement {
    pub deed: Deed,
    pub value: f64,
    pub is_hearsay: bool,
    pub is_target: bool,
}

impl Society {
    pub fn new_deed(
        &mut self,
        kind: KindId,
        doer: Id,
        target: Option<Id>,
        update: &Update,
    ) -> Deed {
        let lasts =
            self.kind(kind).and_then(|it| it.lasts).unwrap_or(update.settings.deed_lifetime);
        self.deeds += 1;
        let until = (!lasts.is_zero()).then(|| update.now + lasts);
        Deed { number: self.deeds, kind, doer, target, at: Some(update.now), until }
    }

    pub(super) fn is_news_to(&self, id: Id, deed: &Deed) -> bool {
        id != deed.doer && self.has_mattered(id, deed).is_none() && !self.has_inherited(id, deed)
    }

    /// Has a character judge a deed at first hand, which also moves its emotion. Returns `None` for
    /// the doer, and for one who has judged the deed already.
    pub fn witness(&mut self, id: Id, deed: Deed, update: &mut Update) -> Option<Judgement> {
        let is_new = self.has_mattered(id, &deed).is_none();
        let judgement =
            is_new.then(|| self.judge(id, deed, Provenance::first_hand(), update))??;
        self.feel_judgement(id, deed.doer, judgement.value, update);
        Some(judgement)
    }

    /// Returns what a character would make of a deed that it saw for itself, and for the first time.
    pub(super) fn weight(&self, id: Id, deed: &Deed) -> Option<f64> {
        let kind = self.kind(deed.kind)?;
        let care = deed.target.map_or(0.0, |target| self.affinity(id, target)) / SCALE.end();
        let importance =
            |motivation| self[id].attributes.importance(motivation).unwrap_or_default();
        let principles: f64 =
            kind.bearings.iter().map(|(it, bearing)| importance(it) * bearing).sum();
        Some(kind.impact.unwrap_or_default() * care + principles)
    }

    /// Has a character judge a deed, without moving its emotion. Returns `None` for the doer, and
    /// for a kind of deed that the sheets no longer have.
    pub(super) fn judge(
        &mut self,
        id: Id,
        deed: Deed,
        provenance: Provenance,
        update: &mut Update,
    ) -> Option<Judgement> {
        let weight = self.weight(id, &deed).filter(|_| id != deed.doer)?;
        let repeats = self.repeats(id, &deed, update.now);
        let novelty = libm::pow(update.settings.repeat_factor, repeats as f64);
        let value = round_to_millionths(provenance.belief * (novelty * weight));
        let matters = value != 0.0 && value.abs() >= update.settings.least_remembered;
        self[id].judged.add(&deed, weight, matters, update.now);
        let teller = provenance.tellers.last().map(|&teller| self.name(teller).clone());
        let judgement = Judgement {
            deed,
            value,
            is_hearsay: teller.is_some(),
            is_target: deed.target == Some(id),
        };
        let (judge, names) = (self.name(id).clone(), self.names_in(&deed));
        update.changes.push(Change::Judged { judge, deed: names, judgement: value, teller });
        if matters {
            let change = FeelingChange {
                step: value,
                certainty: value.abs(),
                is_kept: deed.at.is_none() && !judgement.is_hearsay,
            };
            let moved = self.change_feeling(id, deed.doer, change, update);
            let blamed = self.blamed_for(&deed).filter(|&(parent, _)| parent != id);
            let blamed = blamed.map(|(parent, share)| {
                let change = FeelingChange { step: value * share, certainty: 0.0, ..change };
                (parent, self.change_feeling(id, parent, change, update))
            });
            self.remember(id, Memory { deed, provenance, judgement: value, moved, blamed }, update);
        }
        Some(judgement)
    }

    pub(super) fn blamed_for(&self, deed: &Deed) -> Option<(Id, f64)> {
        let share = self.kind(deed.kind)?.blame.filter(|&share| share > 0.0)?;
        Some((self.first_parent(deed.doer)?, share))
    }
}
