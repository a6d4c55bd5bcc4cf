//! `voice.lock` records which words each clip says.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{State, Take, scratch};
use crate::{Error, files};

const FILE_NAME: &str = "voice.lock";
const LFS_POINTER: &[u8] = b"version https://git-lfs";

#[derive(Default, Deserialize, Serialize)]
pub(super) struct Lockfile {
    clips: BTreeMap<String, Clip>,
    #[serde(skip)]
    has_changed: bool,
}

#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub(super) struct Clip {
    pub speaker: String,
    pub language: String,
    /// The clip's length and its CRC-32. Another one means a new recording.
    #[serde(skip_serializing_if = "String::is_empty")]
    checksum: String,
    /// The words of the takes that had this clip when it was first seen.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub says: BTreeSet<String>,
    /// The words that the latest script has asked for, which the next recording will say.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    asked_for: BTreeSet<String>,
}

fn words(takes: &[&mut Take]) -> BTreeSet<String> {
    takes.iter().map(|take| take.words()).collect()
}

impl Lockfile {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        files::read_lock(&folder.join(FILE_NAME))
    }

    pub fn write(&self, folder: &Path) -> Result<Option<PathBuf>, Error> {
        let path = self.has_changed.then(|| folder.join(FILE_NAME));
        path.map(|path| files::write_lock(&path, self).map(|()| path)).transpose()
    }

    pub fn get(&self, audio: &str) -> Option<&Clip> {
        self.clips.get(audio)
    }

    fn change(&mut self, audio: &str, take: &Take, change: impl FnOnce(&mut Clip)) -> &Clip {
        let (speaker, language) = (take.speaker_name().to_owned(), take.language.clone());
        let clip = self.clips.entry(audio.to_owned()).or_insert(Clip {
            speaker,
            language,
            ..Clip::default()
        });
        let before = clip.clone();
        change(clip);
        self.has_changed |= *clip != before;
        clip
    }

    /// Gives a state to the takes that share a clip.
    pub fn judge(&mut self, audio: &str, bytes: &[u8], takes: &mut [&mut Take]) {
        if let Some(said) = scratch::checksum_of_words(bytes) {
            let is_current = said == scratch::checksum(&takes[0].words());
            return takes
                .iter_mut()
                .for_each(|it| (it.state, it.is_scratch_current) = (State::Scratch, is_current));
        }
        let checksum = format!("{}-{:08x}", bytes.len(), crc32fast::hash(bytes));
        // A checkout without its large files says nothing about them.
        let is_known = !bytes.starts_with(LFS_POINTER);
        // A clip that comes before its translation says the words that will be typed in later.
        let is_worded = takes.iter().all(|it| it.is_translated);
        let says = match is_known && is_worded {
            true => Some(self.change(audio, takes[0], |clip| {
                if std::mem::replace(&mut clip.checksum, checksum) != clip.checksum {
                    let asked_for =
                        Some(std::mem::take(&mut clip.asked_for)).filter(|it| !it.is_empty());
                    clip.says = asked_for.unwrap_or_else(|| words(takes));
                }
            })),
            false => self.get(audio).filter(|it| is_worded && !it.says.is_empty()),
        };
        for take in takes {
            let other = says.filter(|it| !it.says.contains(&take.words()));
            take.recorded_text = other.and_then(|it| it.says.first().cloned());
            take.state = if other.is_some() { State::Retake } else { State::Recorded };
        }
    }

    pub fn accept(&mut self, take: &Take) {
        self.change(&take.audio, take, |clip| {
            clip.says.insert(take.words());
            clip.asked_for.clear();
        });
    }

    pub fn ask_for(&mut self, audio: &str, takes: &[&mut Take]) {
        self.change(audio, takes[0], |clip| clip.asked_for = words(takes));
    }
}
