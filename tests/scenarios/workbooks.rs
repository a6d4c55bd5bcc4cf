//! Tests reading a workbook with a tab for each sheet.

use grs_import::{Compiled, MemoryFolder};
use grs_tests::workbooks::{self, CURRENCY, DATE, PERCENT, TIME, ods, ods_rows, xlsx, xlsx_rows};
use grs_tests::{all_places, database, places};
use rust_xlsxwriter::{Format, Workbook};

use crate::{NOTHING, compile_file, texts};

const RULES: &str = "name,concept,criteria,responses\nA,hi,Hurt,Lines";
const CRITERIA: &str = "name,fact,match\nHurt,hp,<5";
const RESPONSES: &str = "name,response\nLines,Ow & oh\n,<b>Ouch</b>";

fn both(tabs: &[(&str, &str)]) -> [Compiled; 2] {
    let as_xml = |rows: fn(&str) -> String| {
        tabs.iter().map(|&(name, text)| (name, rows(text))).collect::<Vec<_>>()
    };
    [xlsx(&as_xml(xlsx_rows)), ods(&as_xml(ods_rows))].map(|bytes| compile_file("game.xlsx", bytes))
}

fn in_xlsx(rows: &str) -> Compiled {
    compile_file("game.xlsx", xlsx(&[("rules", xlsx_rows(rows))]))
}

fn in_ods(rows: &str) -> Compiled {
    compile_file("game.ods", ods(&[("rules", ods_rows(rows))]))
}

