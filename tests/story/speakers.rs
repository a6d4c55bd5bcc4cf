//! Talks with several speakers, and those who chip in.

use grs_core::StoreId;
use grs_tests::{all_places, compile, facts, places};

use crate::*;

const FERRY: &str = "== dialog\nnpc,node,criteria,speaker,say,option,locked,effects,next
    Gus,start,,,Nobody crosses after dark.,,,,
    ,,,Lise,He says that to everyone.,,,,
    ,,Lise.debt>0,Gus,And you still owe me.,,,,
    ,,has.coin>={= fare * 2},,,Double the fare?,You are short.,take coin {= fare * 2},Ferry:board
    ,,,,,Tomorrow then.,,,
    Ferry,board,,,All aboard.,,,,
    == items\nid,name\ncoin,Coin";

fn ferry(others: &[&str]) -> TestHost {
    let host = scene(FERRY, others);
    host.set(StoreId::DEFAULT_WORLD, facts! { fare: 3 });
    host
}

#[test]
fn rows_with_a_speaker_are_said_in_order_by_their_own_actors() {
    let host = ferry(&["Gus", "Lise", "Ferry"]);
    host.with_id("Lise").knowing(facts! { debt: 2 });
    give(&host, "coin", 7);
    assert_eq!(
        play(&host, "Gus", &["Double the fare?"]),
        [
            "Gus: Nobody crosses after dark.",
            "Lise: He says that to everyone.",
            "Gus: And you still owe me.",
            "Ferry: All aboard."
        ]
    );
    assert_eq!((host.items(), is_talking(&host)), ("coin:1".into(), false));
    assert_eq!(host.problems.take(), NOTHING);
}

#[test]
fn criteria_skip_only_their_own_row_and_the_options_come_with_the_last_line() {
    let host = ferry(&["Gus", "Lise", "Ferry"]);
    host.talk("Gus").unwrap();
    assert_eq!(host.told(), ["talk Gus", "line: Nobody crosses after dark."]);
    host.story(|story| story.advance());
    assert_eq!(
        host.told(),
        [
            "line: He says that to everyone.",
            "options: Double the fare? [You are short.] | Tomorrow then."
        ]
    );
}

#[test]
fn the_row_of_a_speaker_who_is_absent_or_dead_is_skipped() {
    let (absent, dead) = (ferry(&["Gus"]), ferry(&["Gus", "Lise"]));
    dead.story(|story| story.kill(&"Lise".into(), &"drowned".into(), false)).unwrap();
    for host in [absent, dead] {
        assert_eq!(play(&host, "Gus", &[]), ["Gus: Nobody crosses after dark."]);
        assert_eq!((host.options().len(), host.problems.take()), (2, vec![]));
    }
}

#[test]
fn rows_without_a_speaker_compete_and_each_has_its_own_followers() {
    let sheets = "== dialog\nnpc,node,criteria,speaker,say
        Gus,start,,,Evening.\n,,,from,Evening to you.\n,,storm=true,,Get inside!\n,,,Lise,\"Run, {from}!\"";
    let host = scene(sheets, &["Gus", "Lise"]);
    assert_eq!(play(&host, "Gus", &[]), ["Gus: Evening.", "Ann: Evening to you."]);
    host.set(StoreId::DEFAULT_WORLD, facts! { storm: true });
    assert_eq!(play(&host, "Gus", &[]), ["Gus: Get inside!", "Lise: Run, Ann!"]);
}

#[test]
fn a_node_may_open_with_a_speaker_whose_facts_and_writes_are_its_own() {
    let sheets = "== dialog\nnpc,node,criteria,speaker,say,applyactor,next
        Gus,start,met=missing,Lise,I am {who}.,met:1,\n,,,Gus,Quiet.,,two\n,two,,Lise,Sorry.,,";
    let host = scene(sheets, &["Gus", "Lise"]);
    assert_eq!(play(&host, "Gus", &[]), ["Lise: I am Lise.", "Gus: Quiet.", "Lise: Sorry."]);
    assert_eq!(play(&host, "Gus", &[]), ["Gus: Quiet.", "Lise: Sorry."]);
    assert_eq!(host.with_id("Gus").fact("met"), None);
}

#[test]
fn nobodys_absence_ends_a_story_early() {
    let sheets = "== dialog\nnpc,node,speaker,say,next
        Gus,start,Gus,Well?,\n,,Lise,Go on.,two\n,two,,Off we go.,";
    assert_eq!(play(&scene(sheets, &["Gus"]), "Gus", &[]), ["Gus: Well?", "Gus: Off we go."]);
}

