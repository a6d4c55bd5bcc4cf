//! Shows and edits the facts of the running game's world and actors.

use grs_core::database::FactKind;
use grs_core::{Name, StoreId, Value};
use grs_import::value_from_text;

use super::Log;
use super::wire::{FactOwner, LiveFact, LiveStore, Request};
use crate::view::{Listing, Mark, Row, Tone, Words};
use crate::wording::{self, lifetime, sentence};

impl FactOwner {
    /// Returns the owner that a row of [`Log::owners`] stands for, given the row's key.
    pub fn of_key(key: &str) -> Self {
        key.parse().map_or(Self::World, Self::Actor)
    }
}

impl Log {
    pub fn owners(&self, search: &str, limit: usize) -> Listing {
        let words = Words::new(search);
        let world = Row::new("world", Mark::World, [Tone::Plain.of("The world")]);
        let actors = self.actors.iter().map(|actor| {
            Row::new(
                actor.id,
                Mark::Actor,
                [Tone::Plain.of(&actor.name), Tone::Faint.of(&actor.path)],
            )
        });
        let rows = [world].into_iter().chain(actors.filter(|row| words.are_in_cells(&row.cells)));
        Listing::of(rows, limit, |row| row)
    }

    /// Returns a row for each dictionary that the owner's queries look in, with its facts under it.
    pub fn facts(&self, owner: FactOwner, search: &str, limit: usize) -> Listing {
        let (words, mut listing) = (Words::new(search), Listing::default());
        for store in self.stores().filter(|_| self.facts.as_ref().is_some_and(|it| it.0 == owner)) {
            let rows =
                store.facts.iter().map(fact_row).filter(|row| words.are_in_cells(&row.cells));
            let facts = Listing::of(rows, limit, |row| row);
            listing.total += 1 + facts.total - facts.rows.len();
            let none = store.facts.is_empty().then(|| Tone::Faint.of("no facts"));
            let row = Row::new(
                store.id.0,
                Mark::Dictionary,
                [Tone::Strong.of(&store.title)].into_iter().chain(none),
            );
            listing.rows.push(Row { children: facts.rows, is_open: true, ..row });
        }
        listing
    }

    /// Returns the request that sets a fact to the typed value, or erases it if the text is blank.
    pub fn edit(&self, store: StoreId, fact: &str, text: &str) -> Result<Request, String> {
        let (fact, text) = (Name::new(fact.trim()), text.trim());
        let mut facts = self.stores().filter(|it| it.id == store).flat_map(|it| &it.facts);
        let current = facts.find(|it| it.name == fact);
        if fact.is_empty() {
            return Err("Give the fact a name.".to_owned());
        } else if current.is_some_and(|it| it.is_bound) {
            return Err(format!("The game computes {fact}, so it cannot be set here."));
        }
        let current = current.and_then(|it| it.value.as_ref());
        // A script that reads the fact back expects the type that it wrote.
        let kind = current.map(FactKind::of).filter(|&kind| kind == FactKind::Bool);
        let read = || value_from_text(kind, text).or_else(|_| value_from_text(None, text));
        let value = (!text.is_empty())
            .then(read)
            .transpose()
            .map_err(|why| wording::with_quotes(&sentence(&why)))?;
        let value = value.map(|value| match (current, &value) {
            (Some(Value::Float(_)), &Value::Int(whole)) => Value::Float(whole as f64),
            _ => value,
        });
        Ok(Request::SetFact { store, fact, value })
    }

    fn stores(&self) -> impl Iterator<Item = &LiveStore> {
        self.facts.iter().flat_map(|(_, stores)| stores)
    }
}

fn fact_row(fact: &LiveFact) -> Row {
    let text = fact.value.as_ref().map(wording::value);
    let remark = match fact.time_left {
        _ if fact.is_bound => "computed by the game".to_owned(),
        Some(left) => format!("{} left", lifetime(left)),
        None => String::new(),
    };
    let value = text.as_ref().map_or(Tone::Faint.of("missing"), |it| Tone::Plain.of(it));
    let row =
        Row::new(&fact.name, None, [Tone::Plain.of(&fact.name), value, Tone::Faint.of(remark)]);
    Row { field: text.filter(|_| !fact.is_bound).map(|text| (1, text)), ..row }
}
