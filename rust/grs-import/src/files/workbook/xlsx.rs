//! Reads an `.xlsx` file cell by cell. Asking for a whole range would fill memory with the blanks
//! before one stray cell.

use std::borrow::Cow;
use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, Xlsx, XlsxError};

use super::cells::{damaged, number_text, percent_text};
use super::tabs::Tabs;
use crate::diagnostic::Fault;
use crate::table::Oddity;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

#[derive(Clone, Copy, PartialEq)]
enum NumberStyle {
    Plain,
    Percent,
    /// Whole numbers with a mark between thousands.
    Grouped,
    Other,
}

pub(super) fn read(bytes: &[u8], tabs: &mut Tabs) -> Result<(), Fault> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let grids = workbook.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet);
    for name in grids.map(|it| it.name.clone()).collect::<Vec<_>>() {
        tabs.start(&name);
        let has_blanks = read_cells(&mut workbook, &name, tabs)?;
        if tabs.holds_sheet() {
            mark_merged_cells(&mut workbook, &name, tabs)?;
            if has_blanks {
                mark_uncalculated_cells(&mut workbook, &name, tabs)?;
            }
        }
    }
    Ok(())
}

/// Returns a cell's row and column, with the row numbered as a spreadsheet does.
fn place((row, column): (u32, u32)) -> (u32, usize) {
    (row.saturating_add(1), column as usize)
}

/// Returns whether the file lists any cell without a value.
fn read_cells(workbook: &mut Workbook, name: &str, tabs: &mut Tabs) -> Result<bool, Fault> {
    let mut cells = match workbook.worksheet_cells_reader(name) {
        Err(XlsxError::NotAWorksheet(_)) => return Ok(false),
        other => other.map_err(damaged)?,
    };
    let mut has_blanks = false;
    while tabs.is_wanted()
        && let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)?
    {
        let style = || {
            let format = cells.styles().get(style).and_then(|it| it.number_format.as_ref());
            format.map_or(NumberStyle::Plain, |it| number_style(&it.format_code))
        };
        let (row, column) = place(cell.get_position());
        let (text, oddity) = describe(cell.get_value(), style);
        has_blanks |= *cell.get_value() == DataRef::Empty;
        tabs.put(row, column, &text)?;
        oddity.map_or(Ok(()), |oddity| tabs.mark(row, column, oddity))?;
    }
    Ok(has_blanks)
}

fn describe<'a>(
    value: &'a DataRef,
    style: impl Fn() -> NumberStyle,
) -> (Cow<'a, str>, Option<Oddity>) {
    let number = |number: f64| match style() {
        NumberStyle::Plain => (number_text(number).into(), None),
        NumberStyle::Percent => (percent_text(number).into(), None),
        NumberStyle::Grouped if number.fract() == 0.0 && number.abs() < 1000.0 => {
            (number_text(number).into(), None)
        }
        NumberStyle::Grouped | NumberStyle::Other => {
            (number_text(number).into(), Some(Oddity::Formatted))
        }
    };
    match value {
        DataRef::Empty => ("".into(), None),
        DataRef::String(text) => (text.into(), None),
        DataRef::SharedString(text) => ((*text).into(), None),
        DataRef::Bool(flag) => (if *flag { "TRUE" } else { "FALSE" }.into(), None),
        DataRef::Int(whole) => number(*whole as f64),
        DataRef::Float(value) => number(*value),
        DataRef::Error(error) => (error.to_string().into(), None),
        DataRef::DateTimeIso(text) => (text.into(), Some(Oddity::Date)),
        DataRef::DurationIso(text) => (text.into(), Some(Oddity::Time)),
        DataRef::DateTime(moment) => {
            let (text, oddity) = date_or_time(moment);
            (text.into(), Some(oddity))
        }
    }
}

fn date_or_time(moment: &ExcelDateTime) -> (String, Oddity) {
    const DAYS_TO_YEAR_10000: f64 = 2_958_466.0;
    let days = moment.as_f64();
    if moment.is_duration() || !(1.0..DAYS_TO_YEAR_10000).contains(&days) {
        let seconds = (days.abs() * 86_400.0).round() as u64;
        let text = format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
        return (text, Oddity::Time);
    }
    let (year, month, day, ..) = moment.to_ymd_hms_milli();
    (format!("{year}-{month:02}-{day:02}"), Oddity::Date)
}

/// A percent sign in quotes or after a backslash is only shown, and scales nothing.
fn number_style(format: &str) -> NumberStyle {
    let mut unquoted = format.split('"').step_by(2);
    if unquoted.any(|part| part.replace("\\%", "").contains('%')) {
        NumberStyle::Percent
    } else if ["general", "0", "@"].iter().any(|plain| format.eq_ignore_ascii_case(plain)) {
        NumberStyle::Plain
    } else if format == "#,##0" {
        NumberStyle::Grouped
    } else {
        NumberStyle::Other
    }
}

fn mark_merged_cells(workbook: &mut Workbook, name: &str, tabs: &mut Tabs) -> Result<(), Fault> {
    for merged in workbook.merge_cells_by_sheet_name(name).map_err(damaged)? {
        let ((row, column), (last_row, _)) = (place(merged.start), place(merged.end));
        if last_row > row {
            tabs.mark(row, column, Oddity::Merged { last_row })?;
        }
    }
    Ok(())
}

fn mark_uncalculated_cells(
    workbook: &mut Workbook,
    name: &str,
    tabs: &mut Tabs,
) -> Result<(), Fault> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        if cell.value == DataRef::Empty && cell.formula.is_some() {
            let (row, column) = place(cell.pos);
            tabs.mark(row, column, Oddity::Uncalculated)?;
        }
    }
    Ok(())
}
