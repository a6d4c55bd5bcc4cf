//! Tests what a rule does as it fires.

use grs_core::{StoreId, Value};
use grs_tests::{TestHost, compile, facts, places};

use crate::{NOTHING, is_near};

const GROUPS: &str = "== responses
    name,flags,responsetype,response,delay,odds,then
    Point,,anim,point,1,,bo pointed
    Say,,,say,3,,bo said
    Nod,,anim,nod,,,
    Once,norepeat,,once,1,,
    Never,norepeat,,never,1,0,
    Coin,,,heads,1,50,
    Die,,,six,1,50,
    Count,sequential,,1,1,,
    ,,,2,1,,
    Seen,,log,seen,,,
    Hit,,,hit,1,,
    == concepts
    name,priority
    hit,1";

fn stage_with(responses: &str) -> TestHost {
    TestHost::new(&format!(
        "name,concept,responses,applyworld\nR,go,{responses},fired:++1\nS,pointed|said,Seen,\nH,hit,Hit,\n{GROUPS}"
    ))
}

#[test]
fn one_response_from_each_group_starts_in_order_and_ends_by_itself() {
    let host = stage_with("Nod Say Point");
    let em = host.actor("em");
    host.actor("bo");
    em.send("go");
    assert_eq!(host.log(), ["0 em: nod", "0 em: say", "0 em: point", "0 end nod"]);
    host.advance(2.0);
    assert_eq!(host.log(), ["1 end point", "1 bo: seen", "1 end seen"]);
    assert!(em.is_busy());
    host.advance(1.0);
    assert_eq!(host.log(), ["3 end say", "3 bo: seen", "3 end seen"]);
    assert!(!em.is_busy());
}

#[test]
fn an_interruption_cuts_only_the_responses_still_playing() {
    let host = stage_with("Point Say");
    let em = host.actor("em");
    host.actor("bo");
    em.send("go");
    host.advance(2.0);
    host.log();
    em.send("hit");
    host.advance(10.0);
    assert_eq!(host.log(), ["2 cut say", "2 em: hit", "3 end hit"]);
}

#[test]
fn a_rule_needs_every_group_to_have_a_response() {
    let host = stage_with("Count Once");
    assert_eq!(host.actor("em").replies("go", 3), "1+once--");
    assert_eq!(host.world_fact("fired"), Some(Value::Int(1)));
}

#[test]
fn a_group_listed_twice_gives_two_responses_while_it_has_them() {
    assert_eq!(stage_with("Count Count").actor("em").reply("go"), "1+2");
    assert_eq!(stage_with("Once Once").actor("em").reply("go"), "once");
}

#[test]
fn each_group_rolls_for_itself_and_the_rule_fires_if_any_is_sent() {
    assert_eq!(stage_with("Never Count").actor("em").replies("go", 2), "12");
    let host = stage_with("Coin Die");
    let em = host.actor("em");
    let replies: Vec<String> = (0..2000).map(|_| em.reply("go")).collect();
    let count = |text: &str| replies.iter().filter(|reply| *reply == text).count();
    for outcome in ["", "heads", "six", "heads+six"] {
        assert!(is_near(count(outcome), 2000, 0.25), "{outcome}");
    }
    assert_eq!(host.world_fact("fired"), Some(Value::Int(2000 - count("") as i64)));
}

#[test]
fn a_rule_with_no_responses_writes_memory_and_masks_weaker_rules() {
    let host = TestHost::new(
        "name,concept,criteria,applyactor,response\nHush,hi,sneaking=1,hushed:1,\nHi,hi,,,Hi",
    );
    let em = host.actor("em");
    assert!(em.send_with("hi", facts! { sneaking: 1 }));
    assert_eq!((host.log(), em.is_busy()), (vec![], false));
    assert_eq!(em.fact("hushed"), Some(Value::Int(1)));
}

#[test]
fn norepeat_and_cooldown_are_shared_unless_peractor() {
    let host = TestHost::new(
        "name,concept,flags,cooldown,response
         A,once,norepeat,,a\nB,each,norepeat peractor,,b\nC,cool,,5,c\nD,own,peractor,5,d",
    );
    let (em, bo) = (host.actor("em"), host.actor("bo"));
    let round = || ["once", "each", "cool", "own"].map(|it| em.replies(it, 2) + &bo.replies(it, 2));
    assert_eq!(round(), ["a---", "b-b-", "c---", "d-d-"]);
    host.advance(5.0);
    assert_eq!(round(), ["----", "----", "c---", "d-d-"]);
}

#[test]
fn every_form_of_write() {
    let host = TestHost::new(
        "name,concept,applyactor,applyworld
         A,go,met:1 mood:“very angry” seen:++1 gold:--5 prey:missing at=2.5 low:-5 on:true url:“a:b=c”,seen:++0.5",
    );
    let em = host.actor("em").knowing(facts! { gold: 20, prey: "deer" });
    em.send("go");
    em.send("go");
    let expected = facts! { at: 2.5, gold: 10, low: -5, met: 1, mood: "very angry", on: true, seen: 2, url: "a:b=c" };
    assert_eq!(host.engine(|engine| engine.stored_facts(em.store())), expected);
    assert_eq!(host.world_fact("seen"), Some(Value::Float(1.0)));
}

#[test]
fn a_counter_starts_from_its_own_dictionary_and_from_0() {
    let host = TestHost::new("name,concept,applyactor\nA,go,n:++1 word:--2");
    host.set(StoreId::DEFAULT_WORLD, facts! { n: 10 });
    let em = host.actor("em").knowing(facts! { word: "7" });
    em.send_with("go", facts! { n: 20 });
    assert_eq!([em.fact("n"), em.fact("word")], [Some(Value::Int(1)), Some(Value::Int(-2))]);
    assert!(host.problems.take()[0].contains("`word`, which held text"));
}

#[test]
fn a_lifetime_runs_from_the_latest_write() {
    let host =
        TestHost::new("name,concept,applyactor\nA,timed,alert=1:30 n:++1:30\nB,lasting,alert:2");
    let em = host.actor("em");
    em.send("timed");
    host.advance(20.0);
    em.send("timed");
    host.advance(29.999);
    assert_eq!([em.fact("alert"), em.fact("n")], [Some(Value::Int(1)), Some(Value::Int(2))]);
    host.advance(0.001);
    assert_eq!([em.fact("alert"), em.fact("n")], [None, None]);
    em.send("timed");
    em.send("lasting");
    host.advance(100.0);
    assert_eq!(em.fact("alert"), Some(Value::Int(2)));
}

#[test]
fn writes_and_flags_are_checked() {
    for write in ["met", "met:", "n:++", "n:++x", "a:1:2:3", "a:missing:5", "a:“open", "a:b$"] {
        let compiled = compile(&format!("name,applyactor\nA,{write}"));
        assert_eq!(places(&compiled), ["bad-apply rules.csv:B2"], "{write}");
    }
    assert_eq!(places(&compile("name,applyworld\nA,a:1:soon")), ["bad-number rules.csv:B2"]);
    assert_eq!(places(&compile("name,applyworld\nA,mood:angry")), ["unquoted-text rules.csv:B2"]);
    for flags in ["norepat", "first last", "sequential"] {
        let compiled = compile(&format!("name,who,flags\nA,em,{flags}"));
        assert_eq!(places(&compiled), ["bad-flag rules.csv:C2"], "{flags}");
    }
    assert_eq!(places(&compile("name,who,flags\nA,em,peractor")), ["ignored-flag rules.csv:C2"]);
    assert_eq!(places(&compile("name,who,flags\nA,em,NoRepeat FIRST")), NOTHING);
}
