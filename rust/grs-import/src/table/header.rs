//! Tells a sheet from any other table by its header, and checks that header.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::row::Row;
use crate::diagnostic::{Code, Fault, Place, Report, Shown};
use crate::schema::{
    Candidate, Certainty, Column, Evidence, Heading, NAME, Recognition, Schema, SheetKind,
};

/// How many filled rows are searched, since a title and a few notes may stand above the header.
pub(crate) const ROWS_SEARCHED: usize = 20;

/// How well a row would do as a sheet's header. A greater fit is a better one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fit {
    pub certainty: Certainty,
    pub columns: usize,
    /// Whether only everyday words speak for the kind, as `Name` and `Priority` do on a to-do list.
    pub is_doubtful: bool,
}

/// How a sheet is laid out, as far as its first rows tell.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub kind: &'static SheetKind,
    pub fit: Fit,
    pub header_row: u32,
}

/// Finds the header of a table, or returns `None` if the table is no sheet. `name` is the name of
/// its file or its tab.
pub(crate) fn find(schema: &'static Schema, name: &str, rows: &[Row]) -> Option<Layout> {
    let as_header = |row: &Row| {
        let (kind, fit) = recognise(schema, name, row)?;
        // Further down, a lone `name` is more likely a key in a table of translations.
        let is_evident = fit.certainty == Certainty::Certain || !kind.is_best_fit();
        let is_header = row.number == 1 || (is_evident && fit.columns > 1);
        is_header.then_some(Layout { kind, fit, header_row: row.number })
    };
    let mut searched = rows.iter().take(ROWS_SEARCHED);
    let first = searched.find_map(as_header)?;
    // A row that groups the columns, such as `Criteria` and `Response`, may stand above them.
    Some(searched.next().and_then(as_header).filter(|it| it.fit > first.fit).unwrap_or(first))
}

/// Whether a row below the header names a sheet's columns, and does nothing else.
pub(crate) fn is_header(schema: &'static Schema, row: &Row) -> bool {
    row.texts().any(|text| text.eq_ignore_ascii_case(NAME.header))
        && row.texts().all(|text| schema.heading(text) != Heading::Unknown)
        && recognise(schema, "", row).is_some()
}

/// Returns the warning for a table that reads like a sheet, with a header in everyday words.
pub(crate) fn near_miss(schema: &Schema, rows: &[Row]) -> Option<Fault> {
    schema.kinds.iter().find_map(|kind| {
        let help = kind.spec.near_miss_help?;
        let is_familiar = |text: &&str| {
            let is_required =
                |it: &Column| kind.spec.key != NAME && kind.spec.required.contains(&it);
            kind.column_meant_by(text).is_some()
                || kind.column(text).is_some_and(is_required)
                || schema.heading(text).known().is_some_and(|it| it.evidence == Evidence::Strong)
        };
        rows.iter().find(|row| row.texts().filter(is_familiar).count() >= 3)?;
        let title = kind.title();
        let cause =
            format!("this looks like {title}, but GRS does not know its header and ignores it");
        Some(Fault::new(Code::NotASheet, cause).help(help))
    })
}

/// A row that is being tried as a header.
struct Header<'a> {
    row: &'a Row,
    headings: Vec<Heading>,
    /// The columns that the row names, each once.
    found: Vec<&'static Column>,
}

/// Returns the kind of sheet that this row would head. The editor leaves alone what this refuses.
fn recognise(schema: &'static Schema, name: &str, row: &Row) -> Option<(&'static SheetKind, Fit)> {
    let headings = Vec::from_iter(row.texts().map(|text| schema.heading(text)));
    let mut found = Vec::from_iter(headings.iter().filter_map(Heading::known));
    found.retain(|column| column.evidence != Evidence::Ignored);
    found.sort_by_key(|column| column.header);
    found.dedup();
    let header = Header { row, headings, found };
    let by_rule = schema.kinds.iter().find_map(|kind| Some((kind, header.by_rule(kind, name)?)));
    by_rule.or_else(|| header.best_fit(schema, name))
}

fn is_foreign(kind: &SheetKind, heading: &Heading, text: &str) -> bool {
    match heading {
        Heading::Known(column) => !kind.has(column),
        Heading::Unknown => grs_core::nearest(text, kind.headers()).is_none(),
        Heading::Own(_) | Heading::Notes | Heading::Allow | Heading::Blank => false,
    }
}

/// Says what keeps a table that has the name of a kind of sheet from being read as one.
pub(crate) fn headless_help(schema: &Schema, kind: &SheetKind, rows: &[Row]) -> String {
    let texts = Vec::from_iter(rows.iter().take(1).flat_map(Row::texts));
    let required = kind.spec.required;
    let has_required =
        required.iter().all(|&it| texts.iter().any(|text| kind.column(text) == Some(it)));
    let foreign = texts.iter().find(|text| is_foreign(kind, &schema.heading(text), text));
    match foreign.filter(|_| has_required && !required.is_empty()) {
        Some(text) => format!(
            "{} is no column of that sheet, so GRS takes this for the game's own table; \
             if the column holds comments, call it `notes`",
            Shown(text)
        ),
        None => {
            let required = Vec::from_iter(required.iter().map(|it| format!("`{}`", it.header)));
            format!("its first row should name the columns, among them {}", required.join(", "))
        }
    }
}

