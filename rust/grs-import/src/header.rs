//! Tells a sheet from any other table by its header, and checks that header.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::column::{Column, Heading, SheetKind};
use crate::diagnostic::{Code, Fault, Place, Report, Shown};
use crate::sheet::Row;

/// A title and a few notes may stand above the header.
pub(crate) const ROWS_SEARCHED: usize = 20;
/// What people call a column when they have not looked it up.
const SYNONYMS: [(&str, &str); 12] = [
    ("speaker", "who"),
    ("actor", "who"),
    ("character", "who"),
    ("event", "concept"),
    ("condition", "criteria"),
    ("conditions", "criteria"),
    ("if", "criteria"),
    ("line", "response"),
    ("text", "response"),
    ("type", "responsetype"),
    ("chance", "odds"),
    ("note", "notes"),
];

const DIALOG_SYNONYMS: [(&str, &str); 7] = [
    ("who", "npc"),
    ("speaker", "npc"),
    ("line", "say"),
    ("text", "say"),
    ("response", "say"),
    ("choice", "option"),
    ("goto", "next"),
];

/// How well a row would do as a sheet's header. A greater fit is a better one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fit {
    /// If not, it might as well be a game's own table, and counts only beside a rules sheet.
    pub is_certain: bool,
    pub columns: usize,
}

/// How a sheet is laid out, as far as its first rows tell.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub kind: SheetKind,
    pub fit: Fit,
    pub header_row: u32,
}

/// `None` if the table is no sheet. `name` is its file's or its tab's.
pub(crate) fn find(name: &str, rows: &[Row]) -> Option<Layout> {
    let as_header = |row: &Row| {
        let (kind, fit) = recognise(name, row)?;
        // Further down, a lone `name` is more likely a key in a table of translations.
        let is_evident = fit.is_certain || !SheetKind::MAIN.contains(&kind);
        let is_header = row.number == 1 || (is_evident && fit.columns > 1);
        is_header.then_some(Layout { kind, fit, header_row: row.number })
    };
    let mut searched = rows.iter().take(ROWS_SEARCHED);
    let first = searched.find_map(as_header)?;
    // A row that groups the columns, such as `Criteria` and `Response`, may stand above them.
    Some(searched.next().and_then(as_header).filter(|it| it.fit > first.fit).unwrap_or(first))
}

/// Whether a row below the header names a sheet's columns, and does nothing else.
pub(crate) fn is_header(row: &Row) -> bool {
    let texts = || row.cells.iter().map(|(_, text)| text);
    texts().any(|text| text.eq_ignore_ascii_case(Column::Name.header()))
        && texts().all(|text| Heading::parse(text) != Heading::Unknown)
        && recognise("", row).is_some()
}

/// Whether a row reads like a rules sheet's header, put in everyday words.
pub(crate) fn is_near_miss(row: &Row) -> bool {
    let is_familiar = |text: &&String| {
        SYNONYMS.iter().any(|(word, _)| word.eq_ignore_ascii_case(text))
            || Heading::parse(text).known().is_some_and(|it| !it.is_commonplace())
    };
    row.cells.iter().map(|(_, text)| text).filter(is_familiar).count() >= 3
}

/// The kind of sheet that this row would head. The editor leaves alone what this refuses.
fn recognise(file_name: &str, row: &Row) -> Option<(SheetKind, Fit)> {
    let headings: Vec<Heading> = row.cells.iter().map(|(_, text)| Heading::parse(text)).collect();
    let mut columns: BTreeSet<Column> = headings.iter().filter_map(Heading::known).collect();
    // Nearly every kind has it, so it tells nothing.
    columns.remove(&Column::Was);
    let has_strangers = |kind: SheetKind| {
        headings.iter().zip(&row.cells).any(|(heading, (_, text))| match heading {
            Heading::Known(column) => !kind.has(*column),
            Heading::Unknown => grs_core::nearest(text, kind.headers()).is_none(),
            Heading::Own(_) | Heading::Notes | Heading::Allow | Heading::Blank => false,
        })
    };
    if let Some(kind) = companion(file_name, &columns, has_strangers) {
        let is_certain = match kind {
            SheetKind::Dialog => dialog_columns(&columns) >= 3,
            _ => kind == SheetKind::Behaviours && columns.contains(&Column::ResponseType),
        };
        return Some((kind, Fit { is_certain, columns: columns.len() }));
    }
    let fitting = |kind: SheetKind| columns.iter().copied().filter(move |&column| kind.has(column));
    let telling = |kind| fitting(kind).filter(|column| !column.is_commonplace()).count();
    let suggested = SheetKind::suggested_by(file_name);
    let likelihood = |&kind: &SheetKind| Reverse((telling(kind), suggested == Some(kind)));
    let kind = SheetKind::MAIN.into_iter().min_by_key(likelihood)?;

    let count = fitting(kind).count();
    let (is_suggested, has_name) = (suggested == Some(kind), columns.contains(&Column::Name));
    let is_certain = match telling(kind) {
        0 if is_suggested && has_name && !has_strangers(kind) => true,
        0 => return None,
        _ if !has_name && count < if is_suggested { 2 } else { 3 } => return None,
        1 => is_suggested || !has_strangers(kind),
        _ => true,
    };
    Some((kind, Fit { is_certain, columns: count }))
}

fn dialog_columns(columns: &BTreeSet<Column>) -> usize {
    use Column::{Choice, Ends, Node, Npc, Reply, Say};
    [Npc, Node, Say, Choice, Reply, Ends].iter().filter(|it| columns.contains(it)).count()
}