#[test]
fn a_speaker_on_an_options_row_says_its_reply() {
    let sheets = "== dialog\nnpc,node,speaker,say,option,reply,ends
        Gus,start,,Well?,,,\n,,Lise,,Go,Leave it to {who}.,yes";
    assert_eq!(
        play(&scene(sheets, &["Gus", "Lise"]), "Gus", &["Go"]),
        ["Gus: Well?", "Lise: Leave it to Lise."]
    );
    assert_eq!(play(&scene(sheets, &["Gus"]), "Gus", &["Go"]), ["Gus: Well?"]);
}

const CHIPPING_IN: &str = "name,who,concept,criteria,response,then
    Scoff,Lise,price,,Robbery!,from huff\nHuff,Gus,huff,,Swim then.,\nGasp,,boast,,Ooh.,\nIdle,,idle,,Nice day.,
    == dialog\nnpc,node,say,option,reply,then,next,ends
    Gus,start,Ten coins.,,,any price,menu,
    ,menu,Well?,,,,,\n,,,Boast,I rowed the sea.,all boast 2,,\n,,,Bye,,,,yes";

#[test]
fn a_follow_up_lets_a_bystander_chip_in_before_the_talk_goes_on() {
    let host = scene(CHIPPING_IN, &["Gus", "Lise"]);
    assert_eq!(
        play(&host, "Gus", &[]),
        ["Gus: Ten coins.", "Lise: Robbery!", "Gus: Swim then.", "Gus: Well?"]
    );
    assert!(host.told().contains(&"line: Robbery!".into()));
    host.choose("Boast");
    host.story(|story| story.advance());
    host.advance(1.9);
    assert_eq!((said(&host), host.options()), (vec!["Gus: I rowed the sea.".into()], vec![]));
    host.advance(0.2);
    host.listen();
    assert_eq!(said(&host), ["Ann: Ooh.", "Lise: Ooh."]);
    assert_eq!(host.options(), ["Boast", "Bye"]);
    assert_eq!(play(&scene(CHIPPING_IN, &["Gus"]), "Gus", &[]), ["Gus: Ten coins.", "Gus: Well?"]);
}

#[test]
fn a_talk_holds_its_speakers_talk_groups_between_its_lines_too() {
    let host = TestHost::new(&format!("name,concept,response\nIdle,idle,Nice day.\n{FERRY}"));
    let [_, _, friend, stranger] = [("Gus", ""), ("Lise", "crew"), ("Mo", "crew"), ("Ned", "town")]
        .map(|(name, group)| host.actor_in(name, group));
    cast(&host, 1, &[]);
    assert!(friend.send("idle"));
    host.talk("Gus").unwrap();
    assert!(host.log().contains(&"0 cut Nice day.".into()));
    for _ in 0..2 {
        assert!(!friend.send("idle") && !host.with_id("Lise").send("idle"));
        assert_eq!(stranger.reply("idle"), "Nice day.");
        host.listen();
    }
    host.story(|story| story.end_talk());
    assert!(friend.send("idle"));
}

#[test]
fn a_speaker_who_leaves_in_the_middle_of_a_line_does_not_stall_the_talk() {
    let host = ferry(&["Gus", "Lise"]);
    host.begin_story(grs_story::Settings {
        party: vec![host.with_id("Ann").id],
        ..Default::default()
    });
    host.with_id("Lise").knowing(facts! { debt: 1 });
    host.talk("Gus").unwrap();
    host.story(|story| story.advance());
    host.with_id("Lise").remove();
    host.advance(30.0);
    assert_eq!(host.options(), ["Double the fare?", "Tomorrow then."]);
}

#[test]
fn cells_for_speakers_that_make_no_sense_are_reported() {
    let check = |rows: &str| {
        places(&compile(&format!(
            "== dialog\nnpc,node,criteria,speaker,say,option,flags,next,ends\n{rows}"
        )))
    };
    assert_eq!(check("Gus,start,,any,Hi.,,,,"), ["bad-name dialog.csv:D2"]);
    assert_eq!(check("Gus,start,,Lise,Hi.,,first,,"), ["ignored-flag dialog.csv:G2"]);
    assert_eq!(check("Gus,start,,,Hi.,,,,\n,,,Lise,,Bye,,,yes"), ["suspect-cell dialog.csv:D3"]);
    assert_eq!(
        check("Gus,start,,Gus,Hi.,,,,yes\n,,,Lise,Never said.,,,,"),
        ["unreachable dialog.csv:E3"]
    );
    assert_eq!(
        all_places(&compile(&FERRY.replace("Tomorrow then.,,,", "Fine.,,,Ferry:board"))),
        NOTHING
    );
}
