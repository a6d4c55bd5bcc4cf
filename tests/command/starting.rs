use std::io::Read;

use crate::Desk;

#[test]
fn the_workbook_and_the_csv_files_are_one_working_example() {
    let desk = Desk::with(&[]);
    assert_eq!(desk.json("new book", 0)["files"].as_array().unwrap().len(), 1);
    assert_eq!(desk.json("new text --csv", 0)["files"].as_array().unwrap().len(), 6);
    let databases = ["book", "text"].map(|folder| {
        desk.expect(&format!("check {folder} --strict"), 0, &[]);
        desk.expect(&format!("test {folder}"), 0, &["5 tests passed"]);
        desk.expect(&format!("simulate {folder}"), 0, &["Never heard: 0 of", "Met silence: 0"]);
        desk.expect(&format!("build {folder}"), 0, &[]);
        desk.read(&format!("{folder}/{folder}.tres"))
    });
    assert_eq!(databases[0].replace("book.xlsx[rules]", "rules.csv"), databases[1]);
}

#[test]
fn the_workbook_has_text_cells_dropdowns_and_a_note_on_every_header() {
    let desk = Desk::with(&[]);
    desk.expect("new", 0, &["dialogue.xlsx"]);
    let file = std::fs::File::open(desk.path("dialogue/dialogue.xlsx")).unwrap();
    let mut zip = zip::ZipArchive::new(file).unwrap();
    let mut part = |name: &str| {
        let mut xml = String::new();
        zip.by_name(name).unwrap().read_to_string(&mut xml).unwrap();
        xml
    };
    let (styles, rules, notes) =
        (part("xl/styles.xml"), part("xl/worksheets/sheet1.xml"), part("xl/comments1.xml"));
    // Every style but the default has the built-in text format, and every column has such a style.
    let cell_styles = styles.split_once("<cellXfs").unwrap().1;
    assert_eq!(
        cell_styles.matches("<xf ").count(),
        cell_styles.matches("<xf numFmtId=\"49\"").count() + 1
    );
    assert!(
        rules.split("<col ").skip(1).all(|it| it.split('>').next().unwrap().contains("style="))
    );
    assert!(
        rules.contains("concepts!$A$2")
            && rules.contains("norepeat,first,last")
            && !rules.contains("<f>")
    );
    assert_eq!(notes.matches("<comment ").count(), 14);
}

#[test]
fn it_never_writes_over_or_beside_existing_sheets() {
    let desk =
        Desk::with(&[("a/barks.csv", "name,concept\nA,hi"), ("b/facts.csv", "mine"), ("c", "")]);
    desk.expect("new a", 1, &["barks.csv: this is already there"]);
    desk.expect("new b --csv", 1, &["facts.csv: this is already there"]);
    assert!(desk.read("b/facts.csv") == "mine" && !desk.path("b/rules.csv").exists());
    desk.expect("new c", 2, &["is a file"]);
    desk.expect("new d.ods", 2, &["ends in .xlsx"]);
}
