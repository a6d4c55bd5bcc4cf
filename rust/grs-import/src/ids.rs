//! Fills in blank `id` cells with the keys that their lines already have, so that existing saves
//! still know them.

use std::collections::BTreeMap;

use grs_core::{Name, line_keys};
use rustc_hash::FxHashSet;

use crate::compile::{draft, finish, read_folder};
use crate::diagnostic::{Code, Diagnostic, Fault, Place};
use crate::files::csv::{Insertion, insert_cells};
use crate::files::{Folder, Snapshot, read_whole};
use crate::registry::SCHEMA;
use crate::sheets::responses::ID;
use crate::table::{Record, Sheet};

pub struct FilledIds {
    pub file_name: String,
    /// How many blank ids the file has.
    pub count: usize,
    /// This is `None` for a workbook, which GRS cannot write without loss.
    pub bytes: Option<Rewrite>,
}

/// What a file held when its ids were worked out, and what it should hold.
#[derive(Debug, PartialEq)]
pub struct Rewrite {
    pub before: Vec<u8>,
    pub after: Vec<u8>,
}

/// Returns the files that have blank ids, or else the folder's errors. Nothing is written.
pub fn fill_ids(folder: &impl Folder) -> Result<Vec<FilledIds>, Vec<Diagnostic>> {
    // The ids must go into the very rows that they were worked out from.
    let folder = &Snapshot::of(folder);
    let (contents, mut report) = read_folder(folder);
    let draft = draft(folder, &contents, &mut report);
    finish(draft.database.clone(), report).into_result()?;
    let mut taken: FxHashSet<Name> = draft.line_ids.defined.keys().cloned().collect();
    let mut blanks: BTreeMap<&str, (&Sheet, usize, BTreeMap<u32, String>)> = BTreeMap::new();
    for (group, rows) in draft.database.groups.iter().zip(&draft.group_rows) {
        let lines = group.lines.iter().zip(line_keys(group)).zip(&rows.lines);
        for ((_, key), row) in lines.filter(|((line, _), row)| line.id.is_none() && takes_id(row)) {
            let sheet = row.sheet;
            let (_, count, cells) = blanks.entry(&sheet.file_name).or_insert((sheet, 0, [].into()));
            cells.insert(row.row.number, unique(&key, &mut taken).to_string());
            *count += 1;
        }
    }
    let fill = |(sheet, count, cells): (&Sheet, usize, _)| {
        let bytes = sheet.tab.is_empty().then(|| filled(folder, sheet, cells)).transpose();
        let bytes =
            bytes.map_err(|fault| vec![Diagnostic::new(Place::file(&sheet.path), fault)])?;
        Ok(FilledIds { file_name: sheet.file_name.clone(), count, bytes })
    };
    blanks.into_values().map(fill).collect()
}

fn takes_id(row: &Record) -> bool {
    row.stand_in(ID).is_some_and(|column| row.sheet.kind.has(column))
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

fn filled(
    folder: &impl Folder,
    sheet: &Sheet,
    cells: BTreeMap<u32, String>,
) -> Result<Rewrite, Fault> {
    let insertion = Insertion { column: sheet.position(ID), header: ID.header, cells };
    let (before, language) = (read_whole(folder, &sheet.file_name)?, folder.source_language());
    let after = insert_cells(&SCHEMA, &sheet.file_name, &before, &language, insertion);
    after.map(|after| Rewrite { before, after }).ok_or_else(|| {
        Fault::new(Code::BadEncoding, "ids cannot be written in this file's encoding without loss")
            .help("save the sheet as \"CSV UTF-8\"")
    })
}
