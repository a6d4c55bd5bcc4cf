//! Writes a recording script as spreadsheets.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use grs_import::{DiskFolder, Plain};
use rust_xlsxwriter::{Format, FormatAlign, Workbook, XlsxError};

use super::script::{Cue, Part};
use crate::failure::Failure;
use grs_import::{QuoteStyle, as_text_cell, csv_text};
use grs_release::files;
use grs_release::godot_files::has_extension;

/// Each column's header and width. Only `id` and `audio` are also columns of GRS's sheets, so a
/// script is never mistaken for a sheet.
const COLUMNS: [(&str, f64); 7] = [
    ("speaker", 12.0),
    ("id", 28.0),
    ("text", 50.0),
    ("context", 60.0),
    ("audio", 40.0),
    ("status", 28.0),
    ("source", 26.0),
];
const LONGEST_CELL: usize = 32_767;
/// The longest title for a speaker's tab. A tab's name may have 31 characters, and a number may
/// have to follow.
const LONGEST_TITLE: usize = 25;

/// Writes the script to a workbook, a CSV file or a folder, and returns the files written.
pub fn write(path: &Path, parts: &[Part], may_replace: bool) -> Result<Vec<PathBuf>, Failure> {
    let failed = |error: &dyn std::error::Error| Failure::file(path, error.to_string());
    let contents = if has_extension(path, &["xlsx"]) {
        vec![(path.to_owned(), workbook(parts).map_err(|it| failed(&it))?)]
    } else if has_extension(path, &["csv"]) {
        vec![(path.to_owned(), table(parts))]
    } else if path.extension().is_some() && !path.is_dir() {
        return Err(Failure::Usage("--out takes an .xlsx file, a .csv file or a folder".into()));
    } else {
        let file = |(title, part): (String, &Part)| {
            (path.join(title + ".csv"), table(std::slice::from_ref(part)))
        };
        titles(parts).into_iter().zip(parts).map(file).collect()
    };
    if let Some((path, _)) = contents.iter().find(|(path, _)| is_other_file(path)) {
        return Err(Failure::file(
            path,
            "this file is not a recording script, so it was left alone; choose another name",
        ));
    }
    if let Some((path, _)) = contents.iter().find(|(path, _)| path.exists() && !may_replace) {
        let cause = "this script already exists, and may have notes in it; \
             add --replace to overwrite it, or choose another name";
        return Err(Failure::file(path, cause));
    }
    contents.into_iter().map(|(path, bytes)| files::write(&path, bytes).map(|()| path)).collect()
}

/// Whether the file holds something other than a recording script. A speaker's script can easily
/// get the same name as that speaker's sheet.
fn is_other_file(path: &Path) -> bool {
    let Ok(bytes) = std::fs::read(path) else { return false };
    if has_extension(path, &["csv"]) {
        let text = grs_import::decode_text(bytes);
        let headers = text.lines().next().unwrap_or_default().split([',', ';']).take(COLUMNS.len());
        return !text.is_empty()
            && !headers.map(|it| it.trim_matches('"')).eq(COLUMNS.map(|it| it.0));
    }
    let folder = DiskFolder(path.with_file_name("."));
    grs_import::sheet_kind(&folder, &path.file_name().unwrap_or_default().to_string_lossy())
        .is_some()
}

fn row(part: &Part, cue: &Cue) -> [String; 7] {
    [
        part.speaker.clone(),
        cue.id.clone(),
        cue.text.clone(),
        cue.direction(),
        cue.audio.clone(),
        cue.status(),
        cue.location.to_string(),
    ]
}

fn table(parts: &[Part]) -> Vec<u8> {
    let rows = parts.iter().flat_map(|part| part.lines.iter().map(move |cue| row(part, cue)));
    let rows = rows.map(|row| row.map(|cell| as_text_cell(&cell)));
    let header = COLUMNS.map(|(header, _)| header.to_owned());
    csv_text([header].into_iter().chain(rows), b',', QuoteStyle::Always).into()
}

fn workbook(parts: &[Part]) -> Result<Vec<u8>, XlsxError> {
    let text = Format::new().set_num_format("@").set_text_wrap().set_align(FormatAlign::Top);
    let mut workbook = Workbook::new();
    for (title, part) in titles(parts).into_iter().zip(parts) {
        let tab = workbook.add_worksheet().set_name(title)?;
        tab.set_freeze_panes(1, 0)?
            .set_landscape()
            .set_print_fit_to_pages(1, 0)
            .set_repeat_rows(0, 0)?;
        for ((header, width), column) in COLUMNS.into_iter().zip(0..) {
            tab.set_column_width(column, width)?;
            tab.write_string_with_format(0, column, header, &text.clone().set_bold())?;
        }
        for (cue, number) in part.lines.iter().zip(1..) {
            for (cell, column) in row(part, cue).iter().zip(0..) {
                let cell: String = cell.chars().take(LONGEST_CELL).collect();
                tab.write_string_with_format(number, column, cell, &text)?;
            }
        }
    }
    workbook.save_to_buffer()
}

/// Returns a unique title for each speaker, valid as a tab's name and as a file name on any system.
fn titles(parts: &[Part]) -> Vec<String> {
    let devices = (1..=9).flat_map(|it| [format!("com{it}"), format!("lpt{it}")]);
    let reserved = ["con", "prn", "aux", "nul", "history", ""].map(String::from);
    let mut taken: BTreeSet<String> = devices.chain(reserved).collect();
    let title = |part: &Part| {
        let name = Plain(&part.speaker).to_string();
        let safe = name.chars().map(|it| if "\\/:*?\"<>|[].'~".contains(it) { '_' } else { it });
        let mut length = 0;
        let short = safe.take_while(|it| {
            length += it.len_utf16();
            length <= LONGEST_TITLE
        });
        let stem = short.collect::<String>().trim().to_owned();
        let numbered = (2..).map(|number| format!("{stem} {number}"));
        let mut titles = [stem.clone()].into_iter().chain(numbered);
        titles.find(|it| taken.insert(it.to_lowercase())).unwrap_or_default()
    };
    parts.iter().map(title).collect()
}