fn styled(style: u8, value: f64) -> String {
    format!(r#"<c s="{style}"><v>{value}</v></c>"#)
}

fn typed(attributes: &str, shown: &str) -> String {
    format!("<table:table-cell {attributes}><text:p>{shown}</text:p></table:table-cell>")
}

#[test]
fn tabs_are_read_like_files_and_other_tabs_are_passed_over() {
    let tabs = [
        ("Read me", "How to write barks"),
        ("Em's barks", RULES),
        ("Sheet2", CRITERIA),
        ("responses", RESPONSES),
        ("#old rules", RULES),
        ("Items", "name,weight,price\nSword,3,9"),
        ("Empty", ""),
    ];
    let clean = database(&format!("{RULES}\n== criteria\n{CRITERIA}\n== responses\n{RESPONSES}"));
    for compiled in both(&tabs) {
        assert_eq!(all_places(&compiled), NOTHING);
        let read = compiled.database.unwrap();
        assert_eq!(
            (&read.criteria, &read.groups, &read.rules[0].terms),
            (&clean.criteria, &clean.groups, &clean.rules[0].terms)
        );
        assert_eq!(&*read.rules[0].source.sheet, "game.xlsx[Em's barks]");
    }
}

#[test]
fn a_workbook_and_csv_files_make_one_database_and_lock_files_no_part_of_it() {
    let files = [
        ("GAME.ODS", ods(&[("rules", ods_rows(RULES))])),
        ("criteria.csv", CRITERIA.into()),
        ("responses.xlsx", xlsx(&[("Sheet1", xlsx_rows(RESPONSES))])),
        ("~$responses.xlsx", "locked".into()),
        (".~lock.GAME.ODS#", "locked".into()),
    ];
    let compiled = grs_import::compile(&MemoryFolder(&files));
    assert_eq!((texts(&compiled).len(), all_places(&compiled)), (2, vec![]));
}

#[test]
fn a_diagnostic_names_the_tab_and_the_cell_of_a_table_that_starts_anywhere() {
    for compiled in both(&[("Em", ",,\n,Barks\n,\n,name,concept,response,odds\n,A,hi,Hi,lots")]) {
        assert_eq!(places(&compiled), ["bad-number game.xlsx[Em]:E5"]);
        assert!(compiled.diagnostics[0].to_string().contains("--> game.xlsx, tab Em, cell E5"));
        assert_eq!(serde_json::to_value(&compiled.diagnostics[0]).unwrap()["tab"], "Em");
    }
    for compiled in both(&[("rules", "name,concept\nA,hi"), ("criteria", "Hurt,hp,<5")]) {
        assert_eq!(places(&compiled), ["not-a-sheet game.xlsx[criteria]:0"]);
    }
}

#[test]
fn a_spreadsheets_own_types_read_as_they_are_shown() {
    let mut workbook = Workbook::new();
    let (percent, bold) = (Format::new().set_num_format("0.0%"), Format::new().set_bold());
    let rules = workbook.add_worksheet();
    rules.write_row(0, 0, ["name", "criteria", "response", "odds", "delay", "id"]).unwrap();
    rules.write_row(1, 0, ["A", "Met Rich"]).unwrap();
    rules.write_rich_string(1, 2, &[(&bold, "Two "), (&Format::new(), "\r\nlines")]).unwrap();
    rules.write_with_format(1, 3, 0.07, &percent).unwrap().write(1, 4, 0.1 + 0.2).unwrap();
    rules.write(1, 5, 1001).unwrap();
    let criteria = workbook.add_worksheet().set_hidden(true);
    criteria
        .write_row_matrix(
            0,
            0,
            [["name", "fact", "match"], ["Met", "met", ""], ["Rich", "gold", ""]],
        )
        .unwrap();
    criteria
        .write(1, 2, true)
        .unwrap()
        .write_formula(2, 2, "=250")
        .unwrap()
        .set_formula_result(2, 2, "250");
    let compiled = compile_file("game.xlsx", workbook.save_to_buffer().unwrap());

    let clean = database(
        "name,criteria,response,odds,delay,id\nA,Met Rich,\"Two \nlines\",7,0.3,1001
         == criteria\nname,fact,match\nMet,met,true\nRich,gold,250",
    );
    assert_eq!(all_places(&compiled), NOTHING);
    let read = compiled.database.unwrap();
    assert_eq!((read.groups, read.criteria), (clean.groups, clean.criteria));
}

#[test]
fn an_ods_cell_is_its_value_and_its_paragraphs_without_its_comment() {
    let odds = typed(r#"office:value-type="percentage" office:value="0.5""#, "50 %");
    let delay = typed(r#"office:value-type="float" office:value="1.25""#, "1.3");
    let text = "<table:table-cell><office:annotation><text:p>Check this</text:p></office:annotation>\
        <text:p>A<text:s text:c=\"2\"/><text:span>b</text:span>&#233;</text:p><text:p>c</text:p></table:table-cell>";
    let gap = r#"<table:table-cell table:number-columns-repeated="2"/>"#;
    let compiled =
        in_ods(&format!("name,who,concept,response,odds,delay\nA,{gap},{text},{odds},{delay}"));
    assert_eq!(all_places(&compiled), NOTHING);
    let clean = database("name,who,response,odds,delay\nA,,\"A  bé\nc\",50,1.25");
    assert_eq!(compiled.database.unwrap().groups, clean.groups);
}

#[test]
fn an_ods_number_that_is_shown_in_percent_is_a_percentage() {
    for value in ["0.5", "50"] {
        let odds = typed(&format!(r#"office:value-type="float" office:value="{value}""#), "50%");
        let read = in_ods(&format!("name,response,odds\nA,Hi,{odds}")).database.unwrap();
        assert_eq!(read.groups[0].lines[0].odds, 50.0);
    }
}

#[test]
fn dates_times_errors_and_bare_formulas_are_named() {
    let header = "name,concept,response,delay,notes";
    let cells = [
        (
            styled(DATE, 46024.0),
            typed(r#"office:value-type="date" office:date-value="2026-01-02""#, "2 Jan"),
            "`2026-01-02` is a date",
        ),
        (
            styled(TIME, 0.0625),
            typed(r#"office:value-type="time" office:time-value="PT01H30M00S""#, "1:30:00"),
            "`1:30:00` is a time",
        ),
        (
            r#"<c t="e"><f>-Hi</f><v>#NAME?</v></c>"#.into(),
            typed(
                r#"office:value-type="float" office:value="0" calcext:value-type="error""#,
                "#NAME?",
            ),
            "`#NAME?`",
        ),
        (
            "<c><f>Hi</f></c>".into(),
            r#"<table:table-cell table:formula="of:=Hi"/>"#.into(),
            "without its result",
        ),
    ];
    for (of_xlsx, of_ods, cause) in cells {
        let rows = |cell: &str| format!("{header}\nA,hi,{cell},{cell},{cell}");
        for compiled in [in_xlsx(&rows(&of_xlsx)), in_ods(&rows(&of_ods))] {
            let cells: Vec<_> =
                compiled.diagnostics.iter().map(|it| (it.code.as_str(), &*it.column)).collect();
            assert_eq!(
                cells,
                [("spreadsheet-damage", "C"), ("spreadsheet-damage", "D")],
                "{cause}"
            );
            assert!(compiled.diagnostics[0].message.contains(cause), "{}", compiled.diagnostics[0]);
        }
    }
}

#[test]
fn a_line_that_became_a_formatted_number_is_an_error() {
    let (price, half) = (styled(CURRENCY, 5.0), styled(PERCENT, 0.5));
    let rows = |line: &str| format!("name,concept,response,delay\nA,hi,{line},{price}");
    assert_eq!(places(&in_xlsx(&rows(&price))), ["spreadsheet-damage game.xlsx[rules]:C2"]);
    assert_eq!(texts(&in_xlsx(&rows(&half))), ["50%"]);
}

/// Compiles a tab whose cells are merged over these ranges.
fn merged(rows: &str, ranges: &str) -> Compiled {
    let ranges: String =
        ranges.split_whitespace().map(|it| format!(r#"<mergeCell ref="{it}"/>"#)).collect();
    let xml = format!("{}<mergeCells>{ranges}</mergeCells>", xlsx_rows(rows));
    compile_file("a.xlsx", xlsx(&[("tab", xml)]))
}

#[test]
fn a_merged_cell_counts_for_the_rows_that_it_covers() {
    for (rows, ranges, meant) in [
        (
            "name,who,concept,response,delay,x_face\nA,Em,hi,One,2,sad\n,,,Two\nB,Old,bye,Three",
            "A2:A3 B2:B4 C2:C3 E2:E3 F2:F4",
            "name,who,concept,response,delay,x_face\nA,Em,hi,One,2,sad\n,,,Two,2,sad\nB,Em,bye,Three,,sad",
        ),
        (
            "npc,node,say,ends,id\nEm,start,Hi,yes\nBo,start,,yes\n,other,,yes,x\n,,Oh,yes",
            "C2:C4 E4:E5",
            "npc,node,say,ends,id\nEm,start,Hi,yes\nBo,start,Hi,yes\n,other,Hi,yes,x\n,,Oh,yes",
        ),
        (
            "npc,node,say,criteria,option,ends\nBo,start,Well?\n,,,gold>1,Buy,yes\n,,,,Tip",
            "A2:A4 B2:B4 C2:C4 D3:D4 F3:F4",
            "npc,node,say,criteria,option,ends\nBo,start,Well?\n,,,gold>1,Buy,yes\n,,,gold>1,Tip,yes",
        ),
    ] {
        let compiled = merged(rows, ranges);
        let meant = merged(meant, "");
        assert_eq!(places(&compiled), places(&meant));
        assert_eq!(compiled.database.unwrap(), meant.database.unwrap());
    }
    let who = typed(r#"table:number-rows-spanned="2""#, "Em");
    let compiled =
        in_ods(&format!("name,who,concept\nA,{who},hi\nB,<table:covered-table-cell/>,bye"));
    assert_eq!(
        compiled.database.unwrap().rules,
        in_ods("name,who,concept\nA,Em,hi\nB,Em,bye").database.unwrap().rules
    );
}

#[test]
fn a_long_cell_that_is_merged_over_very_many_rows_meets_the_limit() {
    let rows: String = (0..9000).map(|number| format!("\nR{number},hi")).collect();
    let compiled =
        merged(&format!("name,concept,response\nA,hi,{}{rows}", "x".repeat(32_000)), "C2:C9999");
    assert_eq!(places(&compiled), ["limit a.xlsx[tab]:0"]);
}

const SOUND: &str = "name,concept,response\nA,hi,Grüß dich";

/// Compiles a workbook after `change` has seen the XML of each of its parts.
fn with_parts(change: impl Fn(String) -> Vec<u8>) -> Compiled {
    let parts = workbooks::xlsx_parts(&[("rules", xlsx_rows(SOUND))]).into_iter();
    let mut parts =
        Vec::from_iter(parts.map(|(name, xml)| (name, change(String::from_utf8(xml).unwrap()))));
    parts.push(("customXml/item1.xml".into(), b"<a>\xff</b><sheet".into()));
    compile_file("game.xlsx", workbooks::zipped(&parts))
}

fn assert_sound(compiled: Compiled) {
    assert_eq!((all_places(&compiled), texts(&compiled)), (vec![], vec!["Grüß dich"]));
}

#[test]
fn a_tabs_stated_size_and_tabs_of_macros_do_not_matter() {
    for size in [r#"ref="1:2"/>"#, r#"ref="A:C"></dimension>"#, r#"ref=""/>"#, "/>"] {
        let with_size = format!("<dimension {size}<sheetData>");
        assert_sound(with_parts(|xml| xml.replace("<sheetData>", &with_size).into()));
    }
    for module in [r#"<sheet name="Macros" r:id=""/>"#, r#"<sheet name="Macros"></sheet>"#] {
        assert_sound(with_parts(|xml| {
            xml.replace("<sheets>", &format!("<sheets>{module}")).into()
        }));
    }
}

#[test]
fn a_workbooks_parts_may_be_in_utf16() {
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf16 = |xml: String| {
            let xml = format!("\u{feff}<?xml version=\"1.0\" encoding=\"UTF-16\"?>{xml}");
            Vec::from_iter(xml.encode_utf16().flat_map(bytes))
        };
        assert_sound(with_parts(utf16));
        let table = format!(r#"<table:table table:name="rules">{}</table:table>"#, ods_rows(SOUND));
        let content = utf16(format!("<office:spreadsheet>{table}</office:spreadsheet>"));
        assert_sound(compile_file("game.ods", workbooks::zipped(&[("content.xml", content)])));
    }
}

#[test]
fn a_zip_whose_two_headers_of_a_file_differ_is_read_by_its_directory() {
    // These are the places of the version, the time and the date in a file's first header.
    for offset in [4, 10, 12] {
        for mut bytes in [xlsx(&[("rules", xlsx_rows(SOUND))]), ods(&[("rules", ods_rows(SOUND))])]
        {
            bytes[offset] ^= 2;
            assert_sound(compile_file("game.xlsx", bytes));
        }
    }
}

#[test]
fn a_file_that_is_no_sound_workbook_is_one_error_that_says_why() {
    let whole = xlsx(&[("rules", xlsx_rows(RULES))]);
    let cases: [(&[u8], &str); 7] = [
        (b"", "is empty"),
        (RULES.as_bytes(), "end its name in .csv"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "has a password"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (&whole[..whole.len() / 2], "is damaged"),
        (&workbooks::zipped(&[("photo.png", "x")]), "is damaged"),
        (&ods(&[("rules", "<table:table-row><table:table-cell>")]), "is damaged"),
    ];
    for (bytes, cause) in cases {
        let compiled = compile_file("game.xlsx", bytes);
        assert_eq!(places(&compiled), ["bad-workbook game.xlsx:0"], "{cause}");
        assert!(compiled.diagnostics[0].message.contains(cause), "{}", compiled.diagnostics[0]);
    }
}

#[test]
fn an_export_beside_its_workbook_is_pointed_out() {
    let text = "name,concept\nA,hi";
    let files = [("game.xlsx", xlsx(&[("rules", xlsx_rows(text))])), ("rules.csv", text.into())];
    let compiled = grs_import::compile(&MemoryFolder(&files));
    assert_eq!(places(&compiled), ["duplicate-name rules.csv:A2"]);
    assert!(
        compiled.diagnostics[0]
            .message
            .contains("game.xlsx, tab rules, cell A2 and cell A2; if one file is a copy")
    );
}
