//! Finds mistakes that are legal, and that show in play only as a line that never comes.
//!
//! A lint speaks only where the sheets prove it right. Each does a bounded amount of work for a
//! row.

mod arithmetic;
mod availability;
mod beaten;
mod broken;
mod casts;
mod chains;
mod contradictions;
mod facts;
mod paths;
mod placeholders;
mod replies;
mod rivals;
mod similar;
mod unused;

use grs_core::logic::Logic;

pub use placeholders::mistake_in_text;

use crate::checks::mentions;
use crate::diagnostic::{Code, Report};
use crate::draft::Draft;
use crate::files::Folder;
use crate::registry::LayersInUse;

pub(crate) fn run(draft: &Draft, folder: &impl Folder, report: &mut Report) {
    let broken = broken::BrokenRows::of(report);
    let mut errors = report.diagnostics.iter().filter(|it| it.is_error());
    let loses_no_name =
        |code| matches!(code, Code::BadFlag | Code::BadNumber | Code::BadBool | Code::DuplicateId);
    let is_complete = !draft.has_lost_sheets() && errors.all(|it| loses_no_name(it.code));

    let logic = Logic::new(&draft.database);
    let availability = availability::Availability::new(draft, &broken);
    let mentions = mentions::gather(draft);
    let layers = LayersInUse::of(draft);
    placeholders::check(draft, &folder.source_language(), report);
    paths::check(draft, folder.project_root(), report);
    let sums = arithmetic::check(draft, &mentions, &layers, report);
    contradictions::check(draft, &logic, report);
    facts::check_types(draft, &mentions, &layers, report);
    beaten::check(draft, &logic, &availability, &broken, report);
    if is_complete {
        casts::check(draft, &logic, report);
        unused::check(draft, &logic, &mentions, report);
        facts::check_declared(draft, &mentions, &sums, &layers, report);
        similar::check(draft, &mentions, &layers, report);
        let replies = replies::Replies::new(draft, &logic);
        replies.check(report);
        chains::check(draft, &replies, &availability, report);
    }
}
