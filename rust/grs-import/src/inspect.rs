//! Reads a folder's sheets without compiling them.

use crate::diagnostic::{Diagnostic, Report};
use crate::files::{self, Folder, Grid, Survey, read_sheets};
use crate::registry::SCHEMA;
use crate::schema::SheetKind;
use crate::sheets::tests::{self, Expectation};
use crate::table::damage;

/// Reads only the headers of a folder's files.
pub fn survey(folder: &impl Folder) -> Survey {
    files::survey(&SCHEMA, folder)
}

/// Returns the kind of a file's first sheet, or `None` if it has none, like a table of
/// translations.
pub fn sheet_kind(folder: &impl Folder, file_name: &str) -> Option<&'static SheetKind> {
    files::sheet_kind(&SCHEMA, folder, file_name)
}

/// Returns a sheet's cells, or `None` if it cannot be read. `title` names a file, or a tab as in
/// `book.xlsx[rules]`.
pub fn grid(folder: &impl Folder, title: &str) -> Option<Grid> {
    files::grid(&SCHEMA, folder, title)
}

/// Returns the rows of a folder's tests sheets, or else the errors in them.
pub fn expectations(folder: &impl Folder) -> Result<Vec<Expectation>, Vec<Diagnostic>> {
    let mut report = Report::default();
    let contents = read_sheets(&SCHEMA, folder, &mut report);
    let mut expectations = Vec::new();
    for sheet in contents.sheets.iter().filter(|sheet| sheet.kind.is(&tests::SPEC)) {
        damage::check(sheet, &mut report);
        expectations.extend(tests::read(sheet, &mut report));
    }
    let errors: Vec<_> = report.finish().into_iter().filter(Diagnostic::is_error).collect();
    if errors.is_empty() { Ok(expectations) } else { Err(errors) }
}
