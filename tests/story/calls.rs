//! Jumps and calls, within one npc's dialog and between npcs.

use grs_tests::{compile, places};

use crate::*;

const INN: &str = "== dialog\nnpc,node,say,option,reply,effects,call,next,ends
    Em,start,Yes?,,,,,,
    ,,,News,,,Crier:news,after,
    ,,,Wares,Look.,,shop,,
    ,,,Cook,Ask him.,,,kitchen,
    ,,,Ticket,Good luck.,take coin,Crier:news,prize,
    ,,,Bye,,,,,yes
    ,after,That is all.,,,,,,yes
    ,shop,Buy?,,,,,,\n,,,Bun,Here.,give bun,,,\n,,,Done,,,,,yes
    ,prize,Yours.,,,give bun,,,yes
    Crier,news,Hear ye!,,,,weather,,yes\n,weather,Rain.,,,gain reports 1,,,
    Cook,kitchen,What?,,,,,,\n,,,Back,,,,Em:start,
    == items\nid,name\nbun,Bun\ncoin,Coin";
const STAFF: [&str; 3] = ["Em", "Crier", "Cook"];

#[test]
fn a_talk_goes_on_in_another_npcs_dialog_by_its_name_or_by_a_node_that_only_it_has() {
    let host = scene(INN, &STAFF);
    assert_eq!(play(&host, "Em", &["Cook"]), ["Em: Yes?", "Em: Ask him.", "Cook: What?"]);
    assert_eq!(host.story(|story| story.talking_to()), Some(host.with_id("Cook").id));
    reload(&host);
    host.choose("Back");
    host.choose("Bye");
    assert_eq!(
        (said(&host).pop(), host.told().pop()),
        (Some("Em: Yes?".into()), Some("end Em".into()))
    );
}

#[test]
fn a_call_is_played_first_and_comes_back_to_its_rows_next() {
    let host = scene(INN, &STAFF);
    assert_eq!(
        play(&host, "Em", &["News"]),
        ["Em: Yes?", "Crier: Hear ye!", "Crier: Rain.", "Em: That is all."]
    );
    assert!(!is_talking(&host));
}

#[test]
fn a_called_menu_ends_back_at_the_callers_options() {
    let host = scene(INN, &STAFF);
    play(&host, "Em", &["Wares", "Bun"]);
    reload(&host);
    host.choose("Bun");
    host.choose("Done");
    assert_eq!((host.items(), host.options().len()), ("bun:2".into(), 5));
}

#[test]
fn a_call_to_an_absent_npc_is_skipped_and_a_jump_to_one_is_reported() {
    let host = scene(INN, &["Em"]);
    assert_eq!(play(&host, "Em", &["News"]), ["Em: Yes?", "Em: That is all."]);
    assert_eq!(host.problems.take(), NOTHING);
    assert_eq!(play(&host, "Em", &["Cook"]), ["Em: Yes?", "Em: Ask him."]);
    assert!(
        !is_talking(&host) && host.problems.take()[0].contains("Cook, who is not in the scene")
    );
}

#[test]
fn a_paid_path_that_is_cut_short_inside_a_call_gives_everything_once() {
    for lines in 0..4 {
        let host = scene(INN, &STAFF);
        give(&host, "coin", 1);
        host.talk("Em").unwrap();
        host.choose("Ticket");
        (0..lines).for_each(|_| _ = host.story(|story| story.advance()));
        host.story(|story| story.end_talk());
        let reports = numbers(&[host.with_id("Crier")], "reports");
        assert_eq!((host.items(), reports), ("bun:1".into(), vec![1]), "{lines}");
    }
}

#[test]
fn a_called_npc_who_is_killed_still_gives_what_was_paid_for() {
    let host = scene(INN, &STAFF);
    give(&host, "coin", 1);
    host.talk("Em").unwrap();
    host.choose("Ticket");
    host.story(|story| story.advance());
    host.story(|story| story.kill(&"Crier".into(), &"shot".into(), true)).unwrap();
    let reports = numbers(&[host.with_id("Crier")], "reports");
    assert_eq!((host.items(), reports, is_talking(&host)), ("bun:1".into(), vec![1], false));
}

#[test]
fn a_node_that_calls_itself_is_stopped_with_a_warning() {
    let sheets = "== dialog\nnpc,node,criteria,say,call,ends\nEm,start,,Again.,start,yes";
    let host = scene(sheets, &["Em"]);
    assert_eq!(play(&host, "Em", &[]).len(), grs_story::MOST_NESTED_CALLS + 1);
    assert!(!is_talking(&host) && host.problems.take()[0].contains("calls may lie at most"));
}

#[test]
fn a_node_that_cannot_be_found_is_an_error_that_says_what_to_write() {
    let check = |next: &str| {
        compile(&format!(
            "== dialog\nnpc,node,say,call\nEm,start,Hi.,{next}\nBo,menu,A.,\nCy,menu,B.,"
        ))
    };
    assert_eq!(places(&check("Bo:menu")), NOTHING);
    assert_eq!(places(&check("Boo:menu")), ["unknown-character dialog.csv:D2"]);
    assert_eq!(places(&check("Bo:manu")), ["unknown-node dialog.csv:D2"]);
    assert!(check("Bo.menu").diagnostics[0].to_string().contains("write `Bo:menu`"));
    let shared = check("menu");
    assert_eq!(places(&shared), ["unknown-node dialog.csv:D2"]);
    assert!(shared.diagnostics[0].to_string().contains("`Bo:menu`"));
}