/// The other kinds have columns that any table might have, so they take more evidence.
fn companion(
    file_name: &str,
    columns: &BTreeSet<Column>,
    has_strangers: impl Fn(SheetKind) -> bool,
) -> Option<SheetKind> {
    use Column::{Arguments, Concept, Expect, Line, Name, Response, Rule, Tag, Turns, Type, Word};
    let has = |column| columns.contains(&column);
    let fits = |kind: SheetKind| columns.iter().all(|&it| kind.has(it) || it.is_harmless());
    let is_one = |&kind: &SheetKind| {
        let (is_named, is_pure) = (kind.is_word_of(file_name), !has_strangers(kind));
        // With its name, one of its own columns is enough, or none that is foreign.
        let is_shown_by = |any: bool, all: bool| match is_named {
            true => any || is_pure,
            false => all && is_pure,
        };
        // One that has lost its `name` column is still taken, and so is told of that.
        let is_named_table =
            |has_own: bool| (has(Name) && is_shown_by(has_own, has_own)) || (is_named && has_own);
        match kind {
            SheetKind::Facts => {
                let (typed, default) = (has(Type), has(Column::Default));
                has(Name) && fits(kind) && is_shown_by(typed || default, typed && default)
            }
            SheetKind::Tests => {
                let is_shown = has(Column::Facts) || ((has(Rule) || has(Line)) && is_named);
                has(Concept) && fits(kind) && is_shown
            }
            SheetKind::Verbs => is_named_table(has(Arguments)),
            SheetKind::Actors => {
                fits(kind) && is_named_table(Column::OF_ACTOR.iter().copied().any(has))
            }
            SheetKind::Lexicon => {
                is_shown_by(has(Tag) || has(Word), has(Tag) && has(Word)) && (has(Tag) || has(Word))
            }
            SheetKind::Questions => {
                let is_rules = Column::OF_RULE.iter().copied().any(has);
                !is_rules
                    && (has(Expect) || has(Turns))
                    && (is_named || (has(Name) && has(Response)))
            }
            SheetKind::Factions => {
                use Column::{Baseline, Knows, Motivations, Parents};
                fits(kind)
                    && is_named_table([Parents, Motivations, Baseline, Knows].into_iter().any(has))
            }
            SheetKind::Affinities => {
                let count = columns.iter().filter(|&&column| kind.has(column)).count();
                count > 0 && fits(kind) && is_shown_by(count > 1, count > 2)
            }
            SheetKind::Deeds => {
                fits(kind) && is_named_table(has(Column::Impact) || has(Column::Bearings))
            }
            SheetKind::Dialog => {
                let count = dialog_columns(columns);
                !has(Concept) && (count >= 3 || (count == 2 && (is_named || is_pure)))
            }
            SheetKind::Behaviours => {
                let is_rules = [Concept, Column::Who, Column::Responses].into_iter().any(has);
                let has_own = has(Column::Exit) || has(Column::ApplyObject);
                let has_steps = has(Column::ResponseType) || has(Response);
                !is_rules && has_steps && (is_named || has_own)
            }
            SheetKind::Items => {
                let has_own = [Column::Read, Column::OnRead, Column::OnUse].into_iter().any(has);
                let is_plain = is_named && is_pure && has(Column::Id) && has(Name);
                fits(kind) && (is_plain || (has_own && (is_named || (is_pure && has(Column::Id)))))
            }
            SheetKind::Stocks => {
                let has_own = has(Column::Contents) || has(Column::PerMember);
                has_own && (is_named || has(Column::PerMember) || (is_pure && has(Column::Id)))
            }
            SheetKind::Quests => {
                use Column::{Awaits, Done, Fail, Journal, Quest, Stage};
                let count = [Quest, Stage, Journal, Done, Fail, Awaits]
                    .into_iter()
                    .filter(|&it| has(it))
                    .count();
                fits(kind) && (count >= 3 || (count == 2 && is_named))
            }
            SheetKind::Concepts | SheetKind::Criteria | SheetKind::Responses | SheetKind::Rules => {
                false
            }
        }
    };
    SheetKind::ALL.into_iter().find(is_one)
}

/// The heading of each column, by position; `None` if an essential one is missing.
pub(crate) fn read(
    sheet: Place,
    kind: SheetKind,
    row: &Row,
    report: &mut Report,
) -> Option<Vec<Heading>> {
    let mut headings: Vec<Heading> = Vec::new();
    for (position, text) in &row.cells {
        let place = sheet.at(row.number, *position);
        let mut heading = Heading::in_sheet(kind, text);
        if heading == Heading::Unknown || heading.known().is_some_and(|column| !kind.has(column)) {
            let fault = unknown_column(kind, text, report);
            report.add(place, fault);
            heading = Heading::Unknown;
        } else if matches!(heading, Heading::Known(_) | Heading::Own(_))
            && let Some(first) = headings.iter().position(|earlier| *earlier == heading)
        {
            let first = sheet.at(row.number, first).letters();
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
        let cause = format!("{} sheet needs a `{}` column", kind.with_article(), column.header());
        report.add(sheet.at(row.number, 0), Fault::new(Code::MissingColumn, cause));
    }
    missing.is_empty().then_some(headings)
}

fn unknown_column(kind: SheetKind, text: &str, report: &mut Report) -> Fault {
    let cause =
        format!("{} sheet has no column {}, so it is ignored", kind.with_article(), Shown(text));
    let synonyms = SYNONYMS.iter().chain(&DIALOG_SYNONYMS);
    let mut synonyms = synonyms.filter(|(word, _)| word.eq_ignore_ascii_case(text));
    let meant = synonyms.find_map(|(_, header)| kind.headers().find(|it| it == header));
    Fault::new(Code::UnknownColumn, cause)
        .help("start a column of your own with `x_`")
        .did_you_mean(meant.or_else(|| report.nearest(text, kind.headers())))
}
