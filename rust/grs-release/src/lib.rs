//! Compares a project's translations and recordings with a folder of sheets, and writes the files
//! that translators work in. The `grs` command and the editor share it. It does not depend on Godot.

mod context;
pub mod coverage;
mod error;
pub mod files;
pub mod godot_files;
mod others;
mod project;
mod release;
mod sheets;
mod similar;
mod speakers;
pub mod templates;
pub mod translations;
pub mod voice;

pub use context::{Context, Contexts};
pub use error::Error;
pub use project::Project;
pub use release::Release;
pub use sheets::SheetFolder;

/// The name of the project setting for the text-to-speech command, and its default.
pub const SCRATCH_COMMAND: (&str, &str) =
    ("scratch_command", "espeak-ng -v {language} -w {out} --stdin");
