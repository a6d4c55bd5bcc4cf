//! A sheet's cells as the writer sees them, whatever is wrong with them.

use super::table::{Depth, Table};
use super::{Folder, csv, read_tables, read_whole};
use crate::script::sheet_title;

pub struct Grid {
    /// Its name within the folder.
    pub file_name: String,
    pub header_row: Option<u32>,
    /// Those that are not blank, each with its number, and with the position of each filled cell.
    pub rows: Vec<(u32, Vec<(usize, String)>)>,
}

/// `title` names a file, or a tab as in `book.xlsx[rules]`. `None` if that cannot be read.
pub fn grid(folder: &impl Folder, title: &str) -> Option<Grid> {
    let mut names = folder.file_names().ok()?;
    names.retain(|name| {
        title.strip_prefix(name).is_some_and(|it| it.is_empty() || it.starts_with('['))
    });
    names.into_iter().find_map(|file_name| {
        let tables = read_tables(folder, &file_name, Depth::Whole).ok()?;
        let is_meant = |table: &Table| sheet_title(&file_name, &table.tab) == title;
        let mut table = tables.into_iter().find(is_meant)?;
        if let Some(&(row, ..)) = table.faults.first().filter(|_| table.rows.is_empty()) {
            table.rows =
                csv::rows_before_fault(&file_name, &read_whole(folder, &file_name).ok()?, row);
        }
        Some(Grid {
            header_row: table.layout.map(|layout| layout.header_row),
            rows: table.rows.into_iter().map(|row| (row.number, row.cells)).collect(),
            file_name,
        })
    })
}
