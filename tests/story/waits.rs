//! Verbs that a talk or a conversation waits for.

use crate::*;

const GATE: &str = "== dialog\nnpc,node,say,option,effects,next,ends
    Em,start,Well?,,,,\n,,,Open,open_gate; give key,open,\n,,,Wave,wave,open,\n,open,There.,,,,yes
    Bo,start,Watch.,,open_gate,,\n,,,Bye,,,yes
    == verbs\nname,waits\nopen_gate,yes\nwave,\n== items\nid,name\nkey,Key
    == conversations\nconversation,concept,speaker,say,effects
    Lift,lift,Em,Heave!,open_gate\n,,Bo,It is up.,";

fn waiting() -> TestHost {
    let host = scene(GATE, &["Em", "Bo"]);
    play(&host, "Em", &["Open"]);
    host
}

#[test]
fn a_talk_and_the_rest_of_the_row_wait_for_the_verb() {
    let host = waiting();
    host.advance(60.0);
    assert!(host.story(|story| story.awaits_verb() && !story.advance()));
    assert_eq!((said(&host), host.items()), (vec![], "".into()));
    assert_eq!(host.finish_verbs(), 1);
    assert_eq!((said(&host), host.items()), (vec!["Em: There.".into()], "key:1".into()));
}

#[test]
fn a_verb_without_waits_holds_nothing() {
    let host = scene(GATE, &["Em"]);
    assert_eq!(play(&host, "Em", &["Wave"]), ["Em: Well?", "Em: There."]);
    assert_eq!(host.finish_verbs(), 0);
}

#[test]
fn a_line_plays_during_its_verb_and_its_options_come_afterwards() {
    let host = scene(GATE, &["Bo"]);
    host.talk("Bo").unwrap();
    assert_eq!(host.told(), ["talk Bo", "line: Watch."]);
    host.finish_verbs();
    assert_eq!(host.told(), ["options: Bye"]);
}

#[test]
fn a_save_made_meanwhile_goes_on_after_the_verb() {
    let (save, host) = (saved(&waiting()), scene(GATE, &["Em", "Bo"]));
    load(&host, &save);
    host.advance(0.0);
    assert_eq!((said(&host), host.items()), (vec!["Em: There.".into()], "key:1".into()));
    assert_eq!(host.performed.take(), NOTHING);
}

#[test]
fn a_verb_from_before_a_load_finishes_with_no_effect() {
    let host = scene(GATE, &["Em"]);
    let save = saved(&host);
    play(&host, "Em", &["Open"]);
    load(&host, &save);
    host.finish_verbs();
    assert_eq!((host.items(), is_talking(&host)), ("".into(), false));
}

#[test]
fn a_talk_that_is_ended_meanwhile_loses_nothing() {
    let host = waiting();
    host.story(|story| story.end_talk());
    assert!(host.talk("Em").unwrap_err().contains("still waiting for `open_gate`"));
    host.finish_verbs();
    assert_eq!((host.items(), host.talk("Em")), ("key:1".into(), Ok(())));
}

#[test]
fn a_conversation_waits_for_the_verb() {
    let host = scene(GATE, &["Em", "Bo"]);
    assert!(host.with_id("Em").send("lift"));
    host.advance(60.0);
    assert_eq!(said(&host), ["Em: Heave!"]);
    let save = saved(&host);
    host.finish_verbs();
    host.advance(5.0);
    assert_eq!(said(&host), ["Bo: It is up."]);
    load(&host, &save);
    host.advance(5.0);
    assert_eq!((said(&host), host.performed.take().len()), (vec!["Bo: It is up.".into()], 1));
}

#[test]
fn the_game_ends_a_talk_by_killing_its_npc_meanwhile() {
    let host = waiting();
    host.story(|story| story.kill(&"Em".into(), &"shot".into(), true)).unwrap();
    assert!(!is_talking(&host));
    host.finish_verbs();
    assert_eq!((said(&host), host.items()), (vec![], "key:1".into()));
}

#[test]
fn a_spoken_option_and_its_reply_play_while_their_verb_runs() {
    let sheets = "== dialog\nnpc,node,say,option,reply,flags,effects,next
        Em,start,,Open up.,Stand back.,spoken,open_gate,two\n,two,There.,,,,,\n== verbs\nname,waits\nopen_gate,yes";
    let host = scene(sheets, &["Em"]);
    assert_eq!(play(&host, "Em", &["Open up."]), ["Ann: Open up.", "Em: Stand back."]);
    host.finish_verbs();
    assert_eq!(said(&host), ["Em: There."]);
}
