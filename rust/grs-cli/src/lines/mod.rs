//! `grs lines` makes a recording script and the files for translators, and checks a release.

mod export;
pub mod fill_ids;
mod report;
mod script;
mod workbook;

use std::path::PathBuf;

use grs_import::path_text;
use grs_release::godot_files::has_extension;
use grs_release::templates::{self, Update};
use grs_release::translations::Translations;
use grs_release::voice::State;
use grs_release::{Contexts, Release};

use crate::failure::Failure;
use crate::sheets::{self, PATH_HELP};
use crate::voice::{Problems, Wanted, read_voice, save_lock};
use report::Lines;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(default_value = ".", value_name = "FOLDER", help = PATH_HELP)]
    pub sheets: PathBuf,
    /// List only this speaker's lines, and the lines that anyone may say
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    who: Vec<String>,
    /// The languages to check, and to give a table columns for; if it is one, the script's language
    /// [default: those that the project ships in]
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = sheets::locale)]
    locale: Vec<String>,
    /// Write the script to an .xlsx file with a tab for each speaker, to one .csv file, or to a
    /// folder with a .csv file for each speaker. A .pot or .po file is taken as for --template
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Let --out replace an earlier script
    #[arg(long, requires = "out")]
    replace: bool,
    /// Write the texts for translators to a .pot file, a .po file or a .csv table. A file that exists
    /// is updated, and keeps its translations
    #[arg(long, value_name = "FILE", visible_aliases = ["pot", "table"])]
    template: Vec<PathBuf>,
    /// Update every .po file and table that has some of these lines, as --template would
    #[arg(long)]
    update_translations: bool,
    /// A .po or .csv file of translations, or a folder of them [default: all in the project]
    #[arg(long, value_name = "PATH")]
    translations: Vec<PathBuf>,
    /// Record in FOLDER/translations.lock that the translations are up to date, so that later
    /// changes to the lines are noticed
    #[arg(long)]
    accept_translations: bool,
    /// Check a release: fail on a missing, stale or broken translation, and on a clip that is missing,
    /// is scratch, or says an earlier text
    #[arg(long)]
    strict: bool,
    /// Fill in the blank `id` cells, change nothing else, and make no script
    #[arg(long, conflicts_with_all = [
        "who", "locale", "out", "template", "update_translations", "translations", "accept_translations", "strict",
    ])]
    pub fill_ids: bool,
}

pub fn run(arguments: &Arguments) -> Result<Lines, Failure> {
    let release = &Release::of(&sheets::open(&arguments.sheets)?)?;
    let wanted = Wanted::new(&arguments.who, release)?;
    let (out_template, out) = match arguments.out.as_ref() {
        Some(path) if has_extension(path, &["po", "pot"]) => (Some(path), None),
        other => (None, other),
    };
    let language = match &arguments.locale[..] {
        [only] => only,
        [_, _, ..] if out.is_some() => {
            return Err(Failure::Usage(
                "a script is in one language; give --locale only one".into(),
            ));
        }
        _ => &release.language,
    };

    let read = || Translations::read(release, &arguments.translations, &arguments.locale);
    let mut translations = read()?;
    let chosen = Vec::from_iter(release.texts().filter(|it| wanted.has_line(it)));
    let mut written = Vec::new();
    if arguments.accept_translations {
        written.push(translations.accept(release, &chosen)?);
    }
    let updated = update_templates(arguments, out_template, release, &translations)?;
    if !updated.is_empty() {
        translations = read()?;
    }
    let findings = translations.check(release, &chosen)?;

    let contexts = Contexts::new(&release.script);
    let mut voice = read_voice(release, &translations, &contexts)?;
    let source = script::Source {
        release,
        translations: &translations,
        contexts: &contexts,
        wanted: &wanted,
    };
    let speakers = source.parts(language, &voice.takes, &findings.stale_translations);
    if let Some(path) = out {
        written.extend(export::write(path, &speakers, arguments.replace)?);
        voice.note_script(|take| take.language == *language && wanted.has_take(take));
    }
    let mut notes = [&translations.faults[..], &translations.notes].concat();
    let lockfile = save_lock(&voice, release, &mut notes);

    let own =
        || voice.takes.iter().filter(|it| it.language == release.language && wanted.has_take(it));
    Ok(Lines {
        speakers,
        voice: Problems::of(release, &voice, &wanted),
        without_audio: script::lines_among(own().filter(|it| it.audio.is_empty())),
        unrecorded: own()
            .filter(|it| !it.audio.is_empty() && it.state == State::Unrecorded)
            .count(),
        without_id: chosen.iter().filter(|it| it.is_spoken() && it.line.id.is_none()).count(),
        findings,
        notes,
        prints_script: written.is_empty() && updated.is_empty() && !arguments.strict,
        written: written.iter().chain(&lockfile).map(|path| path_text(path)).collect(),
        updated,
        broken_files: translations.faults.clone(),
        strict: arguments.strict,
    })
}

fn update_templates(
    arguments: &Arguments,
    out: Option<&PathBuf>,
    release: &Release,
    translations: &Translations,
) -> Result<Vec<Update>, Failure> {
    let mut paths = Vec::from_iter(arguments.template.iter().chain(out).cloned());
    if let Some(path) = paths.iter().find(|it| !has_extension(it, &["pot", "po", "csv"])) {
        let cause = "is no .pot, .po or .csv file, which are the kinds that Godot reads";
        return Err(Failure::Usage(format!("{} {cause}", path_text(path))));
    }
    let in_use =
        translations.catalogues.iter().filter(|it| it.has_lines && arguments.update_translations);
    paths.extend(in_use.map(|it| it.path.clone()));
    paths.dedup();
    if paths.is_empty() && arguments.update_translations {
        let cause = "no .po file or table has any of these lines; start one with --template";
        return Err(Failure::Usage(cause.into()));
    }
    paths
        .iter()
        .map(|path| templates::write(release, translations, path, &arguments.locale))
        .collect()
}
