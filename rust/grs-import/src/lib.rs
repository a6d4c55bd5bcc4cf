//! Turns writers' sheets into a checked database: bytes, then tables, then definitions, then
//! checks and lints. Every pass carries on after an error, so that one run reports them all.

mod allow;
mod check;
mod column;
mod compile;
mod damage;
mod diagnostic;
mod expectations;
mod files;
mod header;
mod ids;
mod layers;
mod lint;
mod patches;
mod read;
mod script;
mod sheet;
mod sources;
pub mod stored;
mod syntax;

pub use column::SheetKind;
pub use compile::{Compiled, compile, compile_without_lints};
pub use diagnostic::{Code, Diagnostic, Plain, Severity, column_letters};
pub use expectations::{Expectation, expectations};
pub use files::{
    DiskFolder, Folder, Format, Grid, Imported, MemoryFolder, Survey, decode_text, grid, path_text,
    sheet_kind, survey, write_file,
};
pub use ids::{FilledIds, fill_ids};
pub use layers::LAYERS;
pub use script::{Location, Script, ScriptLine, script, sheet_title};
pub use sources::Sources;
pub use syntax::{fact_from_text, value_from_text};

/// The limits on one sheet.
pub mod limits {
    /// For a workbook, of all its tabs after unpacking.
    pub const BYTES: u64 = 256 * 1024 * 1024;
    pub const ROWS: u32 = 1_000_000;
    pub const COLUMNS: usize = 16_384;
    pub const CELL_CHARACTERS: usize = 32_767;
}
