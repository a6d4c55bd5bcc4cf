//! Refuses a loaded character whose numbers no game could have made.

use std::ops::RangeInclusive;
use std::sync::Arc;

use grs_core::layer::excerpt;

use crate::SCALE;
use crate::society::{Id, Person, Society};

/// The range allowed for saved amounts. It is far wider than any judgement, yet sums cannot
/// overflow.
const AMOUNTS: RangeInclusive<f64> = -1e9..=1e9;

#[inline(always)]
fn within(range: RangeInclusive<f64>, field: &str, number: f64) -> Result<(), String> {
    if range.contains(&number) { Ok(()) } else { Err(outside(range, field)) }
}

#[cold]
fn outside(range: RangeInclusive<f64>, field: &str) -> String {
    format!("`{field}` is not from {} to {}", range.start(), range.end())
}

fn checked(person: Person) -> Result<Person, String> {
    for part in person.emotion.iter().flat_map(|(parts, _)| parts) {
        within(SCALE, "emotion", *part)?;
    }
    for feeling in person.feelings.values() {
        within(SCALE, "value", feeling.value)?;
        within(AMOUNTS, "traits", feeling.traits)?;
        within(0.0..=*SCALE.end(), "certainty", feeling.certainty)?;
        within(AMOUNTS, "start", feeling.start)?;
    }
    for memory in &person.memories {
        within(AMOUNTS, "blamed", memory.blamed.map_or(0.0, |(_, moved)| moved))?;
        within(0.0..=1.0, "belief", memory.provenance.belief)?;
        within(AMOUNTS, "judgement", memory.judgement)?;
        within(AMOUNTS, "moved", memory.moved)?;
    }
    Ok(person)
}

impl Society {
    /// Stores a character from a save. An error gains the character's name.
    pub(super) fn put_loaded(
        &mut self,
        id: Id,
        person: Result<Person, String>,
    ) -> Result<(), String> {
        let named = |why| format!("for `{}`, {why}", excerpt(self.name(id)));
        self.people[id.place()] = Arc::new(person.and_then(checked).map_err(named)?);
        Ok(())
    }
}
