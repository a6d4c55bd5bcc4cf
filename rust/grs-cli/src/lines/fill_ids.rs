//! `grs lines --fill-ids` writes each line's key into its blank `id` cell.

use std::path::Path;

use serde::Serialize;

use super::workbook;
use crate::failure::Failure;
use crate::output::{BAD, GOOD, Page, Report, counted};
use crate::sheets;
use grs_import::{Change, path_text};
use grs_release::files;

#[derive(Default, Serialize)]
pub struct Filled {
    filled: Vec<Count>,
    /// The blank ids in workbooks that GRS cannot write to without loss.
    left_blank: Vec<Count>,
    /// The blank ids in files that someone saved while the command ran.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    saved_meanwhile: Vec<Count>,
}

#[derive(Serialize)]
struct Count {
    file: String,
    ids: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
}

pub fn run(path: &Path) -> Result<Filled, Failure> {
    let sheets = sheets::open(path)?;
    let mut report = Filled::default();
    for file in grs_import::fill_ids(&sheets)? {
        let path = sheets.folder.join(&file.file_name);
        let count = Count { file: path_text(&path), ids: file.count, cause: None };
        let after = match file.change {
            Change::Bytes(bytes) => Ok(bytes),
            Change::Cells(cells) => {
                workbook::with_cells(&file.before, &cells).map_err(|it| it.to_string())
            }
        };
        match after {
            Ok(after) => match files::replace(&path, &file.before, &after)? {
                true => report.filled.push(count),
                false => report.saved_meanwhile.push(count),
            },
            Err(cause) => report.left_blank.push(Count { cause: Some(cause), ..count }),
        }
    }
    Ok(report)
}

impl Report for Filled {
    fn write(&self, page: &mut Page) {
        for Count { file, ids, .. } in &self.filled {
            page.styled(GOOD, format!("Filled in {} in {file}", counted(*ids, "id")));
        }
        for Count { file, ids, cause } in &self.left_blank {
            page.styled(BAD, format!("{file} has {}", counted(*ids, "blank id")));
            page.line(format!(
                "  GRS has left the workbook as it is: {}.",
                cause.as_deref().unwrap_or_default()
            ));
        }
        for Count { file, .. } in &self.saved_meanwhile {
            page.styled(BAD, format!("{file} was saved while its ids were being worked out"));
            page.line("  GRS has left it as it was saved. Run the command again.");
        }
        if self.filled.is_empty() && self.is_success() {
            page.styled(GOOD, "Every response has an id");
        }
    }

    fn is_success(&self) -> bool {
        self.saved_meanwhile.is_empty() && self.left_blank.is_empty()
    }
}
