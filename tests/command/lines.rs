use calamine::{Data, Reader, Xlsx};
use serde_json::json;

use crate::{HOSTILE, WorkDir, each};

const RULES: &str = "name,who,concept,criteria,response,id,audio,then,notes,x_face,responsetype
Ask,Em,greet,health<30,Help?,ask,res://voice/ask.ogg,Bo reply,Weakly,sad
Reply,Bo|Al,reply,,Coming!,reply,res://voice/gone.ogg
Hit,,hit,,Ow,,uid://clip
,,,,Oof
,,,,thud,,res://voice/thud.ogg,,,,sound
";

fn project() -> WorkDir {
    WorkDir::with(&[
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
    let work_dir = project();
    let script = work_dir.json("lines talk", 0);
    assert_eq!(
        each(&script["missing_audio"], "audio"),
        ["res://voice/gone.ogg", "res://voice/thud.ogg"]
    );
    assert_eq!(each(&script["speakers"][3]["lines"], "audio_status"), ["found", "none"]);
    work_dir.expect(
        "lines talk --strict",
        1,
        &["Missing audio: 2 files", "rules.csv row 3: res://voice/gone.ogg"],
    );
    ["gone", "thud"].iter().for_each(|name| work_dir.write(&format!("voice/{name}.ogg"), ""));
    work_dir.expect("lines talk --strict", 0, &["No audio is named for 1 line"]);
}

#[test]
fn a_written_script_holds_no_formula_and_stays_in_its_folder() {
    let rows = format!(
        "name,who,concept,response\nA,../Em,hi,{HOSTILE}\n,,,- Hi\n,,,@x\nB,..\\em,hi,+1\nC,CON,hi,a"
    );
    let work_dir = WorkDir::with(&[("talk/rules.csv", &rows)]);
    let written =
        work_dir.json("lines talk --out script", 0)["written"].to_string().replace("\\\\", "/");
    assert_eq!(written, r#"["script/___Em.csv","script/___em 2.csv","script/CON 2.csv"]"#);
    let table = work_dir.read("script/___Em.csv");
    assert!(
        ["\"'=1+1 <script>", "\"'- Hi\"", "\"'@x\""].iter().all(|it| table.contains(it)),
        "{table}"
    );
    assert!(table.starts_with('\u{feff}') && !table.contains('\u{1b}'));

    work_dir.expect("lines talk --out script.xlsx", 0, &["Wrote script.xlsx"]);
    let mut workbook: Xlsx<_> = calamine::open_workbook(work_dir.path("script.xlsx")).unwrap();
    assert_eq!(workbook.worksheet_range("___Em").unwrap()[(1, 2)], Data::String(HOSTILE.into()));
    assert!(workbook.worksheet_formula("___Em").unwrap().is_empty());
}

#[test]
fn a_script_replaces_an_earlier_one_only_if_told_to_and_a_sheet_never() {
    let work_dir = WorkDir::with(&[("Em.csv", RULES)]);
    work_dir.expect("lines --out . --replace", 1, &["Em.csv: this file is not a recording script"]);
    assert!(work_dir.read("Em.csv") == RULES && !work_dir.path("Bo.csv").exists());
    work_dir.expect("new book/game.xlsx", 0, &[]);
    work_dir.expect("lines --out book/game.xlsx", 1, &["not a recording script"]);
    for path in ["all.csv", "all.xlsx"] {
        work_dir.expect(&format!("lines --out {path}"), 0, &[]);
        work_dir.expect(&format!("lines --out {path}"), 1, &["may have notes in it"]);
        work_dir.expect(&format!("lines --out {path} --replace"), 0, &[]);
    }
    work_dir.expect("check --strict", 0, &[]);
}

#[test]
fn filling_in_ids_keeps_them_as_they_were_through_a_fixed_typo() {
    let work_dir = project();
    let ids = || each(&work_dir.json("lines talk", 0)["speakers"][3]["lines"], "id");
    let before = ids();
    work_dir.expect("lines talk --fill-ids", 0, &["Filled in 3 ids"]);
    assert!(work_dir.read("talk/rules.csv").contains(&format!("\n,,,,Oof,{}\n", before[1])));
    work_dir.edit("talk/rules.csv", "Oof", "Oof!");
    assert_eq!(ids(), before);
    work_dir.expect("lines talk --fill-ids", 0, &["Every response has an id"]);
}

#[test]
fn a_talks_lines_go_to_their_speakers_without_pacing_tags() {
    let sheet = "npc,node,id,speaker,say,option,reply,locked,flags,ends
Gus,start,halt,,Halt.[wait=1] Who goes there?,,,,,
,,us,Lise,Only us.,,,,,
,,ask,,,May we cross?,Hop in.,Not now.,spoken,yes
,,bye,,,Never mind.,,,,yes
";
    let script = WorkDir::with(&[("talk/dialog.csv", sheet)]).json("lines talk", 0);
    assert_eq!(each(&script["speakers"], "speaker"), ["Gus", "Lise", "anyone"]);
    let texts = [0, 1, 2].map(|it| each(&script["speakers"][it]["lines"], "text").join(" | "));
    assert_eq!(
        texts,
        ["Halt. Who goes there? | Hop in. | Not now. | Never mind.", "Only us.", "May we cross?"]
    );
    assert_eq!(
        script["speakers"][1]["lines"][0]["after"],
        json!(["Gus: \"Halt. Who goes there?\""])
    );
}
