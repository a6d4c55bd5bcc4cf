//! Fills in blank `id` cells with the keys that their lines already have, so that saves,
//! translations and recordings still know them.

use std::collections::BTreeMap;

use grs_core::{Name, line_keys};
use rustc_hash::FxHashSet;

use crate::compile::{draft, finish, read_folder};
use crate::diagnostic::{Code, Diagnostic, Fault, Place};
use crate::files::csv::{Insertion, insert_cells};
use crate::files::{Folder, Snapshot, read_whole};
use crate::registry::SCHEMA;
use crate::sheets::responses::ID;
use crate::table::Sheet;

pub struct FilledIds {
    pub file_name: String,
    /// How many blank ids the file has.
    pub count: usize,
    /// What the file held when its ids were worked out.
    pub before: Vec<u8>,
    pub change: Change,
}

#[derive(Debug, PartialEq)]
pub enum Change {
    /// The new bytes of a CSV file.
    Bytes(Vec<u8>),
    /// The cells to write into a workbook.
    Cells(Vec<NewCell>),
}

#[derive(Debug, PartialEq)]
pub struct NewCell {
    pub tab: String,
    pub row: u32,
    /// The column's position, from 0.
    pub column: usize,
    pub text: String,
    /// For a cell of a new column, this is the column whose look it should have.
    pub like: Option<usize>,
}

/// The ids for one column of one sheet.
struct Blanks<'a> {
    sheet: &'a Sheet,
    insertion: Insertion,
}

/// Returns the files that have blank ids, or else the folder's errors. Nothing is written.
pub fn fill_ids(folder: &impl Folder) -> Result<Vec<FilledIds>, Vec<Diagnostic>> {
    // The ids must go into the very rows that they were worked out from.
    let folder = &Snapshot::of(folder);
    let (contents, mut report) = read_folder(folder);
    let draft = draft(folder, &contents, &mut report);
    finish(draft.database.clone(), report).into_result()?;
    let mut taken: FxHashSet<Name> = draft.line_ids.defined.keys().cloned().collect();
    let mut blanks: BTreeMap<(&str, &str, &str), Blanks> = BTreeMap::new();
    for (group, rows) in draft.database.groups.iter().zip(&draft.group_rows) {
        let lines = group.lines.iter().zip(line_keys(group)).zip(&rows.lines);
        for ((_, key), row) in lines.filter(|((line, _), _)| line.id.is_none()) {
            let sheet = row.sheet;
            let Some(column) = row.stand_in(ID).filter(|it| sheet.kind.has(it)) else { continue };
            let (header, column) = (column.header, sheet.position(column));
            let insertion = Insertion { column, header, cells: BTreeMap::new() };
            let own = blanks.entry((&sheet.file_name, &sheet.tab, header));
            let cells = &mut own.or_insert(Blanks { sheet, insertion }).insertion.cells;
            cells.insert(row.row.number, unique(&key, &mut taken).to_string());
        }
    }
    let blanks = Vec::from_iter(blanks.into_values());
    let fill = |of_file: &[Blanks]| {
        let place = Place::file(&of_file[0].sheet.path);
        filled(folder, of_file).map_err(|fault| vec![Diagnostic::new(place, fault)])
    };
    blanks.chunk_by(|a, b| a.sheet.file_name == b.sheet.file_name).map(fill).collect()
}

/// Makes an id of the key. A line that was moved to another group may have taken the key with it.
fn unique(key: &Name, taken: &mut FxHashSet<Name>) -> Name {
    // A spreadsheet would take these signs for the start of a formula.
    let stem = key.as_str().trim_start_matches(['+', '-', '@']);
    let (mut id, mut number) = (Name::new(stem), 1);
    while !taken.insert(id.clone()) {
        number += 1;
        id = Name::new(&format!("{stem}-{number}"));
    }
    id
}

fn filled(folder: &impl Folder, blanks: &[Blanks]) -> Result<FilledIds, Fault> {
    let Sheet { file_name, tab, .. } = blanks[0].sheet;
    let (before, language) = (read_whole(folder, file_name)?, folder.source_language());
    let insert = |bytes: Vec<u8>, it: &Blanks| {
        insert_cells(&SCHEMA, file_name, &bytes, &language, it.insertion.clone()).ok_or_else(|| {
            let cause = "ids cannot be written in this file's encoding without loss";
            Fault::new(Code::BadEncoding, cause).help("save the sheet as \"CSV UTF-8\"")
        })
    };
    let change = match tab.is_empty() {
        true => Change::Bytes(blanks.iter().try_fold(before.clone(), insert)?),
        false => {
            let tabs = blanks.chunk_by(|a, b| a.sheet.tab == b.sheet.tab);
            Change::Cells(tabs.flat_map(new_cells).collect())
        }
    };
    let count = blanks.iter().map(|it| it.insertion.cells.len()).sum();
    Ok(FilledIds { file_name: file_name.clone(), count, before, change })
}

fn new_cells(of_tab: &[Blanks]) -> Vec<NewCell> {
    let sheet = of_tab[0].sheet;
    let widths = sheet.rows.iter().filter_map(|row| Some(row.positions().next_back()? + 1));
    let (mut free, mut new) = (widths.fold(sheet.headings.len(), usize::max).., Vec::new());
    for Insertion { column, header, cells } in of_tab.iter().map(|it| &it.insertion) {
        let like = column.is_none().then(|| sheet.headings.len().saturating_sub(1));
        let column = column.or_else(|| free.next()).unwrap_or_default();
        let heading = like.map(|_| (sheet.header_row, (*header).to_owned()));
        let cell = |(row, text)| NewCell { tab: sheet.tab.clone(), row, column, text, like };
        new.extend(heading.into_iter().chain(cells.clone()).map(cell));
    }
    new
}
