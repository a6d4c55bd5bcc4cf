//! Turns writers' sheets into a checked database: bytes, then tables, then definitions, then
//! checks. Every pass carries on after an error, so that one run reports them all.

mod check;
mod column;
mod compile;
mod csv_file;
mod diagnostic;
mod folder;
mod header;
mod read;
mod sheet;
mod spoken;
pub mod stored;
mod syntax;

pub use column::SheetKind;
pub use compile::{Compiled, compile};
pub use diagnostic::{Code, Diagnostic, Severity};
pub use folder::{DiskFolder, Folder, MemoryFolder, is_csv_name, sheet_kind};
pub use spoken::{SpokenLine, spoken_lines};

/// The limits on one sheet.
pub mod limits {
    pub const BYTES: u64 = 256 * 1024 * 1024;
    pub const ROWS: u32 = 1_000_000;
    pub const CELL_CHARACTERS: usize = 32_767;
}
