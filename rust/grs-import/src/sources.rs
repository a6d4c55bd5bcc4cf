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
    /// A group's sheet, and the row of each of its lines.
    groups: FxHashMap<Name, (Arc<str>, Vec<u32>)>,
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
            let numbers = rows.lines.iter().map(|line| line.row.number).collect();
            sources.groups.insert(group.name.clone(), (title(&rows.head), numbers));
        }
        sources
    }

    pub fn of_criterion(&self, name: &Name) -> Option<Source> {
        self.criteria.get(name).cloned()
    }

    pub fn of_line(&self, group: &Name, line: usize) -> Option<Source> {
        let (sheet, rows) = self.groups.get(group)?;
        Some(Source { sheet: sheet.clone(), row: *rows.get(line)? })
    }
}
