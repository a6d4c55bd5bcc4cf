//! Tests each limit, with input just within it and just past it.

use std::io::{self, Read};

use grs_import::{Compiled, Folder, MemoryFolder};
use grs_tests::workbooks::{ods, ods_rows, xlsx, xlsx_rows};
use grs_tests::{TestHost, compile, places};

use crate::{NOTHING, compile_file};

#[track_caller]
fn assert_limit(compiled: &Compiled, place: &str, figure: &str) {
    assert_eq!(places(compiled), [format!("limit {place}")]);
    assert!(compiled.diagnostics[0].message.contains(figure));
}

/// A sheet of any length that takes no memory.
struct Endless(u64);

impl Folder for Endless {
    fn path(&self) -> String {
        String::new()
    }

    fn file_names(&self) -> io::Result<Vec<String>> {
        Ok(vec!["rules.csv".into()])
    }

    fn open(&self, _: &str) -> io::Result<(impl Read, u64)> {
        Ok((b"name,concept\n".chain(io::repeat(b'\n')), self.0))
    }
}

#[test]
fn bytes_in_a_sheet() {
    assert_limit(&grs_import::compile(&Endless(256 * 1024 * 1024 + 1)), "rules.csv:0", "256 MB");
}

#[test]
fn rows_in_a_sheet() {
    let ending_at = |row: usize| {
        let text = format!("name,concept{}A,hi", "\n".repeat(row - 1));
        grs_import::compile(&MemoryFolder(&[("rules.csv", text)]))
    };
    assert_eq!(ending_at(1_000_000).database.unwrap().rules[0].source.row, 1_000_000);
    assert_limit(&ending_at(1_000_001), "rules.csv:A1000001", "1,000,000 rows");
}

#[test]
fn characters_in_a_cell() {
    let with = |length| compile(&format!("name,concept,response\nA,hi,{}", "é".repeat(length)));
    assert_eq!(places(&with(32_767)), NOTHING);
    assert_limit(&with(32_768), "rules.csv:C2", "32,767 characters");
}

#[test]
fn columns_in_a_sheet() {
    let with = |gap| compile(&format!("name,concept{}notes\nA,hi", ",".repeat(gap)));
    assert_eq!(places(&with(16_382)), NOTHING);
    assert_limit(&with(16_383), "rules.csv:XFE1", "16,384 columns");
}

#[test]
fn a_cell_in_a_workbooks_far_corner() {
    let start = xlsx_rows("name,concept\nA,hi");
    let with = |row: u32| {
        let far = format!(r#"<row r="{row}"><c r="XFD{row}"><v>1</v></c></row></sheetData>"#);
        compile_file("a.xlsx", xlsx(&[("r", start.replace("</sheetData>", &far))]))
    };
    assert_limit(&with(1_048_576), "a.xlsx[r]:XFD1048576", "1,000,000 rows");
    assert_eq!(places(&with(1_000_000)), ["stray-cell a.xlsx[r]:XFD1000000"]);

    let blanks = r#"<table:table-row table:number-rows-repeated="1048573"><table:table-cell table:number-columns-repeated="16384"/></table:table-row>"#;
    let far = ods_rows(r#"<table:table-cell table:number-columns-repeated="16383"/>,x"#);
    let with = |end: &str| {
        compile_file("a.ods", ods(&[("r", ods_rows("name,concept\nA,hi") + blanks + end)]))
    };
    assert_limit(&with(&far), "a.ods[r]:XFD1048576", "1,000,000 rows");
    assert_eq!(places(&with(blanks)), NOTHING);
}

#[test]
fn bytes_in_a_workbook_after_unpacking() {
    // The zip's directory states the size of its one file, 24 bytes into the entry.
    let mut stated = ods(&[("r", "")]);
    let entry = stated.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
    stated[entry + 24..entry + 28].copy_from_slice(&(257_u32 << 20).to_le_bytes());
    assert_limit(&compile_file("a.ods", stated), "a.ods:0", "256 MB");

    let repeated = format!(
        r#"<table:table-row table:number-rows-repeated="9000"><table:table-cell><text:p>{}</text:p></table:table-cell></table:table-row>"#,
        "x".repeat(32_000)
    );
    let compiled = compile_file("a.ods", ods(&[("r", ods_rows("name,concept") + &repeated)]));
    assert_limit(&compiled, "a.ods:0", "256 MB");
}

#[test]
fn characters_in_a_workbooks_cell() {
    let rows = format!("name,concept,response\nA,hi,{}", "é".repeat(32_768));
    assert_limit(
        &compile_file("a.xlsx", xlsx(&[("r", xlsx_rows(&rows))])),
        "a.xlsx[r]:C2",
        "32,767",
    );
    let spaces =
        r#"<table:table-cell><text:p>a<text:s text:c="4000000000"/>b</text:p></table:table-cell>"#;
    let rows = ods_rows(&format!("name,concept,response\nA,hi,{spaces}"));
    assert_limit(&compile_file("a.ods", ods(&[("r", rows)])), "a.ods[r]:C2", "32,767");
}

#[test]
fn terms_in_a_rule() {
    let with = |count| {
        let terms: String = (0..count).map(|number| format!("f{number}=1 ")).collect();
        compile(&format!("name,criteria\nA,{terms}"))
    };
    assert_eq!(places(&with(256)), NOTHING);
    assert_limit(&with(257), "rules.csv:B2", "256 terms");
}

fn nested(depth: usize, links: usize) -> String {
    let level = |it| format!("G{it},,,\n{}", format!(",,group,G{}\n", it + 1).repeat(links));
    let groups: String = (1..depth).map(level).collect();
    format!(
        "name,concept,responses\nR,go,G1\n== responses\nname,flags,responsetype,response\n{groups}G{depth},norepeat,,deep"
    )
}

#[test]
fn depth_of_groups() {
    // Eight links a level would be 8^15 paths if shared groups were looked at afresh.
    assert_eq!(TestHost::new(&nested(16, 8)).actor("em").replies("go", 2), "deep-");
    assert_limit(&compile(&nested(17, 1)), "responses.csv:D3", "16 deep");
    assert_eq!(places(&compile(&nested(30_000, 1))).len(), 1);
}
