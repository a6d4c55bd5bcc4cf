//! The Performer layer's sheet: behaviours.

mod calls;
mod cells;
mod check;
mod read;
pub(crate) mod stored;

pub(crate) use check::check;
pub(crate) use read::PerformerDraft;
