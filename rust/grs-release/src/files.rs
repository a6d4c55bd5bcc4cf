//! Writes the tools' files, and reads and writes their lock files.

use std::io::ErrorKind;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Error;

const LOCK_VERSION: u32 = 1;

#[derive(Deserialize, Serialize)]
struct Lock<T> {
    version: u32,
    #[serde(flatten)]
    contents: T,
}

/// A lock file that is not there yet is an empty one.
pub(crate) fn read_lock<T: Default + DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let bytes = match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(T::default()),
        other => other.map_err(|error| Error::unreadable(path, &error))?,
    };
    match serde_json::from_str::<Lock<T>>(&grs_import::decode_text(bytes)) {
        Ok(lock) if lock.version <= LOCK_VERSION => Ok(lock.contents),
        Ok(_) => Err(Error::file(path, "a newer version of GRS wrote this file; update GRS")),
        Err(error) => {
            Err(Error::file(path, format!("this is damaged: {error}; mend or delete it")))
        }
    }
}

pub(crate) fn write_lock(path: &Path, contents: impl Serialize) -> Result<(), Error> {
    let text = serde_json::to_string_pretty(&Lock { version: LOCK_VERSION, contents });
    write(path, text.map_err(|error| Error::file(path, error.to_string()))? + "\n")
}

/// Makes the folders on the way to a file, and then writes the file whole or not at all.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)
            .map_err(|error| Error::file(folder, format!("this folder cannot be made: {error}")))?;
    }
    grs_import::write_file(path, contents.as_ref()).map_err(|error| Error::unwritable(path, &error))
}

/// Returns false, and writes nothing, if the file no longer holds `before`.
pub fn replace(path: &Path, before: &[u8], contents: &[u8]) -> Result<bool, Error> {
    grs_import::replace_file(path, before, contents)
        .map_err(|error| Error::unwritable(path, &error))
}
