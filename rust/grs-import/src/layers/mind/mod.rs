//! The Mind layer's sheets: the lexicon, the questions, and its columns of the actors sheet.

mod askers;
mod cells;
mod check;
mod read;
pub(crate) mod stored;

pub(crate) use askers::credit_askers;
pub(crate) use check::check;
pub(crate) use read::MindDraft;
