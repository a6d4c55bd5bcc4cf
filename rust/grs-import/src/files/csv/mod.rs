//! Reads CSV files, and writes single cells into them.

mod insert;
mod read;
mod spans;

pub(crate) use insert::{Insertion, insert_cells};
pub(super) use read::{first_rows, layout, read, rows_before_fault, unmarked_utf16};
