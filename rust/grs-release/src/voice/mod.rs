//! Lists a folder's takes, and compares them with the clips on the disk.
//!
//! A take is one line, by one speaker who could say it, in one language.

mod clips;
mod damage;
mod lockfile;
pub mod scratch;
mod takes;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use grs_core::{Name, bbcode, clip_path, pacing};
use grs_import::Location;
use serde::Serialize;

use crate::similar::Orphans;
use crate::translations::Translations;
use crate::{Contexts, Error, Release};
pub use clips::{UnusedClip, existing_clips};
pub use damage::Damage;
use lockfile::Lockfile;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Unrecorded,
    Scratch,
    Recorded,
    /// The take's text has changed since it was recorded.
    Retake,
}

#[derive(Clone, Serialize)]
pub struct Take {
    pub id: String,
    /// This is `None` for a line that anyone may say, if it has one clip for all.
    #[serde(serialize_with = "or_anyone")]
    pub speaker: Option<Name>,
    pub language: String,
    pub text: String,
    /// The clip's path. It is empty if neither the line nor the project names one.
    pub audio: String,
    pub state: State,
    /// What a `retake` says now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded_text: Option<String>,
    /// The facts that the text holds, which no recording can follow.
    pub facts: Vec<Name>,
    /// False if the take's language has no text for the line yet.
    pub is_translated: bool,
    #[serde(flatten)]
    pub location: Location,
    /// The line's index in the script.
    #[serde(skip)]
    pub line: usize,
    /// The file that the game plays, which may be a placeholder beside `audio`.
    #[serde(skip)]
    pub found: Option<String>,
    /// Whether `audio` was made from a pattern.
    #[serde(skip)]
    pub is_made: bool,
    #[serde(skip)]
    pub is_scratch_current: bool,
    /// Why the clip does not seem to be sound, as after a failed copy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damage: Option<Damage>,
}

fn or_anyone<S: serde::Serializer>(name: &Option<Name>, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(name.as_ref().map_or(grs_import::ScriptLine::ANYONE, Name::as_str))
}

impl Take {
    pub fn speaker_name(&self) -> &str {
        self.speaker.as_ref().map_or(grs_import::ScriptLine::ANYONE, Name::as_str)
    }

    /// Whether a clip was meant to be there and an exported game will not have it: one that the line's
    /// `audio` cell names in the sheets' language, one in another case, or one that Godot cannot import.
    pub fn is_missing(&self, release: &Release) -> bool {
        let is_named = self.language == release.language
            && !release.script.lines[self.line].line.audio.is_empty();
        let is_absent = self.state == State::Unrecorded
            && !self.audio.is_empty()
            && !clip_path::is_pattern(&self.audio);
        self.damage == Some(Damage::Refused)
            || (is_absent && (is_named || release.project.spelling(&self.audio).is_some()))
    }

    /// Returns the words without their tags, since a change of those needs no retake.
    pub fn words(&self) -> String {
        let visible = bbcode::visible_text(&pacing::without_tags(&self.text));
        Vec::from_iter(visible.split_whitespace()).join(" ")
    }
}

/// A file that a pattern gives to takes with different words.
#[derive(Clone, Serialize)]
pub struct Clash {
    pub audio: String,
    pub ids: BTreeSet<String>,
}

pub struct Voice {
    pub takes: Vec<Take>,
    pub unused_clips: Vec<UnusedClip>,
    pub clashes: Vec<Clash>,
    lockfile: Lockfile,
}

