//! Tells a file that is no playable clip, without decoding it.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use crate::Project;
use crate::godot_files::{Settings, has_extension};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Damage {
    /// Godot has tried to import the file, and has failed.
    Refused,
    Empty,
    OtherFormat,
}

impl Damage {
    pub(super) fn of(project: &Project, audio: &str, bytes: &[u8]) -> Option<Self> {
        let import = Settings::read(&project.on_disk(audio)?.with_added_extension("import"));
        let is_misnamed = |(start, extensions): (&[u8], &[&str])| {
            bytes.starts_with(start) && !has_extension(Path::new(audio), extensions)
        };
        let formats: [(&[u8], &[&str]); 3] =
            [(b"RIFF", &["wav"]), (b"OggS", &["ogg", "oga"]), (b"ID3", &["mp3"])];
        match import.value("remap", "valid") {
            Some("false") => Some(Self::Refused),
            _ if bytes.is_empty() => Some(Self::Empty),
            _ => formats.into_iter().any(is_misnamed).then_some(Self::OtherFormat),
        }
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Refused => "Godot could not import it",
            Self::Empty => "the file is empty",
            Self::OtherFormat => "it is in another format than its name says",
        })
    }
}
