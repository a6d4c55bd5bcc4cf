//! What `grs lines` prints.

use grs_release::templates::Update;
use grs_release::translations::Findings;
use serde::Serialize;

use super::script::{Audio, Cue, Part};
use crate::output::{BAD, DOUBTFUL, FAINT, GOOD, Page, Report, STRONG, counted};
use crate::voice::Problems;

#[derive(Serialize)]
pub struct Lines {
    pub speakers: Vec<Part>,
    #[serde(flatten)]
    pub voice: Problems,
    /// How many spoken lines have no path for a clip.
    pub without_audio: usize,
    /// How many takes in the sheets' language have a path and no clip.
    pub unrecorded: usize,
    pub without_id: usize,
    #[serde(flatten)]
    pub findings: Findings,
    pub notes: Vec<String>,
    pub written: Vec<String>,
    pub updated: Vec<Update>,
    /// Those of the `notes` that fail a release.
    pub broken_files: Vec<String>,
    #[serde(skip)]
    pub prints_script: bool,
    #[serde(skip)]
    pub strict: bool,
}

impl Lines {
    fn write_script(&self, page: &mut Page) {
        for part in &self.speakers {
            page.heading(
                STRONG,
                format!("{} ({})", part.speaker, counted(part.lines.len(), "line")),
            );
            for cue in &part.lines {
                page.line(format!("  {}  \"{}\"", cue.id, cue.text));
                page.styled(FAINT, format!("      {}", cue.direction()));
                if !cue.audio.is_empty() {
                    page.styled(FAINT, format!("      {}", cue.audio));
                }
                cue.warnings().for_each(|it| page.styled(DOUBTFUL, format!("      {it}")));
            }
        }
    }

    fn write_findings(&self, page: &mut Page) {
        let Findings {
            stale_translations,
            broken_translations,
            untranslated,
            unused_translations,
            doubtful_translations,
        } = &self.findings;
        page.list(BAD, "Stale translations", stale_translations);
        page.list(BAD, "Broken translations", broken_translations);
        if self.strict {
            page.list(BAD, "Untranslated lines", untranslated);
        } else if !untranslated.is_empty() {
            let count = untranslated.len();
            page.heading(DOUBTFUL, format!("Untranslated lines: {count}. --strict lists them."));
        }
        page.list(DOUBTFUL, "Translations that the game will not use", unused_translations);
        page.list(DOUBTFUL, "Translations that leave out a fact", doubtful_translations);
        page.list(BAD, "Files that the game cannot use", &self.broken_files);
        self.notes
            .iter()
            .skip(self.broken_files.len())
            .for_each(|note| page.heading(DOUBTFUL, format!("note: {note}")));
    }

    fn write_summary(&self, page: &mut Page) {
        let is_spoken = |cue: &&Cue| cue.audio_status != Audio::Unspoken;
        let (takes, texts): (Vec<_>, Vec<_>) =
            self.speakers.iter().flat_map(|part| &part.lines).partition(is_spoken);
        let speakers =
            self.speakers.iter().filter(|part| part.lines.iter().any(|it| is_spoken(&it))).count();
        let more = match texts.len() {
            0 => String::new(),
            count => format!(", and {} to read", counted(count, "text")),
        };
        page.heading(
            STRONG,
            format!("{} for {}{more}", counted(takes.len(), "take"), counted(speakers, "speaker")),
        );
        if self.without_audio > 0 {
            page.line(format!("No audio is named for {}.", counted(self.without_audio, "line")));
        }
        if self.unrecorded > 0 {
            page.line(format!("Not recorded yet: {}.", counted(self.unrecorded, "take")));
        }
        if self.without_id > 0 {
            let count = counted(self.without_id, "line");
            page.line(format!(
                "The `id` cell is blank for {count}, so rewording changes the id. \
                 --fill-ids writes permanent ids."
            ));
        }
    }
}

impl Report for Lines {
    fn write(&self, page: &mut Page) {
        if self.prints_script {
            self.write_script(page);
        }
        self.voice.write(page, self.strict);
        self.write_findings(page);
        self.write_summary(page);
        self.written.iter().for_each(|file| page.styled(GOOD, format!("Wrote {file}")));
        for Update { file, added, changed, removed } in &self.updated {
            page.styled(GOOD, format!("Wrote {file}: {added} new, {changed} changed, {removed} no longer in the sheets"));
        }
        match (self.strict, self.is_success()) {
            (true, true) => page.styled(GOOD, "The release check passes"),
            (true, false) => page.styled(BAD, "The release check fails"),
            (false, _) => {}
        }
    }

    fn is_success(&self) -> bool {
        !self.strict
            || !(self.voice.block_release()
                || self.findings.blocks_release()
                || !self.broken_files.is_empty())
    }
}
