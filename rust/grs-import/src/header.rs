//! Tells a sheet from any other table by its header, and checks that header.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::column::{Column, Heading, SheetKind};
use crate::diagnostic::{Code, Fault, Place, Report, Shown};
use crate::sheet::Row;

/// How well a row would do as a sheet's header. A greater fit is a better one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fit {
    /// If not, it might as well be a game's own table, and counts only beside a rules sheet.
    pub is_certain: bool,
    pub columns: usize,
}

/// The kind of sheet that this row would head. The editor leaves alone what this refuses.
pub(crate) fn recognise(file_name: &str, row: &Row) -> Option<(SheetKind, Fit)> {
    let headings: Vec<Heading> = row.cells.iter().map(|(_, text)| Heading::parse(text)).collect();
    let columns: BTreeSet<Column> = headings.iter().filter_map(Heading::known).collect();
    let fitting = |kind: SheetKind| columns.iter().copied().filter(move |&column| kind.has(column));
    let telling = |kind| fitting(kind).filter(|column| !column.is_commonplace()).count();
    let suggested = SheetKind::suggested_by(file_name);
    let likelihood = |&kind: &SheetKind| Reverse((telling(kind), suggested == Some(kind)));
    let kind = SheetKind::ALL.into_iter().min_by_key(likelihood)?;

    let count = fitting(kind).count();
    let (is_suggested, has_name) = (suggested == Some(kind), columns.contains(&Column::Name));
    let is_stranger = |&(heading, (_, text)): &(&Heading, &(usize, String))| match heading {
        Heading::Known(column) => !kind.has(*column),
        Heading::Unknown => grs_core::nearest(text, kind.headers()).is_none(),
        Heading::Own(_) | Heading::Notes | Heading::Blank => false,
    };
    let has_strangers = headings.iter().zip(&row.cells).any(|pair| is_stranger(&pair));
    let is_certain = match telling(kind) {
        0 if is_suggested && has_name && !has_strangers => true,
        0 => return None,
        _ if !has_name && count < if is_suggested { 2 } else { 3 } => return None,
        1 => is_suggested || !has_strangers,
        _ => true,
    };
    Some((kind, Fit { is_certain, columns: count }))
}

/// The heading of each column, by position; `None` if an essential one is missing.
pub(crate) fn read(
    file: &str,
    kind: SheetKind,
    row: &Row,
    report: &mut Report,
) -> Option<Vec<Heading>> {
    let mut headings: Vec<Heading> = Vec::new();
    for (position, text) in &row.cells {
        let place = Place::cell(file, row.number, *position);
        let mut heading = Heading::parse(text);
        if heading == Heading::Unknown || heading.known().is_some_and(|column| !kind.has(column)) {
            let fault = unknown_column(kind, text, report);
            report.add(place, fault);
            heading = Heading::Unknown;
        } else if matches!(heading, Heading::Known(_) | Heading::Own(_))
            && let Some(first) = headings.iter().position(|earlier| *earlier == heading)
        {
            let first = Place::cell(file, row.number, first).letters();
            let cause = format!("column {first} is already headed {}", Shown(text));
            report.add(place, Fault::new(Code::DuplicateColumn, cause).help("merge the two"));
            heading = Heading::Unknown;
        }
        headings.resize(*position, Heading::Blank);
        headings.push(heading);
    }
    let essentials = kind.essential_columns().iter();
    let missing: Vec<_> =
        essentials.filter(|&&it| !headings.contains(&Heading::Known(it))).collect();
    for column in &missing {
        let cause = format!("a {} sheet needs a `{}` column", kind.title(), column.header());
        report.add(Place::cell(file, row.number, 0), Fault::new(Code::MissingColumn, cause));
    }
    missing.is_empty().then_some(headings)
}

fn unknown_column(kind: SheetKind, text: &str, report: &mut Report) -> Fault {
    let cause = format!("a {} sheet has no column {}, so it is ignored", kind.title(), Shown(text));
    Fault::new(Code::UnknownColumn, cause)
        .help("start a column of your own with `x_`")
        .did_you_mean(report.nearest(text, kind.headers()))
}
