//! Finds and reads a project's translations, in the two formats that Godot imports.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::project::Project;
use super::{po, table};
use crate::failure::Failure;
use crate::godot_files::{files_below, has_extension};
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
        match read_file(project, &path, &file) {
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
