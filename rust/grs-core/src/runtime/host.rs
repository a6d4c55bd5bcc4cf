//! What the runtime needs from the game.

use std::any::Any;
use std::sync::Arc;

use crate::layer::Call;
use crate::{ActorId, Event, Name, Outcome, Query, StoreId, Time, Trace, Value};

/// The engine is never locked during these calls, so each may call the runtime again.
pub trait Host {
    /// Events come in the order they happened.
    fn deliver(&self, events: Vec<Event>);

    /// How many handlers, each set off by the last, have led to the present call. A host that always
    /// delivers at once need not count, since the runtime sees them nest.
    fn handler_depth(&self) -> u32 {
        0
    }

    /// The value of a fact marked with [`crate::Engine::set_bound`].
    fn compute(&self, store: StoreId, fact: &Name) -> Option<Value>;

    /// Runs one of the game's verbs. Returns whether the game has it.
    fn perform(&self, call: &Call) -> bool;

    /// The line in the player's language, and how long its recording is.
    fn localise(&self, actor: ActorId, cue: &Cue) -> Rendition;

    fn extra_stores(&self, actor: ActorId) -> Vec<StoreId>;

    fn position(&self, actor: ActorId) -> Option<Position>;

    /// Of something that is no actor, by a number that the host has given it.
    fn place_of(&self, _thing: u64) -> Option<Position> {
        None
    }

    /// The direction that it looks in, in the space of its position.
    fn facing(&self, _actor: ActorId) -> Option<[f64; 3]> {
        None
    }

    /// What tells the level that the actor is in from others, in any sitting.
    fn level_of(&self, _actor: ActorId) -> Option<Name> {
        None
    }

    /// Whether a level that [`Self::level_of`] gave is being played. `None` if that cannot be told.
    fn is_level_here(&self, _level: &Name) -> Option<bool> {
        None
    }

    /// Whether two actors belong to different levels, which overlap as one gives way to the other.
    fn are_in_separate_levels(&self, _one: ActorId, _other: ActorId) -> bool {
        false
    }

    /// While it is, the game's verbs could not do their work, so the layers wait to move on.
    fn is_removing_scene(&self) -> bool {
        false
    }

    /// How far "nearby" reaches for an actor with no radius of its own.
    fn default_radius(&self, space: Space) -> f64;

    /// Whether nothing hides the one from the other.
    fn can_see(&self, _watcher: ActorId, _seen: ActorId) -> bool {
        true
    }

    /// Whether the actor is about to be removed, and so gives way to a namesake.
    fn is_leaving(&self, actor: ActorId) -> bool;

    /// What became of a query, told before its events. `asked` are those who were free to answer,
    /// or the one who refused.
    fn observe(&self, _query: &Query, _asked: &[ActorId], _verdict: Verdict) {}

    /// Whether it wants [`Self::trace`] called, which makes a query many times as slow.
    fn is_tracing(&self) -> bool {
        false
    }

    /// The same as [`Self::observe`] in full.
    fn trace(&self, _trace: Trace) {}
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict<'a> {
    Fired {
        actor: ActorId,
        rule: &'a Name,
    },
    /// A rule won, and all its groups lost their odds.
    LostOdds,
    NoMatch,
    Refused(Outcome),
    /// Nobody of those meant was there and free.
    Unheard,
}

/// A line that is about to play, as the sheet has it.
pub struct Cue<'a> {
    /// The words for the player. Other types are for the game, and are not translated.
    pub speech: Option<&'a str>,
    /// The `id` that the writer gave it.
    pub id: Option<&'a Name>,
    /// Empty for none.
    pub audio: &'a str,
}

#[derive(Default)]
pub struct Rendition {
    /// With its placeholders still in it.
    pub translation: Option<String>,
    pub audio_length: Option<Time>,
    /// The response carries this, so that the host plays the very take that it has measured.
    pub take: Option<Arc<dyn Any + Send + Sync>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Flat,
    Solid,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub space: Space,
    pub point: [f64; 3],
}

/// 0 where there is nothing to measure, so that an actor with no position is near everyone.
pub fn distance(a: Option<Position>, b: Option<Position>) -> f64 {
    match (a, b) {
        (Some(a), Some(b)) if a.space == b.space => {
            a.point.iter().zip(b.point).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
        }
        _ => 0.0,
    }
}

/// Of the actors that are least reluctant, the nearest to `near`.
pub(crate) fn nearest<R: Ord>(
    host: &(impl Host + ?Sized),
    near: ActorId,
    actors: Vec<ActorId>,
    reluctance: impl Fn(ActorId) -> R,
) -> Option<ActorId> {
    let here = host.position(near);
    let ranked =
        actors.into_iter().map(|it| (reluctance(it), distance(here, host.position(it)), it));
    ranked.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(.., actor)| actor)
}

pub(super) fn located(
    host: &impl Host,
    actors: Vec<ActorId>,
) -> impl Iterator<Item = (ActorId, Option<Position>)> {
    actors.into_iter().map(|actor| (actor, host.position(actor)))
}
