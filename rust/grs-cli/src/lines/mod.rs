//! `grs lines` makes a recording script, and reports missing audio and translation problems.

mod context;
mod export;
pub mod fill_ids;
mod lockfile;
mod po;
mod project;
mod stale;
mod table;
mod translations;
mod unused;

use std::collections::BTreeMap;
use std::path::PathBuf;

use grs_core::{Name, pacing};
use grs_import::{Location, ScriptLine};
use serde::Serialize;

use crate::failure::Failure;
use crate::output::{BAD, DOUBTFUL, FAINT, GOOD, Page, Report, STRONG, counted};
use crate::sheets::{PATH_HELP, SheetFolder};
use context::{Context, Contexts};
use grs_import::path_text;
use grs_studio::vocabulary::unknown;
use project::{Audio, Project};
use stale::Stale;
use unused::Unused;

const ON_SCREEN: &str = "on screen";

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(default_value = ".", value_name = "FOLDER", help = PATH_HELP)]
    pub sheets: PathBuf,
    /// List only this speaker's lines, and the lines that anyone may say
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    who: Vec<String>,
    /// Write the script to an .xlsx file with a tab for each speaker, to one .csv file, or to a
    /// folder with a .csv file for each speaker
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Let --out replace an earlier script
    #[arg(long, requires = "out")]
    replace: bool,
    /// A .po or .csv file of translations, or a folder of them [default: all in the project]
    #[arg(long, value_name = "PATH")]
    translations: Vec<PathBuf>,
    /// Record in FOLDER/translations.lock that the translations are up to date, so that later
    /// changes to the lines are noticed
    #[arg(long)]
    accept_translations: bool,
    /// Fail if an audio file is missing, or if a line has changed since it was translated
    #[arg(long)]
    strict: bool,
    /// Fill in the blank `id` cells of CSV sheets, change nothing else, and make no script
    #[arg(long, conflicts_with_all = ["who", "out", "translations", "accept_translations", "strict"])]
    pub fill_ids: bool,
}

#[derive(Serialize)]
pub struct Lines {
    speakers: Vec<SpeakerLines>,
    /// The lines whose audio file does not exist.
    missing_audio: Vec<MissingAudio>,
    /// How many spoken lines name no audio file.
    without_audio: usize,
    without_id: usize,
    stale_translations: Vec<Stale>,
    unused_translations: Vec<Unused>,
    /// Notes on translation files that GRS or Godot cannot read as intended.
    notes: Vec<String>,
    written: Vec<String>,
    #[serde(skip)]
    prints_script: bool,
    #[serde(skip)]
    strict: bool,
}

#[derive(Serialize)]
struct SpeakerLines {
    speaker: String,
    lines: Vec<Take>,
}

