//! What the Mind layer's sheets say. Its behaviour is in `grs-mind`.

use crate::Name;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MindSheets {
    pub tags: Vec<Tag>,
    pub questions: Vec<Question>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tag {
    pub name: Name,
    /// The words that set the tag. The list is empty for a tag that only the game supplies.
    pub words: Vec<Word>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    pub text: Name,
    /// How strongly the word counts: above 0, and at most 1.
    pub weight: f64,
    pub matching: Matching,
}

/// What the `match` cell says of a row's words.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matching {
    /// Whether the word also counts inside a longer word.
    pub is_part: bool,
    /// The language whose plurals and endings the word may have.
    pub endings: Option<Name>,
    pub allows_typos: bool,
    /// If this is set, the word acts on the words around it, and sets no tag of its own.
    pub negation: Option<Negation>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Negation {
    /// The word negates those after it, as "not" does.
    Forwards,
    /// The word negates those before it, as "ない" does.
    Backwards,
    BothWays,
    /// No negation reaches past the word, as with "but".
    Boundary,
}

/// A question that a mind can ask. A rule of the same name says its lines, which are a group of
/// that name.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub name: Name,
    /// The tags that answer the question. If there are none, any text answers it.
    pub expects: Vec<Name>,
    /// How many turns the question stays open.
    pub turns: u32,
}

/// The Mind layer's columns of the actors sheet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Temperament {
    pub mood: Option<f64>,
    /// How much the actor likes each tag.
    pub likes: Vec<(Name, f64)>,
    /// The actor's faces, each with the mood that it starts at, lowest first.
    pub faces: Vec<(Name, f64)>,
}
