//! What the runtime needs from the game.

use std::any::Any;
use std::sync::Arc;

use crate::database::{Group, Line, ResponseKind, story};
use crate::layer::Call;
use crate::{ActorId, Event, Name, Outcome, Query, StoreId, Time, Trace, Value, locale};

/// The game, as the runtime sees it. The engine is never locked during these calls, so each may
/// call the runtime again.
pub trait Host {
    /// Receives events, in the order they happened.
    fn deliver(&self, events: Vec<Event>);

    /// Returns how many handlers, each triggered by the last, have led to the present call. A host
    /// that always delivers at once need not count, since the runtime sees them nest.
    fn handler_depth(&self) -> u32 {
        0
    }

    /// Computes the value of a fact marked with [`crate::Engine::set_bound`].
    fn compute(&self, store: StoreId, fact: &Name) -> Option<Value>;

    /// Runs one of the game's verbs. Returns whether the game has it.
    fn perform(&self, call: &Call) -> bool;

    /// Runs one of the game's verbs that has `waits` in its verbs sheet.
    fn start(&self, call: &Call) -> Performed {
        if self.perform(call) { Performed::Done } else { Performed::Unknown }
    }

    /// Looks a text up in the player's language. The host fills in the first four fields.
    fn translate(&self, _actor: ActorId, _message: &Message) -> LocalisedLine {
        LocalisedLine::default()
    }

    /// Returns the locale that the sheets are written in.
    fn source_language(&self) -> String {
        locale::DEFAULT.to_owned()
    }

    /// Finds and measures a line's recording. `language` is that of the line's translation.
    fn find_clip(&self, _actor: ActorId, cue: &Cue, _language: Option<&str>) -> Clip {
        Clip { path: cue.audio.to_owned(), ..Clip::default() }
    }

    fn extra_stores(&self, actor: ActorId) -> Vec<StoreId>;

    fn position(&self, actor: ActorId) -> Option<Position>;

    /// Returns each actor's [`distance`] from a position. A host may do that faster than one at a time.
    fn distances(&self, from: Option<Position>, actors: &[ActorId]) -> Vec<f64> {
        actors.iter().map(|&actor| distance(from, self.position(actor))).collect()
    }

    /// Returns the position of something that is not an actor, by a number that the host has given
    /// it.
    fn place_of(&self, _thing: u64) -> Option<Position> {
        None
    }

    /// Returns the direction that the actor looks in, in the space of its position.
    fn facing(&self, _actor: ActorId) -> Option<[f64; 3]> {
        None
    }

    /// Returns a name for the actor's level that stays the same from one session to the next.
    fn level_of(&self, _actor: ActorId) -> Option<Name> {
        None
    }

    /// Whether a level that [`Self::level_of`] gave is being played. Returns `None` if the host
    /// cannot tell.
    fn is_level_here(&self, _level: &Name) -> Option<bool> {
        None
    }

    /// Whether two actors belong to different levels, which overlap as one gives way to the other.
    fn are_in_separate_levels(&self, _one: ActorId, _other: ActorId) -> bool {
        false
    }

    /// Whether a scene is being removed. The game's verbs cannot work then, so dirty layers wait to
    /// be updated.
    fn is_removing_scene(&self) -> bool {
        false
    }

    /// Returns how far "nearby" reaches for an actor with no radius of its own.
    fn default_radius(&self, space: Space) -> f64;

    /// Whether nothing hides `seen` from `watcher`.
    fn can_see(&self, _watcher: ActorId, _seen: ActorId) -> bool {
        true
    }

    /// Whether the actor is about to be removed, and so gives way to a namesake.
    fn is_leaving(&self, actor: ActorId) -> bool;

    /// Receives the result of a query, before its events. `asked` lists the actors who were free to
    /// answer, or the one who refused.
    fn observe(&self, _query: &Query, _asked: &[ActorId], _verdict: Verdict) {}

    /// Whether the host wants [`Self::trace`] called, which makes a query many times as slow.
    fn is_tracing(&self) -> bool {
        false
    }

    /// Receives the result of a query like [`Self::observe`], but in full detail.
    fn trace(&self, _trace: Trace) {}
}

pub enum Performed {
    /// The game has no such verb.
    Unknown,
    Done,
    Running(Arc<dyn RunningVerb>),
}

/// A verb that goes on after the game's callable has returned. It is polled once a frame.
pub trait RunningVerb: Send + Sync {
    /// Whether the verb has finished, or never will.
    fn is_over(&self) -> bool;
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
    /// None of the query's targets was present and free.
    Unheard,
}

