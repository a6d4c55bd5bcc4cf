//! How much of each language and each speaker is translated and recorded, as the editor shows it.

use std::collections::BTreeMap;
use std::path::Path;

use grs_core::Name;
use grs_import::{Location, ScriptLine, sheet_title};
use grs_studio::view::{Link, Listing, Mark, Paragraph, Row, Span, Tone, Words};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::translations::{Translations, has_words};
use crate::voice::{State, Voice};
use crate::{Contexts, Error, Release, SheetFolder};

const EVERYONE: &str = "Everyone";

#[derive(Default)]
struct Tally {
    texts: usize,
    translated: usize,
    /// The stale and the broken translations, and the lines that lack one.
    faults: usize,
    takes: BTreeMap<State, usize>,
    /// The indices of the tasks, in the order in which they were found.
    tasks: Vec<usize>,
}

struct Task {
    mark: Mark,
    what: &'static str,
    text: String,
    detail: String,
    place: Option<(String, Location)>,
}

/// A language, and a speaker in it or `None` for the whole language. The sheets' own comes first.
type Cell = (bool, String, Option<Name>);

#[derive(Default)]
pub struct Coverage {
    cells: BTreeMap<Cell, Tally>,
    tasks: Vec<Task>,
    notes: Vec<Span>,
    blockers: usize,
}

