//! The errors that stop a command, with their exit codes and their JSON.

use std::io;
use std::path::{Path, PathBuf};

use grs_core::{LinkError, Name};
use grs_import::Diagnostic;
use grs_import::path_text;
use serde_json::json;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Usage(String),
    #[error("the sheets have errors")]
    SheetErrors(Vec<Diagnostic>),
    #[error("{}: {cause}", path_text(path))]
    File { path: PathBuf, cause: String },
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(errors: Vec<Diagnostic>) -> Self {
        Self::SheetErrors(errors)
    }
}

impl From<LinkError> for Failure {
    fn from(error: LinkError) -> Self {
        Self::Usage(error.to_string())
    }
}

impl Failure {
    pub fn cannot_ask(who: &Name) -> Self {
        Self::Usage(format!("no query can be sent to the actor `{who}`"))
    }

    pub fn file(path: &Path, cause: impl Into<String>) -> Self {
        Self::File { path: path.to_owned(), cause: cause.into() }
    }

    pub fn unreadable(path: &Path, error: &io::Error) -> Self {
        Self::file(path, format!("this cannot be read: {error}"))
    }

    pub fn exit_code(&self) -> u8 {
        if matches!(self, Self::Usage(_)) { 2 } else { 1 }
    }

    /// Returns the failure in the shape of `grs check`'s diagnostics, so that a caller has one kind
    /// of error to read.
    pub fn to_json(&self) -> serde_json::Value {
        let (code, file, message) = match self {
            Self::SheetErrors(errors) => return json!(errors),
            Self::Usage(cause) => ("usage", String::new(), cause),
            Self::File { path, cause } => ("file", path_text(path), cause),
        };
        json!([{
            "severity": "error", "code": code, "file": file, "row": 0, "column": "", "message": message,
        }])
    }
}
