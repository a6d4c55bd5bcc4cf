//! Tests the follow-ups of the `then` column.

use grs_core::{ActorProfile, Value};
use grs_tests::{TestHost, compile, facts, places};

use crate::is_near;

fn host(then: &str) -> TestHost {
    TestHost::new(&format!(
        "name,who,concept,criteria,flags,applyactor,response,delay,then
         Ask,,ask,,,,ask,2,{then}
         Reply,,reply,,,replied:1,{{who}},1,
         Keen,,reply,keen=1,norepeat peractor,replied:1,keen {{who}},1,
         Back,,bounce,,,,bounce,1,from reply
         Echo,,echo,,,,{{n}} {{word}},1,
         Hit,,hit,,,,hit,1,
         Long,,long,,,,long,3,
         Patient,,patient,,,,patient,1,
         == concepts\nname,priority,wait\nhit,1,\npatient,,5"
    ))
}

/// Returns the lines that are heard after em's question.
fn answers(host: &TestHost, em: grs_tests::Actor) -> Vec<String> {
    em.send("ask");
    host.heard();
    host.advance(20.0);
    host.heard()
}

#[test]
fn a_follow_up_is_sent_its_seconds_after_the_response_ends() {
    let host = host("self reply 1.5");
    host.actor("em").send("ask");
    host.advance(4.0);
    assert_eq!(host.log(), ["0 em: ask", "2 end ask", "3.5 em: em"]);
}

#[test]
fn a_follow_up_carries_facts() {
    for then in ["self echo n:3 word:“a b”", "SELF echo 1 n=3 word=“a b”"] {
        let host = host(then);
        assert_eq!(answers(&host, host.actor("em")), ["3 a b"]);
    }
}

#[test]
fn an_interrupted_line_gets_no_reply() {
    let host = host("bo reply");
    let em = host.actor("em");
    host.actor("bo");
    em.send("ask");
    em.send("hit");
    host.advance(10.0);
    em.send("ask");
    em.stop();
    host.advance(10.0);
    assert_eq!(host.heard(), ["ask", "hit", "ask"]);
}

#[test]
fn a_follow_up_is_cancelled_when_its_speaker_leaves() {
    for leaves_at in [1.0, 2.2, 2.8] {
        let host = host("bo patient 0.5");
        let em = host.actor("em");
        em.send("ask");
        host.actor("bo").send("long");
        host.advance(leaves_at);
        em.remove();
        host.advance(10.0);
        assert_eq!(host.heard(), ["ask", "long"], "{leaves_at}");
    }
}

#[test]
fn a_follow_up_to_a_busy_actor_waits_only_if_its_concept_does() {
    for (then, expected) in [("bo patient", vec!["patient"]), ("bo reply", vec![])] {
        let host = host(then);
        host.actor("bo").send("long");
        assert_eq!(answers(&host, host.actor("em")), expected);
    }
}

#[test]
fn a_response_of_0_seconds_finishes_at_once_but_its_follow_up_needs_the_clock() {
    let host = TestHost::new("name,concept,response,delay,then\nA,a,a,0,self b\nB,b,b,0,");
    host.actor("em").send("a");
    assert_eq!(host.log(), ["0 em: a", "0 end a"]);
    host.advance(0.0);
    assert_eq!(host.log(), ["0 em: b", "0 end b"]);
}

#[test]
fn from_is_the_actor_whose_follow_up_was_answered() {
    let host = host("bo bounce");
    host.actor("em").at(0.0).knowing(facts! { keen: 1 });
    let bo = host.actor("bo").at(1.0);
    assert_eq!(answers(&host, host.actor("em").at(500.0)), ["bounce", "em"]);
    bo.send("bounce");
    host.advance(10.0);
    assert_eq!(host.heard(), ["bounce"], "nobody asked this time");
}

#[test]
fn a_name_reaches_the_nearest_namesake_at_any_distance() {
    let host = host("guard reply");
    let guards = [900.0, -500.0, 700.0].map(|x| host.actor("guard").at(x));
    answers(&host, host.actor("em").at(0.0));
    assert_eq!(guards.map(|guard| guard.fact("replied").is_some()), [false, true, false]);
    answers(&host, guards[0]);
    assert_eq!(guards.map(|guard| guard.fact("replied").is_some()), [false, true, true]);
}

