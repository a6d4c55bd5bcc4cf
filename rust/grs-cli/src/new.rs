//! `grs new` writes the starter sheets.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use grs_studio::starter::{self, Layout, STARTS};
use serde::Serialize;

use crate::failure::Failure;
use crate::output::{GOOD, Page, Report};
use grs_import::path_text;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder for the sheets, which is made if it does not exist, or the .xlsx file to write
    #[arg(default_value = "dialogue")]
    folder: PathBuf,
    /// Write a CSV file for each sheet, instead of one workbook
    #[arg(long)]
    csv: bool,
    /// The examples to start from [default: all of them]
    #[arg(long, value_name = "EXAMPLE", value_delimiter = ',', value_parser = start_names())]
    start: Vec<String>,
}

fn start_names() -> PossibleValuesParser {
    PossibleValuesParser::new(
        STARTS.iter().map(|it| PossibleValue::new(it.name).help(it.description)),
    )
}

#[derive(Serialize)]
pub struct Started {
    folder: String,
    files: Vec<String>,
    /// The names of the examples that the sheets hold.
    starts: Vec<&'static str>,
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
        return Err(Failure::Usage(format!("{} is a file; give a folder", path_text(&folder))));
    }
    let layout =
        if arguments.csv { Layout::Csv } else { Layout::Workbook(names_file.then_some(&name)) };
    let is_wanted =
        |name| arguments.start.is_empty() || arguments.start.iter().any(|it| it == name);
    let starts = Vec::from_iter(STARTS.iter().filter(|it| is_wanted(it.name)));
    let files = starter::write(&folder, &starts, layout)
        .map_err(|it| Failure::file(&it.path, it.to_string()))?;
    let files = files.iter().map(|path| path_text(path)).collect();
    Ok(Started {
        folder: path_text(&folder),
        files,
        starts: starts.iter().map(|it| it.name).collect(),
    })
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
        if self.starts.contains(&"barks") {
            page.line(format!("  grs explain {folder} Em idle health=20"));
        }
        if self.starts.contains(&"talk") {
            page.line(format!("  grs explore {folder}"));
        }
        page.line(format!("  grs simulate {folder} --html report.html"));
    }
}
