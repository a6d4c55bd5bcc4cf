//! Finds and reads a project's translations, in the two formats that Godot imports.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use grs_core::earlier_key;
use grs_import::{ScriptLine, path_text};

use super::{po, table};
use crate::godot_files::{files_below, full_path, has_extension};
use crate::{Error, Project};

/// One file's translations into one language.
#[derive(Default)]
pub struct Catalogue {
    /// The file's path within the project.
    pub file: String,
    pub path: PathBuf,
    pub locale: String,
    /// The translations, by a line's id or its text, and then by their context.
    pub(crate) messages: BTreeMap<String, BTreeMap<String, Message>>,
    /// The keys of all entries, translated or not.
    pub(crate) keys: BTreeSet<String>,
    /// Why the game will not use an entry, by the entry's key.
    pub(crate) unused: BTreeMap<String, String>,
    /// What goes wrong with the file as a whole when Godot loads it.
    pub(crate) warning: Option<String>,
    /// Whether the project's settings have the game load the file.
    pub(crate) is_listed: bool,
    /// Whether the file has an entry for any of the folder's lines.
    pub has_lines: bool,
    /// Whether players get translations from the file, so that it must be sound.
    pub(crate) is_in_game: bool,
}

/// Returns the keys that the game looks a line up by, in the order in which it tries them.
pub(crate) fn keys_of(entry: &ScriptLine) -> impl Iterator<Item = Cow<'_, str>> {
    let earlier = earlier_key(&entry.group, &entry.line).map(Cow::from);
    [entry.key.as_str().into()].into_iter().chain(earlier).chain([entry.line.text.as_str().into()])
}

impl Catalogue {
    pub(crate) fn message(&self, context: &str, key: &str) -> Option<&Message> {
        self.messages.get(key)?.get(context)
    }

    /// Returns a line's entry for each context that has one, with the context and the key.
    pub(crate) fn versions<'a>(
        &'a self,
        entry: &'a ScriptLine,
    ) -> impl Iterator<Item = (&'a str, Cow<'a, str>, &'a Message)> {
        let all = keys_of(entry).flat_map(|key| {
            let versions = self.messages.get(&*key).into_iter().flatten();
            versions.map(move |(context, message)| (context.as_str(), key.clone(), message))
        });
        let mut seen = Vec::new();
        all.filter(move |(context, _, message)| {
            let is_first = !message.is_obsolete && !seen.contains(context);
            seen.extend(is_first.then_some(*context));
            is_first
        })
    }

    /// Returns the file as the project's settings would list it.
    pub(super) fn loaded_as(&self) -> String {
        match self.file.rsplit_once('.').filter(|it| it.1.eq_ignore_ascii_case("csv")) {
            Some((stem, _)) => format!("res://{stem}.{}.translation", self.locale),
            None => format!("res://{}", self.file),
        }
    }
}

#[derive(Default)]
pub(crate) struct Message {
    /// The translation, or each of its plural forms.
    pub forms: Vec<String>,
    pub is_plural: bool,
    /// The text that was translated, if the file records it.
    pub source: Option<String>,
    pub is_fuzzy: bool,
    /// Whether the entry is a `#~` one, which is kept for reference and not used by the game.
    pub is_obsolete: bool,
    /// Whether Godot leaves the entry out for some other cause.
    pub is_skipped: bool,
}

impl Message {
    pub fn text(&self) -> &str {
        self.forms.first().map_or("", String::as_str)
    }

    pub fn is_used(&self) -> bool {
        !self.is_fuzzy && !self.is_obsolete && !self.is_skipped && !self.text().is_empty()
    }
}

/// Returns the translations in `paths`, and a note on each broken file. With no `paths`, the whole
/// project is searched.
pub fn read(project: &Project, paths: &[PathBuf]) -> Result<(Vec<Catalogue>, Vec<String>), Error> {
    if let Some(path) = paths.iter().find(|path| !path.exists()) {
        return Err(Error::Usage(format!("{} does not exist", path_text(path))));
    }
    let tops = if paths.is_empty() { std::slice::from_ref(&project.top) } else { paths };
    let (mut catalogues, mut notes) = (Vec::new(), Vec::new());
    for path in tops.iter().flat_map(|top| files_below(top)) {
        let whole = full_path(&path);
        let file = path_text(
            path.strip_prefix(&project.top).or(whole.strip_prefix(&project.top)).unwrap_or(&path),
        );
        match read_file(project, &path, &file) {
            Ok(found) if found.is_empty() && paths.contains(&path) => {
                let cause =
                    "is neither a .po file nor a .csv file with a header such as `keys,en,fr`";
                return Err(Error::Usage(format!("{file} {cause}")));
            }
            Ok(found) => catalogues
                .extend(found.into_iter().map(|it| Catalogue { path: path.clone(), ..it })),
            Err(cause) => notes.push(format!("{file} was skipped: {cause}")),
        }
    }
    Ok((catalogues, notes))
}

fn read_file(project: &Project, path: &Path, file: &str) -> Result<Vec<Catalogue>, String> {
    if has_extension(path, &["po"]) {
        let text = std::fs::read(path).map(grs_import::decode_text).map_err(|it| it.to_string())?;
        let locale = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut catalogue = Catalogue { file: file.to_owned(), locale, ..Catalogue::default() };
        po::read(&text, &mut catalogue)?;
        return Ok(vec![catalogue]);
    }
    match has_extension(path, &["csv"]) {
        true => table::read(project, path, file).map_err(|it| it.to_string()),
        false => Ok(Vec::new()),
    }
}
