//! What stops the work on a folder.

use std::io;
use std::path::{Path, PathBuf};

use grs_import::{Diagnostic, path_text};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Usage(String),
    #[error("the sheets have errors")]
    SheetErrors(Vec<Diagnostic>),
    #[error("{}: {cause}", path_text(path))]
    File { path: PathBuf, cause: String },
}

impl From<Vec<Diagnostic>> for Error {
    fn from(errors: Vec<Diagnostic>) -> Self {
        Self::SheetErrors(errors)
    }
}

impl From<grs_core::LinkError> for Error {
    fn from(error: grs_core::LinkError) -> Self {
        Self::Usage(error.to_string())
    }
}

impl Error {
    pub fn file(path: &Path, cause: impl Into<String>) -> Self {
        Self::File { path: path.to_owned(), cause: cause.into() }
    }

    pub fn unreadable(path: &Path, error: &io::Error) -> Self {
        Self::file(path, format!("this cannot be read: {error}"))
    }

    pub fn unwritable(path: &Path, error: &io::Error) -> Self {
        Self::file(path, format!("this cannot be written: {error}"))
    }
}
