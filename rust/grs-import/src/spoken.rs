//! The lines that a player reads, with what a translator needs to know about each.

use grs_core::{Catalog, Name};

use crate::column::Column;
use crate::compile::{compile_sheets, read_folder};
use crate::diagnostic::Diagnostic;
use crate::folder::Folder;
use crate::read::LineRow;

#[derive(Debug, PartialEq)]
pub struct SpokenLine {
    pub id: Option<String>,
    pub text: String,
    /// Who may say it. "anyone" stands for the rules that name no speaker.
    pub speakers: Vec<String>,
    /// From its own row, after those of its rule's or its group's row.
    pub notes: Vec<String>,
    /// The file's name within the folder.
    pub sheet: String,
    pub row: u32,
}

/// The `say` lines of a folder in reading order, or its errors.
pub fn spoken_lines(folder: &impl Folder) -> Result<Vec<SpokenLine>, Vec<Diagnostic>> {
    let (contents, report) = read_folder(folder);
    let (compiled, speech_rows) = compile_sheets(&contents, report);
    let Some(catalog) = compiled.database.and_then(|database| Catalog::link(&[&database]).ok())
    else {
        return Err(compiled.diagnostics.into_iter().filter(Diagnostic::is_error).collect());
    };
    let speakers = catalog.speakers();
    let describe = |LineRow { group, head, row }: LineRow| {
        let names = speakers.get(&group).into_iter().flatten();
        let rows = head.into_iter().chain([row]);
        Some(SpokenLine {
            id: row.text(Column::Id).map(str::to_owned),
            text: row.text(Column::Response)?.to_owned(),
            speakers: names.map(|name| name.map_or("anyone", Name::as_str).to_owned()).collect(),
            notes: rows.flat_map(|row| row.notes()).map(str::to_owned).collect(),
            sheet: row.sheet.file_name.clone(),
            row: row.row.number,
        })
    };
    Ok(speech_rows.into_iter().filter_map(describe).collect())
}
