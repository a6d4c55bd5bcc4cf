//! Rows of cells: first as a file has them, then as a sheet whose header is understood.

pub(crate) mod cut_lines;
pub(crate) mod damage;
pub(crate) mod header;
pub(crate) mod merged;
pub(crate) mod raw;
mod row;
mod sheet;
pub(crate) mod totals;

pub(crate) use row::{Mark, Oddity, Row};
pub(crate) use sheet::{Block, Cells, Record, Roles, Sheet};
pub use sheet::{Location, sheet_title};
