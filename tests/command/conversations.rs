use serde_json::json;

use crate::{WorkDir, each, heard};

const CONVERSATIONS: &str = r#"conversation,concept,criteria,flags,speaker,say,id,resume,applyworld
Soup,banter,map="mine",norepeat,Rook,Who had the soup?,soup_1,"Anyway, the soup.",
,,,,Vega,Not me.,soup_2,,denied:1
Watch,banter,denied=1 any.job="guard",,self,"All quiet, {any}?",watch_1,,
,,,,any,All quiet.,watch_2,,
"#;

fn squad() -> WorkDir {
    WorkDir::with(&[
        ("conversations.csv", CONVERSATIONS),
        ("rules.csv", "name,concept,criteria,response\nHit,hit,,Ow!\nSore,hit,hits>=2,Again!"),
        ("concepts.csv", "name,priority,applyactor\nbanter,1,\nhit,10,hits:++1"),
    ])
}

#[test]
fn explain_gives_the_screenplay_or_the_part_that_cannot_be_cast() {
    let work_dir = squad();
    work_dir.expect(
        "explain . Vega banter map=mine",
        0,
        &["Soup wins", "Rook: \"Who had the soup?\"", "Vega: \"Not me.\""],
    );
    work_dir.expect(
        "explain . Moss banter map=mine",
        0,
        &["no rule can fire", "who=\"Rook\"|\"Vega\""],
    );
    work_dir.expect(
        "explain . Rook banter denied=1",
        0,
        &["no rule can fire", "any.job=\"guard\""],
    );
    work_dir.expect(
        "explain . Rook banter denied=1 any.job=guard",
        0,
        &["Watch wins", "All quiet, Vega?"],
    );
    work_dir.expect("explain . Rook hit hits=2", 0, &["Sore wins"]);
}

#[test]
fn a_test_expects_a_conversation_and_sees_what_its_last_row_wrote() {
    let work_dir = squad();
    work_dir.write(
        "tests.csv",
        "name,who,concept,facts,rule,line
        soup,Vega,banter,map:mine,Soup,Who had the soup?
        ,Vega,banter,map:mine,none
        ,Rook,banter,any.job:guard,Watch
        hits,Rook,hit,,Hit
        ,Rook,hit,,Sore",
    );
    work_dir.expect("test", 0, &["5 tests passed, 0 failed"]);
}

#[test]
fn a_simulation_plays_every_part_and_the_resume_line() {
    let work_dir = squad();
    work_dir.edit("conversations.csv", "norepeat", "");
    let run = work_dir.json("simulate --rate 20", 0);
    assert_eq!(run["never_heard"], json!([]));
    assert!(heard(&run).contains(&"Anyway, the soup.".to_owned()));
    let transcript = run["transcript"].as_array().unwrap();
    assert!(transcript.iter().filter(|it| it["text"] == "Not me.").all(|it| it["who"] == "Vega"));
}

#[test]
fn a_recording_script_gives_each_line_to_its_speaker_with_the_line_before() {
    let script = squad().json("lines", 0);
    let of = |name: &str| {
        let speakers = script["speakers"].as_array().unwrap();
        speakers.iter().find(|it| it["speaker"] == name).unwrap()["lines"].clone()
    };
    assert_eq!(each(&of("Rook"), "id"), ["soup_1", "soup_1.resume"]);
    assert_eq!(each(&of("Vega"), "id"), ["soup_1.resume", "soup_2"]);
    assert_eq!(of("Vega")[1]["after"], json!(["Rook: \"Who had the soup?\""]));
    assert!(each(&of("anyone"), "id").contains(&"watch_2".to_owned()));
}

#[test]
fn ids_are_filled_in() {
    let work_dir =
        WorkDir::with(&[("banter.csv", "conversation,speaker,say\nSoup,Rook,Soup?\n,Vega,No.\n")]);
    work_dir.expect("lines --fill-ids", 0, &[]);
    let sheet = work_dir.read("banter.csv");
    assert!(sheet.starts_with("conversation,speaker,say,id\n"), "{sheet}");
    assert!(sheet.lines().all(|row| !row.split(',').nth(3).unwrap().is_empty()), "{sheet}");
}
