//! `grs build` writes a folder's `.tres` database, or checks that it is up to date.

use std::io::ErrorKind;
use std::path::PathBuf;

use grs_import::{Diagnostic, Folder, stored};
use serde::Serialize;

use crate::failure::Failure;
use crate::output::{BAD, GOOD, Page, Report, counted};
use crate::sheets;
use grs_import::path_text;
use grs_release::files;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of sheets
    #[arg(default_value = ".", value_name = "FOLDER")]
    sheets: PathBuf,
    /// Write nothing, and fail if the database is missing or out of date
    #[arg(long)]
    check: bool,
}

#[derive(Serialize)]
pub struct Built {
    file: String,
    status: Status,
    warnings: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Written,
    UpToDate,
    Stale,
    Missing,
}

pub fn run(arguments: &Arguments) -> Result<Built, Failure> {
    let sheets = sheets::open(&arguments.sheets)?.whole_folder();
    let compiled = grs_import::compile(&sheets);
    let warnings = compiled.diagnostics.clone();
    let database = compiled.into_result()?;

    let path = sheets.folder.join(sheets.database_name());
    let previous = match std::fs::read(&path) {
        Ok(bytes) => Some(String::from_utf8_lossy(&bytes).into_owned()),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(Failure::unreadable(&path, &error)),
    };
    if previous.as_deref().is_some_and(|text| !stored::is_replaceable(text)) {
        return Err(Failure::file(
            &path,
            "GRS did not write this file, but needs its name for the database; move or rename it",
        ));
    }
    let status = match stored::updated_text(&database, previous.as_deref()) {
        None => Status::UpToDate,
        Some(_) if arguments.check => previous.map_or(Status::Missing, |_| Status::Stale),
        Some(text) => files::write(&path, text).map(|()| Status::Written)?,
    };
    Ok(Built { file: path_text(&path), status, warnings })
}

impl Report for Built {
    fn write(&self, page: &mut Page) {
        // Warnings about what changed since the last build are printed now. The next run has no
        // older build to compare with, so it cannot show them again.
        let (of_patch, others): (Vec<_>, Vec<_>) =
            self.warnings.iter().partition(|it| it.code.is_of_patch());
        page.diagnostics(of_patch);
        let file = &self.file;
        match self.status {
            Status::Written => page.styled(GOOD, format!("Wrote {file}")),
            Status::UpToDate => page.styled(GOOD, format!("{file} is up to date")),
            Status::Stale => page.styled(BAD, format!("{file} is out of date; run `grs build`")),
            Status::Missing => page.styled(BAD, format!("{file} is missing; run `grs build`")),
        }
        if !others.is_empty() {
            page.line(format!("`grs check` shows {}", counted(others.len(), "warning")));
        }
    }

    fn is_success(&self) -> bool {
        matches!(self.status, Status::Written | Status::UpToDate)
    }
}
