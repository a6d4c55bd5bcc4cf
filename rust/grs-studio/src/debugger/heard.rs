//! Lists which lines have played in this run of the game.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use grs_core::Name;
use serde::{Deserialize, Serialize};

use super::Log;
use crate::library::Entry;
use crate::view::{Listing, Mark, Row, Tone, Words};
use crate::wording::{self, counted, number, some_of};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct HeardFilter {
    pub text: String,
    pub hides_heard: bool,
    pub hides_unheard: bool,
}

#[derive(Debug, Serialize)]
pub struct Heard {
    /// The lines, with the most heard first.
    pub listing: Listing,
    pub summary: String,
}

impl Log {
    /// Lists the lines of the databases that the game has loaded. A row's key is its rule's name, a
    /// space and the line's key.
    pub fn heard(&self, filter: &HeardFilter, limit: usize) -> Heard {
        let (library, words, all) =
            (self.rules.library(), Words::new(&filter.text), Words::new(""));
        let mut users: Vec<Vec<&Entry>> = vec![Vec::new(); library.groups.len()];
        for entry in &library.entries {
            entry.groups.iter().for_each(|&group| users[group].push(entry));
        }
        let (mut found, mut lines, mut heard) = (Vec::new(), 0, 0);
        for (group_entry, users) in library.groups.iter().zip(&users) {
            let count =
                |index: usize| self.heard.get(&group_entry.keys()[index]).copied().unwrap_or(0);
            for (index, _) in group_entry.find(&all, "") {
                (lines, heard) = (lines + 1, heard + usize::from(count(index) > 0));
            }
            let names = users.iter().flat_map(|it| it.speakers.iter().chain([&it.title]));
            let context: Vec<&str> =
                names.filter(|_| !words.is_empty()).map(Name::folded).collect();
            let context = context.join(" ");
            let counts = group_entry.find(&words, &context).map(|(index, _)| (count(index), index));
            let is_hidden =
                |count: u32| if count > 0 { filter.hides_heard } else { filter.hides_unheard };
            found.extend(
                counts
                    .filter(|it| !is_hidden(it.0))
                    .map(|(count, index)| (count, group_entry, index, users)),
            );
        }
        found.sort_by_key(|it| Reverse(it.0));
        let listing = Listing::of(found, limit, |(count, group_entry, index, users)| {
            let line = &group_entry.group.lines[index];
            let rules: Vec<Name> = users.iter().map(|entry| entry.title.clone()).collect();
            let (mark, times) = match count {
                0 => (Mark::Neutral, Tone::Faint.of("never")),
                1 => (Mark::Speech, Tone::Plain.of("once")),
                count => (Mark::Speech, Tone::Plain.of(counted(count as usize, "time"))),
            };
            let cells = [
                times,
                wording::response(line.kind.as_str(), &line.text),
                Tone::Faint.of(speakers(users)),
                Tone::Faint.of(some_of(&rules)),
            ];
            let rule = users.first().map(|it| &it.name).unwrap_or(&group_entry.group.name);
            Row::new(format!("{rule} {}", group_entry.keys()[index]), mark, cells)
        });
        let summary = format!("{} of {} heard", number(heard), counted(lines, "line"));
        Heard { listing, summary }
    }
}

fn speakers(users: &[&Entry]) -> String {
    let names: BTreeSet<&Name> = users.iter().flat_map(|entry| &entry.speakers).collect();
    match users.iter().any(|entry| entry.speakers.is_empty()) {
        _ if users.iter().all(|entry| entry.rule.is_none()) => "nobody".to_owned(),
        true => "anyone".to_owned(),
        false => some_of(&names.into_iter().cloned().collect::<Vec<_>>()),
    }
}
