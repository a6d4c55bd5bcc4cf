//! A folder's lines, with the project around them.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::PathBuf;

use grs_core::{Name, clip_path};
use grs_import::{Folder, Script, ScriptLine, path_text};

use crate::others::Others;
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
    /// The folder's full path, unless only one workbook of it is at hand.
    whole_folder: Option<PathBuf>,
    others: OnceCell<Others>,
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
            whole_folder: sheets.is_whole().then_some(full_path),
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

    pub(crate) fn others(&self) -> &Others {
        self.others.get_or_init(|| Others::read(&self.project, self.whole_folder.as_deref()))
    }
}
