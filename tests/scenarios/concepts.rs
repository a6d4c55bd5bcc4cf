//! Tests priorities, cooldowns, waiting and talk groups.

use grs_core::{ActorProfile, Idle, Outcome, StoreId, Time};
use grs_tests::{TestHost, compile, facts, places};

use crate::NOTHING;

const SHEETS: &str = "name,concept,criteria,response,delay,odds
    Low,low,,low,5,
    Plain,plain,,plain,5,
    High,high,can!=0,high,5,
    Unlucky,unlucky,,unlucky,5,0
    Mutter,mutter,,mutter,5,
    Rare,rare,,rare,1,
    Patient,patient,,patient {n},1,
    Urgent,urgent,can!=0,urgent,1,
    Shout,shout,,shout,5,
    Silent,silent,,,,
    == concepts
    name,priority,cooldown,wait
    low,-1,,
    high,5,,
    unlucky,5,,
    silent,5,10,
    shout,9,,
    mutter,nopriority,,
    rare,,10,
    patient,,,3
    urgent,2,,3";

#[test]
fn a_busy_actor_takes_only_a_strictly_higher_priority() {
    let host = TestHost::new(SHEETS);
    let em = host.actor("em");
    assert_eq!(
        ["low", "low", "plain", "plain", "low", "high", "high"].map(|it| em.send(it)),
        [true, false, true, false, false, true, false]
    );
    assert_eq!(host.log(), ["0 em: low", "0 cut low", "0 em: plain", "0 cut plain", "0 em: high"]);
}

#[test]
fn only_a_query_that_yields_a_response_interrupts() {
    let host = TestHost::new(SHEETS);
    let em = host.actor("em");
    em.send("low");
    assert!(!em.send_with("high", facts! { can: 0 }));
    assert!(!em.send("unlucky"));
    assert!(em.send("silent"));
    assert_eq!(host.log(), ["0 em: low"]);
    assert!(em.send("plain"), "the unanswered queries left no priority behind");
}

#[test]
fn nopriority_is_refused_while_anything_plays() {
    let host = TestHost::new(SHEETS);
    let em = host.actor("em");
    for playing in ["low", "mutter"] {
        assert!(em.send(playing));
        assert!(!em.send("mutter"));
        em.finish();
    }
}

#[test]
fn nopriority_is_not_busy_and_anything_else_replaces_it() {
    let host = TestHost::new(SHEETS);
    let (em, bo) = (host.actor_in("em", "crew"), host.actor_in("bo", "crew"));
    assert!(em.send("mutter") && !em.is_busy());
    assert!(!bo.send("mutter") && bo.send("low"));
    assert_eq!(host.log(), ["0 em: mutter", "0 cut mutter", "0 bo: low"]);
    em.finish();
    assert!(!em.send("mutter"), "a busy talk group refuses it");
}

#[test]
fn a_concepts_cooldown_holds_for_everybody_from_the_start_of_the_response() {
    let host = TestHost::new(SHEETS);
    let (em, bo) = (host.actor("em"), host.actor("bo"));
    assert!(em.send("rare"));
    host.advance(9.5);
    assert_eq!(
        bo.explain("rare", facts! {}).outcome,
        Outcome::CoolingDown(Time::from_seconds(0.5).unwrap())
    );
    assert!(!bo.send("rare") && !em.send("rare"));
    host.advance(0.5);
    assert!(bo.send("rare"));
    assert!(em.send("silent") && em.send("silent"), "no response, so no cooldown");
}

#[test]
fn a_waiting_query_is_evaluated_afresh_when_the_way_is_free() {
    let host = TestHost::new(SHEETS);
    let em = host.actor("em").knowing(facts! { n: 1 });
    em.send("plain");
    host.advance(2.0);
    assert!(!em.send("patient"));
    em.knowing(facts! { n: 2 });
    host.advance(10.0);
    assert_eq!(host.log(), ["0 em: plain", "5 end plain", "5 em: patient 2", "6 end patient 2"]);
}

#[test]
fn a_query_waits_no_longer_than_its_concept_says() {
    let host = TestHost::new(SHEETS);
    let em = host.actor("em");
    em.send("plain");
    host.advance(1.9);
    em.send("patient");
    em.send("low");
    host.advance(10.0);
    assert_eq!(host.heard(), ["plain"]);
}

