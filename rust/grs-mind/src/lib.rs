//! The Mind layer: a character answers typed text.
//!
//! A [`Stimulus`] is read for tags, which become the facts of an ordinary query. The rule that wins
//! speaks, and the tags and the rule's effects then move the mood.

mod changes;
mod contractions;
mod endings;
mod facts;
mod finder;
mod folded;
mod folding;
mod layer;
mod lexicon;
pub mod names;
mod negation;
mod numbers;
mod reaction;
mod reading;
mod state;
mod stimulus;
mod tags;
mod typos;
mod vocabulary;
mod words;

pub use endings::STEMMED_LANGUAGES;
pub use folding::normalize;
pub use layer::{MIND, MoodEvent, ask, face, mood, pending_question, reset, set_mood};
pub use reaction::{Reaction, query_for, react};
pub use stimulus::{Limits, Stimulus};
pub use tags::{Found, Tags, tags_among};
pub use typos::can_have_typos;

/// The range of a mood.
pub const MOODS: std::ops::RangeInclusive<f64> = 0.0..=100.0;
/// The starting mood of an actor whose row in the actors sheet gives none.
pub const FIRST_MOOD: f64 = 50.0;
/// How many turns a question stays open if its `turns` cell is blank.
pub const QUESTION_TURNS: u32 = 3;
