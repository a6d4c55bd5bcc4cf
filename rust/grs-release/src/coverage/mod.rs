//! How much of each language and each speaker is translated and recorded.

mod view;

use std::collections::BTreeMap;
use std::path::Path;

use grs_core::Name;
use grs_import::{Location, ScriptLine};
use grs_studio::view::{Mark, Span, Tone};
use grs_studio::wording::sentence;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::translations::{Finding, Translations, has_words};
use crate::voice::{State, Voice};
use crate::{Contexts, Error, Release, SheetFolder};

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
            list.iter().map(move |it| (what, &it.id, &it.locale, detail_of(it)))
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
}

fn detail_of(finding: &Finding) -> String {
    let cause = if finding.cause.is_empty() { String::new() } else { sentence(&finding.cause) };
    match &finding.translation {
        Some(text) => format!("{cause} {} has “{text}”", finding.translation_file),
        None => cause,
    }
}

fn speakers(line: &ScriptLine) -> Vec<&str> {
    if line.is_on_screen() { vec![ScriptLine::ON_SCREEN] } else { line.speaker_names().collect() }
}
