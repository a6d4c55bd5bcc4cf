//! Finds and reads a project's translations, in the two formats that Godot imports.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::po;
use super::project::{Project, files_below, has_extension};
use crate::failure::Failure;
use grs_import::path_text;

/// One file's translations into one language.
#[derive(Default)]
pub struct Catalogue {
    pub file: String,
    pub locale: String,
    /// The translations, each keyed by a line's id or its text.
    pub messages: BTreeMap<String, Message>,
    /// Why the game will not use all or part of an entry, by the entry's key.
    pub unused: BTreeMap<String, String>,
    /// What goes wrong with the file as a whole when Godot loads it.
    pub warning: Option<String>,
}

impl Catalogue {
    /// Whether the file has an entry with this key that is not obsolete.
    pub fn has_entry(&self, key: &str) -> bool {
        self.unused.contains_key(key) || self.messages.get(key).is_some_and(|it| !it.is_obsolete)
    }
}

#[derive(Default)]
pub struct Message {
    pub text: String,
    /// The text that was translated, if the file records it.
    pub source: Option<String>,
    pub is_fuzzy: bool,
    /// Whether the entry is a `#~` one, which is kept for reference and not used by the game.
    pub is_obsolete: bool,
}

/// Returns the translations in `paths`, and a note on each broken file. With no `paths`, the whole
/// project is searched.
pub fn read(
    project: &Project,
    paths: &[PathBuf],
) -> Result<(Vec<Catalogue>, Vec<String>), Failure> {
    if let Some(path) = paths.iter().find(|path| !path.exists()) {
        return Err(Failure::Usage(format!("{} does not exist", path_text(path))));
    }
    let tops = if paths.is_empty() { std::slice::from_ref(&project.top) } else { paths };
    let (mut catalogues, mut notes) = (Vec::new(), Vec::new());
    for path in tops.iter().flat_map(|top| files_below(top)) {
        let file = path_text(path.strip_prefix(&project.top).unwrap_or(&path));
        match read_file(&path, &file) {
            Ok(found) if found.is_empty() && paths.contains(&path) => {
                let cause =
                    "is neither a .po file nor a .csv file with a header such as `keys,en,fr`";
                return Err(Failure::Usage(format!("{file} {cause}")));
            }
            Ok(found) => catalogues.extend(found),
            Err(cause) => notes.push(format!("{file} was skipped: {cause}")),
        }
    }
    Ok((catalogues, notes))
}

fn read_file(path: &Path, file: &str) -> Result<Vec<Catalogue>, String> {
    let text = || std::fs::read(path).map(grs_import::decode_text).map_err(|it| it.to_string());
    if has_extension(path, &["po"]) {
        let locale = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut catalogue = Catalogue { file: file.to_owned(), locale, ..Catalogue::default() };
        po::read(&text()?, &mut catalogue)?;
        return Ok(vec![catalogue]);
    }
    match has_extension(path, &["csv"]).then(|| delimiter(path)).flatten() {
        Some(delimiter) => table(&text()?, delimiter, file).map_err(|it| it.to_string()),
        None => Ok(Vec::new()),
    }
}

/// Returns a CSV file's delimiter, or `None` unless its header is a column of keys and then
/// locales. Godot skips columns that start with `_`, and gives special meanings to those with `?`.
fn delimiter(path: &Path) -> Option<u8> {
    let mut header = Vec::new();
    BufReader::new(std::fs::File::open(path).ok()?.take(4096))
        .read_until(b'\n', &mut header)
        .ok()?;
    let header = String::from_utf8_lossy(&header);
    [b',', b';', b'\t'].into_iter().find(|&delimiter| {
        let columns =
            header.split(char::from(delimiter)).skip(1).map(|it| it.trim().trim_matches('"'));
        let mut locales =
            columns.filter(|it| !it.is_empty() && !it.starts_with(['_', '?'])).peekable();
        locales.peek().is_some() && locales.all(is_locale)
    })
}

fn is_locale(header: &str) -> bool {
    let language = header.split(['_', '-']).next().unwrap_or_default();
    (2..=3).contains(&language.len()) && language.bytes().all(|it| it.is_ascii_alphabetic())
}

fn table(text: &str, delimiter: u8, file: &str) -> csv::Result<Vec<Catalogue>> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).from_reader(text.as_bytes());
    let header = reader.headers()?.clone();
    let rows = reader.records().collect::<csv::Result<Vec<_>>>()?;
    let locales = header.iter().map(str::trim).enumerate().skip(1).filter(|(_, it)| is_locale(it));
    let catalogue = |(column, locale): (usize, &str)| {
        let message = |row: &csv::StringRecord| {
            let text = row.get(column).filter(|it| !it.is_empty())?.replace("\\n", "\n");
            Some((row.get(0)?.replace("\r\n", "\n"), Message { text, ..Message::default() }))
        };
        let messages = rows.iter().filter_map(message).collect();
        Catalogue {
            file: file.to_owned(),
            locale: locale.to_owned(),
            messages,
            ..Catalogue::default()
        }
    };
    Ok(locales.map(catalogue).collect())
}
