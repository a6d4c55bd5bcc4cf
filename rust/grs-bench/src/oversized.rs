//! Measures the time and memory that `grs check` takes to refuse input past each limit.

use std::io::{Cursor, Write};

use anyhow::{Context, Result, ensure};
use grs_tests::workbooks::{ods, ods_rows, xlsx, xlsx_rows};
use xtask::paths;

use crate::{child, table};

const HEADER: &str = "name,concept,criteria,response\n";
const MEGABYTE: usize = 1 << 20;

type Case = (&'static str, &'static str, fn() -> Result<Vec<u8>>);

const CASES: [Case; 17] = [
    ("257 MB", "rules.csv", || csv(&"A,hi,,Hello\n".repeat(257 * MEGABYTE / 12))),
    ("1,000,001 rows, 250 MB", "rules.csv", || csv(&rows(1_000_000, 235))),
    ("20,000,000 rows, 250 MB", "rules.csv", || csv(&"A,hi,,Hello\r\n".repeat(20_000_000))),
    ("1,000,001 rows in Windows-1252, 250 MB", "rules.csv", || {
        Ok([&csv(&rows(1_000_000, 235))?[..], b"Z,hi,,Caf\xe9"].concat())
    }),
    ("One cell of 250 MB", "rules.csv", || {
        csv(&format!("A,hi,,\"{}\"", "x".repeat(250 * MEGABYTE)))
    }),
    ("A long cell after 250 MB", "rules.csv", || {
        csv(&(rows(999_000, 235) + "Z,hi,," + &"x".repeat(32_768)))
    }),
    ("One row of 250,000,000 cells", "rules.csv", || csv(&(",".repeat(250_000_000) + "x"))),
    ("A rule of 4,000 terms", "rules.csv", || {
        csv(&format!("A,hi,{}", (0..4000).map(|it| format!("f{it}=1 ")).collect::<String>()))
    }),
    ("Groups 100,000 deep", "responses.csv", || {
        let groups: String = (0..100_000).map(|it| format!("G{it},group,G{}\n", it + 1)).collect();
        Ok(format!("name,responsetype,response\n{groups}G100000,,Hi").into())
    }),
    ("A cell at XFD1048576", "game.xlsx", || {
        let far = r#"<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>"#;
        Ok(xlsx(&[("rules", xlsx_rows(HEADER).replace("</sheetData>", far))]))
    }),
    ("A cell at XFD1048576", "game.ods", || {
        let gap = r#"<table:table-row table:number-rows-repeated="1048574"/>"#;
        let far = ods_rows(r#"<table:table-cell table:number-columns-repeated="16383"/>,x"#);
        Ok(ods(&[("rules", ods_rows(HEADER) + gap + &far)]))
    }),
    ("1,000,001 rows", "game.xlsx", || Ok(xlsx(&[("rules", numbered(&xlsx_rows(&short_rows())))]))),
    ("1,000,001 rows", "game.ods", || Ok(ods(&[("rules", ods_rows(&short_rows()))]))),
    ("One cell repeated over the whole grid", "game.ods", || {
        let cell = r#"<table:table-cell table:number-columns-repeated="16384"><text:p>x</text:p></table:table-cell>"#;
        let rows = format!(
            r#"<table:table-row table:number-rows-repeated="999999">{cell}</table:table-row>"#
        );
        Ok(ods(&[("rules", ods_rows(HEADER) + &rows)]))
    }),
    ("One cell of 250 MB", "game.xlsx", || {
        Ok(xlsx(&[("rules", xlsx_rows(&format!("{HEADER}A,hi,,{}", "x".repeat(250 * MEGABYTE))))]))
    }),
    ("A zip bomb of 2 GB", "game.xlsx", bomb),
    ("The same, stating 1 KB", "game.xlsx", || {
        let mut bytes = bomb()?;
        let entry =
            bytes.windows(4).rposition(|it| it == b"PK\x01\x02").context("it has no entry")?;
        for size in [22, entry + 24] {
            bytes[size..size + 4].copy_from_slice(&1024_u32.to_le_bytes());
        }
        Ok(bytes)
    }),
];

pub fn run() -> Result<()> {
    table::start("Past the limits", &["Input", "File", "Answer", "Time", "Memory"]);
    for (title, file, make) in CASES {
        let folder = tempfile::tempdir()?;
        paths::write(&folder.path().join("barks.csv"), "name,concept\nOther,hi")?;
        paths::write(&folder.path().join(file), make()?)?;
        let run = child::check(folder.path())?;
        let error = run.diagnostics.iter().find(|it| it.severity == "error").map(|it| &it.code);
        ensure!(error.is_some(), "{title} is not refused");
        let (kind, answer) =
            (file.rsplit('.').next().unwrap_or(file), format!("`{}`", error.map_or("", |it| it)));
        table::row(&[&title, &kind, &answer, &format!("{:.2} s", run.seconds), &run.memory()]);
    }
    Ok(())
}

fn csv(rows: &str) -> Result<Vec<u8>> {
    Ok([HEADER, rows].concat().into())
}

fn rows(count: usize, length: usize) -> String {
    let line = "x".repeat(length);
    (0..count).map(|number| format!("R{number},hi,,{line}\n")).collect()
}

fn short_rows() -> String {
    let rows = (0..1_000_000).map(|number| format!("R{number},hi,Hello\n"));
    format!("name,concept,response\n{}", rows.collect::<String>())
}

/// Gives each `<row>` its number, as spreadsheet programs do.
fn numbered(xml: &str) -> String {
    let pieces = xml.split("<row>").zip(0..);
    pieces
        .map(|(it, row)| if row == 0 { it.into() } else { format!(r#"<row r="{row}">{it}"#) })
        .collect()
}

fn bomb() -> Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("xl/sharedStrings.xml", zip::write::SimpleFileOptions::default())?;
    let block = "<si/>".repeat(MEGABYTE / 5);
    (0..2048).try_for_each(|_| zip.write_all(block.as_bytes()))?;
    Ok(zip.finish()?.into_inner())
}
