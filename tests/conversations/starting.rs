//! Starting and stopping a conversation by its name.

use grs_tests::facts;

use super::*;

fn start(host: &TestHost, name: &str, facts: grs_tests::Facts) -> bool {
    host.runtime.start_conversation(host, &name.into(), facts)
}

#[test]
fn a_script_starts_one_whatever_its_concept_but_not_whatever_its_criteria_or_cast() {
    let host = game(&with_cell(&with_cell(SOUP, "criteria", "hungry=1"), "flags", "norepeat"));
    let [rook] = enter(&host, ["Rook"]);
    assert!(!start(&host, "Soup", facts! { hungry: 1 }));
    enter(&host, ["Vega"]);
    assert!(!start(&host, "Soup", facts! {}) && start(&host, "soup", facts! { hungry: 1 }));
    assert!(!start(&host, "Soup", facts! { hungry: 1 }) && !rook.send("look"));
    assert_eq!(
        (host.heard().join(""), host.last().concept.as_str()),
        ("Who had the soup?".into(), "banter")
    );
    host.advance(10.0);
    assert!(!start(&host, "Soup", facts! { hungry: 1 }) && !start(&host, "Soop", facts! {}));
    assert_eq!(
        host.problems.take(),
        ["no loaded sheet has the conversation `Soop`. Did you mean `Soup`?"]
    );
}

#[test]
fn one_with_no_concept_starts_only_by_its_name_and_who_says_who_self_is() {
    let host = game("conversation,speaker,say\nRow,self,I am {who}\n,any,I am {who}");
    let [rook, _] = enter(&host, ["Rook", "Vega"]);
    assert_eq!(rook.reply("sigh"), "Sigh.");
    for (facts, expected) in [
        (facts! {}, ["I am Rook", "I am Vega"]),
        (facts! { who: "Vega" }, ["I am Vega", "I am Rook"]),
    ] {
        assert!(start(&host, "Row", facts));
        host.advance(10.0);
        assert_eq!(host.heard(), expected);
    }
}

#[test]
fn stopping_ends_one_that_runs_or_waits() {
    for is_waiting in [false, true] {
        let host = game(SOUP);
        let [rook, _] = enter(&host, ["Rook", "Vega"]);
        rook.send("banter");
        is_waiting.then(|| rook.stop());
        (0..2).for_each(|_| host.engine(|engine| engine.stop_conversation(&"Soup".into())));
        host.advance(20.0);
        let log = events(&host);
        assert_eq!(
            (log.len(), &*log[2], log.last().unwrap().as_str()),
            (4 + usize::from(is_waiting), "0 cut Who had the soup?", "0 Soup is lost")
        );
        assert!(!rook.is_busy());
    }
}

const CUES: &str = "conversation,speaker,say,delay,effects
    First,self,One of {thing},1,
    ,Vega,Two,1,converse Second
    Second,Vega,Three,1,
    ,Rook,Four of {thing},1,
    == more rules
    name,concept,response,delay,effects
    Quiet,quiet,,,converse First
    Loud,loud,Listen!,1,converse First";

#[test]
fn the_effect_converse_starts_one_as_soon_as_its_cast_has_finished_speaking() {
    let host = game(CUES);
    let [_, rook] = enter(&host, ["Vega", "Rook"]);
    rook.send_with("quiet", facts! { thing: "soup" });
    assert_eq!(events(&host), ["0 First starts", "0 Rook: One of soup"]);
    host.advance(10.0);
    assert_eq!(
        events(&host)[1..5],
        [
            "2.25 First completes",
            "2.25 Second starts",
            "2.25 Vega: Three",
            "3.5 Rook: Four of soup"
        ]
    );
    rook.send_with("loud", facts! { thing: "tea" });
    let save = saved(&host);
    host.advance(1.0);
    assert_eq!(events(&host), ["10 Rook: Listen!", "11 First starts", "11 Rook: One of tea"]);

    let host = game(CUES);
    load(&host, &save);
    enter(&host, ["Vega", "Rook"]);
    host.advance(1.0);
    assert_eq!(lines(&host), ["Rook: Listen!", "Rook: One of tea"]);
}

#[test]
fn conversations_that_start_each_other_with_no_time_between_are_dropped_as_a_loop() {
    for cells in ["converse Row,", ",self banter"] {
        let host = game(&format!(
            "conversation,concept,speaker,say,delay,gap,effects,then\nRow,banter,Rook,One,0,0,,\n,,Vega,Two,0,0,{cells}"
        ));
        let [rook, _] = enter(&host, ["Rook", "Vega"]);
        rook.send("banter");
        run(&host, 1.0);
        assert!(host.dropped_loop().contains("`Row`"));
        assert!(!host.engine(|engine| engine.has_conversations()) && !rook.is_busy(), "{cells}");
    }
}

#[test]
fn the_effect_converse_waits_for_one_who_is_out_of_reach() {
    let host = game(CUES);
    let [vega, rook] = enter(&host, ["Vega", "Rook"]).map(|it| it.at(0.0));
    vega.at(50.0);
    rook.send_with("quiet", facts! { thing: "soup" });
    run(&host, 5.0);
    vega.at(1.0);
    run(&host, 0.5);
    assert_eq!(events(&host), ["5 First starts", "5 Rook: One of soup"]);
}

#[test]
fn the_effect_converse_never_cuts_its_own_line_off() {
    let host = game(
        "conversation,concept,speaker,say,delay,effects
        First,banter,Rook,One,1,
        ,,Vega,Two,1,converse Urgent
        Urgent,hit,Rook,Three,1,",
    );
    enter(&host, ["Rook", "Vega"])[0].send("banter");
    run(&host, 10.0);
    let expected = ["2.25 First completes", "2.25 Urgent starts", "2.25 Rook: Three"];
    assert_eq!(events(&host)[3..6], expected);
}
