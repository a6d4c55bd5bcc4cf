use calamine::{Data, Reader, Xlsx};
use serde_json::json;

use crate::{Desk, HOSTILE, each};

const RULES: &str = "name,who,concept,criteria,response,id,audio,then,notes,x_face,responsetype
Ask,Em,greet,health<30,Help?,ask,res://voice/ask.ogg,Bo reply,Weakly,sad
Reply,Bo|Al,reply,,Coming!,reply,res://voice/gone.ogg
Hit,,hit,,Ow,,uid://clip
,,,,Oof
,,,,thud,,res://voice/thud.ogg,,,,sound
";

fn project() -> Desk {
    Desk::with(&[
        ("project.godot", ""),
        ("talk/rules.csv", RULES),
        ("voice/ask.ogg", ""),
        ("voice/ow.ogg.import", "[remap]\nuid=\"uid://clip\""),
    ])
}

#[test]
fn each_speaker_gets_their_lines_with_ids_and_context() {
    let script = project().json("lines talk", 0);
    assert_eq!(each(&script["speakers"], "speaker"), ["Al", "Bo", "Em", "anyone"]);
    assert_eq!(
        script["speakers"][2]["lines"],
        json!([{
            "id": "ask", "text": "Help?", "concepts": ["greet"], "when": ["health<30"], "after": [],
            "notes": ["Weakly"], "extra": {"x_face": "sad"}, "audio": "res://voice/ask.ogg",
            "audio_status": "found", "stale_in": [], "file": "rules.csv", "row": 2,
        }])
    );
    let after = |speaker: usize| script["speakers"][speaker]["lines"][0]["after"].clone();
    assert_eq!([after(0), after(1)], [json!([]), json!(["Em: \"Help?\""])]);
    assert_eq!(
        each(&project().json("lines talk --who bo", 0)["speakers"], "speaker"),
        ["Bo", "anyone"]
    );
    project().expect("lines talk --who Boo", 2, &["did you mean `Bo`?"]);
}

#[test]
fn audio_that_is_missing_is_told_from_audio_not_yet_named() {
    let desk = project();
    let script = desk.json("lines talk", 0);
    assert_eq!(
        each(&script["missing_audio"], "audio"),
        ["res://voice/gone.ogg", "res://voice/thud.ogg"]
    );
    assert_eq!(each(&script["speakers"][3]["lines"], "audio_status"), ["found", "none"]);
    desk.expect(
        "lines talk --strict",
        1,
        &["Missing audio: 2 files", "rules.csv row 3: res://voice/gone.ogg"],
    );
    ["gone", "thud"].iter().for_each(|name| desk.write(&format!("voice/{name}.ogg"), ""));
    desk.expect("lines talk --strict", 0, &["No audio is named for 1 line"]);
}

#[test]
fn a_written_script_holds_no_formula_and_stays_in_its_folder() {
    let rows = format!(
        "name,who,concept,response\nA,../Em,hi,{HOSTILE}\n,,,- Hi\n,,,@x\nB,..\\em,hi,+1\nC,CON,hi,a"
    );
    let desk = Desk::with(&[("talk/rules.csv", &rows)]);
    let written =
        desk.json("lines talk --out script", 0)["written"].to_string().replace("\\\\", "/");
    assert_eq!(written, r#"["script/___Em.csv","script/___em 2.csv","script/CON 2.csv"]"#);
    let table = desk.read("script/___Em.csv");
    assert!(
        ["\"'=1+1 <script>", "\"'- Hi\"", "\"'@x\""].iter().all(|it| table.contains(it)),
        "{table}"
    );
    assert!(table.starts_with('\u{feff}') && !table.contains('\u{1b}'));

    desk.expect("lines talk --out script.xlsx", 0, &["Wrote script.xlsx"]);
    let mut workbook: Xlsx<_> = calamine::open_workbook(desk.path("script.xlsx")).unwrap();
    assert_eq!(workbook.worksheet_range("___Em").unwrap()[(1, 2)], Data::String(HOSTILE.into()));
    assert!(workbook.worksheet_formula("___Em").unwrap().is_empty());
}

#[test]
fn a_script_replaces_an_earlier_one_only_if_told_to_and_a_sheet_never() {
    let desk = Desk::with(&[("Em.csv", RULES)]);
    desk.expect("lines --out . --replace", 1, &["Em.csv: this file is not a recording script"]);
    assert!(desk.read("Em.csv") == RULES && !desk.path("Bo.csv").exists());
    desk.expect("new book/game.xlsx", 0, &[]);
    desk.expect("lines --out book/game.xlsx", 1, &["not a recording script"]);
    for path in ["all.csv", "all.xlsx"] {
        desk.expect(&format!("lines --out {path}"), 0, &[]);
        desk.expect(&format!("lines --out {path}"), 1, &["may have notes in it"]);
        desk.expect(&format!("lines --out {path} --replace"), 0, &[]);
    }
    desk.expect("check --strict", 0, &[]);
}

#[test]
fn filling_in_ids_keeps_them_as_they_were_through_a_fixed_typo() {
    let desk = project();
    let ids = || each(&desk.json("lines talk", 0)["speakers"][3]["lines"], "id");
    let before = ids();
    desk.expect("lines talk --fill-ids", 0, &["Filled in 3 ids"]);
    assert!(desk.read("talk/rules.csv").contains(&format!("\n,,,,Oof,{}\n", before[1])));
    desk.edit("talk/rules.csv", "Oof", "Oof!");
    assert_eq!(ids(), before);
    desk.expect("lines talk --fill-ids", 0, &["Every response has an id"]);
}
