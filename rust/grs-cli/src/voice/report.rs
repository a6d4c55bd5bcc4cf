//! What `grs voice` prints.

use std::collections::BTreeMap;

use grs_release::voice::{State, Take, UnusedClip};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::problems::{Problems, describe};
use super::scratch::Work;
use crate::output::{BAD, DOUBTFUL, FAINT, GOOD, Page, Report, STRONG, counted};

const STATES: [(State, &str); 4] = [
    (State::Recorded, "recorded"),
    (State::Scratch, "scratch"),
    (State::Retake, "retake"),
    (State::Unrecorded, "unrecorded"),
];

/// How many takes are in each state, by language and then by speaker.
type Tally = BTreeMap<String, BTreeMap<String, BTreeMap<State, usize>>>;

#[derive(Serialize)]
pub struct Takes {
    pub languages: Tally,
    pub takes: Vec<Take>,
    #[serde(flatten)]
    pub problems: Problems,
    pub unused_clips: Vec<UnusedClip>,
    #[serde(flatten)]
    pub scratch: Work,
    /// How many retakes `--accept` has kept as they are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted: Option<usize>,
    pub notes: Vec<String>,
    pub written: Vec<String>,
    #[serde(skip)]
    pub source_language: String,
    #[serde(skip)]
    pub lists_all: bool,
    #[serde(skip)]
    pub strict: bool,
    #[serde(skip)]
    pub complete: bool,
}

pub fn tally(takes: &[Take]) -> Tally {
    let mut tally = Tally::new();
    for take in takes {
        let speakers = tally.entry(take.language.clone()).or_default();
        *speakers
            .entry(take.speaker_name().to_owned())
            .or_default()
            .entry(take.state)
            .or_default() += 1;
    }
    tally
}

impl Takes {
    /// Returns the unrecorded takes of the languages that have voices. Any other has only subtitles.
    fn owed(&self) -> impl Iterator<Item = &Take> {
        let has_clips = |language: &String| {
            let mut states = self.languages[language].values().flat_map(BTreeMap::keys);
            *language == self.source_language
                || self.languages.len() == 1
                || states.any(|it| *it != State::Unrecorded)
        };
        let voiced = Vec::from_iter(self.languages.keys().filter(|it| has_clips(it)));
        self.takes.iter().filter(move |it| {
            (it.state == State::Unrecorded || it.damage.is_some()) && voiced.contains(&&it.language)
        })
    }

    fn write_tally(&self, page: &mut Page) {
        let names = self
            .languages
            .iter()
            .flat_map(|(language, speakers)| speakers.keys().chain([language]));
        let width = names.map(|it| it.width()).max().unwrap_or_default() + 2;
        let row = |name: &str, cells: [String; 4]| {
            format!(
                "{name}{}{}",
                " ".repeat(width - name.width()),
                cells.map(|it| format!("{it:>12}")).concat()
            )
        };
        let mut languages = Vec::from_iter(&self.languages);
        languages.sort_by_key(|it| *it.0 != self.source_language);
        for (language, speakers) in languages {
            page.heading(STRONG, row(language, STATES.map(|it| it.1.to_owned())));
            for (speaker, counts) in speakers {
                let counts =
                    STATES.map(|it| counts.get(&it.0).map_or("-".to_owned(), usize::to_string));
                page.line(row(&format!("  {speaker}"), counts));
            }
        }
    }
}

impl Report for Takes {
    fn write(&self, page: &mut Page) {
        for take in self.takes.iter().filter(|_| self.lists_all) {
            let state = STATES.iter().find(|it| it.0 == take.state).map_or("", |it| it.1);
            page.line(format!("{state:<10}  {}", describe(take)));
            page.styled(FAINT, format!("            {}  {}", take.id, take.audio));
        }
        self.write_tally(page);
        self.problems.write(page, self.strict);
        let owed = self
            .owed()
            .filter(|_| self.complete)
            .map(|it| format!("{} ({})", describe(it), it.audio));
        page.list(BAD, "Unrecorded", &Vec::from_iter(owed));
        let unused = self.unused_clips.iter().map(|clip| match clip.hint() {
            hint if hint.is_empty() => clip.audio.clone(),
            hint => format!("{} ({hint})", clip.audio),
        });
        page.list(DOUBTFUL, "Clips that no line uses", &Vec::from_iter(unused));
        self.scratch.write(page);
        self.notes.iter().for_each(|note| page.heading(DOUBTFUL, format!("note: {note}")));

        let recorded = self.takes.iter().filter(|it| it.state == State::Recorded).count();
        page.heading(
            STRONG,
            format!("{recorded} of {} recorded", counted(self.takes.len(), "take")),
        );
        if let count @ 1.. = self.takes.iter().filter(|it| it.audio.is_empty()).count() {
            page.line(format!(
                "No file is named for {}. Set the project setting grs/voice_path, or fill in `audio`.",
                counted(count, "take")
            ));
        }
        if let count @ 1.. = self.takes.iter().filter(|it| !it.facts.is_empty()).count() {
            page.line(format!("There is a {{fact}} in {}, which a recording cannot follow. The script flags each.", counted(count, "take")));
        }
        self.accepted.iter().for_each(|&count| {
            page.styled(GOOD, format!("Kept the clips of {}", counted(count, "retake")))
        });
        self.written.iter().for_each(|file| page.styled(GOOD, format!("Wrote {file}")));
    }

    fn is_success(&self) -> bool {
        let is_blocked =
            self.problems.block_release() || (self.complete && self.owed().next().is_some());
        self.scratch.is_success() && !(self.strict && is_blocked)
    }
}
