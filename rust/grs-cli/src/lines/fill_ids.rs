//! `grs lines --fill-ids` writes each line's key into its blank `id` cell.

use std::path::Path;

use serde::Serialize;

use crate::failure::Failure;
use crate::files;
use crate::output::{DOUBTFUL, GOOD, Page, Report, counted};
use crate::sheets::SheetFolder;
use grs_import::path_text;

#[derive(Default, Serialize)]
pub struct Filled {
    filled: Vec<Count>,
    /// The blank ids in workbooks, which GRS does not write to.
    left_blank: Vec<Count>,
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
            Some(bytes) => report.filled.push(files::write(&path, bytes).map(|()| count)?),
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
        if self.filled.is_empty() && self.left_blank.is_empty() {
            page.styled(GOOD, "Every response has an id");
        }
    }
}
