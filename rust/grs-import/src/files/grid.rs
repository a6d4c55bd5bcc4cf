//! A sheet's cells as the writer sees them, whatever is wrong with them.

use super::csv;
use super::folder::Folder;
use super::tables::{read_tables, read_whole};
use crate::schema::Schema;
use crate::table::raw::{Depth, Table};
use crate::table::{Row, sheet_title};

pub struct Grid {
    /// The file's name within its folder.
    pub file_name: String,
    pub header_row: Option<u32>,
    /// The rows that are not blank, each with its number and the position of each filled cell.
    pub rows: Vec<(u32, Vec<(usize, String)>)>,
}

pub(crate) fn grid(schema: &'static Schema, folder: &impl Folder, title: &str) -> Option<Grid> {
    let mut names = folder.file_names().ok()?;
    names.retain(|name| {
        title.strip_prefix(name).is_some_and(|it| it.is_empty() || it.starts_with('['))
    });
    names.into_iter().find_map(|file_name| {
        let tables = read_tables(schema, folder, &file_name, Depth::Whole).ok()?;
        let is_meant = |table: &Table| sheet_title(&file_name, &table.tab) == title;
        let mut table = tables.into_iter().find(is_meant)?;
        if let Some(&(row, ..)) = table.faults.first().filter(|_| table.rows.is_empty()) {
            table.rows = csv::rows_before_fault(
                schema,
                &file_name,
                &read_whole(folder, &file_name).ok()?,
                row,
            );
        }
        let cells = |row: &Row| row.cells().map(|(at, text)| (at, text.to_owned())).collect();
        Some(Grid {
            header_row: table.layout.map(|layout| layout.header_row),
            rows: table.rows.into_iter().map(|row| (row.number, cells(&row))).collect(),
            file_name,
        })
    })
}
