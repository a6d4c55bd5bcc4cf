//! Writes the command's files.

use std::path::Path;

use crate::failure::Failure;

/// Makes the folders on the way to a file, and then writes the file whole or not at all.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder).map_err(|error| {
            Failure::file(folder, format!("this folder cannot be made: {error}"))
        })?;
    }
    grs_import::write_file(path, contents.as_ref()).map_err(|error| unwritable(path, &error))
}

/// Returns false, and writes nothing, if the file no longer holds `before`.
pub fn replace(path: &Path, before: &[u8], contents: &[u8]) -> Result<bool, Failure> {
    grs_import::replace_file(path, before, contents).map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &std::io::Error) -> Failure {
    Failure::file(path, format!("this cannot be written: {error}"))
}
