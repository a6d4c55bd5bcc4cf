use crate::Desk;

const RULES: &str = "name,concept,response\nA,hi,Hello\n";

#[test]
fn it_writes_what_the_editor_wrote_for_the_demo() {
    let demo = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../demo_project/dialogue");
    let desk = Desk::with(&[]);
    let names = demo.read_dir().unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    for name in names.filter(|it| it.ends_with(".csv")) {
        desk.write(&format!("dialogue/{name}"), std::fs::read(demo.join(name)).unwrap());
    }
    desk.expect("build dialogue", 0, &["Wrote dialogue"]);
    assert_eq!(
        desk.read("dialogue/dialogue.tres"),
        std::fs::read_to_string(demo.join("dialogue.tres")).unwrap()
    );
}

#[test]
fn check_fails_on_a_missing_or_stale_database_and_writes_nothing() {
    let desk = Desk::with(&[("talk/rules.csv", RULES)]);
    assert_eq!(desk.json("build talk --check", 1)["status"], "missing");
    assert_eq!(desk.json("build talk/", 0)["status"], "written");
    desk.edit("talk/talk.tres", "format=3", "format=3 uid=\"uid://abc\"");
    desk.edit("talk/talk.tres", "\n", "\r\n");
    assert_eq!(desk.json("build talk/../talk --check", 0)["status"], "up_to_date");

    desk.edit("talk/rules.csv", "Hello", "Howdy");
    desk.expect("build talk --check", 1, &["talk.tres is out of date"]);
    assert!(desk.read("talk/talk.tres").contains("Hello"));
    desk.expect("build talk", 0, &[]);
    assert!(["Howdy", "uid://abc"].iter().all(|it| desk.read("talk/talk.tres").contains(it)));
}

#[test]
fn it_follows_the_editors_names_and_import_settings() {
    let desk = Desk::with(&[
        ("project.godot", ""),
        ("rules.csv", RULES),
        ("mod.csv", "name,concept,response\nB,hi,Kept"),
        ("mod.csv.import", "[remap]\n\nimporter=\"keep\"\n"),
    ]);
    desk.expect("build", 0, &["grs.tres"]);
    assert!(!desk.read("grs.tres").contains("Kept"));
}

#[test]
fn nothing_is_replaced_by_a_broken_build_nor_anything_that_grs_did_not_write() {
    let desk = Desk::with(&[("talk/rules.csv", RULES), ("talk/talk.tres", "mine")]);
    desk.expect("build talk", 1, &["GRS did not write this"]);
    assert_eq!(desk.read("talk/talk.tres"), "mine");

    std::fs::remove_file(desk.path("talk/talk.tres")).unwrap();
    desk.expect("build talk", 0, &[]);
    desk.edit("talk/rules.csv", "Hello", "\"Open");
    desk.expect("build talk", 1, &["unclosed-quote"]);
    assert!(desk.read("talk/talk.tres").contains("Hello"));
}

#[test]
fn a_build_carries_reworded_rows_over_and_tells_of_vanished_names() {
    let dialog =
        "npc,node,say,option,effects,flags\nAda,start,Yes?,,,\n,,,My rewrd.,give coin,norepeat\n";
    let desk =
        Desk::with(&[("talk/dialog.csv", dialog), ("talk/items.csv", "id,name,was\ncoin,Coin,\n")]);
    desk.expect("build talk", 0, &["Wrote"]);
    desk.edit("talk/dialog.csv", "rewrd.,give coin", "reward.,give coin");
    assert!(!desk.expect("build talk", 0, &["Wrote"]).contains("warning"));
    assert_eq!(desk.read("talk/talk.tres").matches("\nformerly ada.start.").count(), 1);
    desk.expect("build talk --check", 0, &["is up to date"]);

    desk.edit("talk/dialog.csv", "coin", "penny");
    desk.edit("talk/items.csv", "coin", "penny");
    let warning = ["warning[vanished-name]", "items.csv, cell A2", "write `coin` under `was`"];
    desk.expect("check talk --strict", 1, &warning);
    desk.expect("build talk", 0, &warning);
    desk.edit("talk/items.csv", "Coin,", "Coin,coin");
    desk.expect("check talk --strict", 0, &[]);
    desk.expect("build talk", 0, &["Wrote"]);
    desk.expect("build talk --check", 0, &["is up to date"]);
}

#[test]
fn the_projects_source_language_is_the_hint_for_a_legacy_encoding() {
    let other = "[other]\nsource_language=\"ru\"\n";
    let desk = Desk::with(&[("project.godot", other)]);
    desk.write("talk/rules.csv", b"name,concept,response\nA,hi,El\xf5re");
    desk.expect("build talk", 0, &[]);
    assert!(desk.read("talk/talk.tres").contains("Elõre"));

    desk.write("project.godot", format!("[grs]\r\n\r\nsource_language=\"hu\"\r\n\r\n{other}"));
    desk.expect("build talk", 0, &[]);
    assert!(desk.read("talk/talk.tres").contains("Előre"));
}