impl Header<'_> {
    fn has_foreign_cell(&self, kind: &SheetKind) -> bool {
        self.headings.iter().zip(self.row.texts()).any(|(it, text)| is_foreign(kind, it, text))
    }

    fn by_rule(&self, kind: &SheetKind, name: &str) -> Option<Fit> {
        let Recognition::Rule(recognise) = kind.spec.recognition else { return None };
        let file_has_title = kind.spec.is_word_of(name);
        let certainty = recognise(&Candidate {
            found: &self.found,
            own: &kind.columns,
            file_has_title,
            has_foreign_cell: &|| self.has_foreign_cell(kind),
        })?;
        let is_doubtful = certainty == Certainty::Likely && !file_has_title;
        Some(Fit { certainty, columns: self.found.len(), is_doubtful })
    }

    fn best_fit(&self, schema: &'static Schema, name: &str) -> Option<(&'static SheetKind, Fit)> {
        let fitting = |kind: &'static SheetKind| self.found.iter().filter(|it| kind.has(it));
        let strong = |kind| fitting(kind).filter(|it| it.evidence == Evidence::Strong).count();
        let suggested = schema.suggested_by(name);
        let is_suggested = |kind: &SheetKind| suggested.is_some_and(|it| it.is(kind.spec));
        let kinds = schema.kinds.iter().filter(|kind| kind.is_best_fit());
        // A sheet may declare a shared column weaker, and then loses a tie that its name does not settle.
        let own = |kind: &SheetKind| {
            kind.columns
                .iter()
                .filter(|it| it.evidence == Evidence::Strong && self.found.contains(it))
                .count()
        };
        let kind =
            kinds.min_by_key(|&kind| Reverse((strong(kind), is_suggested(kind), own(kind))))?;

        let count = fitting(kind).count();
        let (is_suggested, has_name) = (is_suggested(kind), self.found.contains(&NAME));
        let is_nameless = kind.spec.key_if_nameless.is_some_and(|it| self.found.contains(&it))
            && !self.has_foreign_cell(kind);
        let is_certain = match strong(kind) {
            0 if is_suggested && has_name && !self.has_foreign_cell(kind) => true,
            0 => return None,
            _ if !has_name
                && count
                    < if is_suggested || (is_nameless && strong(kind) > 1) { 2 } else { 3 } =>
            {
                return None;
            }
            1 => is_suggested || !self.has_foreign_cell(kind),
            _ => true,
        };
        let is_doubtful = !is_suggested && strong(kind) == 1 && (count < 3 || !is_certain);
        Some((
            kind,
            Fit { certainty: Certainty::certain_if(is_certain), columns: count, is_doubtful },
        ))
    }
}

/// Returns the heading of each column, by position, or `None` if a required column is missing.
pub(crate) fn read(
    schema: &Schema,
    sheet: Place,
    kind: &SheetKind,
    row: &Row,
    report: &mut Report,
) -> Option<Vec<Heading>> {
    let (mut headings, mut firsts) = (Vec::new(), FxHashMap::default());
    for (position, text) in row.cells() {
        let place = sheet.at(row.number, position);
        let mut heading = schema.heading_in(kind, text);
        if heading == Heading::Unknown {
            let fault = unknown_column(kind, text, report);
            report.add(place, fault);
        } else if let Some(key) = heading.column_key()
            && let first = *firsts.entry(key).or_insert(position)
            && first != position
        {
            let first = sheet.at(row.number, first).letters();
            let cause = format!("column {first} is already headed {}", Shown(text));
            report.add(place, Fault::new(Code::DuplicateColumn, cause).help("merge the two"));
            heading = Heading::Unknown;
        }
        headings.resize(position, Heading::Blank);
        headings.push(heading);
    }
    let required = kind.spec.required.iter();
    let has = |column| headings.contains(&Heading::Known(column));
    // A misspelt key must not turn a sheet of named rows into one with none.
    let is_key_misspelt = || {
        let mut unknown = row.cells().filter(|it| headings[it.0] == Heading::Unknown);
        unknown.any(|(_, text)| grs_core::nearest(text, [kind.spec.key.header]).is_some())
    };
    let needs_no_key = kind.spec.key_if_nameless.is_some_and(has) && !is_key_misspelt();
    let is_missing = |&&it: &&&'static Column| !has(it) && (it != kind.spec.key || !needs_no_key);
    let missing = Vec::from_iter(required.filter(is_missing));
    for column in &missing {
        let cause = format!("{} sheet needs a `{}` column", kind.with_article(), column.header);
        report.add(sheet.at(row.number, 0), Fault::new(Code::MissingColumn, cause));
    }
    missing.is_empty().then_some(headings)
}

fn unknown_column(kind: &SheetKind, text: &str, report: &mut Report) -> Fault {
    let cause =
        format!("{} sheet has no column {}, so it is ignored", kind.with_article(), Shown(text));
    let meant = kind.column_meant_by(text).map(|column| column.header);
    Fault::new(Code::UnknownColumn, cause)
        .help("start a column of your own with `x_`")
        .did_you_mean(meant.or_else(|| report.nearest(text, kind.headers())))
}
