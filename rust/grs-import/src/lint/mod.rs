//! Mistakes that are legal, and that show in play only as a line that never comes.
//!
//! A lint speaks only where the sheets prove it right. Each does a bounded amount of work for a row.

mod beaten;
mod chains;
mod contradictions;
mod facts;
pub(crate) mod mentions;
mod placeholders;
mod replies;
mod similar;
mod supply;
mod unused;

use grs_core::logic::Logic;
use rustc_hash::FxHashSet;

use crate::column::SheetKind;
use crate::diagnostic::{Code, Report};
use crate::layers::InUse;
use crate::read::Draft;
use crate::sheet::Record;

/// The rows that have errors. What is read from them is incomplete, and would raise false alarms.
struct Broken(FxHashSet<(String, String, u32)>);

impl Broken {
    fn has(&self, record: Record) -> bool {
        let key = || (record.sheet.path.clone(), record.sheet.tab.clone(), record.row.number);
        !self.0.is_empty() && self.0.contains(&key())
    }
}

pub(crate) fn run(draft: &Draft, lost_kinds: &[SheetKind], report: &mut Report) {
    let errors = || report.diagnostics.iter().filter(|it| it.is_error());
    let broken = Broken(errors().map(|it| (it.file.clone(), it.tab.clone(), it.row)).collect());
    let loses_no_name =
        |code| matches!(code, Code::BadFlag | Code::BadNumber | Code::BadBool | Code::DuplicateId);
    let is_complete = lost_kinds.is_empty() && errors().all(|it| loses_no_name(it.code));

    let logic = Logic::new(&draft.database);
    let supply = supply::Supply::new(draft, &broken);
    let mentions = mentions::gather(draft);
    let layers = InUse::of(draft);
    placeholders::check(draft, report);
    contradictions::check(draft, &logic, report);
    facts::check_types(draft, &mentions, &layers, report);
    beaten::check(draft, &logic, &supply, &broken, report);
    if is_complete {
        unused::check(draft, &logic, &mentions, report);
        facts::check_declared(draft, &mentions, &layers, report);
        similar::check(draft, &mentions, &layers, report);
        let replies = replies::Replies::new(draft, &logic);
        replies.check(report);
        chains::check(draft, &replies, &supply, report);
    }
}
