//! Tells which files of a folder are sheets, from their headers alone.

use super::folder::Folder;
use super::tables::{File, has_rules, headless_kind, read_files, read_tables};
use crate::diagnostic::Code;
use crate::schema::Schema;
use crate::table::header::Layout;
use crate::table::raw::Depth;

/// What the headers in a folder tell.
#[derive(Default)]
pub struct Survey {
    /// The files that hold a sheet.
    pub sheet_files: Vec<String>,
    /// Whether the folder has a sheet that makes it a database, as a rules sheet does.
    pub has_rules: bool,
    /// Whether a file that may be a sheet is unreadable, or has lost its header.
    pub has_trouble: bool,
    /// Whether a file could not be opened, so that it must be tried again even if it stays the same.
    pub has_unreadable: bool,
    /// The files among `sheet_files` whose headers alone do not show that they hold a sheet.
    pub(crate) doubtful_files: Vec<String>,
}

pub(crate) fn survey(schema: &'static Schema, folder: &impl Folder) -> Survey {
    let files = read_files(schema, folder, folder.file_names().unwrap_or_default(), Depth::Header);
    let has_rules = has_rules(&files);
    let holds_sheet = |file: &&File| file.tables().iter().any(|it| it.sheet(has_rules).is_some());
    let is_headless = |file: &File| {
        file.tables().iter().any(|it| headless_kind(schema, it, &file.name).is_some())
    };
    let is_doubtful =
        |file: &&File| file.tables().iter().filter_map(|it| it.layout).all(|it| it.fit.is_doubtful);
    let name = |file: &File| file.name.clone();
    Survey {
        sheet_files: files.iter().filter(holds_sheet).map(name).collect(),
        has_rules,
        has_unreadable: files
            .iter()
            .any(|file| file.tables.as_ref().is_err_and(|it| it.code() == Code::Unreadable)),
        doubtful_files: files.iter().filter(holds_sheet).filter(is_doubtful).map(name).collect(),
        has_trouble: files.iter().any(|file| file.tables.is_err() || is_headless(file)),
    }
}

pub(crate) fn first_layout(
    schema: &'static Schema,
    folder: &impl Folder,
    file_name: &str,
) -> Option<Layout> {
    let tables = read_tables(schema, folder, file_name, Depth::Header).ok()?;
    let first = |has_rules| tables.iter().find_map(|table| table.sheet(has_rules));
    first(false).or_else(|| first(true).filter(|_| survey(schema, folder).has_rules))
}
