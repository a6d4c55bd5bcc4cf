use crate::WorkDir;

const RULES: &str = "name,concept,response\nA,hi,Hello\n";

#[test]
fn it_writes_what_the_editor_wrote_for_the_demo() {
    let demo = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../demo_project/dialogue");
    let work_dir = WorkDir::with(&[]);
    let names = demo.read_dir().unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    for name in names.filter(|it| it.ends_with(".csv")) {
        work_dir.write(&format!("dialogue/{name}"), std::fs::read(demo.join(name)).unwrap());
    }
    work_dir.expect("build dialogue", 0, &["Wrote dialogue"]);
    assert_eq!(
        work_dir.read("dialogue/dialogue.tres"),
        std::fs::read_to_string(demo.join("dialogue.tres")).unwrap()
    );
}

#[test]
fn check_fails_on_a_missing_or_stale_database_and_writes_nothing() {
    let work_dir = WorkDir::with(&[("talk/rules.csv", RULES)]);
    assert_eq!(work_dir.json("build talk --check", 1)["status"], "missing");
    assert_eq!(work_dir.json("build talk/", 0)["status"], "written");
    work_dir.edit("talk/talk.tres", "format=3", "format=3 uid=\"uid://abc\"");
    work_dir.edit("talk/talk.tres", "\n", "\r\n");
    assert_eq!(work_dir.json("build talk/../talk --check", 0)["status"], "up_to_date");

    work_dir.edit("talk/rules.csv", "Hello", "Howdy");
    work_dir.expect("build talk --check", 1, &["talk.tres is out of date"]);
    assert!(work_dir.read("talk/talk.tres").contains("Hello"));
    work_dir.expect("build talk", 0, &[]);
    assert!(["Howdy", "uid://abc"].iter().all(|it| work_dir.read("talk/talk.tres").contains(it)));
}

#[test]
fn it_follows_the_editors_names_and_import_settings() {
    let work_dir = WorkDir::with(&[
        ("project.godot", ""),
        ("rules.csv", RULES),
        ("mod.csv", "name,concept,response\nB,hi,Kept"),
        ("mod.csv.import", "[remap]\n\nimporter=\"keep\"\n"),
    ]);
    work_dir.expect("build", 0, &["grs.tres"]);
    assert!(!work_dir.read("grs.tres").contains("Kept"));
}

#[test]
fn nothing_is_replaced_by_a_broken_build_nor_anything_that_grs_did_not_write() {
    let work_dir = WorkDir::with(&[("talk/rules.csv", RULES), ("talk/talk.tres", "mine")]);
    work_dir.expect("build talk", 1, &["GRS did not write this"]);
    assert_eq!(work_dir.read("talk/talk.tres"), "mine");

    std::fs::remove_file(work_dir.path("talk/talk.tres")).unwrap();
    work_dir.expect("build talk", 0, &[]);
    work_dir.edit("talk/rules.csv", "Hello", "\"Open");
    work_dir.expect("build talk", 1, &["unclosed-quote"]);
    assert!(work_dir.read("talk/talk.tres").contains("Hello"));
}

#[test]
fn a_build_carries_reworded_rows_over_and_tells_of_vanished_names() {
    let dialog =
        "npc,node,say,option,effects,flags\nAda,start,Yes?,,,\n,,,My rewrd.,give coin,norepeat\n";
    let work_dir = WorkDir::with(&[
        ("talk/dialog.csv", dialog),
        ("talk/items.csv", "id,name,was\ncoin,Coin,\n"),
    ]);
    work_dir.expect("build talk", 0, &["Wrote"]);
    work_dir.edit("talk/dialog.csv", "rewrd.,give coin", "reward.,give coin");
    assert!(!work_dir.expect("build talk", 0, &["Wrote"]).contains("warning"));
    assert_eq!(work_dir.read("talk/talk.tres").matches("\nformerly ada.start.").count(), 1);
    work_dir.expect("build talk --check", 0, &["is up to date"]);

    work_dir.edit("talk/dialog.csv", "coin", "penny");
    work_dir.edit("talk/items.csv", "coin", "penny");
    let warning = ["warning[vanished-name]", "items.csv, cell A2", "write `coin` under `was`"];
    work_dir.expect("check talk --strict", 1, &warning);
    work_dir.expect("build talk", 0, &warning);
    work_dir.edit("talk/items.csv", "Coin,", "Coin,coin");
    work_dir.expect("check talk --strict", 0, &[]);
    work_dir.expect("build talk", 0, &["Wrote"]);
    work_dir.expect("build talk --check", 0, &["is up to date"]);
}

#[test]
fn the_projects_source_language_is_the_hint_for_a_legacy_encoding() {
    let other = "[other]\nsource_language=\"ru\"\n";
    let work_dir = WorkDir::with(&[("project.godot", other)]);
    work_dir.write("talk/rules.csv", b"name,concept,response\nA,hi,El\xf5re");
    work_dir.expect("build talk", 1, &["bad-encoding", "`Elõre`", "grs/source_language"]);

    work_dir.write("project.godot", format!("[grs]\r\n\r\nsource_language=\"hu\"\r\n\r\n{other}"));
    work_dir.expect("build talk", 0, &[]);
    assert!(work_dir.read("talk/talk.tres").contains("Előre"));
}
