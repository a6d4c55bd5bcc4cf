//! Reads CSV files, writes single cells into them, and writes new ones.

mod insert;
mod read;
mod spans;
mod write;

pub(crate) use insert::{Insertion, insert_cells};
pub(super) use read::{first_rows, layout, read, rows_before_fault, unmarked_utf16};
pub use write::{QuoteStyle, as_text_cell, csv_text, is_formula, text_of_cell};
