//! Reads a folder's sheets without compiling them.

use crate::compile::read_folder;
use crate::diagnostic::{Diagnostic, Report};
use crate::files::{self, Folder, Grid, Survey, read_sheets};
use crate::registry::SCHEMA;
use crate::schema::SheetKind;
use crate::sheets::tests::{self, Expectation};
use crate::table::damage;

/// Tells which of a folder's files are sheets. Only headers are read, unless they leave a doubt.
pub fn survey(folder: &impl Folder) -> Survey {
    let mut survey = files::survey(&SCHEMA, folder);
    if !survey.doubtful_files.is_empty() {
        let (contents, _) = read_folder(folder);
        let is_kept = |name: &String| contents.doubtful.iter().any(|it| it.file_name == *name);
        let is_stray = |name: &String| contents.has_passed_over(name) && !is_kept(name);
        survey.sheet_files.retain(|name| !survey.doubtful_files.contains(name) || !is_stray(name));
    }
    survey
}

/// Returns the kind of a file's first sheet, or `None` if it has none, like a table of
/// translations.
pub fn sheet_kind(folder: &impl Folder, file_name: &str) -> Option<&'static SheetKind> {
    let layout = files::first_layout(&SCHEMA, folder, file_name)?;
    let is_sheet = || survey(folder).sheet_files.iter().any(|name| name == file_name);
    (!layout.fit.is_doubtful || is_sheet()).then_some(layout.kind)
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
