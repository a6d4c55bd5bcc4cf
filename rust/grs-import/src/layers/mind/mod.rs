//! The Mind layer's sheets: the lexicon, the questions, and its columns of the actors sheet.

mod cells;
mod check;
mod read;
pub(crate) mod stored;

pub(crate) use check::check;
pub(crate) use read::MindDraft;
