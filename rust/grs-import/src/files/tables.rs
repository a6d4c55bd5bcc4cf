//! Reads the files of a folder as tables, whatever their format.

use std::io::{self, Read};

use rustc_hash::FxHashSet;

use super::folder::Folder;
use super::format::{Format, is_of_original_plugin, stem};
use super::{csv, workbook};
use crate::diagnostic::{Code, Fault};
use crate::limits;
use crate::schema::{Schema, SheetKind};
use crate::table::raw::{Depth, Table, too_many_bytes};

/// How much of a CSV file is searched for a header, so that a game's large tables are never read
/// whole.
const START_BYTES: u64 = 64 * 1024;

pub(super) struct File {
    pub name: String,
    pub tables: Result<Vec<Table>, Fault>,
}

impl File {
    pub fn tables(&self) -> &[Table] {
        self.tables.as_deref().unwrap_or_default()
    }

    /// Returns the name and the kind of each sheet in the file.
    fn sheets(&self) -> impl Iterator<Item = (String, &'static str)> {
        let sheet =
            |it: &Table| Some((title(it, &self.name).to_lowercase(), it.layout?.kind.title()));
        self.tables().iter().filter_map(sheet)
    }
}

/// Returns the kind of sheet that a table with no header is named after.
pub(super) fn headless_kind<'a>(
    schema: &'a Schema,
    table: &Table,
    file_name: &str,
) -> Option<&'a SheetKind> {
    schema.named_by(title(table, file_name)).filter(|_| table.layout.is_none())
}

fn title<'a>(table: &'a Table, file_name: &'a str) -> &'a str {
    if table.tab.is_empty() { stem(file_name) } else { &table.tab }
}

/// Whether any file has a sheet that makes its folder a database, as a rules sheet does.
pub(super) fn has_rules(files: &[File]) -> bool {
    let mut certain = files.iter().flat_map(File::tables).filter_map(|table| table.sheet(false));
    certain.any(|layout| layout.kind.spec.stands_alone)
}

pub(super) fn read_files(
    schema: &'static Schema,
    folder: &impl Folder,
    mut names: Vec<String>,
    depth: Depth,
) -> Vec<File> {
    names.retain(|name| Format::of(name).is_some());
    names.sort();
    let read = |name: String| File { tables: read_tables(schema, folder, &name, depth), name };
    let (originals, mut files): (Vec<_>, Vec<_>) =
        names.into_iter().map(read).partition(|file| is_of_original_plugin(&file.name));
    // A writer who has saved `rules.grsu-csv` as `rules.csv` may have kept the first.
    let saved = FxHashSet::from_iter(files.iter().flat_map(File::sheets));
    files.extend(originals.into_iter().filter(|it| !it.sheets().any(|it| saved.contains(&it))));
    files
}

pub(super) fn read_tables(
    schema: &'static Schema,
    folder: &impl Folder,
    name: &str,
    depth: Depth,
) -> Result<Vec<Table>, Fault> {
    match Format::of(name) {
        None => Ok(Vec::new()),
        Some(Format::Workbook) => workbook::read(schema, name, &read_whole(folder, name)?, depth),
        Some(Format::Csv) => Ok(vec![read_csv(schema, folder, name, depth)?]),
    }
}

fn read_csv(
    schema: &'static Schema,
    folder: &impl Folder,
    name: &str,
    depth: Depth,
) -> Result<Table, Fault> {
    let mut start = Vec::new();
    let (file, _) = folder.open(name).map_err(unreadable)?;
    file.take(START_BYTES).read_to_end(&mut start).map_err(unreadable)?;
    let Some((layout, delimiter)) = csv::layout(schema, name, &start) else {
        return match csv::unmarked_utf16(schema, name, &start) {
            Some(table) => Ok(table),
            None if folder.was_sheet(name) => Err(lost_header()),
            None => Ok(Table { rows: csv::first_rows(&start), ..Table::default() }),
        };
    };
    let mut table = Table { layout: Some(layout), ..Table::default() };
    if depth == Depth::Whole {
        let (bytes, language) = (read_whole(folder, name)?, folder.source_language());
        csv::read(&bytes, &language, delimiter, layout.header_row, &mut table);
    }
    Ok(table)
}

pub(crate) fn read_whole(folder: &impl Folder, name: &str) -> Result<Vec<u8>, Fault> {
    let (file, length) = folder.open(name).map_err(unreadable)?;
    if length > limits::BYTES {
        return Err(too_many_bytes());
    }
    let mut bytes = Vec::with_capacity(usize::try_from(length).unwrap_or_default());
    file.take(length).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

fn unreadable(error: io::Error) -> Fault {
    Fault::new(Code::Unreadable, format!("this file cannot be read: {error}"))
        .help("is it open in another program?")
}

fn lost_header() -> Fault {
    Fault::new(Code::LostHeader, "this sheet's header is not recognised any more").help(
        "restore it; or, if the file is no sheet now, choose another importer for it in Godot's \
         Import dock",
    )
}
