//! Sorts the lines into each speaker's part of a recording script.

use std::collections::{BTreeMap, BTreeSet};

use grs_core::{Name, pacing, template};
use grs_import::{Location, ScriptLine};
use grs_release::translations::{Stale, Translations};
use grs_release::voice::{State, Take};
use grs_release::{Context, Contexts, Release};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::voice::Wanted;

#[derive(Serialize)]
pub struct Part {
    pub speaker: String,
    pub lines: Vec<Cue>,
}

/// One line for one speaker to record, or one text to read.
#[derive(Serialize)]
pub struct Cue {
    pub id: String,
    pub text: String,
    /// In a script for another language, this is the sheets' text.
    #[serde(skip_serializing_if = "Option::is_none")]
    original: Option<String>,
    #[serde(flatten)]
    context: Context,
    notes: Vec<String>,
    extra: BTreeMap<String, String>,
    pub audio: String,
    pub audio_status: Audio,
    #[serde(skip_serializing_if = "Option::is_none")]
    recorded_text: Option<String>,
    /// The facts that a spoken text holds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    facts: Vec<Name>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_untranslated: bool,
    /// The locales whose translation was made from an earlier text of the line.
    stale_in: Vec<String>,
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Audio {
    Found,
    /// The line's `audio` cell names a file that is not there.
    Missing,
    /// The line is not recorded yet.
    None,
    Scratch,
    Retake,
    /// The line is only shown as text, so it needs no audio.
    Unspoken,
}

pub struct Source<'a> {
    pub release: &'a Release,
    pub translations: &'a Translations,
    pub contexts: &'a Contexts<'a>,
    pub wanted: &'a Wanted,
}

/// Counts the lines that some takes are of.
pub fn lines_among<'a>(takes: impl Iterator<Item = &'a Take>) -> usize {
    BTreeSet::from_iter(takes.map(|it| it.line)).len()
}

impl Source<'_> {
    pub fn parts(&self, language: &str, takes: &[Take], stale: &[Stale]) -> Vec<Part> {
        let mut by_line: FxHashMap<usize, Vec<&Take>> = FxHashMap::default();
        takes
            .iter()
            .filter(|it| it.language == language)
            .for_each(|it| by_line.entry(it.line).or_default().push(it));
        let mut stale_in: FxHashMap<&str, Vec<String>> = FxHashMap::default();
        stale.iter().for_each(|it| stale_in.entry(&it.id).or_default().push(it.locale.clone()));

        let mut parts: BTreeMap<(bool, bool, Option<&Name>), Vec<Cue>> = BTreeMap::new();
        let lines = self.release.script.lines.iter().enumerate();
        for (place, entry) in lines.filter(|it| it.1.is_text() && self.wanted.has_line(it.1)) {
            let speakers = match by_line.get(&place) {
                Some(takes) => {
                    Vec::from_iter(takes.iter().map(|&it| (it.speaker.as_ref(), Some(it))))
                }
                None => entry.speakers.iter().map(|it| (it.as_ref(), None)).collect(),
            };
            for (speaker, take) in speakers.into_iter().filter(|it| self.wanted.has(it.0)) {
                let stale_in = stale_in.get(entry.key.as_str()).cloned().unwrap_or_default();
                let cue = Cue { stale_in, ..self.cue(entry, speaker, take, language) };
                parts
                    .entry((entry.is_on_screen(), speaker.is_none(), speaker))
                    .or_default()
                    .push(cue);
            }
        }
        let part = |((is_on_screen, _, name), lines): ((bool, bool, Option<&Name>), _)| {
            let nobody = if is_on_screen { ScriptLine::ON_SCREEN } else { ScriptLine::ANYONE };
            Part { speaker: name.map_or(nobody, Name::as_str).to_owned(), lines }
        };
        parts.into_iter().map(part).collect()
    }

    fn cue(
        &self,
        entry: &ScriptLine,
        speaker: Option<&Name>,
        take: Option<&Take>,
        language: &str,
    ) -> Cue {
        let is_foreign = language != self.release.language;
        let translation =
            is_foreign.then(|| self.translations.text(entry, speaker, language)).flatten();
        let (own, text) = (&entry.line.text, translation.unwrap_or(&entry.line.text));
        // A speaker who has the line from a rule for anyone has that rule's context.
        let named = speaker.filter(|&name| entry.speakers.iter().flatten().any(|it| it == name));
        let facts = template::facts_in(text).filter(|_| entry.is_spoken());
        Cue {
            id: entry.key.to_string(),
            text: pacing::without_tags(text).into_owned(),
            original: translation.map(|_| pacing::without_tags(own).into_owned()),
            context: self.contexts.of(entry, named),
            notes: entry.notes.clone(),
            extra: BTreeMap::clone(&entry.line.extra),
            audio: take.map(|it| it.audio.clone()).unwrap_or_default(),
            audio_status: match take.map(|it| (it.state, it.is_missing(self.release))) {
                _ if !entry.is_spoken() => Audio::Unspoken,
                Some((State::Recorded, _)) => Audio::Found,
                Some((State::Scratch, _)) => Audio::Scratch,
                Some((State::Retake, _)) => Audio::Retake,
                Some((State::Unrecorded, true)) => Audio::Missing,
                _ => Audio::None,
            },
            recorded_text: take.and_then(|it| it.recorded_text.clone()),
            facts: BTreeSet::from_iter(facts).into_iter().collect(),
            is_untranslated: is_foreign && translation.is_none(),
            stale_in: Vec::new(),
            location: entry.location.clone(),
        }
    }
}

impl Cue {
    /// Joins the line's context, notes and `x_` cells into one direction for the voice actor.
    pub fn direction(&self) -> String {
        let after = Some(&self.context.after).filter(|it| !it.is_empty());
        let parts = [self.context.situation()].into_iter().filter(|it| !it.is_empty());
        let parts = parts
            .chain(after.map(|lines| format!("after {}", lines.join(" or "))))
            .chain(self.notes.iter().cloned())
            .chain(self.extra.iter().map(|(header, cell)| format!("{header}: {cell}")))
            .chain(self.original.iter().map(|text| format!("originally \"{text}\"")));
        Vec::from_iter(parts).join("; ")
    }

    /// Returns what the studio must know before it records the line.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let facts = Vec::from_iter(self.facts.iter().map(|fact| format!("{{{fact}}}"))).join(", ");
        let facts = Some(facts).filter(|it| !it.is_empty());
        let retake =
            self.recorded_text.iter().map(|text| format!("retake: the clip says \"{text}\""));
        retake
            .chain(self.is_untranslated.then(|| "not translated yet".to_owned()))
            .chain(facts.map(|facts| format!("holds {facts}, which a recording cannot follow")))
    }

    pub fn status(&self) -> String {
        let audio = match self.audio_status {
            Audio::Found | Audio::Retake => None,
            Audio::Missing => Some("audio is missing"),
            Audio::Unspoken => Some("text only"),
            Audio::Scratch => Some("scratch"),
            Audio::None => Some("not recorded"),
        };
        let stale = self.stale_in.iter().map(|locale| format!("stale in {locale}"));
        Vec::from_iter(audio.map(str::to_owned).into_iter().chain(self.warnings()).chain(stale))
            .join("; ")
    }
}