/// One line for one speaker to record.
#[derive(Clone, Serialize)]
struct Take {
    id: String,
    text: String,
    #[serde(flatten)]
    context: Context,
    notes: Vec<String>,
    extra: BTreeMap<String, String>,
    audio: String,
    audio_status: Audio,
    /// The locales whose translation was made from an earlier text of the line.
    stale_in: Vec<String>,
    #[serde(flatten)]
    location: Location,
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

pub fn run(arguments: &Arguments) -> Result<Lines, Failure> {
    let sheets = SheetFolder::at(&arguments.sheets)?;
    let script = grs_import::script(&sheets)?;
    let project = Project::around(&sheets);
    let texts: Vec<&ScriptLine> = script.lines.iter().filter(|it| it.is_text()).collect();

    let (catalogues, mut notes) = translations::read(&project, &arguments.translations)?;
    notes.extend(unused::file_notes(&texts, &catalogues));
    let mut written = Vec::new();
    if arguments.accept_translations {
        written.push(lockfile::write(&sheets.folder, &texts, &catalogues)?);
    }
    let mut stale = stale::find(&texts, &catalogues, &lockfile::read(&sheets.folder)?, &project);

    let wanted = wanted_speakers(&arguments.who, &texts)?;
    let is_wanted =
        |it: &Option<Name>| wanted.is_empty() || it.as_ref().is_none_or(|it| wanted.contains(it));
    let is_chosen = |it: &&ScriptLine| {
        it.speakers.iter().any(is_wanted) && (wanted.is_empty() || !is_on_screen(it))
    };
    let chosen: Vec<_> = script.lines.iter().filter(is_chosen).collect();
    let contexts = Contexts::new(&script);
    let mut parts: BTreeMap<(bool, bool, Option<&Name>), Vec<Take>> = BTreeMap::new();
    let (mut stale_translations, mut unused_translations) = (Vec::new(), Vec::new());
    for &entry in chosen.iter().filter(|it| it.is_text()) {
        let stale = stale.remove(&entry.key).unwrap_or_default();
        for speaker in entry.speakers.iter().filter(|it| is_wanted(it)).map(Option::as_ref) {
            parts.entry((is_on_screen(entry), speaker.is_none(), speaker)).or_default().push(
                Take {
                    id: entry.key.to_string(),
                    text: pacing::without_tags(&entry.line.text).into_owned(),
                    context: contexts.of(entry, speaker),
                    notes: entry.notes.clone(),
                    extra: BTreeMap::clone(&entry.line.extra),
                    audio: entry.line.audio.clone(),
                    audio_status: if entry.is_spoken() {
                        project.audio(&entry.line.audio)
                    } else {
                        Audio::Unspoken
                    },
                    stale_in: stale.iter().map(|it| it.locale.clone()).collect(),
                    location: entry.location.clone(),
                },
            );
        }
        stale_translations.extend(stale);
        unused_translations.extend(unused::find(entry, &catalogues));
    }
    let speakers = parts.into_iter().map(|((is_on_screen, _, name), lines)| SpeakerLines {
        speaker: name
            .map_or(if is_on_screen { ON_SCREEN } else { ScriptLine::ANYONE }, Name::as_str)
            .to_owned(),
        lines,
    });
    let speakers: Vec<SpeakerLines> = speakers.collect();
    if let Some(path) = &arguments.out {
        written.extend(export::write(path, &speakers, arguments.replace)?);
    }
    let missing = chosen.iter().filter(|it| project.audio(&it.line.audio) == Audio::Missing);
    let spoken = || chosen.iter().filter(|it| it.is_spoken());
    Ok(Lines {
        speakers,
        missing_audio: missing
            .map(|it| MissingAudio {
                id: it.key.to_string(),
                audio: it.line.audio.clone(),
                file_is: project.spelling(&it.line.audio),
                location: it.location.clone(),
            })
            .collect(),
        without_audio: spoken().filter(|it| it.line.audio.is_empty()).count(),
        without_id: spoken().filter(|it| it.line.id.is_none()).count(),
        stale_translations,
        unused_translations,
        notes,
        written: written.iter().map(|path| path_text(path)).collect(),
        prints_script: written.is_empty(),
        strict: arguments.strict,
    })
}

/// Whether a line is text with no speaker, as in items, notes and the journal. A dialog option
/// stays among its NPC's lines.
fn is_on_screen(entry: &ScriptLine) -> bool {
    !entry.is_spoken() && entry.speakers.iter().all(Option::is_none)
}

fn wanted_speakers(names: &[String], lines: &[&ScriptLine]) -> Result<Vec<Name>, Failure> {
    let anyone = Name::new(ScriptLine::ANYONE);
    let known = lines.iter().flat_map(|it| &it.speakers).map(|it| it.as_ref().unwrap_or(&anyone));
    let names: Vec<Name> = names.iter().map(|name| Name::new(name)).collect();
    match names.iter().find_map(|name| unknown("speaker", name, known.clone())) {
        Some(message) => Err(Failure::Usage(message)),
        None => Ok(names),
    }
}

impl Report for Lines {
    fn write(&self, page: &mut Page) {
        for part in self.speakers.iter().filter(|_| self.prints_script) {
            page.heading(
                STRONG,
                format!("{} ({})", part.speaker, counted(part.lines.len(), "line")),
            );
            for take in &part.lines {
                page.line(format!("  {}  \"{}\"", take.id, take.text));
                page.styled(FAINT, format!("      {}", take.direction()));
            }
        }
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
        if !self.stale_translations.is_empty() {
            page.heading(BAD, format!("Stale translations: {}", self.stale_translations.len()));
        }
        self.stale_translations.iter().for_each(|it| page.line(format!("  {it}")));
        if let count @ 1.. = self.unused_translations.len() {
            page.heading(DOUBTFUL, format!("Translations that the game will not use: {count}"));
        }
        self.unused_translations.iter().for_each(|it| page.line(format!("  {it}")));
        self.notes.iter().for_each(|note| page.heading(DOUBTFUL, format!("note: {note}")));

        let is_spoken = |take: &&Take| take.audio_status != Audio::Unspoken;
        let (takes, texts): (Vec<_>, Vec<_>) =
            self.speakers.iter().flat_map(|part| &part.lines).partition(is_spoken);
        let speakers =
            self.speakers.iter().filter(|part| part.lines.iter().any(|it| is_spoken(&it))).count();
        let more = if texts.is_empty() {
            String::new()
        } else {
            format!(", and {} to read", counted(texts.len(), "text"))
        };
        page.heading(
            STRONG,
            format!("{} for {}{more}", counted(takes.len(), "take"), counted(speakers, "speaker")),
        );
        if self.without_audio > 0 {
            page.line(format!("No audio is named for {}.", counted(self.without_audio, "line")));
        }
        if self.without_id > 0 {
            let count = counted(self.without_id, "line");
            page.line(format!(
                "The `id` cell is blank for {count}, so rewording changes the id. \
                 --fill-ids writes permanent ids."
            ));
        }
        self.written.iter().for_each(|file| page.styled(GOOD, format!("Wrote {file}")));
    }

    fn is_success(&self) -> bool {
        !self.strict || (self.missing_audio.is_empty() && self.stale_translations.is_empty())
    }
}

impl Take {
    /// Joins the line's context, notes and `x_` cells into one direction for the voice actor.
    fn direction(&self) -> String {
        let Context { role, concepts, when, after } = &self.context;
        let labelled = [("On ", concepts), ("when ", when), ("after ", after)];
        let parts = labelled.into_iter().filter(|(_, items)| !items.is_empty());
        let parts = parts.map(|(label, items)| format!("{label}{}", items.join(" or ")));
        let extra = self.extra.iter().map(|(header, cell)| format!("{header}: {cell}"));
        role.iter()
            .cloned()
            .chain(parts)
            .chain(self.notes.iter().cloned())
            .chain(extra)
            .collect::<Vec<_>>()
            .join("; ")
    }
}
