//! Makes placeholder clips with a text-to-speech command. No shell is involved, so a line is never
//! more than data.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use grs_core::template::{self, Wording};
use grs_core::{Value, clip_path, locale, supplied};
use grs_import::path_text;
use grs_release::voice::{State, Take, Voice, scratch};
use grs_release::{Release, SCRATCH_COMMAND, files};
use serde::Serialize;
use wait_timeout::ChildExt;

use crate::failure::Failure;
use crate::output::{BAD, GOOD, Page, counted, progress_bar};

const PATIENCE: Duration = Duration::from_secs(120);
/// A language is given up after this many failures in a row, since the command has no voice for it.
const MOST_FAILURES: usize = 3;

#[derive(Default, Serialize)]
pub struct Work {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    made: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    removed: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    failures: Vec<String>,
}

impl Work {
    pub fn write(&self, page: &mut Page) {
        page.list(BAD, "Scratch clips that could not be made", &self.failures);
        for (verb, clips) in [("Made", &self.made), ("Removed", &self.removed)] {
            if !clips.is_empty() {
                page.heading(GOOD, format!("{verb} {}", counted(clips.len(), "scratch clip")));
            }
        }
    }

    pub fn is_success(&self) -> bool {
        self.failures.is_empty()
    }

    /// Deletes a file if it is still a placeholder.
    fn remove(&mut self, release: &Release, audio: &str) -> Result<(), Failure> {
        let is_scratch =
            |path: &PathBuf| std::fs::read(path).is_ok_and(|it| scratch::is_marked(&it));
        if let Some(path) = release.project.on_disk(audio).filter(is_scratch) {
            std::fs::remove_file(&path)
                .map_err(|it| Failure::file(&path, format!("this cannot be deleted: {it}")))?;
            // Godot would go on playing what it has imported.
            _ = std::fs::remove_file(path.with_added_extension("import"));
            self.removed.push(audio.to_owned());
        }
        Ok(())
    }

    /// Deletes the placeholders that a recording has replaced, or whose line has gone.
    fn remove_unused(&mut self, release: &Release, voice: &Voice) -> Result<(), Failure> {
        voice
            .unused_clips
            .iter()
            .filter(|it| it.is_scratch)
            .try_for_each(|it| self.remove(release, &it.audio))
    }
}

pub fn remove(
    release: &Release,
    voice: &Voice,
    is_wanted: &dyn Fn(&Take) -> bool,
) -> Result<Work, Failure> {
    let mut work = Work::default();
    let takes = voice.takes.iter().filter(|it| it.state == State::Scratch && is_wanted(it));
    takes.flat_map(|it| &it.found).try_for_each(|audio| work.remove(release, audio))?;
    work.remove_unused(release, voice).map(|()| work)
}

pub fn make(
    release: &Release,
    voice: &Voice,
    is_wanted: &dyn Fn(&Take) -> bool,
    command: Option<&str>,
) -> Result<Work, Failure> {
    let (setting, default) = SCRATCH_COMMAND;
    let own =
        release.project.settings.texts("grs", setting).pop().filter(|it| !it.trim().is_empty());
    let speech = Speech::new(command.or(own.as_deref()).unwrap_or(default))?;
    if !voice.takes.is_empty() && voice.takes.iter().all(|it| it.audio.is_empty()) {
        let example = "res://voice/{locale}/{who}/{id}.ogg";
        let cause = format!(
            "no line has a path for its clip; set the project setting grs/voice_path, as in {example}"
        );
        return Err(Failure::Usage(cause));
    }
    let is_due = |take: &&Take| {
        let lacks_clip =
            take.found.is_none() || (take.state == State::Scratch && !take.is_scratch_current);
        let has_path = !take.audio.is_empty() && !clip_path::is_pattern(&take.audio);
        lacks_clip && has_path && take.is_translated && is_wanted(take)
    };
    let mut files = BTreeSet::new();
    let due =
        Vec::from_iter(voice.takes.iter().filter(is_due).filter(|it| files.insert(&it.audio)));

    let (mut work, mut failures) = (Work::default(), BTreeMap::new());
    let bar = progress_bar(due.len(), "scratch clips");
    for take in bar.wrap_iter(due.into_iter()) {
        let failures = failures.entry(&take.language).or_insert(0);
        if *failures == MOST_FAILURES {
            continue;
        }
        match make_one(release, take, &speech)? {
            Ok(audio) => {
                work.made.push(audio);
                *failures = 0;
            }
            Err(Miss::Path(cause)) => work.failures.push(format!("{}: {cause}", take.audio)),
            Err(Miss::Command(cause)) => {
                *failures += 1;
                let end = if *failures == MOST_FAILURES {
                    "; the rest of this language was skipped"
                } else {
                    ""
                };
                work.failures.push(format!("{}: {cause}{end}", take.audio));
            }
        }
    }
    bar.finish_and_clear();
    work.remove_unused(release, voice).map(|()| work)
}

