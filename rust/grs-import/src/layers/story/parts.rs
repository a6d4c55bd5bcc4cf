//! What the nodes of an npc and the stages of a quest have in common.

use grs_core::Name;
use grs_story::names::START;

use crate::codec::damaged;
use crate::diagnostic::{Fault, Shown};
use crate::schema::{CellType, Column};

pub(super) const NEXT: &Column =
    &Column::new("next", CellType::Notation, "The node that the talk goes on to.")
        .with_synonyms(&["goto"]);

/// Moves the node or the stage that is named `start` to the front, where a talk or a quest opens.
pub(super) fn put_start_first<T>(parts: &mut [T], name: impl Fn(&T) -> &Name) {
    if let Some(index) = parts.iter().position(|part| *name(part) == *START) {
        parts[..=index].rotate_right(1);
    }
}

/// Sorts all parts but the first, since only the first one's position means anything.
pub(super) fn sort_after_first<T>(parts: &mut [T], name: impl Fn(&T) -> &Name) {
    parts.get_mut(1..).unwrap_or_default().sort_by(|a, b| name(a).cmp(name(b)));
}

/// Returns the error for a stored line that lacks its owner above it, or one of its fields.
pub(super) fn out_of_place(keyword: &str) -> Fault {
    damaged(format!("a line that starts with {} is out of place, or not whole", Shown(keyword)))
}
