//! The passes, in order.

use grs_core::database::Database;

use crate::column::SheetKind;
use crate::diagnostic::{Code, Diagnostic, Fault, Place, Report};
use crate::folder::{Contents, Folder, read_sheets};
use crate::read::LineRow;
use crate::{check, read};

pub struct Compiled {
    /// `None` if there is any error.
    pub database: Option<Database>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Compiles the sheets that lie directly in a folder.
pub fn compile(folder: &impl Folder) -> Compiled {
    let (contents, report) = read_folder(folder);
    compile_sheets(&contents, report).0
}

pub(crate) fn read_folder(folder: &impl Folder) -> (Contents, Report) {
    let mut report = Report::default();
    let contents = read_sheets(folder, &mut report);
    let mut kinds = contents.sheets.iter().map(|sheet| &sheet.kind).chain(&contents.lost_kinds);
    if !kinds.any(|&kind| kind == SheetKind::Rules) {
        let help = "add a CSV file with a header such as `name,who,concept,criteria,response`";
        let fault = Fault::new(Code::NoRulesSheet, "this folder has no rules sheet").help(help);
        report.add(Place::file(&folder.path()), fault);
    }
    (contents, report)
}

/// Also returns the rows of the `say` lines.
pub(crate) fn compile_sheets(
    contents: &Contents,
    mut report: Report,
) -> (Compiled, Vec<LineRow<'_>>) {
    let draft = read::definitions(&contents.sheets, &mut report);
    check::references(&draft, &contents.lost_kinds, &mut report);
    check::nesting(&draft, &mut report);
    let diagnostics = report.finish();
    let is_sound = !diagnostics.iter().any(Diagnostic::is_error);
    let database = is_sound.then(|| in_name_order(draft.database));
    (Compiled { database, diagnostics }, draft.speech_rows)
}

/// Row order means nothing, so sorting a sheet leaves the stored definitions as they were.
fn in_name_order(mut database: Database) -> Database {
    database.concepts.sort_by(|a, b| a.name.cmp(&b.name));
    database.criteria.sort_by(|a, b| a.name.cmp(&b.name));
    database.rules.sort_by(|a, b| (&a.source.sheet, &a.name).cmp(&(&b.source.sheet, &b.name)));
    database.groups.sort_by(|a, b| a.name.cmp(&b.name));
    database
}
