//! The rows that criteria and lines came from. A database keeps only its rules' rows.

use std::sync::Arc;

use grs_core::Name;
use grs_core::database::Source;
use rustc_hash::FxHashMap;

use crate::draft::Draft;
use crate::sheets::criteria;
use crate::table::Record;

#[derive(Default)]
pub struct Sources {
    criteria: FxHashMap<Name, Source>,
    /// The row of each of a group's lines.
    groups: FxHashMap<Name, Vec<Source>>,
}

impl Sources {
    pub(crate) fn of(draft: &Draft) -> Self {
        let mut titles: FxHashMap<(&str, &str), Arc<str>> = FxHashMap::default();
        let mut title = |&Record { sheet, .. }| {
            let known = titles.entry((&sheet.file_name, &sheet.tab));
            known.or_insert_with(|| sheet.title().into()).clone()
        };
        let mut sources = Self::default();
        for (criterion, row) in draft.database.criteria.iter().zip(draft.rows(&criteria::SPEC)) {
            let source = Source { sheet: title(row), row: row.row.number };
            sources.criteria.insert(criterion.name.clone(), source);
        }
        for (group, rows) in draft.database.groups.iter().zip(&draft.group_rows) {
            let lines = rows.lines.iter().map(|it| Source { sheet: title(it), row: it.row.number });
            sources.groups.insert(group.name.clone(), lines.collect());
        }
        sources
    }

    pub fn of_criterion(&self, name: &Name) -> Option<Source> {
        self.criteria.get(name).cloned()
    }

    pub fn of_line(&self, group: &Name, line: usize) -> Option<Source> {
        self.groups.get(group)?.get(line).cloned()
    }
}
