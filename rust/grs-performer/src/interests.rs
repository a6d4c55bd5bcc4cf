//! Which performers use or look at each thing, so that a thing's leaving concerns only them.

use std::collections::BTreeSet;

use grs_core::ActorId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::performer::Performer;

#[derive(Clone, Default)]
pub(crate) struct Interests {
    /// Each thing with each performer who has an interest in it.
    pairs: BTreeSet<(u64, u64)>,
    things_of: FxHashMap<ActorId, Vec<ActorId>>,
    /// The performers who may have changed. They are looked at only when a thing leaves.
    outdated: FxHashSet<ActorId>,
}

fn things(performer: &Performer) -> Vec<ActorId> {
    let Performer { act, shocks, look, glance, gaze, .. } = performer;
    let later = act.iter().filter_map(|it| it.next.as_ref()?.afterwards.as_ref());
    let targets = act.iter().flat_map(|it| it.targets()).chain(later.map(|goal| &goal.target));
    let marks = targets.map(|it| it.mark).chain(shocks.iter().map(|it| it.source));
    let marks = marks.chain([look.map(|it| it.0), *glance, gaze.map(|it| it.0)]);
    marks.filter_map(|mark| mark?.thing()).collect()
}

impl Interests {
    pub fn note_change(&mut self, performer: ActorId) {
        self.outdated.insert(performer);
    }

    /// Returns the performers who have an interest in the thing.
    pub fn of(&mut self, thing: ActorId, all: &FxHashMap<ActorId, Performer>) -> Vec<ActorId> {
        for id in std::mem::take(&mut self.outdated) {
            for earlier in self.things_of.remove(&id).into_iter().flatten() {
                self.pairs.remove(&(earlier.0, id.0));
            }
            if let Some(present) = all.get(&id).map(things) {
                self.pairs.extend(present.iter().map(|it| (it.0, id.0)));
                self.things_of.insert(id, present);
            }
        }
        self.pairs.range((thing.0, 0)..=(thing.0, u64::MAX)).map(|it| ActorId(it.1)).collect()
    }
}