enum Miss {
    Path(&'static str),
    Command(String),
}

fn make_one(
    release: &Release,
    take: &Take,
    speech: &Speech,
) -> Result<Result<String, Miss>, Failure> {
    let audio = clip_path::scratch_of(&take.audio).unwrap_or_default();
    let Some(path) = release.project.on_disk(&audio).filter(|_| !audio.is_empty()) else {
        return Ok(Err(Miss::Path("this is no file of the project")));
    };
    let is_other_case = |audio: &str| release.project.spelling(audio).is_some_and(|it| it != audio);
    let before = std::fs::read(&path).ok();
    if is_other_case(&audio)
        || is_other_case(&take.audio)
        || before.as_ref().is_some_and(|it| !scratch::is_marked(it))
    {
        return Ok(Err(Miss::Path("a recording is there under a name in another case; rename it")));
    }
    let wav = match speech.say(take)?.map(|it| scratch::marked(it, &take.words())) {
        Ok(Some(wav)) => wav,
        Ok(None) => return Ok(Err(Miss::Command("the command wrote no WAV file to {out}".into()))),
        Err(cause) => return Ok(Err(Miss::Command(cause))),
    };
    // A real recording may have arrived while the command ran.
    let is_written = match before {
        Some(before) => files::replace(&path, &before, &wav)?,
        None => create(&path, &wav).map_err(|it| Failure::unwritable(&path, &it))?,
    };
    Ok(if is_written {
        Ok(audio)
    } else {
        Err(Miss::Path("a recording arrived meanwhile, and was kept"))
    })
}

/// Writes a new file whole or not at all. Returns false if there is a file of that name.
fn create(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    // A file made in this way has the usual permissions, and not those of a temporary one.
    let mut file = tempfile::Builder::new().make_in(folder, |it| File::create_new(it))?;
    file.write_all(bytes)?;
    match file.persist_noclobber(path) {
        Err(error) if error.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        other => other.map(|_| true).map_err(|it| it.error),
    }
}

struct Speech {
    words: Vec<String>,
    folder: tempfile::TempDir,
}

impl Speech {
    fn new(command: &str) -> Result<Self, Failure> {
        // A backslash is part of a path on Windows, and no escape.
        let escaped =
            if cfg!(windows) { command.replace('\\', "\\\\") } else { command.to_owned() };
        let words = shell_words::split(&escaped).unwrap_or_default();
        if !words.iter().skip(1).any(|it| it.contains("{out}")) {
            let example = SCRATCH_COMMAND.1;
            return Err(Failure::Usage(format!(
                "the text-to-speech command needs {{out}} for its file, as in `{example}`"
            )));
        }
        let folder = tempfile::tempdir()
            .map_err(|it| Failure::file(&std::env::temp_dir(), it.to_string()))?;
        Ok(Self { words, folder })
    }

    /// Returns the file that the command has written, or else what went wrong with this take.
    fn say(&self, take: &Take) -> Result<Result<Vec<u8>, String>, Failure> {
        let [input, out, log] =
            ["line.txt", "line.wav", "errors.txt"].map(|it| self.folder.path().join(it));
        let (text, program) = (spoken(take), &self.words[0]);
        // The line is filled in last, so that nothing in it is taken for a field.
        let fields = [
            ("{out}", out.to_string_lossy().into_owned()),
            ("{language}", clip_path::file_name_part(locale::language_of(&take.language))),
            ("{locale}", clip_path::file_name_part(&take.language).replace('_', "-")),
            (
                "{who}",
                clip_path::file_name_part(take.speaker_name()).trim_start_matches('-').to_owned(),
            ),
            (
                "{text}",
                if text.starts_with(['-', '/', '@']) { format!(" {text}") } else { text.clone() },
            ),
        ];
        let filled = |word: &String| {
            fields.iter().fold(word.clone(), |word, (field, value)| word.replace(field, value))
        };
        let run = || {
            _ = std::fs::remove_file(&out);
            std::fs::write(&input, format!("{text}\n"))?;
            let mut command = Command::new(program);
            command.args(self.words[1..].iter().map(filled)).stdin(File::open(&input)?);
            let mut child = command.stdout(Stdio::null()).stderr(File::create(&log)?).spawn()?;
            let status = child.wait_timeout(PATIENCE)?;
            status.map_or_else(
                || child.kill().and_then(|()| child.wait()).map(|_| None),
                |it| Ok(Some(it)),
            )
        };
        let status = run().map_err(|error| {
            let cause = format!(
                "this program cannot be started: {error}; install it, or name another with --tts"
            );
            Failure::file(Path::new(program), cause)
        })?;
        let errors = std::fs::read(&log).map(grs_import::decode_text).unwrap_or_default();
        let last_error = errors.lines().rfind(|it| !it.trim().is_empty()).unwrap_or_default();
        Ok(match status {
            Some(status) if status.success() => Ok(std::fs::read(&out).unwrap_or_default()),
            Some(status) => {
                Err(format!("{} failed ({status}): {last_error}", path_text(Path::new(program))))
            }
            None => Err(format!("the command took over {} seconds", PATIENCE.as_secs())),
        })
    }
}

/// Returns what to say for a take. A fact is read out by its name.
fn spoken(take: &Take) -> String {
    let who = take.speaker.clone().map(Value::Text);
    let value_of = |fact: &_| who.as_ref().filter(|_| *fact == *supplied::WHO);
    let text = template::fill_in(&take.words(), Wording::of(&take.language), value_of).text;
    text.replace(":tr}", "").replace(|it: char| it.is_control() || "{}".contains(it), "")
}
