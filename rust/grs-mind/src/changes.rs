//! The changes that one reaction has made so far. The layer's verbs reach them through the query.

use std::sync::{Mutex, MutexGuard, PoisonError};

use grs_core::layer::round_to_millionths;
use grs_core::{ActorId, Engine, Name, Query};

use crate::layer::{Mind, within_range};

#[derive(Default)]
pub(crate) struct SharedChanges(Mutex<Changes>);

#[derive(Default)]
pub(crate) struct Changes {
    /// The mood as if it had no bounds, so that a reaction's steps are clamped only as a sum.
    pub unbounded: Option<f64>,
    pub delta: f64,
    pub question: Option<Name>,
}

impl SharedChanges {
    pub fn of(query: &Query) -> Option<&Self> {
        query.context()
    }

    pub fn lock(&self) -> MutexGuard<'_, Changes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Changes {
    pub fn move_mood(&mut self, mind: &Mind, engine: &mut Engine, actor: ActorId, step: f64) {
        let before = mind.mood(engine, actor);
        // One of the game's verbs may have set the mood since the last step.
        let start = self.unbounded.filter(|&it| within_range(it) == before).unwrap_or(before);
        mind.store_mood(engine, actor, *self.unbounded.insert(start + step));
        self.delta = round_to_millionths(self.delta + mind.mood(engine, actor) - before);
    }
}
