use serde_json::json;

use crate::{WorkDir, each};

const DIALOG: &str = "npc,node,criteria,say,option,effects,ends,allow
Guard,start,,Locked.,,,,
,,quest.gate=“none”,,I'll help.,quest gate,yes,
,,quest.gate=“open”,,Here.,take key; quest gate done,yes,
,,,,Bye.,,yes,
Pedlar,start,,Iron!,,,,
,,,,=Sell,take key,yes,
,,,,Beg.,give coin,yes,
,,has.key>1,,Sell two.,,yes,
,,,,Bye.,,yes,";

fn gate() -> WorkDir {
    WorkDir::with(&[
        ("dialog.csv", DIALOG),
        ("quests.csv", "quest,stage,journal\ngate,find,Find the key."),
        ("items.csv", "id,name,description\nkey,Key,Rusty.\ncoin,Coin,Worn."),
        ("stocks.csv", "id,contents\nwell,key"),
    ])
}

#[test]
fn each_finding_has_its_cell_and_its_steps_and_allow_silences_it() {
    let work_dir = gate();
    let report = work_dir.json("explore", 1);
    let findings = &report["findings"];
    assert_eq!(report["complete"], true);
    assert_eq!(each(findings, "code"), ["softlock", "endless-reward", "never-reached"]);
    assert_eq!(each(findings, "file"), ["quests.csv", "dialog.csv", "dialog.csv"]);
    assert_eq!(each(findings, "row"), ["2", "8", "9"]);
    assert_eq!(findings[0]["steps"].as_array().unwrap().len(), 5);
    assert_eq!(findings[1]["steps"], json!(["talk Pedlar", "choose Beg."]));

    work_dir.edit("dialog.csv", "take key,yes,", "take key,yes,softlock");
    work_dir.edit("dialog.csv", "give coin,yes,", "give coin,yes,endless-reward");
    work_dir.expect("explore", 1, &["1 finding, and 2 allowed"]);
    work_dir.edit("dialog.csv", "two.,,yes,", "two.,,yes,never-reached");
    work_dir.expect("explore", 0, &["No findings, and 3 allowed"]);
}

#[test]
fn saved_findings_are_tests_that_pass_until_the_story_changes() {
    let work_dir = gate();
    work_dir.expect("explore --save-tests", 1, &["saved_tests.csv"]);
    work_dir.expect("explore --save-tests", 1, &["saved_tests_2.csv"]);
    assert!(!work_dir.read("saved_tests.csv").contains(",=Sell"));
    work_dir.expect("check", 0, &[]);
    work_dir.expect("test", 0, &["0 failed"]);
    work_dir.edit("dialog.csv", ",,,,=Sell", ",,quest.gate=“done”,,=Sell");
    work_dir.expect("test", 1, &["saved_tests.csv row", "=Sell", "quest.gate"]);
}

#[test]
fn a_search_that_stops_early_says_so_and_fails_only_if_it_is_strict() {
    let work_dir = gate();
    for (limit, name) in [("states 2", "states"), ("seconds 0", "time"), ("memory 0", "memory")] {
        let report = work_dir.json(&format!("explore --max-{limit}"), 0);
        assert_eq!(report["stopped"], name);
        assert_eq!([&report["complete"], &report["findings"]], [&json!(false), &json!([])]);
    }
    work_dir.expect("explore --max-states 2 --strict", 1, &["stopped early", "raise --max-states"]);
}

#[test]
fn a_misspelt_fact_and_sheets_with_errors_are_refused() {
    let work_dir = gate();
    work_dir.expect("explore --game-fact has.kye", 2, &["has.kye"]);
    work_dir.edit("dialog.csv", "give coin", "give cion");
    work_dir.expect("explore", 1, &["dialog.csv", "cion"]);
}

#[test]
fn a_failing_step_of_a_test_says_what_happened_instead() {
    let work_dir = gate();
    let cases = [
        ("talk Guard,Open.,,,", 1, "but heard \"Locked.\""),
        ("talk Guard,,Here.,,", 1, "quest.gate"),
        ("talk Guard,,,Bye.,", 1, "it can be chosen"),
        ("talk Guard,,,Hree.,", 1, "no row has the option"),
        ("take key from well,,,,has.key=2", 1, "has.key is 1"),
        ("talk Guard,,,,has.keys=0", 1, "keys"),
        ("talk Guard,,,,quest.gaet!=“failed”", 1, "gaet"),
        ("set nihgt:true,,,,", 1, "nihgt"),
        ("talk Guard as Lisa,,,,", 1, "Lisa"),
        ("talk Guard (with the seed 5),Locked.,,,", 0, "1 test passed"),
        ("choose Bye.,,,,", 1, "talk"),
        ("tlak Guard,,,,", 1, "talk"),
        ("talk Guard,Locked.,I'll help.,Here.,has.key=0", 0, "1 test passed"),
    ];
    for (row, code, part) in cases {
        work_dir.write("tests.csv", format!("name,do,line,offered,hidden,expect\nT,{row}"));
        work_dir.expect("test", code, &[part]);
    }
}

#[test]
fn the_demos_sheets_explore_clean() {
    let demo = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../demo_project");
    let (mut folders, mut rows) = (vec![demo], 0);
    while let Some(folder) = folders.pop() {
        let paths =
            Vec::from_iter(std::fs::read_dir(&folder).unwrap().map(|it| it.unwrap().path()));
        let is_own = |it: &&std::path::PathBuf| !it.ends_with("addons") && !it.ends_with(".godot");
        folders.extend(paths.iter().filter(|it| it.is_dir()).filter(is_own).cloned());
        let sheets =
            Vec::from_iter(paths.iter().filter(|it| it.extension().is_some_and(|it| it == "csv")));
        let work_dir = WorkDir::with(&[]);
        sheets.iter().for_each(|it| {
            work_dir.write(it.file_name().unwrap().to_str().unwrap(), std::fs::read(it).unwrap())
        });
        if !sheets.is_empty() {
            let report = work_dir.json("explore --strict", 0);
            assert_eq!(report["allowed"], 0);
            rows += report["rows_reached"].as_u64().unwrap();
        }
    }
    assert!(rows > 40, "{rows}");
}
