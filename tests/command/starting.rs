use std::io::Read;

use crate::WorkDir;

#[test]
fn the_workbook_and_the_csv_files_are_one_working_example() {
    let work_dir = WorkDir::with(&[]);
    assert_eq!(work_dir.json("new book", 0)["files"].as_array().unwrap().len(), 1);
    assert_eq!(
        work_dir.json("new text --csv", 0)["files"].as_array().unwrap().len(),
        grs_import::sheet_kinds().len()
    );
    let databases = ["book", "text"].map(|folder| {
        work_dir.expect(&format!("check {folder} --strict"), 0, &[]);
        work_dir.expect(&format!("test {folder}"), 0, &["0 failed"]);
        work_dir.expect(&format!("simulate {folder} --minutes 600"), 0, &["Never heard: 0 of"]);
        work_dir.expect(&format!("build {folder}"), 0, &[]);
        work_dir.read(&format!("{folder}/{folder}.tres"))
    });
    let as_files = |text: String, kind: &&grs_import::SheetKind| {
        text.replace(&format!("book.xlsx[{}]", kind.title()), &format!("{}.csv", kind.title()))
    };
    let kinds = Vec::from_iter(grs_import::sheet_kinds());
    assert_eq!(kinds.iter().fold(databases[0].clone(), as_files), databases[1]);
}

#[test]
fn each_start_works_alone_and_with_any_other() {
    let (work_dir, starts) =
        (WorkDir::with(&[]), grs_studio::starter::STARTS.each_ref().map(|it| it.name));
    for (index, first) in starts.iter().enumerate() {
        for second in &starts[index..] {
            let folder = format!("{first}_{second}");
            work_dir.expect(&format!("new {folder} --csv --start {first},{second}"), 0, &[]);
            work_dir.expect(&format!("check {folder} --strict"), 0, &[]);
            work_dir.expect(&format!("test {folder}"), 0, &["0 failed"]);
            work_dir.expect(&format!("explore {folder} --strict"), 0, &[]);
        }
    }
    work_dir.expect("simulate barks_banter", 0, &["Never heard: 0 of", "Met silence: 0"]);
    assert!(
        work_dir.path("talk_talk/dialog.csv").exists()
            && !work_dir.path("barks_barks/dialog.csv").exists()
    );
}

#[test]
fn the_workbook_has_text_cells_dropdowns_and_a_note_on_every_header() {
    let work_dir = WorkDir::with(&[]);
    work_dir.expect("new", 0, &["dialogue.xlsx"]);
    let file = std::fs::File::open(work_dir.path("dialogue/dialogue.xlsx")).unwrap();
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
    assert_eq!(notes.matches("<comment ").count(), 15);
}

#[test]
fn it_never_writes_over_or_beside_existing_sheets() {
    let work_dir =
        WorkDir::with(&[("a/barks.csv", "name,concept\nA,hi"), ("b/facts.csv", "mine"), ("c", "")]);
    work_dir.expect("new a", 1, &["barks.csv: this is already there"]);
    work_dir.expect("new b --csv", 1, &["facts.csv: this is already there"]);
    assert!(work_dir.read("b/facts.csv") == "mine" && !work_dir.path("b/rules.csv").exists());
    work_dir.expect("new c", 2, &["is a file"]);
    work_dir.expect("new d.ods", 2, &["ends in .xlsx"]);
}
