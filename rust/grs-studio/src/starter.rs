//! The sheets that a new project starts from.

#[path = "../starter/sheets.rs"]
mod sheets;

use std::path::{Path, PathBuf};

use grs_import::{DiskFolder, Imported};

const WORKBOOK: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/starter.xlsx"));

#[derive(Clone, Copy)]
pub enum Layout<'a> {
    /// A file for each sheet.
    Csv,
    /// Named after its folder, unless a file name is given.
    Workbook(Option<&'a str>),
}

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct StarterError {
    pub path: PathBuf,
    cause: String,
}

/// Returns the files. It writes nothing into a folder that has sheets, or a file of the same name.
pub fn write(folder: &Path, layout: Layout) -> Result<Vec<PathBuf>, StarterError> {
    let files = files(folder, layout);
    let sheets = grs_import::survey(&Imported(DiskFolder(folder.to_owned()))).sheet_files;
    let taken = files.iter().map(|(path, _)| path.clone());
    let taken = taken.filter(|path| path.symlink_metadata().is_ok());
    if let Some(path) = sheets.iter().map(|name| folder.join(name)).chain(taken).next() {
        let cause = "this is already there, so nothing was written; choose another folder".into();
        return Err(StarterError { path, cause });
    }
    let write = |(path, bytes): (PathBuf, Vec<u8>)| match std::fs::create_dir_all(folder)
        .and_then(|()| std::fs::write(&path, bytes))
    {
        Ok(()) => Ok(path),
        Err(error) => Err(StarterError { path, cause: format!("this cannot be written: {error}") }),
    };
    files.into_iter().map(write).collect()
}

fn files(folder: &Path, layout: Layout) -> Vec<(PathBuf, Vec<u8>)> {
    let Layout::Workbook(file_name) = layout else {
        // Without the byte order mark, Excel opens a CSV file in the system's own encoding.
        let file =
            |(title, text)| (folder.join(format!("{title}.csv")), format!("\u{feff}{text}").into());
        return sheets::SHEETS.map(file).into();
    };
    let stem = folder.file_name().unwrap_or_default().to_string_lossy();
    let stem = if stem.is_empty() || stem.starts_with('.') { "dialogue" } else { &stem };
    let file_name = file_name.map_or_else(|| format!("{stem}.xlsx"), str::to_owned);
    vec![(folder.join(file_name), WORKBOOK.into())]
}
