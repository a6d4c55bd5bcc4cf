//! `grs lines --fill-ids` writes each line's key into its blank `id` cell.

use std::path::Path;

use serde::Serialize;

use crate::failure::Failure;
use crate::files;
use crate::output::{BAD, DOUBTFUL, GOOD, Page, Report, counted};
use crate::sheets::SheetFolder;
use grs_import::path_text;

#[derive(Default, Serialize)]
pub struct Filled {
    filled: Vec<Count>,
    /// The blank ids in workbooks, which GRS does not write to.
    left_blank: Vec<Count>,
    /// The blank ids in files that someone saved while the command ran.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    saved_meanwhile: Vec<Count>,
}

#[derive(Serialize)]
struct Count {
    file: String,
    ids: usize,
}

pub fn run(path: &Path) -> Result<Filled, Failure> {
    let sheets = SheetFolder::at(path)?;
    let mut report = Filled::default();
    for file in grs_import::fill_ids(&sheets)? {
        let path = sheets.folder.join(&file.file_name);
        let count = Count { file: path_text(&path), ids: file.count };
        match file.bytes {
            Some(bytes) => match files::replace(&path, &bytes.before, &bytes.after)? {
                true => report.filled.push(count),
                false => report.saved_meanwhile.push(count),
            },
            None => report.left_blank.push(count),
        }
    }
    Ok(report)
}

impl Report for Filled {
    fn write(&self, page: &mut Page) {
        for Count { file, ids } in &self.filled {
            page.styled(GOOD, format!("Filled in {} in {file}", counted(*ids, "id")));
        }
        for Count { file, ids } in &self.left_blank {
            page.styled(DOUBTFUL, format!("{file} has {}", counted(*ids, "blank id")));
            page.line(
                "  GRS does not write to workbooks, since formatting could be lost. \
                 Type the ids yourself, or copy those that `grs lines` shows.",
            );
        }
        for Count { file, .. } in &self.saved_meanwhile {
            page.styled(BAD, format!("{file} was saved while its ids were being worked out"));
            page.line("  GRS has left it as it was saved. Run the command again.");
        }
        if self.filled.is_empty() && self.left_blank.is_empty() && self.is_success() {
            page.styled(GOOD, "Every response has an id");
        }
    }

    fn is_success(&self) -> bool {
        self.saved_meanwhile.is_empty()
    }
}
