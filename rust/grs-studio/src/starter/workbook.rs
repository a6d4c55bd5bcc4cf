//! Lays the starter sheets out as a workbook, with the notes and dropdowns that their columns declare.

use grs_import::{Choices, Column};
use rust_xlsxwriter::{
    DataValidation, Format, FormatBorder, Formula, IgnoreError, Note, Workbook, Worksheet,
    XlsxError,
};

use super::Sheet;

/// The number of the format for text, which is built into every spreadsheet program.
const TEXT_FORMAT: u8 = 49;
const LAST_ROW: u32 = 1_048_575;
/// How far down a dropdown looks for names.
const NAMES_OFFERED: u32 = 2000;

pub fn write(sheets: &[Sheet]) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    for sheet in sheets {
        fill(workbook.add_worksheet().set_name(sheet.kind.title())?, sheet, sheets)?;
    }
    workbook.save_to_buffer()
}

fn fill(tab: &mut Worksheet, sheet: &Sheet, all: &[Sheet]) -> Result<(), XlsxError> {
    // In a cell formatted as text, a spreadsheet makes no date of `1-2` and no formula of `- Hi`.
    let text = Format::new().set_num_format_index(TEXT_FORMAT);
    let heading = text
        .clone()
        .set_bold()
        .set_background_color(0xdde6f0)
        .set_border_bottom(FormatBorder::Thin);
    for (record, row) in sheet.rows.iter().zip(0..) {
        for (cell, column) in record.iter().zip(0..).filter(|(cell, _)| !cell.is_empty()) {
            tab.write_string_with_format(
                row,
                column,
                cell,
                if row == 0 { &heading } else { &text },
            )?;
            if let Some(declared) = sheet.kind.column(cell).filter(|_| row == 0) {
                guide(tab, column, declared, all)?;
            }
        }
    }
    // The columns that a writer adds are text too.
    tab.set_column_range_format(0, 51, &text)?;
    tab.ignore_error_range(1, 0, LAST_ROW, 51, IgnoreError::NumberStoredAsText)?;
    tab.set_freeze_panes(1, 1)?;
    Ok(())
}

fn guide(
    tab: &mut Worksheet,
    column: u16,
    declared: &Column,
    all: &[Sheet],
) -> Result<(), XlsxError> {
    tab.set_column_width(column, declared.width)?;
    let note = Note::new(declared.note).add_author_prefix(false).set_author("GRS");
    tab.insert_note(0, column, &note.set_width(280).set_height(110))?;
    let dropdown = match declared.choices {
        Choices::None => return Ok(()),
        Choices::NamesOf(other) if all.iter().all(|it| it.kind.title() != other) => return Ok(()),
        Choices::Words(words) => DataValidation::new().allow_list_strings(words)?,
        Choices::NamesOf(other) => DataValidation::new()
            .allow_list_formula(Formula::new(format!("={other}!$A$2:$A${NAMES_OFFERED}"))),
    };
    // The list only offers: a cell may hold several of its words, or others.
    tab.add_data_validation(1, column, LAST_ROW, column, &dropdown.show_error_message(false))?;
    Ok(())
}
