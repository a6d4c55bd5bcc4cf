//! Errors and lints, by cell.

use grs_import::{MemoryFolder, stored};
use grs_tests::{all_places, compile, database};

use super::*;

fn found(sheets: &str) -> Vec<String> {
    all_places(&compile(&format!("== conversations\n{sheets}")))
}

#[test]
fn a_sheet_is_known_by_its_header_and_needs_no_other() {
    let sheet = "== banter\nConversation,Concept,Criteria,Flags,Speaker,Say,Resume\nSoup,banter,map=“mine”,norepeat,Rook,Who?,Anyway.\n,,Moss.guilt>0,optional,Moss,Me.,";
    assert_eq!(all_places(&compile(sheet)), NOTHING);
    assert_eq!((database(sheet).conversations[0].rows.len(), database(sheet).rule_count()), (2, 1));
    let beside_rules = |header: &str| {
        found(&format!("{header}\nA,Em,Hi\n== rules\nname,concept,response\nR,x,Hi"))
    };
    assert_eq!(beside_rules("conversation,speaker,line"), ["not-a-sheet conversations.csv:0"]);
    assert_eq!(
        beside_rules("conversation,speaker,line,concept"),
        ["missing-column conversations.csv:A1", "unknown-column conversations.csv:C1"]
    );
}

#[test]
fn a_header_of_only_a_name_and_writes_is_still_a_rules_sheet_unless_its_title_says_concepts() {
    assert_eq!(database("== extra\nname,applyactor\nA,x:1").rules.len(), 1);
    assert_eq!(
        database("name,response\nA,.\n== concepts\nname,applyactor\nhit,x:++1").concepts.len(),
        1
    );
}

#[test]
fn each_mistake_is_reported_at_its_cell() {
    let header = "conversation,concept,speaker,say,gap,interrupt,patience,flags,criteria,effects\nA,x,Em,Hi,,,,,,";
    for (row, expected) in [
        (",,,Hi,,,,,,", "missing-value C3"),
        (",,Bo,,,,,,,", "missing-value D3"),
        (",,Em|Bo,Hi,,,,,,", "bad-name C3"),
        (",,Bo,Hi,soon,,,,,", "bad-number E3"),
        (",y,Bo,Hi,,,,,,", "misplaced-value B3"),
        (",,Bo,Hi,,drop,,,,", "misplaced-value F3"),
        (",,Bo,Hi,,,,norepeat,,", "bad-flag H3"),
        (",,Bo,Hi,,,,optinal,,", "bad-flag H3"),
        (",,Bo,Hi,,,,,Hurt,", "unknown-criterion I3"),
        (",,Bo,Hi,,,,,hp<1 hp>2,", "contradiction I3"),
        (",,Bo,Hi,,,,,,converse B", "unknown-conversation J3"),
        (",,Bo,Hi,,,,,,converse", "bad-effect J3"),
        (",,Bo,Hi {,,,,,,", "bad-placeholder D3"),
        (",,everyone,Hi,,,,,,", "suspect-cell C3"),
        (",,Bo (whispering),Hi,,,,,,", "suspect-cell C3"),
        (",,Em & Bo,Hi,,,,,,", "suspect-cell C3"),
        (",,any 2,Hi,,,,,,", "suspect-cell C3"),
        ("B,y,Bo,Hi,,resum,,,,", "bad-flag F3"),
        ("B,y,Bo,Hi,,,-1,,,", "bad-number G3"),
        ("B,y,,,,,,,,", "missing-value A3"),
        ("A,y,Bo,Hi,,,,,,", "duplicate-name A3"),
    ] {
        assert_eq!(
            found(&format!("{header}\n{row}")),
            [expected.replace(' ', " conversations.csv:")],
            "{row}"
        );
    }
    assert_eq!(found(&format!("{header}\n== rules\nname,concept,response\nA,y,Hi")).len(), 1);
    assert_eq!(
        found(&format!("{header}{}", "\n,,Bo,Hi".repeat(1000))),
        ["limit conversations.csv:A2"]
    );
}

#[test]
fn a_header_with_name_for_conversation_is_told_what_it_lacks() {
    let places = found("name,concept,speaker,say\nA,x,Em,Hi");
    assert!(places.contains(&"missing-column conversations.csv:A1".into()), "{places:?}");
}

#[test]
fn a_bare_hash_switches_off_one_line_and_a_hash_before_a_name_the_whole_conversation() {
    let host = game(
        "conversation,concept,speaker,say
        A,banter,Em,One
        #,,Em,Two
        ,,Em,Three
        #B,banter,Em,Four
        ,,Em,Five",
    );
    enter(&host, ["Em"])[0].send("banter");
    host.advance(20.0);
    assert_eq!(host.heard(), ["One", "Three"]);
}