/// A line that is about to play, as the sheet has it.
#[derive(Clone, Copy, Default)]
pub struct Cue<'a> {
    pub text: &'a str,
    /// Whether the text is words for the player. Any other is for the game, and is not translated.
    pub is_text: bool,
    /// Whether somebody says the words aloud.
    pub is_spoken: bool,
    /// Whether the text is of a talk, an item, a quest or a death.
    pub is_of_story: bool,
    /// The line's `id`, or the key derived for it. A name or a value has none.
    pub id: Option<&'a Name>,
    /// The line and the name of its group, for [`crate::earlier_key`].
    pub line: Option<(&'a Name, &'a Line)>,
    pub speaker: Option<&'a Name>,
    /// The line's `audio` cell.
    pub audio: &'a str,
}

impl<'a> Cue<'a> {
    pub fn of(group: &'a Group, line: &'a Line, key: &'a Name) -> Self {
        Self {
            text: &line.text,
            is_text: line.kind.is_text() && !line.text.is_empty(),
            is_spoken: line.kind == ResponseKind::Say && !line.text.is_empty(),
            is_of_story: line.kind == ResponseKind::Label,
            id: Some(key),
            line: Some((&group.name, line)),
            speaker: None,
            audio: &line.audio,
        }
    }

    pub fn said(self, speaker: Option<&'a Name>, concept: &Name) -> Self {
        Self { speaker, is_of_story: self.is_of_story || story::is_of_talks(concept), ..self }
    }
}

/// A text to be translated.
pub struct Message<'a> {
    pub cue: &'a Cue<'a>,
    /// Returns the one number that the text shows, by which gettext picks a plural form.
    pub count: Option<&'a dyn Fn() -> Option<String>>,
}

#[derive(Default)]
pub struct LocalisedLine {
    /// The translated text, with its placeholders still in it.
    pub translation: Option<String>,
    /// The language that the text is in, if it is translated or has a choice.
    pub language: Option<Arc<str>>,
    /// A number that the host changes with the player's language and the game's translations.
    pub edition: u32,
    /// The facts that the line's translations into any language use. A response keeps their values,
    /// for a peer with another language and for a change of language.
    pub foreign_facts: Option<Arc<[Name]>>,
    pub facts: Vec<(Name, Value)>,
    /// The translation of each value that `{fact:tr}` may insert.
    pub values: Vec<(Name, String)>,
    pub speaker: Option<Name>,
    pub clip: Clip,
}

#[derive(Default)]
pub struct Clip {
    /// An empty path means that the line has no recording.
    pub path: String,
    pub length: Option<Time>,
    /// The take that the host has measured. The response carries it, so that the host plays that
    /// very take.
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

/// Returns the distance, or 0 if a position is missing or the spaces differ. So an actor with no
/// position is near everyone.
#[inline]
pub fn distance(a: Option<Position>, b: Option<Position>) -> f64 {
    match (a, b) {
        (Some(a), Some(b)) if a.space == b.space => {
            let ([x, y, z], [u, v, w]) = (a.point, b.point);
            ((x - u) * (x - u) + (y - v) * (y - v) + (z - w) * (z - w)).sqrt()
        }
        _ => 0.0,
    }
}

/// Returns the actor with the lowest `penalty`. A tie goes to the one nearest to `near`. No penalty
/// may be below the default.
pub(crate) fn nearest<R: Ord + Default>(
    host: &(impl Host + ?Sized),
    near: ActorId,
    actors: Vec<ActorId>,
    penalty: impl Fn(ActorId) -> R,
) -> Option<ActorId> {
    let distances = host.distances(host.position(near), &actors);
    let mut best: Option<(R, f64, ActorId)> = None;
    for (actor, apart) in actors.into_iter().zip(distances) {
        let is_nearer = best.as_ref().is_none_or(|it| apart.total_cmp(&it.1).is_lt());
        // A penalty costs far more to find than a distance, and most actors have none.
        if is_nearer || best.as_ref().is_some_and(|it| it.0 > R::default()) {
            let own = penalty(actor);
            if best.as_ref().is_none_or(|it| own < it.0 || (own == it.0 && is_nearer)) {
                best = Some((own, apart, actor));
            }
        }
    }
    best.map(|(.., actor)| actor)
}

pub(super) fn located(
    host: &impl Host,
    actors: Vec<ActorId>,
) -> impl Iterator<Item = (ActorId, Option<Position>)> {
    actors.into_iter().map(|actor| (actor, host.position(actor)))
}
