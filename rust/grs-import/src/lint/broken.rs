//! The rows that have errors. What is read from them is incomplete, and would raise false alarms.

use rustc_hash::FxHashSet;

use crate::diagnostic::Report;
use crate::table::Record;

/// Each row is known by its file, its tab and its number.
pub(super) struct BrokenRows(FxHashSet<(String, String, u32)>);

impl BrokenRows {
    pub fn of(report: &Report) -> Self {
        let errors = report.diagnostics.iter().filter(|it| it.is_error());
        Self(errors.map(|it| (it.file.clone(), it.tab.clone(), it.row)).collect())
    }

    pub fn has(&self, record: Record) -> bool {
        let key = || (record.sheet.path.clone(), record.sheet.tab.clone(), record.row.number);
        !self.0.is_empty() && self.0.contains(&key())
    }
}
