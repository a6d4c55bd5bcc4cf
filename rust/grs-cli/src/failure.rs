//! The exit codes and the JSON of the errors that stop a command.

use grs_core::Name;
use grs_import::path_text;
pub use grs_release::Error as Failure;
use serde_json::json;

pub fn cannot_ask(who: &Name) -> Failure {
    Failure::Usage(format!("no query can be sent to the actor `{who}`"))
}

pub fn exit_code(failure: &Failure) -> u8 {
    if matches!(failure, Failure::Usage(_)) { 2 } else { 1 }
}

/// Returns a failure in the shape of `grs check`'s diagnostics, so that a caller has one kind of
/// error to read.
pub fn to_json(failure: &Failure) -> serde_json::Value {
    let (code, file, message) = match failure {
        Failure::SheetErrors(errors) => return json!(errors),
        Failure::Usage(cause) => ("usage", String::new(), cause),
        Failure::File { path, cause } => ("file", path_text(path), cause),
    };
    json!([{
        "severity": "error", "code": code, "file": file, "row": 0, "column": "", "message": message,
    }])
}
