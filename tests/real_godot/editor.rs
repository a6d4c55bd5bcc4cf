//! The editor plugin: sheets in a folder become a database with no clicks.

use grs_import::{DiskFolder, stored};
use grs_tests::workbooks::{ods, ods_rows, xlsx, xlsx_rows};
use xtask::paths;

use crate::scratch::Scratch;

const RULES: &str = "name,concept,criteria,response\nHello,hi,,Hello there.\n";
const TRANSLATIONS: &str = "keys,en,fr\nname,Name,Nom\nHI,Hi,Salut\n";
const DATABASE: &str = "talk/talk.tres";

/// Waits before it writes the file, since Godot compares file times in whole seconds.
fn edit(project: &Scratch, file: &str, text: &str) {
    std::thread::sleep(std::time::Duration::from_millis(1100));
    project.write(file, text);
}

fn errors_of_import(project: &Scratch) -> String {
    let transcript = project.import().unwrap();
    let faults = transcript.faults();
    assert!(
        !faults.is_empty() && faults.iter().all(|it| it.contains(": GRS: ")),
        "{}",
        transcript.text
    );
    transcript.text
}

#[test]
fn one_import_builds_each_folders_database_and_leaves_no_litter() {
    let project = Scratch::new();
    project.write("talk/My game - rules.csv", RULES);
    project.write("talk/CRITERIA.CSV", "name,fact,match,allow\nHurt,hp,<5,unused-criterion\n");
    project.write("talk/text.csv", TRANSLATIONS);
    project.write("talk/inner/barks.csv", &RULES.replace("there", "inside"));
    project.write("rules.csv", RULES);
    project.write("kept/rules.csv", RULES);
    project.write("kept/rules.csv.import", "[remap]\n\nimporter=\"keep\"\n");
    project.import_cleanly();

    assert_eq!(
        project.files_in("talk"),
        [
            "CRITERIA.CSV",
            "CRITERIA.CSV.import",
            "My game - rules.csv",
            "My game - rules.csv.import",
            "inner/barks.csv",
            "inner/barks.csv.import",
            "inner/inner.tres",
            "talk.tres",
            "text.csv",
            "text.csv.import",
            "text.en.translation",
            "text.fr.translation",
        ]
        .map(|file| file.replace('/', std::path::MAIN_SEPARATOR_STR))
    );
    assert_eq!(project.files_in("kept"), ["rules.csv", "rules.csv.import"]);
    assert!(project.read("grs.tres").contains("Hello there."));
    let compiled = grs_import::compile(&DiskFolder(project.folder.join("talk")));
    assert_eq!(project.read(DATABASE), stored::tres_text(&compiled.database.unwrap(), None));
    assert!(!project.import_cleanly().contains("GRS: updated"));
}

#[test]
fn the_database_follows_edits_and_deletions_made_while_the_editor_was_closed() {
    let project = Scratch::new();
    project.write("talk/rules.csv", RULES);
    project.write("talk/more.csv", "name,concept,response\nBye,bye,Goodbye.\n");
    project.import_cleanly();
    assert!(project.read(DATABASE).contains("Goodbye."));

    edit(&project, "talk/rules.csv", &RULES.replace("there", "again"));
    project.remove("talk/more.csv");
    project.import_cleanly();
    let database = project.read(DATABASE);
    assert!(database.contains("Hello again.") && !database.contains("Goodbye."));

    project.remove(DATABASE);
    project.import_cleanly();
    assert_eq!(project.read(DATABASE), database);

    project.remove("talk/rules.csv");
    project.import_cleanly();
    assert!(!project.folder.join(DATABASE).exists());
}

#[test]
fn a_workbook_needs_no_export_and_leaves_no_litter() {
    let project = Scratch::new();
    let save = |file: &str, bytes: &[u8]| paths::write(&project.folder.join(file), bytes).unwrap();
    let criteria = xlsx_rows("name,fact,match\nHurt,hp,<5");
    let rules = xlsx_rows("name,concept,criteria,response\nHello,hi,Hurt,From a tab.");
    save("talk/Game.XLSX", &xlsx(&[("rules", &rules), ("criteria", &criteria)]));
    save("talk/~$Game.XLSX", b"locked");
    save("more/more.ods", &ods(&[("rules", ods_rows(RULES))]));
    save("design/budget.xlsx", b"not even a workbook");
    project.import_cleanly();
    assert_eq!(project.files_in("talk"), ["Game.XLSX", "talk.tres", "~$Game.XLSX"]);
    assert!(project.read("more/more.tres").contains("Hello there."));
    let compiled = grs_import::compile(&DiskFolder(project.folder.join("talk")));
    let good = stored::tres_text(&compiled.database.unwrap(), None);
    assert_eq!(project.read(DATABASE), good);

    save("talk/Game.XLSX", &xlsx(&[("rules", &rules)]));
    assert!(errors_of_import(&project).contains("res://talk/Game.XLSX, tab rules, cell C2"));
    save("talk/Game.XLSX", &xlsx(&[("rules", xlsx_rows("Hello,hi,,The header is gone."))]));
    assert!(errors_of_import(&project).contains("no header of a rules sheet"));
    save("talk/Game.XLSX", b"PK half saved");
    assert!(errors_of_import(&project).contains("this workbook is damaged"));
    assert_eq!(project.read(DATABASE), good);

    project.remove("talk/Game.XLSX");
    project.import_cleanly();
    assert!(!project.folder.join(DATABASE).exists());
}

