//! Tests filling in the ids of a workbook.

use std::collections::BTreeMap;
use std::io::Read;

use rust_xlsxwriter::{Format, Sparkline, Table, Workbook, Worksheet};

use crate::{WorkDir, each};

fn parts(work_dir: &WorkDir) -> BTreeMap<String, String> {
    let file = std::fs::File::open(work_dir.path("game.xlsx")).unwrap();
    let mut zip = zip::ZipArchive::new(file).unwrap();
    let count = zip.len();
    let part = |index| {
        let (mut part, mut text) = (zip.by_index(index).unwrap(), String::new());
        part.read_to_string(&mut text).unwrap();
        (String::from_utf8_lossy(part.name_raw()).into_owned(), text)
    };
    (0..count).map(part).collect()
}

fn ids(work_dir: &WorkDir) -> Vec<String> {
    let speakers = work_dir.json("lines", 0)["speakers"].take();
    speakers.as_array().unwrap().iter().flat_map(|it| each(&it["lines"], "id")).collect()
}

fn with_tab(rows: &[&[&str]], style: impl FnOnce(&mut Worksheet)) -> WorkDir {
    let (mut book, bold) = (Workbook::new(), Format::new().set_bold());
    let tab = book.add_worksheet().set_name("R&D rules").unwrap();
    tab.write_row_with_format(0, 0, rows[0].iter().copied(), &bold).unwrap();
    rows.iter()
        .zip(0..)
        .skip(1)
        .for_each(|(row, number)| _ = tab.write_row(number, 0, row.iter().copied()).unwrap());
    style(tab);
    let work_dir = WorkDir::with(&[]);
    work_dir.write("game.xlsx", book.save_to_buffer().unwrap());
    work_dir
}

#[test]
fn the_starter_workbook_gets_its_ids_and_only_its_tabs_change() {
    let work_dir = WorkDir::with(&[]);
    work_dir.expect("new game.xlsx", 0, &[]);
    let (before, old_ids) = (parts(&work_dir), ids(&work_dir));
    work_dir.expect("lines --fill-ids", 0, &["Filled in"]);
    work_dir.expect("lines --fill-ids", 0, &["Every response has an id"]);
    work_dir.expect("check --strict", 0, &[]);
    assert_eq!(ids(&work_dir), old_ids);
    let after = parts(&work_dir);
    assert!(before.keys().eq(after.keys()));
    assert!(
        before
            .iter()
            .all(|(name, text)| name.starts_with("xl/worksheets/sheet") || after[name] == *text)
    );
}

#[test]
fn a_blank_cell_keeps_its_look_and_the_rest_of_its_tab_stays() {
    let rows: [&[&str]; 3] =
        [&["name", "id", "concept", "response"], &["A", "", "hi", "Hi"], &["B", "", "bye", "Bye"]];
    let work_dir = with_tab(&rows, |tab| {
        tab.write_blank(1, 1, &Format::new().set_italic()).unwrap().group_rows(1, 2).unwrap();
        tab.add_sparkline(1, 9, &Sparkline::new().set_range(("R&D rules", 1, 7, 1, 8))).unwrap();
    });
    let (name, [a, b]) =
        ("xl/worksheets/sheet1.xml", <[String; 2]>::try_from(ids(&work_dir)).unwrap());
    let cell =
        |start: &str, id: &str| format!("<c r={start} t=\"inlineStr\"><is><t>{id}</t></is></c>");
    let expected = parts(&work_dir)[name]
        .replace("<c r=\"B2\" s=\"2\"/>", &cell("\"B2\" s=\"2\"", &a))
        .replace("<c r=\"C3\"", &(cell("\"B3\"", &b) + "<c r=\"C3\""));
    work_dir.expect("lines --fill-ids", 0, &["Filled in 2 ids"]);
    assert_eq!(parts(&work_dir)[name], expected);
    assert!(expected.contains("outlineLevel=\"1\"") && expected.contains("sparkline"));
}

#[test]
fn a_new_column_looks_like_its_neighbour_and_joins_a_filter_or_a_table() {
    let rows: [&[&str]; 2] =
        [&["npc", "node", "ends", "option", "reply"], &["Bo", "start", "yes", "Bye", "Bye!"]];
    let filtered = with_tab(&rows, |tab| _ = tab.autofilter(0, 0, 1, 4).unwrap());
    let tabled = with_tab(&rows, |tab| _ = tab.add_table(0, 0, 1, 4, &Table::new()).unwrap());
    for work_dir in [&filtered, &tabled] {
        let before = ids(work_dir);
        work_dir.expect("lines --fill-ids", 0, &["Filled in 2 ids"]);
        assert_eq!(
            (ids(work_dir), work_dir.json("lines", 0)["without_id"].as_u64()),
            (before, Some(0))
        );
    }
    let tab = &parts(&filtered)["xl/worksheets/sheet1.xml"];
    for part in [
        "<dimension ref=\"A1:G2\"/>",
        "<autoFilter ref=\"A1:G2\"/>",
        "<c r=\"G1\" s=\"1\"",
        "<cols><col min=\"6\"",
    ] {
        assert!(tab.contains(part), "no {part} in {tab}");
    }
    let table = &parts(&tabled)["xl/tables/table1.xml"];
    assert_eq!(table.matches("ref=\"A1:G2\"").count(), 2);
    assert!(
        table.contains("count=\"7\"")
            && table.contains("<tableColumn id=\"7\" name=\"reply_id\"/>")
    );
}

#[test]
fn a_formula_in_an_id_cell_is_never_replaced() {
    let rows: [&[&str]; 2] = [&["name", "concept", "response", "id"], &["A", "hi", "Hi"]];
    let work_dir = with_tab(&rows, |tab| {
        tab.write_formula(1, 3, "=\" \"").unwrap().set_formula_result(1, 3, " ");
    });
    let before = parts(&work_dir);
    work_dir.expect("lines --fill-ids", 1, &["the cell D2 of the tab R&D rules holds a formula"]);
    assert_eq!(parts(&work_dir), before);
}
