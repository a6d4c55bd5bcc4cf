//! What has been read so far: a database that may have errors, and the cells that it came from.

mod definitions;
mod mentions;
mod names;
mod outline;

pub(crate) use definitions::{Draft, GroupLink, GroupRows};
pub(crate) use mentions::{FactMention, Mentions};
pub(crate) use names::{Names, SWITCHED_OFF};
