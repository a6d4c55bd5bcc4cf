//! The checks that need every sheet to have been read. Unlike the lints, they find errors.

pub(crate) mod allow;
mod effects;
pub(crate) mod mentions;
mod references;

use std::cell::LazyCell;

pub(crate) use effects::check_effect;

use crate::diagnostic::{Code, Fault, Place, Report};
use crate::draft::Draft;
use crate::registry::LayersInUse;
use crate::sheets::concepts;
use crate::table::Sheet;

pub(crate) fn run(draft: &Draft, report: &mut Report) {
    let layers = LayersInUse::of(draft);
    references::check_rules(draft, report);
    references::check_nesting(draft, report);
    effects::check_verbs(draft, report);
    effects::check_writes(draft, &layers, report);
    references::check_cells(draft, report);
    let mentions = LazyCell::new(|| mentions::gather(draft));
    layers.iter().for_each(|layer| layer.check(draft, &mentions, report));
}

/// Explains the errors in a tab that was taken for concepts, as a list of tasks headed `Name` and
/// `Priority` is.
pub(crate) fn unintended_tabs(sheets: &[Sheet], report: &mut Report) {
    let is_unnamed = |sheet: &&Sheet| {
        !sheet.tab.is_empty()
            && sheet.kind.is(&concepts::SPEC)
            && !concepts::SPEC.is_word_of(&sheet.tab)
    };
    for sheet in sheets.iter().filter(is_unnamed) {
        let mut errors = report.diagnostics.iter().filter(|it| it.is_error());
        if errors.any(|it| it.file == sheet.path && it.tab == sheet.tab) {
            let cause = "by its header, this tab is read as a concepts sheet";
            let fault = Fault::new(Code::NotASheet, cause)
                .help("if it is something else, put `#` before the tab's name");
            report.add(Place::file(&sheet.path).in_tab(&sheet.tab), fault);
        }
    }
}
