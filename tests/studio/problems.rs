//! Tests the list of problems, and the sheet rows that it shows.

use grs_import::MemoryFolder;
use grs_studio::problems::{self, Filter};
use grs_studio::sheet::{self, Excerpt};
use grs_tests::workbooks::{xlsx, xlsx_rows};

use crate::{ALL, project, texts};

const BROKEN: &str = "name,concept,criteria,odds,response,colour
    Good,hi,Hurt,,Hello,red
    Typo,hi,Hrut,,Ow,
    Often,hi,,often,Hey,
    == criteria\nname,fact,match\nHurt,hp,<5";

fn places(filter: &Filter) -> Vec<String> {
    let rows = problems::list(&project(BROKEN), filter, ALL).rows;
    rows.iter().map(|row| format!("{} {}", row.cells[2].text, row.cells[3].text)).collect()
}

fn excerpt(file: &str, bytes: impl AsRef<[u8]>, title: &str, cell: (u32, &str)) -> Excerpt {
    let grid = grs_import::grid(&MemoryFolder(&[(file, bytes)]), title).unwrap();
    sheet::excerpt(&grid, cell.0, cell.1)
}

fn marked(excerpt: &Excerpt) -> &str {
    let row = excerpt.rows.iter().find(|row| row.is_marked).unwrap();
    &row.cells[excerpt.marked_column.unwrap()]
}

#[test]
fn errors_come_first_and_each_filter_narrows_the_list() {
    let (typo, odds, colour) = ("C3 unknown-criterion", "D4 bad-number", "F1 unknown-column");
    assert_eq!(places(&Filter::default()), [typo, odds, colour]);
    assert_eq!(places(&Filter { hides_errors: true, ..Filter::default() }), [colour]);
    assert_eq!(places(&Filter { hides_warnings: true, ..Filter::default() }), [typo, odds]);
    assert_eq!(places(&Filter { code: "bad-number".into(), ..Filter::default() }), [odds]);
    assert_eq!(places(&Filter { text: "HRUT".into(), ..Filter::default() }), [typo]);
}

#[test]
fn a_rows_key_leads_to_its_cause_its_fix_and_its_cell() {
    let project = project(BROKEN);
    let key = problems::list(&project, &Filter::default(), 1).rows[0].key.parse().unwrap();
    let detail = problems::detail(&project, key).unwrap();
    assert_eq!((&*detail.sheet, detail.row, &*detail.column), ("rules.csv", 3, "C"));
    assert_eq!(
        texts(&detail.paragraphs),
        ["Error in the rule Typo: No criterion is named Hrut.", "Did you mean Hurt?"]
    );
    assert!(problems::detail(&project, 99).is_none());
}

#[test]
fn an_excerpt_has_the_header_and_the_rows_around_the_cell() {
    let rows: String = (2..=20).map(|row| format!("R{row};hi;\"two\nlines {row}\"\n")).collect();
    let csv = format!("name;concept;response\n{rows}");
    let excerpt = excerpt("rules.csv", csv, "rules.csv", (10, "A"));
    let numbers: Vec<u32> = excerpt.rows.iter().map(|row| row.number).collect();
    assert_eq!((numbers, marked(&excerpt)), (vec![1, 8, 9, 10, 11, 12], "R10"));
    assert_eq!(excerpt.letters, ["A", "B", "C"]);
}

#[test]
fn a_workbooks_tab_and_a_cell_that_is_blank_can_be_marked() {
    let tabs = [("notes", "x"), ("rules", "name,concept,response\nA,hi,Hello")];
    let book = xlsx(&tabs.map(|(title, rows)| (title, xlsx_rows(rows))));
    assert_eq!(marked(&excerpt("b.xlsx", &book, "b.xlsx[rules]", (2, "C"))), "Hello");
    let beyond = excerpt("b.xlsx", &book, "b.xlsx[rules]", (2, "AA"));
    assert_eq!((marked(&beyond), beyond.letters.join(" ")), ("", "A B C AA".into()));
}

#[test]
fn a_sheet_that_cannot_be_read_to_its_end_still_shows_the_row_at_fault() {
    let csv = "name,concept,response\nA,hi,Fine\nB,hi,\"Never closed\nC,hi,Lost";
    let excerpt = excerpt("rules.csv", csv, "rules.csv", (3, "C"));
    assert!(marked(&excerpt).contains("Never closed"), "{excerpt:?}");
}
