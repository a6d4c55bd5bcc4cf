//! Plans: what an actor is saying and has yet to say, suspended for a save or a change of scene.
//!
//! A save keeps all plans. A change of scene ends the line, and keeps only the follow-ups whose
//! loss would cost the player something. No time passes for plans until their actor and their
//! sheets are there again.

mod resuming;
mod suspending;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::saves::format::{FollowUp, Line, Target, Waiting};
use super::{Engine, Exact};
use crate::database::{NameKind, Renames};
use crate::query::Debt;
use crate::{ActorId, Name, Time};

/// How long after a load a change of scene still counts as part of that load, in game time. It
/// covers a few frames, however slow.
const SECONDS_TO_CHANGE_SCENE: f64 = 0.5;

#[derive(Clone, Default)]
pub(super) struct Plans {
    /// The lines in batches. A batch plays together, once the batch before it has ended.
    pub lines: Vec<Vec<Line>>,
    pub follow_ups: Vec<FollowUp>,
    pub waiting: Option<Waiting>,
}

/// The plans of an actor that is not remembered, which any namesake may take up.
#[derive(Clone)]
pub(super) struct Unclaimed {
    pub name: Name,
    /// The actor's position among its namesakes, in order of arrival.
    pub place: usize,
    /// Only an actor whose arrival number is above this may take the plans.
    pub after: u64,
    pub plans: Plans,
}

#[derive(Clone, Copy)]
pub(super) struct LastLoad {
    pub at: Time,
    /// Timers with a serial number up to this one came from the save.
    pub serial: u64,
}

#[derive(Clone, Default)]
pub(super) struct PlanStore {
    /// The actors in play that have plans which cannot go on yet.
    held: IndexSet<ActorId, FxBuildHasher>,
    pub unclaimed: Vec<Unclaimed>,
    is_resume_due: bool,
    /// Whether each concept that has been asked about may lead to writes or effects.
    pub changes_anything: FxHashMap<Name, bool>,
    pub last_load: Option<LastLoad>,
}

impl Plans {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.follow_ups.is_empty() && self.waiting.is_none()
    }

    /// Whether the plans include a follow-up or a waiting query, and not only lines.
    pub fn has_more_than_lines(&self) -> bool {
        let is_followed = self.lines.iter().flatten().any(|line| !line.follow_ups.is_empty());
        is_followed || !self.follow_ups.is_empty() || self.waiting.is_some()
    }

    pub fn append(&mut self, mut later: Self) {
        self.lines.append(&mut later.lines);
        self.follow_ups.append(&mut later.follow_ups);
        self.waiting = later.waiting.or(self.waiting.take());
    }

    /// Returns the serial numbers that decide which goes first when several plans fall due
    /// together.
    pub fn orders(&mut self) -> impl Iterator<Item = &mut u64> {
        let lines = self.lines.iter_mut().flatten().filter_map(|line| line.order.as_mut());
        let follow_ups = self.follow_ups.iter_mut().map(|it| &mut it.order);
        lines
            .chain(follow_ups)
            .chain(self.waiting.as_mut().map(|it| &mut it.order))
            .map(|it| &mut it.0)
    }

    pub fn rename(&mut self, renames: &Renames) {
        self.lines.iter_mut().flatten().for_each(|line| line.rename(renames));
        let later = self.lines.iter_mut().flatten().flat_map(|line| &mut line.follow_ups);
        for follow_up in self.follow_ups.iter_mut().chain(later) {
            renames.update(NameKind::Concept, &mut follow_up.concept);
            renames.update_facts(&mut follow_up.facts);
            follow_up.answered.iter_mut().for_each(|who| who.rename(renames));
            if let Target::Actor(name) = &mut follow_up.target {
                name.0.0 = renames.of(NameKind::Character, &name.0.0);
            }
        }
        self.waiting.iter_mut().for_each(|it| it.query.rename(renames));
    }
}

impl Engine {
    /// Whether a change of scene now would belong to the last load.
    pub fn has_just_loaded(&self) -> bool {
        self.plan_store
            .last_load
            .is_some_and(|load| (self.now() - load.at).seconds() <= SECONDS_TO_CHANGE_SCENE)
    }

    /// Whether a follow-up that a change of scene has put off is waiting until this actor is free.
    pub(crate) fn has_late_query(&self, id: ActorId) -> bool {
        self.waiting.get(&id).is_some_and(|kept| kept.query.debt.is_late)
    }

    /// Whether a loaded rule could answer the concept. A follow-up that none could answer is not
    /// saved, so any in a save is worth keeping until its sheets are loaded.
    fn is_known(&self, concept: &Name) -> bool {
        self.catalog.has_general_rules() || self.catalog.mentions(concept)
    }

    /// Whether dropping a query could cost the player anything but a remark that may come again.
    pub(super) fn must_outlast_scene(&mut self, concept: &Name, debt: Debt) -> bool {
        let known = self.plan_store.changes_anything.entry(concept.clone());
        debt.is_owed || *known.or_insert_with(|| self.catalog.may_change_anything(concept))
    }

    /// Drops all suspended plans. With `spares_late_ones`, it keeps those that a change of scene
    /// has put off, which are no part of the present scene.
    pub(super) fn drop_suspended_plans(&mut self, spares_late_ones: bool) {
        let clear = |plans: &mut Plans| {
            plans.lines.clear();
            plans.follow_ups.retain(|it| spares_late_ones && it.debt.is_late);
            plans.waiting.take_if(|it| !(spares_late_ones && it.query.debt.is_late));
            !plans.is_empty()
        };
        self.plan_store.unclaimed.retain_mut(|it| clear(&mut it.plans));
        self.actors.values_mut().for_each(|actor| _ = clear(&mut actor.suspended));
        self.parked_memories().for_each(|data| _ = clear(&mut data.plans));
    }

    pub(super) fn rename_unclaimed_plans(&mut self, renames: &Renames) {
        for unclaimed in &mut self.plan_store.unclaimed {
            unclaimed.name = renames.of(NameKind::Character, &unclaimed.name);
            unclaimed.plans.rename(renames);
        }
    }
}

/// Returns a line's follow-ups, timed as if the rest of the line played out unheard.
fn follow_ups_of(
    line: Line,
    mut next_serial: impl FnMut() -> u64,
) -> impl Iterator<Item = FollowUp> {
    let left = line.left.unwrap_or_default().0;
    let later = move |it: FollowUp| FollowUp {
        due_in: Exact(left + it.due_in.0),
        order: Exact(next_serial()),
        ..it
    };
    line.follow_ups.into_iter().map(later)
}
