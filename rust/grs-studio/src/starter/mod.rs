//! Writes the sheets that a new project starts from.

mod examples;
mod workbook;

use std::path::{Path, PathBuf};

use grs_import::{DiskFolder, Imported, QuoteStyle};

pub use examples::{STARTS, Sheet, Start, sheets};

#[derive(Clone, Copy)]
pub enum Layout<'a> {
    /// One CSV file for each sheet.
    Csv,
    /// One workbook, which is named after its folder unless a file name is given.
    Workbook(Option<&'a str>),
}

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct StarterError {
    pub path: PathBuf,
    cause: String,
}

/// Writes the starter sheets, and returns the files. It writes nothing if the folder already has
/// sheets, or a file of the same name.
pub fn write(
    folder: &Path,
    starts: &[&Start],
    layout: Layout,
) -> Result<Vec<PathBuf>, StarterError> {
    let files = files(folder, &sheets(starts), layout)?;
    let sheets = grs_import::survey(&Imported(DiskFolder(folder.to_owned()))).sheet_files;
    let taken = files.iter().map(|(path, _)| path.clone());
    let taken = taken.filter(|path| path.symlink_metadata().is_ok());
    if let Some(path) = sheets.iter().map(|name| folder.join(name)).chain(taken).next() {
        let cause = "this is already there, so nothing was written; choose another folder".into();
        return Err(StarterError { path, cause });
    }
    let write = |(path, bytes): (PathBuf, Vec<u8>)| match std::fs::create_dir_all(folder)
        .and_then(|()| grs_import::write_file(&path, &bytes))
    {
        Ok(()) => Ok(path),
        Err(error) => Err(StarterError { path, cause: format!("this cannot be written: {error}") }),
    };
    files.into_iter().map(write).collect()
}

fn files(
    folder: &Path,
    sheets: &[Sheet],
    layout: Layout,
) -> Result<Vec<(PathBuf, Vec<u8>)>, StarterError> {
    let Layout::Workbook(file_name) = layout else {
        let file = |sheet: &Sheet| {
            let path = folder.join(format!("{}.csv", sheet.kind.title()));
            (path, grs_import::csv_text(&sheet.rows, b',', QuoteStyle::Necessary).into())
        };
        return Ok(sheets.iter().map(file).collect());
    };
    let stem = folder.file_name().unwrap_or_default().to_string_lossy();
    let stem = if stem.is_empty() || stem.starts_with('.') { "dialogue" } else { &stem };
    let file_name = file_name.map_or_else(|| format!("{stem}.xlsx"), str::to_owned);
    let path = folder.join(file_name);
    match workbook::write(sheets) {
        Ok(bytes) => Ok(vec![(path, bytes)]),
        Err(error) => Err(StarterError { path, cause: format!("this cannot be made: {error}") }),
    }
}
