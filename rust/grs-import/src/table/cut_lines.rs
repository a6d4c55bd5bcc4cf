//! Finds the lines that a comma has cut in two, in a CSV file that was typed by hand.

use super::row::{Mark, Oddity, Row};
use super::sheet::Sheet;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::schema::{CellType, Column, Heading};

/// Joins the rest of a line to it where no other column could claim that rest, and reports each cut.
pub(crate) fn mend(sheet: &mut Sheet, report: &mut Report) {
    let cuts = Vec::from_iter(sheet.marks.iter().filter(|it| it.oddity == Oddity::AfterComma));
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
    let (line, rest) = (row.text_at(before)?, Shown(row.text_at(column)?).to_string());
    // A comma seldom follows the end of a sentence, so such a line is most likely whole.
    let is_whole = line.ends_with(['.', '!', '?', '…', '。', '！', '？']);
    let (code, cause) = match headings.get(column) {
        None if !is_whole => {
            join(row, before, cuts);
            (
                Code::StrayCell,
                format!("{rest} is under no header, and is read as the rest of the line"),
            )
        }
        Some(it) if *it != Heading::Blank && it.known().is_none_or(Column::takes_any_text) => {
            let code = if is_whole { Code::StrayCell } else { Code::MisplacedValue };
            (code, format!("{rest} looks like the rest of the line, cut at a comma"))
        }
        _ => return None,
    };
    let help = "put the line in \"quotes\", or take out the space before this cell";
    Some(Fault::new(code, cause).help(help))
}

fn join(row: &mut Row, column: usize, cuts: &[&Mark]) {
    let count = cuts.iter().zip(column + 1..).take_while(|(cut, next)| cut.column == *next).count();
    let is_rest = |cell: &mut (usize, String)| (column + 1..=column + count).contains(&cell.0);
    let rest = Vec::from_iter(row.cells.extract_if(.., is_rest));
    if let Some((_, line)) = row.cells.iter_mut().find(|cell| cell.0 == column) {
        rest.iter().for_each(|(_, piece)| line.extend([", ", piece]));
    }
}
