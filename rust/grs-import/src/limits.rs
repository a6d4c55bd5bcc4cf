//! The limits on one sheet.

/// The size of a file. For a workbook, this is the size of all its tabs after unpacking.
pub const BYTES: u64 = 256 * 1024 * 1024;
pub const ROWS: u32 = 1_000_000;
pub const COLUMNS: usize = 16_384;
pub const CELL_CHARACTERS: usize = 32_767;
