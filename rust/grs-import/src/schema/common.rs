//! The columns that many sheets share. Any other column is declared in its own sheet's file.

use super::column::{CellType, Column, Evidence};

pub(crate) const NAME: &Column = &Column::new("name", CellType::Name, "Names the row.")
    .with_evidence(Evidence::Common)
    .with_width(18);

pub(crate) const FLAGS: &Column =
    &Column::new("flags", CellType::Notation, "Flags, with spaces between.")
        .with_evidence(Evidence::Common);

pub(crate) const COOLDOWN: &Column =
    &Column::new("cooldown", CellType::Seconds, "Seconds before the rule can fire again.")
        .with_evidence(Evidence::Common);

pub(crate) const EFFECTS: &Column = &Column::new(
    "effects",
    CellType::Notation,
    "Verbs to run, with ; between: give coin 3; flag paid.",
);

pub(crate) const WAS: &Column = &Column::new(
    "was",
    CellType::Notation,
    "The row's former names, so that players' saves follow a renaming.",
)
.with_evidence(Evidence::Ignored)
.once();

/// Every sheet may have this column, so no sheet lists it.
pub(crate) const NOTES: &Column =
    &Column::new("notes", CellType::Text, "For people. It never affects play.")
        .with_aliases(&["description"])
        .with_synonyms(&["note"])
        .with_width(64);
