//! Measures how long `grs check` takes, lints included, as the sheets grow.

use std::path::Path;

use anyhow::{Result, ensure};
use grs_core::database::Database;

use crate::workload::{self, Workload};
use crate::{child, scale, table};

type Writer = fn(&Database, &Path) -> Result<()>;

pub fn run(workload: &Workload) -> Result<()> {
    table::start(
        "grs check",
        &["Sheets", "Rules", "Warnings", "Time", "Against the first", "Memory"],
    );
    let (wider, deeper) = (scale::wider(workload), scale::deeper(workload));
    let cases: [(&str, &Workload, Writer); 4] = [
        ("As they are", workload, workload::write_csv),
        ("As one workbook", workload, write_workbook),
        ("Ten times, with more speakers and concepts", &wider, workload::write_csv),
        ("Ten times, in the same buckets", &deeper, workload::write_csv),
    ];
    let mut first = None;
    for (title, workload, write) in cases {
        let folder = tempfile::tempdir()?;
        write(&workload.database, folder.path())?;
        let run = child::check(folder.path())?;
        ensure!(
            run.diagnostics.iter().all(|it| it.severity == "warning"),
            "{title}: the sheets have errors"
        );
        let ratio = run.seconds / *first.get_or_insert(run.seconds);
        let (time, ratio) = (format!("{:.2} s", run.seconds), format!("{ratio:.1}×"));
        table::row(&[
            &title,
            &workload.database.rules.len(),
            &run.diagnostics.len(),
            &time,
            &ratio,
            &run.memory(),
        ]);
    }
    Ok(())
}

fn write_workbook(database: &Database, folder: &Path) -> Result<()> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (title, rows) in workload::sheets(database) {
        workbook.add_worksheet().set_name(title)?.write_row_matrix(0, 0, rows)?;
    }
    Ok(workbook.save(folder.join("game.xlsx"))?)
}
