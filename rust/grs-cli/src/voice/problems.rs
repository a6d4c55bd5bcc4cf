//! The clips that keep a game from being released.

use std::collections::BTreeMap;

use grs_import::Location;
use grs_release::Release;
use grs_release::voice::{Clash, Damage, State, Take, Voice};
use serde::Serialize;

use super::Wanted;
use crate::output::{BAD, DOUBTFUL, Page, counted};

#[derive(Serialize)]
pub struct Problems {
    /// The files that an `audio` cell names and that do not exist.
    missing_audio: Vec<MissingAudio>,
    retakes: Vec<Take>,
    scratch_takes: Vec<Take>,
    shared_files: Vec<Clash>,
    damaged_clips: BTreeMap<String, Damage>,
}

#[derive(Serialize)]
struct MissingAudio {
    id: String,
    audio: String,
    /// The path of a file that differs only in case.
    #[serde(skip_serializing_if = "Option::is_none")]
    file_is: Option<String>,
    #[serde(flatten)]
    location: Location,
}

pub fn describe(take: &Take) -> String {
    format!("{}: {} in {}: \"{}\"", take.location, take.speaker_name(), take.language, take.words())
}

impl Problems {
    pub fn of(release: &Release, voice: &Voice, wanted: &Wanted) -> Self {
        let takes = || voice.takes.iter().filter(|it| wanted.has_take(it));
        let in_state = |state| takes().filter(|it| it.state == state).cloned().collect();
        let missing = release.missing_audio(takes(), |line| wanted.has_line(line)).into_iter();
        let missing = missing.map(|(line, audio)| MissingAudio {
            id: line.key.to_string(),
            file_is: release.project.spelling(&audio).filter(|it| *it != audio),
            audio,
            location: line.location.clone(),
        });
        Self {
            missing_audio: missing.collect(),
            retakes: in_state(State::Retake),
            scratch_takes: in_state(State::Scratch),
            shared_files: voice.clashes.clone(),
            damaged_clips: takes().filter_map(|it| it.found.clone().zip(it.damage)).collect(),
        }
    }

    pub fn block_release(&self) -> bool {
        self.missing_audio.len()
            + self.retakes.len()
            + self.scratch_takes.len()
            + self.shared_files.len()
            > 0
    }

    pub fn write(&self, page: &mut Page, is_strict: bool) {
        if !self.missing_audio.is_empty() {
            page.heading(
                BAD,
                format!("Missing audio: {}", counted(self.missing_audio.len(), "file")),
            );
        }
        for MissingAudio { location, audio, file_is, .. } in &self.missing_audio {
            let hint = file_is.as_ref().map(|it| format!(" (the case differs from {it})"));
            page.line(format!("  {location}: {audio}{}", hint.unwrap_or_default()));
        }
        let damaged = self.damaged_clips.iter().map(|(audio, damage)| format!("{audio}: {damage}"));
        page.list(DOUBTFUL, "Clips that will not play", &Vec::from_iter(damaged));
        let retakes = self.retakes.iter().map(|take| {
            let said = take.recorded_text.as_deref().unwrap_or_default();
            match take.found {
                Some(_) => {
                    format!("{} ({}, {} says \"{said}\")", describe(take), take.id, take.audio)
                }
                None if said == take.words() => {
                    format!("{} (rename its clip to {})", describe(take), take.audio)
                }
                None => format!(
                    "{} (it needs {}; a clip under an earlier name says \"{said}\")",
                    describe(take),
                    take.audio
                ),
            }
        });
        page.list(BAD, "To record again", &Vec::from_iter(retakes));
        let clashes = self.shared_files.iter().map(|Clash { audio, ids }| {
            const MOST_IDS: usize = 4;
            format!("{audio}: {}", Vec::from_iter(ids.iter().take(MOST_IDS).cloned()).join(", "))
        });
        page.list(
            BAD,
            "Files that lines with different words would share",
            &Vec::from_iter(clashes),
        );
        if is_strict {
            let clips =
                self.scratch_takes.iter().map(|it| format!("{} ({})", describe(it), it.audio));
            page.list(BAD, "Scratch clips", &Vec::from_iter(clips));
        } else if let count @ 1.. = self.scratch_takes.len() {
            page.heading(DOUBTFUL, format!("Scratch clips: {count}. --strict lists them."));
        }
    }
}
