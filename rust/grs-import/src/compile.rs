//! The passes, in order.

use grs_core::database::Database;

use crate::diagnostic::{Code, Diagnostic, Fault, Place, Report};
use crate::draft::Draft;
use crate::files::{Contents, Folder, read_sheets};
use crate::registry::{self, SCHEMA, SHEETS};
use crate::sources::Sources;
use crate::table::damage;
use crate::{checks, lint, patches, strays};

pub struct Compiled {
    /// The database, or `None` if there is any error.
    pub database: Option<Database>,
    pub diagnostics: Vec<Diagnostic>,
    /// The files and tabs that could have held a sheet, and were not read as one.
    pub passed_over: Vec<String>,
    pub sources: Sources,
}

impl Compiled {
    /// Returns the database, or else the errors without the warnings.
    pub fn into_result(self) -> Result<Database, Vec<Diagnostic>> {
        self.database
            .ok_or_else(|| self.diagnostics.into_iter().filter(Diagnostic::is_error).collect())
    }
}

/// Compiles the sheets that lie directly in a folder.
pub fn compile(folder: &impl Folder) -> Compiled {
    let (contents, mut report) = read_folder(folder);
    let mut draft = draft(folder, &contents, &mut report);
    lint::run(&mut draft, folder, &mut report);
    checks::allow::apply(&contents.sheets, &mut report);
    let (passed_over, sources) =
        (contents.passed_over.clone(), Sources::of(&draft, &contents.sheets));
    Compiled { passed_over, sources, ..finish(draft.database, report) }
}

/// Compiles a folder for a caller that shows no warnings.
pub fn compile_without_lints(folder: &impl Folder) -> Compiled {
    let (contents, mut report) = read_folder(folder);
    finish(draft(folder, &contents, &mut report).database, report)
}

pub(crate) fn read_folder(folder: &impl Folder) -> (Contents, Report) {
    let mut report = Report::default();
    let mut contents = read_sheets(&SCHEMA, folder, &mut report);
    let mut kinds = contents.sheets.iter().map(|sheet| &sheet.kind).chain(&contents.lost_kinds);
    if !kinds.any(|kind| kind.spec.stands_alone) {
        let help = "add a CSV file or a workbook with a header such as `name,who,concept,criteria,response`";
        let fault = Fault::new(Code::NoRulesSheet, "this folder has no rules sheet").help(help);
        report.add(Place::file(&folder.path()), fault);
    }
    for sheet in contents.sheets.iter().filter(|sheet| sheet.kind.spec.is_compiled) {
        damage::check(sheet, &mut report);
    }
    checks::allow::apply_to_errors(&contents.sheets, &mut report);
    let last_build = || patches::last_text(folder).ok().flatten().unwrap_or_default();
    strays::set_aside(&mut contents, &mut report, read_rows, &last_build);
    (contents, report)
}

/// Reads every row, checks the whole, and compares it with the folder's last build.
pub(crate) fn draft<'a>(
    folder: &impl Folder,
    contents: &'a Contents,
    report: &mut Report,
) -> Draft<'a> {
    let mut draft = read_rows(contents, report);
    patches::follow(&mut draft, folder, report);
    draft
}

fn read_rows<'a>(contents: &'a Contents, report: &mut Report) -> Draft<'a> {
    let mut draft = Draft::new(contents);
    let compiled = contents.sheets.iter().filter(|sheet| sheet.kind.spec.is_compiled);
    let mut sheets =
        Vec::from_iter(compiled.filter_map(|it| Some((it, registry::import_of(it.kind)?))));
    sheets.sort_by_key(|(_, import)| !import.is_read_first());
    for (sheet, import) in sheets {
        import.read_sheet(&mut draft, sheet, report);
    }
    SHEETS.iter().for_each(|import| import.finish(&mut draft, report));
    checks::run(&draft, report);
    draft
}

pub(crate) fn finish(mut database: Database, report: Report) -> Compiled {
    let diagnostics = report.finish();
    let database = (!diagnostics.iter().any(Diagnostic::is_error)).then(|| {
        SHEETS.iter().for_each(|import| import.sort(&mut database));
        database.renames.sort();
        database
    });
    Compiled { database, diagnostics, passed_over: Vec::new(), sources: Sources::default() }
}
