//! Turns writers' sheets into a checked database: bytes, then tables, then definitions, then checks
//! and lints. Every pass carries on after an error, so that one run reports them all.
//!
//! The modules are listed in the order in which to read them. Each imports only from those above
//! it.

// What every other module builds on.
mod diagnostic;

pub mod limits;

mod spelling;

mod schema;

mod syntax;

// From bytes to rows, and what a sheet's reader works with.
mod table;

mod files;

mod codec;

mod draft;

// The sheets and the layers, each declared once.
mod declaration;

mod sheets;

mod layers;

mod registry;

// The passes, which know the layers only through the registry.
mod checks;

mod lint;

pub mod stored;

mod patches;

mod sources;

mod strays;

mod compile;

// What the tools ask of a folder besides its database.
mod ids;

mod inspect;

mod script;

pub use compile::{Compiled, compile, compile_without_lints};
pub use diagnostic::{Code, Diagnostic, Plain, Severity, column_letters};
pub use files::{
    DEFAULT_LANGUAGE, DiskFolder, Folder, Format, Grid, Imported, MemoryFolder, ProjectFiles,
    QuoteStyle, Survey, as_text_cell, csv_text, decode_text, is_formula, path_text, replace_file,
    text_of_cell, write_file,
};
pub use ids::{Change, FilledIds, NewCell, fill_ids};
pub use inspect::{expectations, grid, sheet_kind, survey};
pub use lint::mistake_in_text;
pub use registry::{LAYERS, sheet_kinds};
pub use schema::{Choices, Column, SheetKind};
pub use script::{Script, ScriptLine, script};
pub use sheets::tests::{Check, Expectation, PlayCheck, QueryCheck};
pub use sources::Sources;
pub use syntax::{Action, fact_from_text, value_from_text};
pub use table::{Location, sheet_title};
