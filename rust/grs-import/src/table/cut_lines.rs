//! Finds the lines that a comma has cut in two, in a CSV file that was typed by hand.

use super::row::{Mark, Oddity, Row};
use super::sheet::Sheet;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::schema::{CellType, Column, Heading};

/// Joins the rest of a line to it where no other column could claim that rest, and reports each cut.
pub(crate) fn mend(sheet: &mut Sheet, report: &mut Report) {
    let cuts = Vec::from_iter(
        sheet
            .marks
            .iter()
            .filter(|it| matches!(it.oddity, Oddity::AfterComma | Oddity::AfterThousands)),
    );
    let mut faults = Vec::new();
    for cuts in cuts.chunk_by(|a, b| a.row == b.row) {
        let Ok(index) = sheet.rows.binary_search_by_key(&cuts[0].row, |it| it.number) else {
            continue;
        };
        for (position, cut) in cuts.iter().enumerate() {
            let fault = judge(&sheet.headings, &mut sheet.rows[index], &cuts[position..]);
            faults.extend(fault.map(|fault| (index, cut.column, fault)));
        }
    }
    let records = Vec::from_iter(sheet.records().take(faults.last().map_or(0, |it| it.0 + 1)));
    for (index, column, fault) in faults {
        if !records[index].is_switched_off() {
            report.add(records[index].place_at(column), fault);
        }
    }
}

/// Judges the first of the cuts. The others are those after it in its row.
fn judge(headings: &[Heading], row: &mut Row, cuts: &[&Mark]) -> Option<Fault> {
    let (column, before) = (cuts[0].column, cuts[0].column.checked_sub(1)?);
    headings.get(before)?.known().filter(|it| it.cell_type == CellType::Prose)?;
    let (line, rest) = (row.text_at(before)?, row.text_at(column)?);
    let help = "put the line in \"quotes\", or take out the space before this cell";
    if is_headless(headings, column) {
        let cause =
            format!("{} is under no header, and is read as the rest of the line", Shown(rest));
        join(headings, row, cuts);
        return Some(Fault::new(Code::StrayCell, cause).help(help));
    }
    let takes_it = headings[column].known().is_none_or(Column::takes_any_text);
    (takes_it && cuts[0].oddity == Oddity::AfterComma && !rest.contains("://")).then_some(())?;
    // A comma seldom follows the end of a sentence, so such a line is most likely whole.
    let is_whole = line.ends_with(['.', '!', '?', '。', '！', '？']) && !line.ends_with("..");
    let code = if is_whole { Code::StrayCell } else { Code::MisplacedValue };
    let cause = format!("{} looks like the rest of the line, cut at a comma", Shown(rest));
    Some(Fault::new(code, cause).help(help))
}

fn is_headless(headings: &[Heading], column: usize) -> bool {
    headings.get(column).is_none_or(|it| *it == Heading::Blank)
}

fn join(headings: &[Heading], row: &mut Row, cuts: &[&Mark]) {
    let first = cuts[0].column;
    let adjacent = cuts.iter().zip(first..).take_while(|&(cut, next)| cut.column == next);
    let end = first + adjacent.take_while(|&(_, column)| is_headless(headings, column)).count();
    let mut line = row.text_at(first - 1).unwrap_or_default().to_owned();
    for column in first..end {
        let comma = if cuts[column - first].oddity == Oddity::AfterComma { ", " } else { "," };
        line.extend(row.text_at(column).into_iter().flat_map(|piece| [comma, piece]));
    }
    row.clear(first..end);
    row.set(first - 1, &line);
}
