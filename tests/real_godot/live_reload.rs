//! Sheets saved while the game runs.

use grs_tests::workbooks::{xlsx, xlsx_rows};

use crate::scratch::Scratch;

#[test]
fn a_running_game_follows_its_sheets() {
    let project = Scratch::new();
    project.write(
        "talk/rules.csv",
        "name,concept,flags,response\nOnce,once,norepeat,Once.\nHi,hi,,Old.\n",
    );
    project.import_cleanly();
    let book = xlsx(&[("rules", xlsx_rows("name,concept,response\nBook,book,From a tab."))]);
    std::fs::write(project.folder.join("book.bin"), book).unwrap();
    project.bring("godot_project/test_case.gd", "test_case.gd");
    project.bring("games/edited.gd", "edited.gd");
    project.import_cleanly();
    assert!(project.play(&project.read("edited.gd")).passed_tests().unwrap() > 0);
}