#[test]
fn a_misspelt_channel_is_reported_and_an_actors_sheet_may_have_only_channels() {
    let places = |spoken: &str, held: &str| {
        found(&format!(
            "conversation,concept,speaker,say\nA,call,Em,Hi\n,,Bo,Hi
            == concepts\nname,channel\ncall,{spoken}
            == actors\nname,channels\nEm,radio\nBo,{held}"
        ))
    };
    assert_eq!(places("radio", "radio phone"), NOTHING);
    assert_eq!(places("radio", "raido"), ["similar-name actors.csv:B3"]);
    assert!(places("raido", "radio").contains(&"similar-name concepts.csv:B2".into()));
    let sheets = "conversation,speaker,say\nA,Em,Hi\n== actors\nname,channels,age\nEm,radio,30";
    assert_eq!(found(sheets), ["unknown-column actors.csv:C1"]);
}

#[test]
fn a_named_row_may_leave_its_first_line_to_the_next_row() {
    let host = game(
        "conversation,concept,speaker,say\nRow,banter,,\n,,Rook,One\n,,Vega,Two\n#Off,banter,Rook,No\n,,,",
    );
    enter(&host, ["Rook", "Vega"])[0].send("banter");
    assert_eq!(host.heard(), ["One"]);
}

#[test]
fn a_cast_that_can_never_be_met_is_reported() {
    for (rows, cell) in [
        ("A,x,,any,.\n,,,any2,.", "D2"),
        ("A,x,who=“Al”,Em,.\n,,,Bo,.", "C2"),
        ("A,x,who=“Bo”,self,.\n,,,Bo,.", "D2"),
        ("A,x,any=“Em”,Em,.\n,,,any,.", "D3"),
        ("A,x,foe=missing,Em,.\n,,,{foe},.", "D3"),
        ("A,x,any.hp<1 any.hp>2,Em,.\n,,,any,.", "C2"),
    ] {
        let code = if cell.starts_with('C') { "contradiction" } else { "impossible-cast" };
        let found = found(&format!("conversation,concept,criteria,speaker,say\n{rows}"));
        assert!(
            matches!(&found[..], [it] if it.starts_with(code) && (code == "contradiction" || it.ends_with(cell))),
            "{rows}: {found:?}"
        );
    }
}

#[test]
fn a_conversation_that_is_always_beaten_is_reported_and_one_that_may_lack_its_cast_beats_nothing() {
    let check = |rows: &str| {
        found(&format!("conversation,concept,flags,speaker,say\nA,x,,Em,.\n,,,Bo,.\n{rows}"))
    };
    let beaten = ["always-beaten conversations.csv:A2"];
    assert_eq!(check("== rules\nname,concept,flags,response\nR,x,first,."), beaten);
    assert_eq!(check("B,x,first,Bo,.\n,,,Em,."), beaten);
    assert_eq!(check("B,x,first,Bo,.\n,,,Em,.\n,,,Al,."), NOTHING);
    assert_eq!(check("== rules\nname,who,concept,flags,response\nR,Em,x,last,."), NOTHING);
    assert_eq!(check("== rules\nname,concept,flags,effects\nR,x,first,converse A"), NOTHING);
}

#[test]
fn a_parts_or_an_actors_fact_is_checked_against_the_facts_sheet() {
    let check = |term: &str| {
        let facts = "== facts\nname,type\nfoe,actor\nhealth,number";
        let mut found = found(&format!(
            "conversation,concept,criteria,speaker,say\nA,x,{term},self,{{any}}\n,,,any,.\n,,,Moss,.\n{facts}"
        ));
        found.iter_mut().for_each(|it| *it = it.replace(" conversations.csv:C2", ""));
        found.join(" ")
    };
    assert_eq!(
        check(
            "any.health<3 Moss.health<3 foe.health<3 from.health<3 foe.distance<3 foe.foe.health>1"
        ),
        ""
    );
    assert_eq!(
        [check("any.helth<3"), check("Mos.health<3"), check("foe.health=“low”")],
        ["unknown-fact", "unknown-fact", "mixed-types"]
    );
}

#[test]
fn the_script_has_each_lines_own_speaker_and_every_speaker_for_a_shared_resume_line() {
    let sheet = "conversation,who,speaker,say,resume,id\nA,Em|Al,self,One,Anyway.,a1\n,,Bo,Two,,\n,,any,Three,So.,";
    let script = grs_import::script(&MemoryFolder(&[("conversations.csv", sheet)])).unwrap();
    let lines = script
        .lines
        .iter()
        .map(|it| format!("{} {}", Vec::from_iter(it.speaker_names()).join("/"), it.line.text));
    assert_eq!(
        Vec::from_iter(lines),
        ["Al/Em One", "Al/Bo/Em Anyway.", "Bo Two", "anyone Three", "anyone So."]
    );
    assert_eq!(script.lines[1].key, "a1.resume".into());
}

#[test]
fn a_stored_text_that_has_lost_a_row_is_refused() {
    let text = stored::encode(&database(&sheets(SOUP)));
    let cut =
        Vec::from_iter(text.split("\n\n").filter(|it| !it.starts_with("speech Vega"))).join("\n\n");
    assert!(stored::decode("", 1, &cut).unwrap_err().message.contains("do not match its lines"));
}
