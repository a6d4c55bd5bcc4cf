use crate::{WorkDir, each};

const SHEETS: [(&str, &str); 5] = [
    (
        "talk/dialog.csv",
        "npc,node,criteria,say,option,reply,effects,ends\nEm,start,,Well?,,,,\n,,has.map=0,,Help,Here.,give map,yes",
    ),
    ("talk/items.csv", "id,name,description,read\nmap,Map,Torn.,Go north."),
    ("talk/actors.csv", "name,death_line,body_line\nEm,She falls.,She is cold."),
    ("talk/quests.csv", "quest,title,stage,journal,done\nnorth,North,go,Read it.,read.map=true"),
    (
        "talk/rules.csv",
        "name,concept,response,effects\nPay,pay,Paid.,share xp 5; give map; quest north",
    ),
];

#[test]
fn one_script_has_every_text_that_a_player_sees() {
    let work_dir = WorkDir::with(&SHEETS);
    let script = work_dir.json("lines talk", 0);
    assert_eq!(each(&script["speakers"], "speaker"), ["Em", "anyone", "on screen"]);
    let (em, on_screen) = (&script["speakers"][0]["lines"], &script["speakers"][2]["lines"]);
    assert_eq!(
        each(em, "role"),
        ["At start", "What the player says to Em at start", "At start, in reply to \"Help\""]
    );
    assert_eq!(each(em, "audio_status"), ["none", "unspoken", "none"]);
    assert_eq!(
        each(on_screen, "text"),
        ["She falls.", "She is cold.", "Map", "Torn.", "Go north.", "North", "Read it."]
    );
    assert_eq!(script["without_audio"], 3);

    work_dir.expect(
        "lines talk --out all.csv",
        0,
        &["3 takes for 2 speakers, and 8 texts to read"],
    );
    assert_eq!(work_dir.read("all.csv").lines().count(), 12);
    assert_eq!(
        each(&work_dir.json("lines talk --who Em", 0)["speakers"], "speaker"),
        ["Em", "anyone"]
    );
}

#[test]
fn a_simulation_plays_talks_and_names_their_rows_by_npc_node_and_text() {
    let work_dir = WorkDir::with(&SHEETS);
    work_dir.edit("talk/rules.csv", " give map;", "");
    let report = work_dir.json("simulate talk", 0);
    assert_eq!(each(&report["concepts"], "concept"), ["pay"]);
    assert_eq!([&report["never_heard"], &report["problems"]], [&serde_json::json!([]); 2]);
    assert!(each(&report["transcript"], "rule").contains(&"Em, start: “Help”".to_owned()));
    let text = work_dir.expect(
        "simulate talk --html report.html",
        0,
        &["Player (talk): [choice] Help", "Em (talk): Here."],
    );
    assert_eq!(text.matches("Help").count(), 1);
    assert!(!(text + &work_dir.read("report.html")).contains("story."));
}

#[test]
fn a_node_is_explained_as_a_concept() {
    WorkDir::with(&SHEETS).expect(
        "explain talk Em story.option node=start has.map=1",
        0,
        &["has.map=0", "row 3"],
    );
}

#[test]
fn explain_and_test_say_of_an_offered_option_that_it_is_offered() {
    let dialog = "npc,node,criteria,say,option,ends
Marta,start,,Yes?,,\n,,gold>=10,,Ammo,yes\n,,,,Back.,yes";
    let tests = |line: &str, gold: u32| {
        format!("name,who,concept,facts,line\nT,Marta,story.option,node:“start” gold:{gold},{line}")
    };
    let work_dir = WorkDir::with(&[("dialog.csv", dialog)]);
    let explain = "explain . Marta story.option node=start gold=15";
    work_dir.expect(explain, 0, &["row 3): offered", "row 4): offered"]);
    for (line, gold, status) in [("Back.", 15, 0), ("Ammo", 15, 0), ("Back.", 5, 0), ("Ammo", 5, 1)]
    {
        work_dir.write("tests.csv", tests(line, gold));
        work_dir.expect("test", status, &[]);
    }
}
