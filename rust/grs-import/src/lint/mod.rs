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
use rustc_hash::FxHashSet;

pub use placeholders::mistake_in_text;

use crate::checks::mentions;
use crate::diagnostic::{Code, Report};
use crate::draft::Draft;
use crate::files::Folder;
use crate::registry::LayersInUse;
use crate::sheets::{criteria, responses, rules};

/// The lints that need every mention of a name run apart from those that need the logic of every
/// rule, since both take much memory.
pub(crate) fn run(draft: &mut Draft, folder: &impl Folder, report: &mut Report) {
    let broken = broken::BrokenRows::of(report);
    let mut errors = report.diagnostics.iter().filter(|it| it.is_error());
    let loses_no_name =
        |code| matches!(code, Code::BadFlag | Code::BadNumber | Code::BadBool | Code::DuplicateId);
    let is_complete = !draft.has_lost_sheets() && errors.all(|it| loses_no_name(it.code));

    let mentions = mentions::gather(draft);
    let layers = LayersInUse::of(draft);
    placeholders::check(draft, &folder.source_language(), report);
    paths::check(draft, folder.project_root(), report);
    let sums = arithmetic::check(draft, &mentions, &layers, report);
    let before_types = report.diagnostics.len();
    facts::check_types(draft, &mentions, &layers, report);
    let after_types = report.diagnostics.len();
    if is_complete {
        unused::check(draft, report);
        facts::check_declared(draft, &mentions, &sums, &layers, report);
        similar::check(draft, &mentions, &layers, report);
    }
    let concepts = FxHashSet::from_iter(mentions.concepts.iter().map(|it| it.0.clone()));
    drop(sums);
    drop(mentions);
    // No later lint looks up these names, which are the most numerous.
    for spec in [&rules::SPEC, &responses::SPEC, &criteria::SPEC] {
        draft.names_mut(spec).defined = Default::default();
    }

    let logic = Logic::new(&draft.database);
    let availability = availability::Availability::new(draft, &broken);
    // A cell that cannot work at all says so before its lesser warnings.
    report.insert_at(after_types, |report| {
        beaten::check(draft, &logic, &availability, &broken, report);
        if is_complete {
            casts::check(draft, &logic, report);
        }
    });
    report.insert_at(before_types, |report| contradictions::check(draft, &logic, report));
    if is_complete {
        unused::check_concepts(draft, &logic, &concepts, report);
        let replies = replies::Replies::new(draft, &logic);
        replies.check(report);
        chains::check(draft, &replies, &availability, report);
    }
}
