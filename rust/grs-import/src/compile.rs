//! The passes, in order.

use grs_core::database::Database;

use crate::column::SheetKind;
use crate::diagnostic::{Code, Diagnostic, Fault, Place, Report};
use crate::files::{Contents, Folder, read_sheets};
use crate::read::Draft;
use crate::{Sources, allow, check, damage, layers, lint, patches, read};

pub struct Compiled {
    /// `None` if there is any error.
    pub database: Option<Database>,
    pub diagnostics: Vec<Diagnostic>,
    /// The files and tabs that could have held a sheet, and were not read as one.
    pub passed_over: Vec<String>,
    pub sources: Sources,
}

/// Compiles the sheets that lie directly in a folder.
pub fn compile(folder: &impl Folder) -> Compiled {
    let (contents, mut report) = read_folder(folder);
    let draft = draft(&contents, &mut report);
    lint::run(&draft, &contents.lost_kinds, &mut report);
    check::unintended_tabs(&contents.sheets, &mut report);
    allow::apply(&contents.sheets, &mut report);
    let (passed_over, sources) = (contents.passed_over.clone(), Sources::of(&draft));
    Compiled { passed_over, sources, ..finish(draft.database, report) }
}

/// For a caller that shows no warnings.
pub fn compile_without_lints(folder: &impl Folder) -> Compiled {
    let (contents, mut report) = read_folder(folder);
    finish(draft(&contents, &mut report).database, report)
}

pub(crate) fn read_folder(folder: &impl Folder) -> (Contents, Report) {
    let mut report = Report::default();
    let contents = Contents {
        last_build: patches::last_build(folder),
        folder: folder.path(),
        ..read_sheets(folder, &mut report)
    };
    let mut kinds = contents.sheets.iter().map(|sheet| &sheet.kind).chain(&contents.lost_kinds);
    if !kinds.any(|kind| kind.stands_alone()) {
        let help = "add a CSV file or a workbook with a header such as `name,who,concept,criteria,response`";
        let fault = Fault::new(Code::NoRulesSheet, "this folder has no rules sheet").help(help);
        report.add(Place::file(&folder.path()), fault);
    }
    // A mistake in a test is for `grs test` to report, and holds no database back.
    for sheet in contents.sheets.iter().filter(|sheet| sheet.kind != SheetKind::Tests) {
        damage::check(sheet, &mut report);
    }
    (contents, report)
}

pub(crate) fn draft<'a>(contents: &'a Contents, report: &mut Report) -> Draft<'a> {
    let mut draft = read::definitions(&contents.sheets, report);
    check::references(&draft, &contents.lost_kinds, report);
    check::nesting(&draft, report);
    layers::check(&draft, &contents.lost_kinds, report);
    patches::follow(&mut draft, contents, report);
    draft
}

pub(crate) fn finish(database: Database, report: Report) -> Compiled {
    let diagnostics = report.finish();
    let is_sound = !diagnostics.iter().any(Diagnostic::is_error);
    Compiled {
        database: is_sound.then(|| in_name_order(database)),
        diagnostics,
        passed_over: Vec::new(),
        sources: Sources::default(),
    }
}

impl Compiled {
    /// The database, or the errors without the warnings.
    pub fn into_result(self) -> Result<Database, Vec<Diagnostic>> {
        self.database
            .ok_or_else(|| self.diagnostics.into_iter().filter(Diagnostic::is_error).collect())
    }
}

/// Row order means nothing, so sorting a sheet leaves the stored definitions as they were.
fn in_name_order(mut database: Database) -> Database {
    database.facts.sort_by(|a, b| a.name.cmp(&b.name));
    database.concepts.sort_by(|a, b| a.name.cmp(&b.name));
    database.criteria.sort_by(|a, b| a.name.cmp(&b.name));
    database.rules.sort_by(|a, b| (&a.source.sheet, &a.name).cmp(&(&b.source.sheet, &b.name)));
    database.groups.sort_by(|a, b| a.name.cmp(&b.name));
    database.verbs.sort_by(|a, b| a.name.cmp(&b.name));
    database.actors.sort_by(|a, b| a.name.cmp(&b.name));
    layers::mind::stored::sort(&mut database.mind);
    layers::social::stored::sort(&mut database.social);
    layers::story::stored::sort(&mut database.story);
    database.behaviours.sort_by(|a, b| a.name.cmp(&b.name));
    database.renames.sort();
    database
}
