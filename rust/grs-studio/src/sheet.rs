//! Shows a few rows of a sheet, as a spreadsheet would.

use std::collections::BTreeSet;

use grs_import::{Grid, column_letters, limits};
use serde::Serialize;

use crate::view::Tone;

const ROWS_AROUND: u32 = 2;
const MOST_COLUMNS: usize = 40;

#[derive(Debug, Serialize)]
pub struct Excerpt {
    pub file_name: String,
    pub letters: Vec<String>,
    pub rows: Vec<ExcerptRow>,
    /// The marked column's index in `letters`.
    pub marked_column: Option<usize>,
}

#[derive(Debug, Serialize)]
pub struct ExcerptRow {
    pub number: u32,
    /// The text of each column in [`Excerpt::letters`].
    pub cells: Vec<String>,
    pub is_header: bool,
    pub is_marked: bool,
}

/// Returns the header and the rows around `row`, or the first rows if `row` is 0. `column` is the
/// letter of the column to mark, and may be empty.
pub fn excerpt(grid: &Grid, row: u32, column: &str) -> Excerpt {
    let cells_of = |number: u32| {
        let found = grid.rows.binary_search_by_key(&number, |&(number, _)| number);
        found.map_or(&[][..], |place| &grid.rows[place].1)
    };
    let middle = if row == 0 { 1 + ROWS_AROUND } else { row };
    let last = grid.rows.last().map_or(0, |&(number, _)| number).max(row);
    let around =
        middle.saturating_sub(ROWS_AROUND).max(1)..=middle.saturating_add(ROWS_AROUND).min(last);
    let numbers: BTreeSet<u32> = around.chain(grid.header_row).collect();

    let mut possible = (0..=limits::COLUMNS).take_while(|_| !column.is_empty());
    let marked = possible.find(|&position| column_letters(position) == column);
    let filled = numbers.iter().flat_map(|&number| cells_of(number)).map(|&(position, _)| position);
    let width = filled.max().map_or(0, |last| last + 1).min(MOST_COLUMNS);
    let positions: BTreeSet<usize> = (0..width).chain(marked).collect();

    let rows = numbers.iter().map(|&number| {
        let text = |&position: &usize| {
            let cell = cells_of(number).iter().find(|&&(at, _)| at == position);
            cell.map(|(_, text)| Tone::Plain.of(text).text).unwrap_or_default()
        };
        ExcerptRow {
            number,
            cells: positions.iter().map(text).collect(),
            is_header: grid.header_row == Some(number),
            is_marked: number == row,
        }
    });
    Excerpt {
        file_name: grid.file_name.clone(),
        letters: positions.iter().copied().map(column_letters).collect(),
        rows: rows.collect(),
        marked_column: positions.iter().position(|&position| Some(position) == marked),
    }
}
