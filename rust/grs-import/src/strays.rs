//! Sets aside a table that lies beside the sheets and has a sheet's header by chance, such as a
//! to-do list headed `Name` and `Priority`.
//!
//! A real sheet must never be lost to a typo. So a table goes only if it has errors, which would
//! hold the build back, and nothing else in the folder speaks for it.

use grs_core::Name;
use rustc_hash::FxHashSet;

use crate::checks::mentions;
use crate::diagnostic::{Code, Diagnostic, Fault, Place, Report};
use crate::draft::Draft;
use crate::files::{Contents, Doubtful};
use crate::registry;
use crate::sheets::concepts;
use crate::table::{Sheet, sheet_title};

/// `read` reads and checks the rows of all sheets, and `last_build` gives the folder's stored text.
pub(crate) fn set_aside(
    contents: &mut Contents,
    report: &mut Report,
    read: for<'a> fn(&'a Contents, &mut Report) -> Draft<'a>,
    last_build: &dyn Fn() -> String,
) {
    let is_doubtful = |sheet: &Sheet| contents.doubtful.iter().any(|it| it.is(sheet));
    let is_database =
        contents.sheets.iter().any(|it| it.kind.spec.stands_alone && !is_doubtful(it));
    if contents.doubtful.is_empty() || !is_database {
        return;
    }
    let last_build = last_build();
    // A table of concepts is judged by their use, since any list of tasks builds while it is clean.
    let is_open = |table: &&Doubtful| table.kind.is(&concepts::SPEC) || !is_in(table, &last_build);
    let open = Vec::from_iter(contents.doubtful.iter().filter(is_open));
    if open.is_empty() {
        return;
    }
    let mut trial = Report::default();
    let draft = read(contents, &mut trial);
    let errors = || report.diagnostics.iter().chain(&trial.diagnostics).filter(|it| it.is_error());
    let concepts = mentions::gather(&draft).concepts;
    let mut strays = Vec::new();
    for table in open {
        let errors = Vec::from_iter(errors().filter(|it| table.has(it)));
        let Some(&first) = errors.iter().min_by_key(|it| it.row) else { continue };
        let is_sheet = match contents.sheets.iter().find(|it| table.is(it)) {
            _ if table.kind.is(&concepts::SPEC) => {
                concepts.iter().any(|(name, _)| table.cells.contains(name))
            }
            Some(sheet) => is_mostly_sound(sheet, &errors),
            None => false,
        };
        strays.extend((!is_sheet).then(|| first.clone()));
    }
    strays.iter().for_each(|error| remove(error, contents, report));
}

/// Whether a stored text defines anything that the table names.
fn is_in(table: &Doubtful, stored: &str) -> bool {
    let keywords = registry::import_of(table.kind).map_or(&[][..], |it| it.keywords());
    let mut openings = stored.lines().filter_map(|line| line.split('\t').next()?.split_once(' '));
    openings.any(|(keyword, name)| {
        keywords.contains(&keyword) && table.cells.contains(&Name::new(name))
    })
}

fn is_mostly_sound(sheet: &Sheet, errors: &[&Diagnostic]) -> bool {
    // A word that is nearly right shows that the writer meant a sheet.
    let broken = FxHashSet::from_iter(errors.iter().filter(|it| !it.is_typo()).map(|it| it.row));
    let rows =
        sheet.records().filter(|it| !it.is_switched_off() && it.filled_columns().next().is_some());
    2 * broken.len() <= rows.count()
}

/// Replaces the table that has this error, and all that was said of it, by one warning.
fn remove(error: &Diagnostic, contents: &mut Contents, report: &mut Report) {
    let Some(table) = contents.doubtful.extract_if(.., |it| it.has(error)).next() else { return };
    report.diagnostics.retain(|it| !table.has(it));
    if contents.sheets.extract_if(.., |it| table.is(it)).next().is_none() {
        contents.lost_kinds.extract_if(.., |it| it.is(table.kind.spec)).next();
    }
    contents.passed_over.push(sheet_title(&table.file_name, &table.tab));
    let cause = format!(
        "this has the header of {} sheet but not its cells, so it is ignored (in cell {}{}, {})",
        table.kind.with_article(),
        error.column,
        error.row,
        error.cause_and_help().0,
    );
    let otherwise = match table.tab.is_empty() {
        true => "move it to another folder",
        false => "put `#` before the tab's name",
    };
    let help = format!(
        "if it is such a sheet, put `{}` in its name; if not, {otherwise}",
        table.kind.title()
    );
    report.add(
        Place::file(&table.path).in_tab(&table.tab),
        Fault::new(Code::NotASheet, cause).help(help),
    );
}

impl Doubtful {
    fn is(&self, sheet: &Sheet) -> bool {
        (&self.path, &self.tab) == (&sheet.path, &sheet.tab)
    }

    fn has(&self, diagnostic: &Diagnostic) -> bool {
        (&self.path, &self.tab) == (&diagnostic.file, &diagnostic.tab)
    }
}
