//! `grs voice` reports the state of each take, and makes placeholder clips.

mod problems;
mod report;
mod scratch;

use std::path::PathBuf;

use grs_core::Name;
use grs_import::{ScriptLine, path_text};
use grs_release::translations::Translations;
use grs_release::voice::{Take, Voice};
use grs_release::{Contexts, Release};
use grs_studio::vocabulary::unknown;

use crate::failure::Failure;
use crate::output::progress_bar;
use crate::sheets::{self, PATH_HELP};
pub use problems::Problems;
use report::Takes;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(default_value = ".", value_name = "FOLDER", help = PATH_HELP)]
    sheets: PathBuf,
    /// Only this speaker's takes
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    who: Vec<String>,
    /// Only the takes in this language [default: all that the project ships in]
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = sheets::locale)]
    locale: Vec<String>,
    /// List every take, and not only those that need work
    #[arg(long)]
    all: bool,
    /// Make a placeholder clip for each take that has no recording
    #[arg(long)]
    scratch: bool,
    /// The text-to-speech command for --scratch. It gets the line on its standard input, or as
    /// {text}, and must write a WAV file to {out}. It may also use {language}, {locale} and {who}
    /// [default: the project setting grs/scratch_command, or else espeak-ng]
    #[arg(long, value_name = "COMMAND", requires = "scratch")]
    tts: Option<String>,
    /// Delete the placeholder clips, and no others
    #[arg(long, conflicts_with = "scratch")]
    remove_scratch: bool,
    /// Keep the clips of these retakes as they are, or of all retakes if no id is given
    #[arg(long, value_name = "ID", num_args = 0.., value_delimiter = ',')]
    accept: Option<Vec<String>>,
    /// Fail on a clip that is missing, is scratch, or says an earlier text
    #[arg(long)]
    strict: bool,
    /// Work like --strict, and also fail on an unrecorded take in any language that has a recording
    #[arg(long)]
    complete: bool,
}

/// The speakers that `--who` names. If there are none, all are wanted.
pub struct Wanted(Vec<Name>);

impl Wanted {
    pub fn new(names: &[String], release: &Release) -> Result<Self, Failure> {
        let names = Vec::from_iter(names.iter().map(|name| Name::new(name)));
        let mut known = if names.is_empty() { <_>::default() } else { release.characters() };
        known.insert(ScriptLine::ANYONE.into());
        match names.iter().find_map(|name| unknown("speaker", name, &known)) {
            Some(message) => Err(Failure::Usage(message)),
            None => Ok(Self(names)),
        }
    }

    pub fn is_everyone(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, speaker: Option<&Name>) -> bool {
        self.is_everyone() || speaker.is_none_or(|it| self.0.contains(it))
    }

    pub fn has_take(&self, take: &Take) -> bool {
        self.has(take.speaker.as_ref())
    }

    pub fn has_line(&self, entry: &ScriptLine) -> bool {
        entry.speakers.iter().any(|it| self.has(it.as_ref()))
            && (self.is_everyone() || !entry.is_on_screen())
    }
}

pub fn read_voice(
    release: &Release,
    translations: &Translations,
    contexts: &Contexts,
) -> Result<Voice, Failure> {
    let bar = progress_bar(0, "takes");
    let voice = Voice::read(release, translations, contexts, &mut |done, all| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
    voice
}

/// A checkout that cannot be written to can still be checked.
pub fn save_lock(voice: &Voice, release: &Release, notes: &mut Vec<String>) -> Option<PathBuf> {
    voice.save(release).map_err(|error| notes.push(error.to_string())).ok()?
}

pub fn run(arguments: &Arguments) -> Result<Takes, Failure> {
    let sheets = sheets::open(&arguments.sheets)?;
    let mut release = Release::of(&sheets)?;
    let wanted = Wanted::new(&arguments.who, &release)?;
    let locales = &arguments.locale;
    let is_wanted = |take: &Take| {
        wanted.has_take(take) && (locales.is_empty() || locales.contains(&take.language))
    };
    let shipped = Translations::read(&release, &[], &[])?.shipped;
    // The clips of the languages that were not asked for are still in use.
    let translations = Translations::read(&release, &[], &[shipped, locales.clone()].concat())?;
    let read =
        |release: &Release| read_voice(release, &translations, &Contexts::new(&release.script));
    let mut voice = read(&release)?;

    let mut work = scratch::Work::default();
    if arguments.scratch || arguments.remove_scratch {
        work = match arguments.scratch {
            true => scratch::make(&release, &voice, &is_wanted, arguments.tts.as_deref())?,
            false => scratch::remove(&release, &voice, &is_wanted)?,
        };
        // The project remembers which files it has seen.
        release.project = grs_release::Project::around(&sheets);
        voice = read(&release)?;
    }
    let ids = Vec::from_iter(arguments.accept.iter().flatten().map(|id| Name::new(id)));
    let known = Vec::from_iter(release.script.lines.iter().map(|it| &it.key));
    if let Some(message) = ids.iter().find_map(|id| unknown("line", id, known.iter().copied())) {
        return Err(Failure::Usage(message));
    }
    let accepted = arguments.accept.as_ref().map(|_| {
        voice.accept(|take| {
            is_wanted(take) && (ids.is_empty() || ids.contains(&Name::new(&take.id)))
        })
    });
    let mut notes = Vec::new();
    let written = save_lock(&voice, &release, &mut notes).iter().map(|it| path_text(it)).collect();
    voice.takes.retain(is_wanted);
    Ok(Takes {
        languages: report::tally(&voice.takes),
        problems: Problems::of(&release, &voice, &wanted),
        unused_clips: if wanted.is_everyone() { voice.unused_clips } else { Vec::new() },
        takes: voice.takes,
        scratch: work,
        accepted,
        notes,
        written,
        source_language: release.language,
        lists_all: arguments.all,
        strict: arguments.strict || arguments.complete,
        complete: arguments.complete,
    })
}
