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
    /// None for a tag that only the game supplies.
    pub words: Vec<Word>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    pub text: Name,
    /// Above 0, and up to 1.
    pub weight: f64,
    /// Whether it counts inside a longer word too.
    pub is_part: bool,
}

/// Its lines are a group of the same name, which a rule of the same name says.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub name: Name,
    /// Tags. With none, any text answers it.
    pub expects: Vec<Name>,
    /// How long it stays open.
    pub turns: u32,
}

/// The layer's columns of the actors sheet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Temperament {
    pub mood: Option<f64>,
    /// By tag.
    pub likes: Vec<(Name, f64)>,
    /// Each with the mood that it starts at, lowest first.
    pub faces: Vec<(Name, f64)>,
}
