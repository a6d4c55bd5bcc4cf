//! Tests that the command sees a project as Godot does.

use crate::{WorkDir, each};

const RULES: &str = "name,concept,response,id\nA,a,Push,gate\nB,b,It's\tlate.,late\nC,c,Run!,run\n";
const HEADER: &str = "[remap]\n\nimporter=\"csv_translation\"\n\n[params]\n\n";

fn project(table: &str) -> WorkDir {
    WorkDir::with(&[("project.godot", ""), ("talk/rules.csv", RULES), ("text.csv", table)])
}

/// Returns the ids of the stale or the unused translations.
fn listed(work_dir: &WorkDir, kind: &str) -> Vec<String> {
    each(&work_dir.json("lines talk", 0)[format!("{kind}_translations")], "id")
}

#[test]
fn rows_for_a_context_or_a_later_plural_form_are_not_the_lines() {
    let work_dir = project(
        "keys,?context,?plural,en,de\n?pluralrule,,,x,y\ngate,,,Push,Drücken\ngate,git,,Upload,Hochladen\n\
         run,,runs,Run!,Lauf!\n,,,Run!!,Lauft!\nlate,,,It\\'s\\tla\"te\".,Es ist spät.\n",
    );
    work_dir.expect("lines talk --strict", 0, &[]);
    work_dir.write("text.csv.import", format!("{HEADER}unescape_translations=false\n"));
    assert_eq!(listed(&work_dir, "stale"), ["late", "late"]);
}

#[test]
fn a_column_that_is_no_locale_hides_nothing() {
    let work_dir = project("keys,en,Who says it,de\ngate,Pull,Em,Ziehen\nrun,Run!,Bo,Lauf!\n");
    work_dir.expect("lines talk --strict", 1, &["in de (text.csv) was translated from \"Pull\""]);
    work_dir.write("text.csv.import", "[remap]\n\nimporter=\"keep\"\n");
    work_dir.write("loot.csv", "name,hp,price\nPush.,3,4\n");
    assert_eq!(listed(&work_dir, "stale"), [""; 0]);
}

#[test]
fn the_delimiter_is_the_one_in_the_import_settings() {
    let work_dir = project("keys;de\ngate;Drücken\n");
    for (file, text, unused) in [
        ("project.godot", "[importer_defaults]\n\ncsv_translation={\n&\"delimiter\": 2\n}\n", 1),
        ("text.csv.import", &format!("{HEADER}delimiter=1\n"), 0),
        ("text.csv.import", &format!("{HEADER}delimiter=0\n"), 1),
    ] {
        work_dir.write(file, text);
        assert_eq!(listed(&work_dir, "unused").len(), unused, "{text}");
    }
}

#[test]
fn a_project_inside_the_project_is_left_out() {
    let work_dir = project("");
    work_dir.write("tools/text.csv", "keys,en,de\ngate,Pull,Ziehen\n");
    assert_eq!(listed(&work_dir, "stale"), ["gate", "gate"]);
    work_dir.write("tools/project.godot", "");
    assert_eq!(listed(&work_dir, "stale"), [""; 0]);
}

#[test]
fn a_path_in_the_wrong_case_is_reported_with_the_right_one() {
    let rules = "name,concept,response,audio\nA,a,[img]res://Face.png[/img],res://voice/Hi.ogg\n\
                 ,,Right,res://Voice/hi.ogg\n,,Not recorded yet,res://Voice/bye.ogg\n";
    let work_dir = WorkDir::with(&[
        ("project.godot", ""),
        ("talk/rules.csv", rules),
        ("Voice/hi.ogg", ""),
        ("face.png", ""),
    ]);
    let found = work_dir.json("check talk", 0);
    assert_eq!([each(&found, "code"), each(&found, "column")], [["wrong-case"; 2], ["C", "D"]]);
    work_dir.expect("check talk", 0, &["write `res://face.png`", "write `res://Voice/hi.ogg`"]);
    let missing = ["Missing audio: 2 files", "Hi.ogg (the case differs from res://Voice/hi.ogg)"];
    work_dir.expect("lines talk --strict", 1, &missing);
}

#[test]
fn a_database_that_a_failed_write_has_emptied_is_built_again() {
    let work_dir = WorkDir::with(&[("talk/rules.csv", RULES), ("talk/talk.tres", "")]);
    work_dir.expect("build talk --check", 1, &["out of date"]);
    work_dir.expect("build talk", 0, &["Wrote talk/talk.tres"]);
}

#[cfg(unix)]
#[test]
fn a_linked_folder_has_its_links_name_and_its_links_project() {
    let work_dir = WorkDir::with(&[
        ("game/project.godot", ""),
        ("writers/sheets/rules.csv", RULES),
        ("translators/text.csv", "keys,en,de\ngate,Pull,Ziehen\n"),
    ]);
    for (target, link) in
        [("writers/sheets", "game/talk"), ("translators", "game/text"), ("game", "game/loop")]
    {
        std::os::unix::fs::symlink(work_dir.path(target), work_dir.path(link)).unwrap();
    }
    work_dir.expect("build game/talk/", 0, &["talk.tres"]);
    work_dir.expect("lines game/talk --strict", 1, &["(text/text.csv) was translated from"]);

    let mut inside = std::process::Command::new(env!("CARGO_BIN_EXE_grs"));
    inside.current_dir(work_dir.path("game/talk")).env("PWD", work_dir.path("game/talk"));
    assert!(inside.args(["build", "--check"]).output().unwrap().status.success());
}