impl Coverage {
    /// Reads folders, each given by its `res://` path and its place on the disk.
    pub fn of<'a>(folders: impl IntoIterator<Item = (&'a str, &'a Path)>) -> Self {
        let mut coverage = Self::default();
        for (name, path) in folders {
            if let Err(error) = coverage.add(name, path) {
                coverage.notes.push(Tone::Bad.of(format!("{name} cannot be checked: {error}.")));
                coverage.blockers += 1;
            }
        }
        coverage
    }

    fn add(&mut self, folder: &str, path: &Path) -> Result<(), Error> {
        let release = Release::of(&SheetFolder::at(path)?)?;
        let translations = Translations::read(&release, &[], &[])?;
        let voice =
            Voice::read(&release, &translations, &Contexts::new(&release.script), &mut |_, _| {})?;
        self.notes
            .extend(translations.faults.iter().map(|fault| Tone::Bad.of(format!("{fault}."))));
        self.notes
            .extend(translations.notes.iter().map(|note| Tone::Doubtful.of(format!("{note}."))));
        self.notes.extend(voice.save(&release).err().map(|error| Tone::Doubtful.of(error)));
        self.blockers += translations.faults.len();
        self.add_translations(folder, &release, &translations)?;
        self.add_takes(folder, &release, &voice);
        Ok(())
    }

    fn count<'a>(
        &mut self,
        release: &Release,
        locale: &str,
        speakers: impl IntoIterator<Item = &'a str>,
        count: impl Fn(&mut Tally),
    ) {
        for speaker in [None].into_iter().chain(speakers.into_iter().map(|it| Some(Name::new(it))))
        {
            count(
                self.cells
                    .entry((locale != release.language, locale.to_owned(), speaker))
                    .or_default(),
            );
        }
    }

    fn add_task(&mut self, task: Task) -> usize {
        self.blockers += usize::from(task.mark == Mark::Error);
        self.tasks.push(task);
        self.tasks.len() - 1
    }

    fn add_translations(
        &mut self,
        folder: &str,
        release: &Release,
        translations: &Translations,
    ) -> Result<(), Error> {
        let lines = Vec::from_iter(release.texts());
        let found = translations.check(release, &lines)?;
        let by_key = FxHashMap::from_iter(lines.iter().map(|&it| (it.key.as_str(), it)));
        let stale = found
            .stale_translations
            .iter()
            .map(|it| ("Stale", &it.id, &it.locale, format!("It {}.", it.cause())));
        let others =
            [("Broken", &found.broken_translations), ("Untranslated", &found.untranslated)];
        let others = others.into_iter().flat_map(|(what, list)| {
            list.iter().map(move |it| (what, &it.id, &it.locale, it.cause.clone()))
        });
        let mut faulty = FxHashSet::default();
        for (what, id, locale, detail) in stale.chain(others) {
            let Some(line) = by_key.get(&**id) else { continue };
            let place = Some((folder.to_owned(), line.location.clone()));
            let task = self.add_task(Task {
                mark: Mark::Error,
                what,
                text: line.line.text.clone(),
                detail,
                place,
            });
            self.count(release, locale, speakers(line), |it| {
                it.faults += 1;
                it.tasks.push(task);
            });
            faulty.insert((id.as_str(), locale.as_str()));
        }
        for locale in [&release.language].into_iter().chain(&translations.shipped) {
            for line in lines.iter().filter(|it| has_words(it)) {
                let is_done = usize::from(!faulty.contains(&(line.key.as_str(), locale)));
                self.count(release, locale, speakers(line), |it| {
                    (it.texts, it.translated) = (it.texts + 1, it.translated + is_done)
                });
            }
        }
        Ok(())
    }

    fn add_takes(&mut self, folder: &str, release: &Release, voice: &Voice) {
        let is_voiced = voice.takes.iter().any(|it| !it.audio.is_empty());
        for take in voice.takes.iter().filter(|_| is_voiced) {
            let task = match take.state {
                _ if take.is_missing(release) => {
                    Some((Mark::Error, "Missing clip", take.audio.clone()))
                }
                State::Recorded => take
                    .damage
                    .map(|it| (Mark::Warning, "Damaged clip", format!("{}: {it}", take.audio))),
                State::Unrecorded => Some((Mark::Waiting, "Unrecorded", take.audio.clone())),
                State::Scratch => Some((Mark::Error, "Scratch", take.audio.clone())),
                State::Retake => {
                    let said = take.recorded_text.as_deref().unwrap_or_default();
                    Some((Mark::Error, "Retake", format!("The clip says “{said}”")))
                }
            };
            let place = Some((folder.to_owned(), take.location.clone()));
            let task = task.map(|(mark, what, detail)| {
                self.add_task(Task { mark, what, text: take.text.clone(), detail, place })
            });
            self.count(release, &take.language, [take.speaker_name()], |it| {
                *it.takes.entry(take.state).or_default() += 1;
                it.tasks.extend(task);
            });
        }
        for (line, audio) in release.missing_audio([].into_iter(), |_| true) {
            let place = Some((folder.to_owned(), line.location.clone()));
            let task = self.add_task(Task {
                mark: Mark::Error,
                what: "Missing clip",
                text: line.line.text.clone(),
                detail: audio,
                place,
            });
            self.count(release, &release.language, [], |it| it.tasks.push(task));
        }
        let clashes = voice.clashes.iter().map(|it| {
            (
                Mark::Error,
                "Shared file",
                &it.audio,
                Vec::from_iter(it.ids.iter().cloned()).join(", "),
            )
        });
        let unused = voice
            .unused_clips
            .iter()
            .map(|it| (Mark::Warning, "Unused clip", &it.audio, it.hint()));
        for (mark, what, audio, detail) in clashes.chain(unused) {
            let task = self.add_task(Task { mark, what, text: audio.clone(), detail, place: None });
            self.count(release, &release.language, [], |it| it.tasks.push(task));
        }
    }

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
                    Tone::Faint.of(detail),
                    Tone::Faint.of(place),
                ],
            )
        })
    }

    pub fn task(&self, index: usize) -> Option<Detail> {
        let Task { text, detail, place, .. } = self.tasks.get(index)?;
        let spans = [Tone::Strong.of(text), Tone::Plain.of(detail)].into_iter();
        Some(Detail {
            paragraphs: spans.filter(|it| !it.text.is_empty()).map(Paragraph::from).collect(),
            row: place.as_ref().map(|(folder, it)| Link::Row {
                folder: folder.clone(),
                sheet: sheet_title(&it.file, &it.tab),
                row: it.row,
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

fn speakers(line: &ScriptLine) -> Vec<&str> {
    if line.is_on_screen() { vec![ScriptLine::ON_SCREEN] } else { line.speaker_names().collect() }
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
