//! The types with which a sheet declares its columns and how it is recognised.

mod column;
mod common;
mod kinds;
mod spec;

pub(crate) use column::{CellType, Evidence, Extent};
pub use column::{Choices, Column};
pub(crate) use common::{COOLDOWN, EFFECTS, FLAGS, NAME, WAS};
pub use kinds::SheetKind;
pub(crate) use kinds::{Heading, Schema};
pub(crate) use spec::{Candidate, Certainty, Naming, Parts, Recognition, SheetSpec, with_article};
