//! What the tools need of the sheets besides the database, which keeps only its rules' rows.

use std::collections::BTreeSet;
use std::sync::Arc;

use grs_core::Name;
use grs_core::database::{NameKind, Source};
use rustc_hash::FxHashMap;

use crate::checks::allow::{self, Allowed};
use crate::diagnostic::{Code, Report, column_letters};
use crate::draft::Draft;
use crate::sheets::criteria;
use crate::table::{Location, Record, Sheet};

#[derive(Default)]
pub struct Sources {
    criteria: FxHashMap<Name, Source>,
    /// The row of each of a group's lines.
    groups: FxHashMap<Name, Vec<Source>>,
    /// The nodes and the stages, by their kind, their npc or quest, and their name.
    parts: FxHashMap<(NameKind, Name, Name), Part>,
    /// The sheets, by their titles.
    sheets: FxHashMap<Arc<str>, SheetSource>,
}

struct Part {
    first_row: Source,
    /// The headers of the cells that any of the part's rows fills.
    filled: Vec<&'static str>,
}

struct SheetSource {
    file: String,
    tab: String,
    /// The header of each column that GRS knows, with its position.
    columns: Vec<(&'static str, usize)>,
    allowed: Allowed,
}

impl Sources {
    pub(crate) fn of(draft: &Draft, sheets: &[Sheet]) -> Self {
        let title = |record: &Record| Arc::clone(&record.sheet.title);
        let mut sources = Self::default();
        for (criterion, row) in draft.database.criteria.iter().zip(draft.rows(&criteria::SPEC)) {
            let source = Source { sheet: title(row), row: row.row.number };
            sources.criteria.insert(criterion.name.clone(), source);
        }
        for (group, rows) in draft.database.groups.iter().zip(&draft.group_rows) {
            let lines = rows.lines.iter().map(|it| Source { sheet: title(it), row: it.row.number });
            sources.groups.insert(group.name.clone(), lines.collect());
        }
        for (spec, owner, outline) in draft.outlines() {
            let Some(kind) = spec.parts.as_ref().map(|it| it.saved_as) else { continue };
            for (name, rows) in outline.parts() {
                let Some(first) = rows.first() else { continue };
                let first_row = Source { sheet: title(first), row: first.row.number };
                let filled = rows.iter().flat_map(Record::filled_columns).map(|it| it.header);
                let filled = BTreeSet::from_iter(filled).into_iter().collect();
                sources
                    .parts
                    .insert((kind, owner.clone(), name.clone()), Part { first_row, filled });
            }
        }
        for sheet in sheets {
            let known = sheet.headings.iter().zip(0..);
            let columns = known.filter_map(|(it, at)| Some((it.known()?.header, at))).collect();
            let (file, tab) = (sheet.file_name.clone(), sheet.tab.clone());
            let allowed = allow::allowed(sheet, &mut Report::default());
            sources
                .sheets
                .insert(Arc::clone(&sheet.title), SheetSource { file, tab, columns, allowed });
        }
        sources
    }

    fn part(&self, kind: NameKind, owner: &Name, name: &Name) -> Option<&Part> {
        self.parts.get(&(kind, owner.clone(), name.clone()))
    }

    /// Returns the first row of an npc's node or of a quest's stage.
    pub fn of_part(&self, kind: NameKind, owner: &Name, name: &Name) -> Option<Source> {
        Some(self.part(kind, owner, name)?.first_row.clone())
    }

    /// Whether the stage has a text under `awaits`, so that the game completes it.
    pub fn is_awaited(&self, quest: &Name, stage: &Name) -> bool {
        self.part(NameKind::Stage, quest, stage).is_some_and(|it| it.filled.contains(&"awaits"))
    }

    pub fn allows(&self, row: &Source, code: Code) -> bool {
        self.sheets.get(&row.sheet).is_some_and(|it| allow::is_allowed(&it.allowed, row.row, code))
    }

    pub fn location(&self, row: &Source) -> Location {
        let (file, tab) = match self.sheets.get(&row.sheet) {
            Some(sheet) => (sheet.file.clone(), sheet.tab.clone()),
            None => (row.sheet.to_string(), String::new()),
        };
        Location { file, tab, row: row.row }
    }

    /// Returns the letters of the first of these columns that a row's sheet has, or else an empty text.
    pub fn column(&self, row: &Source, headers: &[&str]) -> String {
        let columns = self.sheets.get(&row.sheet).map_or(&[][..], |it| &it.columns);
        let found = headers.iter().find_map(|header| columns.iter().find(|it| it.0 == *header));
        found.map(|it| column_letters(it.1)).unwrap_or_default()
    }

    /// Whether nothing is known, as for a database that came from a `.tres`.
    pub fn is_empty(&self) -> bool {
        self.sheets.is_empty()
    }

    pub fn of_criterion(&self, name: &Name) -> Option<Source> {
        self.criteria.get(name).cloned()
    }

    pub fn of_line(&self, group: &Name, line: usize) -> Option<Source> {
        self.groups.get(group)?.get(line).cloned()
    }
}
