//! `translations.lock` records the text that each line had when its translations were accepted.
//!
//! A `.po` file loses that text as soon as it is updated from a new template.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use grs_import::ScriptLine;
use serde::{Deserialize, Serialize};

use super::translations::Catalogue;
use crate::failure::Failure;
use crate::files;

const FILE_NAME: &str = "translations.lock";
const VERSION: u32 = 1;

#[derive(Default, Deserialize, Serialize)]
pub struct Lockfile {
    version: u32,
    /// The accepted translations, by locale and then by line id.
    pub locales: BTreeMap<String, BTreeMap<String, Accepted>>,
}

#[derive(Deserialize, Serialize)]
pub struct Accepted {
    pub source: String,
    pub translation: String,
}

pub fn read(folder: &Path) -> Result<Lockfile, Failure> {
    let path = folder.join(FILE_NAME);
    let bytes = match std::fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Lockfile::default()),
        other => other.map_err(|error| Failure::unreadable(&path, &error))?,
    };
    match serde_json::from_str::<Lockfile>(&grs_import::decode_text(bytes)) {
        Ok(lockfile) if lockfile.version <= VERSION => Ok(lockfile),
        Ok(_) => Err(Failure::file(&path, "a newer version of GRS wrote this file; update GRS")),
        Err(error) => {
            Err(Failure::file(&path, format!("this is damaged: {error}; mend or delete it")))
        }
    }
}

/// Records the current translations of `lines`. Entries for other lines and languages are kept.
pub fn write(
    folder: &Path,
    lines: &[&ScriptLine],
    catalogues: &[Catalogue],
) -> Result<PathBuf, Failure> {
    let mut lockfile = Lockfile { version: VERSION, ..read(folder)? };
    for catalogue in catalogues {
        for line in lines.iter().map(|it| &it.line) {
            let Some(id) = &line.id else { continue };
            if let Some(message) = catalogue.messages.get(id.as_str()).filter(|it| !it.is_obsolete)
            {
                let accepted =
                    Accepted { source: line.text.clone(), translation: message.text.clone() };
                lockfile
                    .locales
                    .entry(catalogue.locale.clone())
                    .or_default()
                    .insert(id.to_string(), accepted);
            }
        }
    }
    let path = folder.join(FILE_NAME);
    let text = serde_json::to_string_pretty(&lockfile)
        .map_err(|it| Failure::file(&path, it.to_string()))?;
    files::write(&path, text + "\n").map(|()| path)
}
