//! The tables and the texts of the editor's Coverage view.

use grs_core::Name;
use grs_import::sheet_title;
use grs_studio::view::{Link, Listing, Mark, Paragraph, Row, Span, Tone, Words};
use grs_studio::wording::{with_code, with_quotes};

use super::{Cell, Coverage, Task};
use crate::voice::State;

const EVERYONE: &str = "Everyone";

impl Coverage {
    pub fn headline(&self) -> Vec<Paragraph> {
        let verdict = match self.blockers {
            0 => Tone::Good.of("The release check passes."),
            1 => Tone::Bad.of("The release check finds 1 thing to mend."),
            count => Tone::Bad.of(format!("The release check finds {count} things to mend.")),
        };
        [verdict].into_iter().chain(self.notes.iter().cloned()).map(Paragraph::from).collect()
    }

    /// Returns a row for each language, followed by one for each of its speakers.
    pub fn table(&self, search: &str, limit: usize) -> Listing {
        let words = Words::new(search);
        let names = |(_, locale, speaker): &Cell| match speaker {
            None => [Tone::Strong.of(locale), Tone::Strong.of(EVERYONE)],
            Some(speaker) => [Tone::Faint.of(locale), Tone::Plain.of(speaker)],
        };
        let mut found =
            Vec::from_iter(self.cells.iter().filter(|it| words.are_in_cells(&names(it.0))));
        // The totals come first, so that a large cast hides no language.
        found.sort_by_key(|it| it.0.2.is_some());
        Listing::of(found, limit, |(cell, tally)| {
            let takes = |state| tally.takes.get(&state).copied().unwrap_or_default();
            let has_error = tally.tasks.iter().any(|&it| self.tasks[it].mark == Mark::Error);
            let mark = if has_error {
                Mark::Error
            } else if takes(State::Unrecorded) > 0 {
                Mark::Waiting
            } else {
                Mark::Held
            };
            let counts = [
                if cell.0 {
                    share(tally.translated, tally.texts)
                } else {
                    Tone::Faint.of("source")
                },
                trouble(tally.faults),
                share(takes(State::Recorded), tally.takes.values().sum()),
                trouble(takes(State::Scratch)),
                trouble(takes(State::Retake)),
            ];
            Row::new(key(cell), mark, names(cell).into_iter().chain(counts))
        })
    }

    /// Returns what is left to do in one row of the table, the gravest first.
    pub fn tasks(&self, row: &str, limit: usize) -> Listing {
        let tally = self.cells.iter().find(|it| key(it.0) == row);
        let mut tasks = tally.map(|it| it.1.tasks.clone()).unwrap_or_default();
        tasks.sort_by_key(|&it| {
            (self.tasks[it].mark != Mark::Error, self.tasks[it].mark != Mark::Warning)
        });
        Listing::of(tasks, limit, |index| {
            let Task { mark, what, text, detail, place } = &self.tasks[index];
            let place = place.as_ref().map(|it| it.1.to_string()).unwrap_or_default();
            Row::new(
                index,
                *mark,
                [
                    Tone::Plain.of(what),
                    Tone::Plain.of(text),
                    Tone::Faint.of(with_quotes(detail)),
                    Tone::Faint.of(place),
                ],
            )
        })
    }

    pub fn task(&self, index: usize) -> Option<Detail> {
        let Task { text, detail, place, .. } = self.tasks.get(index)?;
        let detail = (!detail.is_empty()).then(|| Paragraph::of(with_code(detail, Tone::Plain)));
        Some(Detail {
            paragraphs: [Tone::Strong.of(text).into()].into_iter().chain(detail).collect(),
            row: place.as_ref().map(|(folder, it)| Link::Row {
                folder: folder.clone(),
                sheet: sheet_title(&it.file, &it.tab),
                row: it.row,
                column: String::new(),
            }),
        })
    }
}

/// A task in full, with the row that it is about.
#[derive(serde::Serialize)]
pub struct Detail {
    paragraphs: Vec<Paragraph>,
    row: Option<Link>,
}

fn key((_, locale, speaker): &Cell) -> String {
    format!("{locale}/{}", speaker.as_ref().map_or("", Name::as_str))
}

fn share(done: usize, all: usize) -> Span {
    match all {
        0 => Tone::Faint.of("–"),
        _ if done == all => Tone::Good.of(format!("{done} of {all}")),
        _ => Tone::Plain.of(format!("{done} of {all} ({}%)", done * 100 / all)),
    }
}

fn trouble(count: usize) -> Span {
    if count == 0 { Tone::Faint.of("–") } else { Tone::Bad.of(count) }
}
