//! The code that the editor's views and the `grs` command share. It does not depend on Godot.
//!
//! The editor's scripts only draw: each table, sentence and graph is made here, as the plain data
//! of [`view`]. The `grs` command uses the [`headless_host`], the [`starter`] sheets and the
//! [`vocabulary`].

pub mod answers;
pub mod browse;
pub mod casts;
pub mod debugger;
pub mod graph;
pub mod headless_host;
pub mod library;
pub mod playground;
pub mod playthrough;
pub mod problems;
pub mod project;
pub mod prompt;
pub mod sheet;
pub mod source_language;
#[cfg(feature = "starter")]
pub mod starter;
pub mod story_playground;
pub mod summary;
pub mod verdict;
pub mod view;
pub mod vocabulary;
pub mod wording;