#[test]
fn a_speaker_may_name_itself_and_an_absent_actor_says_nothing() {
    for (then, expected) in [("em reply", vec!["em"]), ("nobody reply", vec![])] {
        let host = host(then);
        assert_eq!(answers(&host, host.actor("em")), expected);
    }
}

#[test]
fn any_plays_only_the_best_answer_and_the_losers_use_up_nothing() {
    let host = host("any reply");
    let em = host.actor("em").at(0.0).knowing(facts! { keen: 1 });
    let plain = host.actor("plain").at(1.0);
    for name in ["bo", "al"] {
        host.actor(name).at(9.0).knowing(facts! { keen: 1 });
    }
    host.actor("far").at(11.0).knowing(facts! { keen: 1 });
    let mut heard = [answers(&host, em), answers(&host, em)].concat();
    heard.sort();
    assert_eq!(heard, ["keen al", "keen bo"]);
    assert_eq!(plain.fact("replied"), None);
}

#[test]
fn any_passes_over_actors_that_could_not_take_the_query() {
    let host = host("any reply");
    host.actor("busy").knowing(facts! { keen: 1 }).send("long");
    let free = host.actor("free");
    assert_eq!(answers(&host, host.actor("em")), ["free"]);
    assert_eq!(free.fact("replied"), Some(Value::Int(1)));
}

#[test]
fn any_chooses_evenly_among_equal_answers() {
    let host = host("any reply");
    let [_, em, _, _] = ["a", "em", "b", "c"].map(|name| host.actor(name));
    let heard: String = (0..900).flat_map(|_| answers(&host, em)).collect();
    assert!(['a', 'b', 'c'].iter().all(|&who| is_near(heard.matches(who).count(), 900, 1.0 / 3.0)));
}

#[test]
fn all_asks_every_other_nearby_actor_nearest_first() {
    let host = host("all reply");
    for (name, x) in [("mid", 5.0), ("far", 50.0), ("near", -1.0)] {
        host.actor(name).at(x);
    }
    host.actor("nowhere");
    assert_eq!(answers(&host, host.actor("em").at(0.0)), ["nowhere", "near", "mid"]);
    let loud = host.actor_with(ActorProfile { nearby_radius: 60.0, ..ActorProfile::named("loud") });
    assert_eq!(answers(&host, loud.at(100.0)), ["nowhere", "far"]);
}

#[test]
fn one_long_step_equals_many_short_ones() {
    let run = |steps: u32| {
        let host = TestHost::new(
            "name,concept,criteria,applyworld,response,delay,then
             A,a,,n:++1:2.5,a{n},0.7,any a 0.1\n,,,,b,1.3,any a\nC,a,randomnum<30,,c,0.25,any a 0.05",
        );
        ["em", "bo", "al"].map(|name| host.actor(name))[0].send("a");
        (0..steps).for_each(|_| host.advance(60.0 / f64::from(steps)));
        (host.log(), host.engine(|engine| engine.clock().seconds()))
    };
    let whole = run(1);
    assert!(whole.0.len() > 100 && whole.1 == 60.0);
    assert_eq!(run(3600), whole);
    assert_eq!(run(7), whole);
}

#[test]
fn a_then_that_does_not_parse_is_an_error() {
    for then in ["any", "Old Tom hello", "any a 1 2", "any a n:++1", "any a n:1:5", "any a n:"] {
        let compiled = compile(&format!("name,who,response,then\nA,em,a,{then}"));
        assert_eq!(places(&compiled), ["bad-then rules.csv:D2"], "{then}");
    }
    assert_eq!(
        places(&compile("name,who,response,then\nA,em,a,any a -1")),
        ["bad-number rules.csv:D2"]
    );
}

#[test]
fn any_is_one_query_with_one_randomnum() {
    let host =
        TestHost::new("name,concept,criteria,response,then\nA,ask,,ask,any b\nB,b,randomnum<10,b,");
    let crowd: Vec<_> = (0..20).map(|_| host.actor("guard")).collect();
    assert!(is_near((0..1000).flat_map(|_| answers(&host, crowd[0])).count(), 1000, 0.1));
}
