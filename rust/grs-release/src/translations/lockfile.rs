//! `translations.lock` records the text that each translation was made from.
//!
//! A `.po` file or a table loses that text as soon as it is updated.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Error, files};

const FILE_NAME: &str = "translations.lock";

#[derive(Default, Deserialize, Serialize)]
pub struct Lockfile {
    /// The accepted translations, by locale and then by line id.
    locales: BTreeMap<String, BTreeMap<String, Accepted>>,
}

#[derive(Deserialize, Serialize)]
pub struct Accepted {
    pub source: String,
    pub translation: String,
}

/// A speaker's own wording is kept under the id, an `@` and the speaker's name.
fn name((context, key): (&str, &str)) -> String {
    if context.is_empty() { key.to_owned() } else { format!("{key}@{context}") }
}

pub fn read(folder: &Path) -> Result<Lockfile, Error> {
    files::read_lock(&folder.join(FILE_NAME))
}

impl Lockfile {
    pub fn get(&self, locale: &str, entry: (&str, &str)) -> Option<&Accepted> {
        self.locales.get(locale)?.get(&name(entry))
    }

    pub fn note(&mut self, locale: &str, entry: (&str, &str), source: &str, translation: &str) {
        let accepted = Accepted { source: source.to_owned(), translation: translation.to_owned() };
        self.locales.entry(locale.to_owned()).or_default().insert(name(entry), accepted);
    }

    pub fn write(&self, folder: &Path) -> Result<PathBuf, Error> {
        let path = folder.join(FILE_NAME);
        files::write_lock(&path, self).map(|()| path)
    }
}
