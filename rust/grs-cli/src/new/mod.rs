//! `grs new`.

mod guidance;
mod workbook;

use std::path::PathBuf;

use serde::Serialize;

use crate::failure::Failure;
use crate::files;
use crate::output::{GOOD, Page, Report};
use crate::sheets::Sheets;

/// Each sheet's title and its text.
const STARTER: [(&str, &str); 6] = [
    ("rules", include_str!("../../starter/rules.csv")),
    ("responses", include_str!("../../starter/responses.csv")),
    ("criteria", include_str!("../../starter/criteria.csv")),
    ("concepts", include_str!("../../starter/concepts.csv")),
    ("facts", include_str!("../../starter/facts.csv")),
    ("tests", include_str!("../../starter/tests.csv")),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder for the sheets, which is made if need be; or the .xlsx file to write
    #[arg(default_value = "dialogue")]
    folder: PathBuf,
    /// Write a CSV file for each sheet, not one workbook
    #[arg(long)]
    csv: bool,
}

#[derive(Serialize)]
pub struct Started {
    folder: String,
    files: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<Started, Failure> {
    let path = &arguments.folder;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let names_file = grs_import::Format::of(&name).is_some() && !path.is_dir();
    if names_file && (arguments.csv || !name.to_lowercase().ends_with(".xlsx")) {
        return Err(Failure::Usage(
            "give a folder or, for a workbook, a name that ends in .xlsx".into(),
        ));
    }
    let folder = path.parent().filter(|_| names_file).unwrap_or(path).join(".");
    let folder: PathBuf = folder.components().collect();
    if folder.is_file() {
        return Err(Failure::Usage(format!("{} is a file; give a folder", folder.display())));
    }
    let contents: Vec<(PathBuf, Vec<u8>)> = if arguments.csv {
        // Without the byte order mark, Excel opens a CSV file in the system's own encoding.
        let file =
            |(title, text)| (folder.join(format!("{title}.csv")), format!("\u{feff}{text}").into());
        STARTER.map(file).into()
    } else {
        let stem = if name.is_empty() || name.starts_with('.') { "dialogue" } else { &name };
        let file = if names_file { path.clone() } else { folder.join(format!("{stem}.xlsx")) };
        let bytes = workbook::write(&STARTER).map_err(|it| Failure::file(&file, it.to_string()))?;
        vec![(file, bytes)]
    };
    let sheets =
        Sheets::at(&folder).map(|it| grs_import::survey(&it).sheet_files).unwrap_or_default();
    let taken =
        contents.iter().map(|(path, _)| path.clone()).filter(|it| it.symlink_metadata().is_ok());
    if let Some(existing) = sheets.iter().map(|name| folder.join(name)).chain(taken).next() {
        return Err(Failure::file(
            &existing,
            "this is already there, so nothing was written; choose another folder",
        ));
    }
    contents.iter().try_for_each(|(path, bytes)| files::write(path, bytes))?;
    let files = contents.iter().map(|(path, _)| path.display().to_string()).collect();
    Ok(Started { folder: folder.display().to_string(), files })
}

impl Report for Started {
    fn write(&self, page: &mut Page) {
        self.files.iter().for_each(|file| page.styled(GOOD, format!("Wrote {file}")));
        let folder = match self.folder.contains(' ') {
            true => format!("\"{}\"", self.folder),
            false => self.folder.clone(),
        };
        page.line("Edit it in any spreadsheet program. Then try:");
        page.line(format!("  grs check {folder}"));
        page.line(format!("  grs explain {folder} Em idle health=20"));
        page.line(format!("  grs simulate {folder} --html report.html"));
    }
}