impl Voice {
    /// Reads the clips. `progress` is told how many of how many takes are done.
    pub fn read(
        release: &Release,
        translations: &Translations,
        contexts: &Contexts,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Self, Error> {
        let takes = takes::list(release, translations, contexts);
        let mut voice = Self::of(release, takes, progress)?;
        voice.unused_clips = clips::unused(release, &voice.takes, &voice.lockfile);
        voice.find_renamed();
        voice.find_clashes_with_others(release);
        Ok(voice)
    }

    /// Notes which words some new clips say, while the sheets still have those words.
    pub fn note_clips(release: &Release, paths: &[String]) -> Result<Option<PathBuf>, Error> {
        let translations = Translations::read(release, &[], &[])?;
        let mut takes = takes::list(release, &translations, &Contexts::new(&release.script));
        let paths = BTreeSet::from_iter(paths);
        takes.retain(|take| take.found.as_ref().is_some_and(|it| paths.contains(it)));
        Self::of(release, takes, &mut |_, _| {})?.save(release)
    }

    fn of(
        release: &Release,
        mut takes: Vec<Take>,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Self, Error> {
        let (mut lockfile, mut clashes) = (Lockfile::read(&release.folder)?, Vec::new());
        let (total, mut done) = (takes.len(), 0);
        for (audio, mut sharing) in by_file(&mut takes) {
            let made = || sharing.iter().filter(|it| it.is_made);
            let ids = BTreeSet::from_iter(made().map(|it| it.id.clone()));
            if ids.len() > 1 && BTreeSet::from_iter(made().map(|it| it.words())).len() > 1 {
                clashes.push(Clash { audio: audio.clone(), ids });
            }
            if let Some(found) = sharing[0].found.clone() {
                let place = release.project.on_disk(&found).filter(|it| it.is_file());
                let bytes = place
                    .map(|it| std::fs::read(&it).map_err(|error| Error::unreadable(&it, &error)));
                let bytes = bytes.transpose()?;
                let damage = bytes.as_ref().and_then(|it| Damage::of(&release.project, &found, it));
                sharing.iter_mut().for_each(|it| it.damage = damage);
                lockfile.judge(&audio, &bytes.unwrap_or_default(), &mut sharing);
            }
            done += sharing.len();
            progress(done, total);
        }
        Ok(Self { takes, unused_clips: Vec::new(), clashes, lockfile })
    }

    fn find_clashes_with_others(&mut self, release: &Release) {
        for take in self.takes.iter().filter(|it| it.is_made && !it.audio.is_empty()) {
            let entry = &release.script.lines[take.line];
            let by_speaker = |pattern: &str| clip_path::has_field(pattern, clip_path::WHO);
            let has_speaker = || match &*entry.line.audio {
                "" => release.project.voice_path().is_some_and(|it| by_speaker(&it)),
                own => by_speaker(own),
            };
            let other = release.others().namesakes(entry).find(|it| {
                (&it.line.kind, &it.line.audio) == (&entry.line.kind, &entry.line.audio)
                    && (!has_speaker()
                        || take.speaker.as_ref().is_none_or(|name| it.could_be_said_by(name)))
            });
            self.clashes.extend(other.map(|it| Clash {
                audio: take.audio.clone(),
                ids: [take.id.clone(), format!("{} in the folder {}", take.id, it.folder)].into(),
            }));
        }
    }

    /// Rewording a line with no id changes its clip's name, and leaves the old clip behind.
    fn find_renamed(&mut self) {
        let mut orphans: BTreeMap<(&str, &str), Vec<_>> = BTreeMap::new();
        for (clip, entry) in
            self.unused_clips.iter().filter_map(|it| Some((it, self.lockfile.get(&it.audio)?)))
        {
            let texts = clip.recorded_text.iter().map(|text| (text, text.as_str()));
            orphans.entry((&entry.speaker, &entry.language)).or_default().extend(texts);
        }
        let mut orphans =
            BTreeMap::from_iter(orphans.into_iter().map(|(key, it)| (key, Orphans::new(it))));
        for take in self.takes.iter_mut().filter(|it| it.state == State::Unrecorded && it.is_made) {
            let own = orphans.iter_mut().find(|it| *it.0 == (take.speaker_name(), &*take.language));
            if let Some(earlier) = own.and_then(|it| it.1.most_similar(&take.words())) {
                (take.state, take.recorded_text) = (State::Retake, Some(earlier.clone()));
            }
        }
    }

    /// Keeps the clips of the wanted retakes as they are. Returns how many there were.
    pub fn accept(&mut self, is_wanted: impl Fn(&Take) -> bool) -> usize {
        let retakes =
            self.takes.iter_mut().filter(|it| it.state == State::Retake && it.found.is_some());
        let accept = |take: &mut Take| {
            self.lockfile.accept(take);
            (take.state, take.recorded_text) = (State::Recorded, None);
        };
        retakes.filter(|it| is_wanted(it)).map(accept).count()
    }

    /// Notes the words that a script asks for, since the sheets may change before the clips arrive.
    pub fn note_script(&mut self, is_in_script: impl Fn(&Take) -> bool) {
        for (audio, sharing) in by_file(&mut self.takes) {
            if sharing
                .iter()
                .any(|it| it.state != State::Recorded && it.is_translated && is_in_script(it))
            {
                self.lockfile.ask_for(&audio, &sharing);
            }
        }
    }

    /// Writes `voice.lock` if it has changed, and then returns its path.
    pub fn save(&self, release: &Release) -> Result<Option<PathBuf>, Error> {
        self.lockfile.write(&release.folder)
    }
}

fn by_file(takes: &mut [Take]) -> BTreeMap<String, Vec<&mut Take>> {
    let mut files: BTreeMap<String, Vec<&mut Take>> = BTreeMap::new();
    for take in takes.iter_mut().filter(|it| !it.audio.is_empty()) {
        files.entry(take.audio.clone()).or_default().push(take);
    }
    files
}
