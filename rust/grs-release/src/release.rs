//! A folder's lines, with the project around them.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use grs_core::database::Database;
use grs_core::{Name, clip_path};
use grs_import::{Folder, Script, ScriptLine, path_text, stored};

use crate::godot_files::{files_below, has_extension};
use crate::voice::Take;
use crate::{Error, Project, SheetFolder, speakers};

pub struct Release {
    pub folder: PathBuf,
    pub script: Script,
    pub project: Project,
    /// The locale that the sheets are written in.
    pub language: String,
    /// The folder's place in the project, with a `/` at its end unless it is the top.
    pub(crate) place: String,
    database_file: PathBuf,
    others: OnceCell<Vec<Database>>,
}

impl Release {
    pub fn of(sheets: &SheetFolder) -> Result<Self, Error> {
        let (project, full_path) = (Project::around(sheets), sheets.full_path());
        let place = path_text(full_path.strip_prefix(&project.top).unwrap_or(&full_path));
        Ok(Self {
            folder: sheets.folder.clone(),
            script: grs_import::script(sheets)?,
            language: sheets.source_language(),
            place: if place.is_empty() { place } else { place + "/" },
            database_file: full_path.join(sheets.database_name()),
            others: OnceCell::new(),
            project,
        })
    }

    /// Returns the lines that the player hears or reads.
    pub fn texts(&self) -> impl Iterator<Item = &ScriptLine> + Clone {
        self.script.lines.iter().filter(|line| line.is_text())
    }

    /// Returns the characters that the sheets name.
    pub fn characters(&self) -> BTreeSet<Name> {
        speakers::characters(&self.script)
    }

    /// Returns each file that an `audio` cell names and that is not there, with its line. Besides the
    /// `takes`, this covers the wanted lines that are no speech, such as sounds.
    pub fn missing_audio<'a>(
        &self,
        takes: impl Iterator<Item = &'a Take>,
        is_wanted: impl Fn(&ScriptLine) -> bool,
    ) -> Vec<(&ScriptLine, String)> {
        let lines = &self.script.lines;
        let mut missing = BTreeSet::from_iter(
            takes.filter(|it| it.is_missing(self)).map(|it| (it.line, it.audio.clone())),
        );
        for (place, entry) in
            lines.iter().enumerate().filter(|it| !it.1.is_spoken() && is_wanted(it.1))
        {
            let audio = &entry.line.audio;
            let speakers = entry
                .speakers
                .iter()
                .filter(|it| it.is_some() || !clip_path::has_field(audio, clip_path::WHO));
            let paths = speakers.map(|who| {
                clip_path::fill(
                    audio,
                    who.as_ref().map_or("", Name::as_str),
                    entry.key.as_str(),
                    &self.language,
                )
            });
            missing.extend(
                paths
                    .filter(|it| !it.is_empty() && !self.project.has_file(it))
                    .map(|it| (place, it)),
            );
        }
        missing.into_iter().map(|(place, audio)| (&lines[place], audio)).collect()
    }

    /// Returns the project's other databases, which may share translations and clips with this one.
    pub(crate) fn others(&self) -> &[Database] {
        let read = |path: PathBuf| {
            let text = std::fs::read_to_string(&path).ok()?.replace("\r\n", "\n");
            let (version, text) = stored::contents_of(text.into())?;
            stored::decode(&path_text(&path), version, &text).ok()
        };
        let is_named_as_built = |path: &Path| {
            path.file_stem()
                .is_some_and(|stem| stem == "grs" || path.with_file_name(".").ends_with(stem))
        };
        self.others.get_or_init(|| {
            let files = files_below(&self.project.top).filter(|it| has_extension(it, &["tres"]));
            files
                .filter(|it| *it != self.database_file && is_named_as_built(it))
                .filter_map(read)
                .collect()
        })
    }
}