#[test]
fn an_actor_keeps_the_highest_priority_then_the_newest() {
    let host = TestHost::new(SHEETS);
    let em = host.actor("em");
    let kept = |queries: &[(&str, i64)]| {
        em.send("shout");
        for &(concept, n) in queries {
            em.send_with(concept, facts! { n: n });
        }
        em.finish();
        assert_eq!(host.heard(), ["shout"], "it runs only as the clock advances");
        host.advance(10.0);
        host.heard()
    };
    assert_eq!(kept(&[("patient", 1), ("patient", 2)]), ["patient 2"]);
    assert_eq!(kept(&[("urgent", 1), ("patient", 2)]), ["urgent"]);
    assert_eq!(kept(&[("patient", 1), ("urgent", 2)]), ["urgent"]);
}

#[test]
fn an_expired_query_does_not_keep_a_lower_one_out() {
    let host = TestHost::new(SHEETS);
    let em = host.actor("em");
    em.send("shout");
    em.send("urgent");
    host.advance(4.0);
    em.send_with("patient", facts! { n: 1 });
    host.advance(5.0);
    assert_eq!(host.heard(), ["shout", "patient 1"]);
}

#[test]
fn a_talk_group_takes_turns_by_priority() {
    let host = TestHost::new(SHEETS);
    let (em, bo) = (host.actor_in("em", "crew"), host.actor_in("bo", "CREW"));
    assert!(em.send("plain") && !bo.send("plain") && !bo.is_busy());
    assert!(host.actor_in("al", "other").send("plain") && host.actor("jo").send("plain"));
    host.log();
    assert!(bo.send("high"));
    assert_eq!(host.log(), ["0 cut plain", "0 bo: high"]);
    assert!(!em.is_busy());
}

#[test]
fn a_talk_group_lets_the_most_important_waiting_query_go_first() {
    let host = TestHost::new(SHEETS);
    host.set(StoreId::DEFAULT_WORLD, facts! { n: 0 });
    let [em, bo, al] = ["em", "bo", "al"].map(|name| host.actor_in(name, "crew"));
    em.send("shout");
    host.advance(4.0);
    bo.send("patient");
    al.send("urgent");
    host.log();
    host.advance(2.0);
    assert_eq!(host.log(), ["5 end shout", "5 al: urgent", "6 end urgent", "6 bo: patient 0"]);
}

#[test]
fn stop_all_drops_waiting_queries() {
    let host = TestHost::new(SHEETS);
    let em = host.actor("em");
    em.send("plain");
    em.send("patient");
    host.engine(|engine| engine.stop_all());
    host.advance(10.0);
    assert_eq!(host.log(), ["0 em: plain", "0 cut plain"]);
}

#[test]
fn a_concept_that_nothing_mentions_warns_once_with_the_nearest_name() {
    let host = TestHost::new(
        "name,concept,response,then\nA,greet,Hi,self sent\n== concepts\nname\nlisted",
    );
    let em = host.actor("em");
    for concept in ["greet", "sent", "listed"] {
        em.send(concept);
    }
    assert_eq!(host.problems.take(), NOTHING);
    em.send("gret");
    em.send("GRET");
    assert_eq!(
        host.problems.take(),
        ["no loaded sheet mentions the concept `gret`. Did you mean `greet`?"]
    );
}

#[test]
fn a_concepts_cells_are_checked() {
    let compiled =
        compile("name,who\n== concepts\nname,priority,cooldown,wait\na,1.5,-1,soon\n,2,,");
    assert_eq!(
        places(&compiled),
        [
            "bad-number concepts.csv:B2",
            "bad-number concepts.csv:C2",
            "bad-number concepts.csv:D2",
            "missing-value concepts.csv:A3"
        ]
    );
}

#[test]
fn idle_queries_come_at_their_interval_give_or_take_the_jitter() {
    let host = TestHost::new("name,concept,responsetype,response\nA,idle,tick,t");
    let seconds = |it| Time::from_seconds(it).unwrap();
    let idle = Idle { concept: "idle".into(), interval: seconds(10.0), jitter: seconds(3.0) };
    host.actor_with(ActorProfile { idle: Some(idle), ..ActorProfile::named("em") });
    host.advance(1000.0);
    let log = host.log();
    let starts = log.iter().filter_map(|line| line.strip_suffix(" em: t")?.parse().ok());
    let times: Vec<f64> = starts.collect();
    let gaps: Vec<f64> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(gaps.iter().all(|gap| (7.0..=13.0).contains(gap)));
    assert!(gaps.iter().any(|&gap| gap < 8.0) && gaps.iter().any(|&gap| gap > 12.0));
}