#[test]
fn a_sheet_with_errors_is_reported_by_cell_and_the_last_good_database_stays() {
    let project = Scratch::new();
    project.write("talk/barks.csv", RULES);
    project.import_cleanly();
    let good = project.read(DATABASE);

    edit(&project, "talk/barks.csv", &format!("{RULES}Hurt,hi,Hrut,Ow\nLow,hi,hp<,Oh\n"));
    let output = errors_of_import(&project);
    assert!(
        output.contains("res://talk/barks.csv, cell C3") && output.contains("cell C4"),
        "{output}"
    );
    assert_eq!(project.read(DATABASE), good);

    edit(&project, "talk/barks.csv", "Hello,hi,,The header is gone.\n");
    assert!(errors_of_import(&project).contains("header is not recognised"));
    assert_eq!(project.read(DATABASE), good);
}

#[test]
fn the_database_is_replaced_whole_and_a_failed_write_names_its_cause() {
    let project = Scratch::new();
    project.write("talk/rules.csv", RULES);
    project.import_cleanly();
    let (path, first) = (project.folder.join(DATABASE), project.read(DATABASE));
    let writable = path.metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);

    std::fs::set_permissions(&path, read_only).unwrap();
    edit(&project, "talk/rules.csv", &RULES.replace("there", "again"));
    let output = errors_of_import(&project);
    assert!(
        output.contains("talk.tres cannot be written") && output.contains(": it is read-only."),
        "{output}"
    );
    assert_eq!(project.read(DATABASE), first);

    std::fs::set_permissions(&path, writable).unwrap();
    // A write in place would show through the link.
    std::fs::hard_link(&path, project.folder.join("first.txt")).unwrap();
    project.import_cleanly();
    assert!(project.read(DATABASE).contains("Hello again."));
    assert_eq!(project.read("first.txt"), first);
    assert_eq!(project.files_in("talk"), ["rules.csv", "rules.csv.import", "talk.tres"]);
}

#[test]
fn a_file_that_grs_did_not_write_is_never_overwritten_or_removed() {
    let theirs = "[gd_resource type=\"Theme\" format=3]\n\n[resource]\n";
    let project = Scratch::new();
    project.write("talk/rules.csv", RULES);
    project.write(DATABASE, theirs);
    assert!(errors_of_import(&project).contains("res://talk/talk.tres was not written by GRS"));
    project.remove("talk/rules.csv");
    project.import_cleanly();
    assert_eq!(project.read(DATABASE), theirs);
}

#[test]
fn a_database_that_came_without_its_sheets_is_left_alone() {
    let project = Scratch::new();
    let text = stored::tres_text(&grs_tests::database(RULES), None);
    project.write(DATABASE, &text);
    project.write("talk/text.csv", TRANSLATIONS);
    project.import_cleanly();
    assert_eq!(project.read(DATABASE), text);
}

#[test]
fn a_database_left_behind_by_renaming_its_folder_is_pointed_out() {
    let project = Scratch::new();
    project.write("talk/rules.csv", RULES);
    project.write("talk/old.tres", &stored::tres_text(&grs_tests::database(RULES), None));
    assert!(errors_of_import(&project).contains("old.tres is not kept up to date"));
}

#[test]
fn a_fresh_clone_whose_autoload_preloads_the_database_imports_unchanged() {
    let project = Scratch::new();
    project.write("talk/rules.csv", RULES);
    project.import_cleanly();
    project.write(
        "boot.gd",
        "extends Node\nconst TALK = preload(\"res://talk/talk.tres\")\n\
         func _ready():\n\tprint(\"loaded: \", GRS.load_database(TALK))\n",
    );
    project.add_settings("[autoload]\nBoot=\"*res://boot.gd\"");
    let committed = ["talk/rules.csv.import", DATABASE].map(|file| project.read(file));
    paths::remove_folder(&project.folder.join(".godot")).unwrap();

    project.import_cleanly();
    assert_eq!(["talk/rules.csv.import", DATABASE].map(|file| project.read(file)), committed);
    assert!(project.play("extends Node").clean().unwrap().text.contains("loaded: 0"));
}

#[test]
fn the_open_editor_follows_what_a_person_does() {
    let project = Scratch::new();
    project.write("project.godot", "config_version=5\n");
    project.write("talk/rules.csv", "name,concept,response\nHello,hi,Hello there.\n");
    project.import().unwrap();
    for text in ["One", "Two"] {
        let rows = xlsx_rows(&format!("name,concept,response\nBook,book,{text}"));
        paths::write(&project.folder.join(format!("{text}.bin")), xlsx(&[("rules", rows)]))
            .unwrap();
    }
    project.drive("importing", &[]);
}

#[test]
fn a_sheet_with_no_rules_beside_it_is_pointed_out_and_leaves_no_litter() {
    let project = Scratch::new();
    project.write("talk/criteria.csv", "name,fact,match\n");
    assert!(errors_of_import(&project).contains("its folder has no rules sheet"));
    assert_eq!(project.files_in("talk"), ["criteria.csv", "criteria.csv.import"]);
}
