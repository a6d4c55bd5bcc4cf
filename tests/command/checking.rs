use serde_json::json;

use crate::{HOSTILE, WorkDir, each};

const SOUND: &str = "name,concept,response\nA,hi,Hi\n";

#[test]
fn the_exit_code_tells_sound_sheets_from_errors_and_from_wrong_usage() {
    let work_dir = WorkDir::with(&[
        ("good/rules.csv", SOUND),
        ("bad/rules.csv", "name,criteria\nA,Nope"),
        ("a.txt", ""),
    ]);
    work_dir.expect("check good", 0, &["No errors, 0 warnings, in 1 rule and 1 response"]);
    work_dir.expect("check good/rules.csv", 0, &["1 rule"]);
    work_dir.expect(
        "check bad",
        1,
        &["error[unknown-criterion]", "--> bad/rules.csv, cell B2", "1 error, 0 warnings"],
    );
    work_dir.expect("check", 1, &["no-rules-sheet"]);
    for wrong in
        ["check gone", "check a.txt", "check good --nope", "check good --allow bad-name", "chek"]
    {
        work_dir.expect(wrong, 2, &["error: "]);
    }
}

#[test]
fn json_is_one_array_of_diagnostics() {
    let work_dir =
        WorkDir::with(&[("good/rules.csv", SOUND), ("bad/rules.csv", "name,who,cooldown\nA,em,x")]);
    assert_eq!(work_dir.json("check good", 0), json!([]));
    let expected = json!([{
        "severity": "error", "code": "bad-number", "file": "bad/rules.csv", "row": 2, "column": "C",
        "message": "`x` is not a number of seconds from 0 to 1000000000",
    }]);
    for command in [
        "check bad",
        "build bad",
        "explain bad em hi",
        "simulate bad",
        "test bad",
        "lines bad",
        "lines bad --fill-ids",
    ] {
        assert_eq!(work_dir.json(command, 1), expected, "{command}");
    }
    assert_eq!(each(&work_dir.json("check gone", 2), "code"), ["usage"]);
}

#[test]
fn warnings_fail_only_if_asked_to_and_can_be_left_out() {
    let work_dir = WorkDir::with(&[("rules.csv", "name,concept,response\nA,hi,Hi {")]);
    work_dir.expect("check", 0, &["warning[bad-placeholder]", "1 warning"]);
    work_dir.expect("check --strict", 1, &[]);
    work_dir.expect("check --strict --allow unused-group,bad-placeholder", 0, &["0 warnings"]);
}

#[test]
fn a_workbook_is_checked_without_the_files_beside_it() {
    let work_dir = WorkDir::with(&[]);
    work_dir.expect("new game.xlsx", 0, &[]);
    std::fs::copy(work_dir.path("game.xlsx"), work_dir.path("game (1).xlsx")).unwrap();
    work_dir.expect("check game.xlsx", 0, &["0 warnings"]);
    work_dir.expect("check", 1, &["is a copy or an export"]);
}

#[test]
fn no_command_lets_a_writers_text_act_on_the_terminal() {
    let work_dir = WorkDir::with(&[
        (
            "rules.csv",
            &format!(
                "name,concept,criteria,response,notes,{HOSTILE}\nA,hi,a!=“{HOSTILE}”,{HOSTILE},{HOSTILE}"
            ),
        ),
        ("tests.csv", &format!("name,concept,line\n{HOSTILE},hi,{HOSTILE}!")),
    ]);
    for (command, code) in
        [("check", 0), ("explain . em hi", 0), ("simulate", 0), ("test", 1), ("lines", 0)]
    {
        assert!(!work_dir.expect(command, code, &["<script>"]).contains('\u{202e}'));
        work_dir.json(command, code);
    }
    assert_eq!(work_dir.json("lines", 0)["speakers"][0]["lines"][0]["text"], HOSTILE);
    if cfg!(unix) {
        work_dir.write("\u{1b}[35m rules.csv", "name,who,cooldown\nB,em,x");
        work_dir.expect("check", 1, &["bad-number"]);
    }
}

#[test]
fn what_was_not_read_as_a_sheet_is_named() {
    let work_dir = WorkDir::with(&[
        ("rules.csv", SOUND),
        ("bo.csv", "B,Bo,hit,Ow"),
        ("old.xls", ""),
        ("a.png", ""),
    ]);
    work_dir.expect("check --strict", 0, &["Not read as sheets: old.xls, bo.csv\n"]);
    work_dir.write("bo.csv", "Name;Speaker;Event;Line\nB;Bo;hit;Ow");
    work_dir.expect("check --strict", 1, &["this looks like rules", "bo.csv"]);
}
