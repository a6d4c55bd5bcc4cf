//! Numbers that arrive as text, and fractions too large for seven digits.

use grs_core::{StoreId, Value};
use grs_tests::{TestHost, facts};

use crate::NOTHING;

const HEALTH: &str = "name,concept,criteria,applyactor,response
    Hit,hit,,,scratch\nBad,hit,health<30,,dying\nFull,hit,health=100,,fine\nWorse,cmp,health<$limit,,below
    Earn,earn,,gold:++5,{gold}\nCode,code,pin=“007”,,open";

fn declared() -> TestHost {
    TestHost::new(&format!(
        "{HEALTH}\n== facts\nname,type\nhealth,number\nlimit,number\ngold,number\npin,text"
    ))
}

#[test]
fn text_that_spells_a_number_is_that_number_where_the_facts_sheet_says_so() {
    let host = declared();
    let em = host.actor("em");
    let replies = ["12", " 12.5 ", "-3", "100", "100.0", "31"]
        .map(|health| em.reply_with("hit", facts! { health: health }));
    assert_eq!(replies, ["dying", "dying", "dying", "fine", "fine", "scratch"]);
    assert_eq!(em.reply_with("cmp", facts! { health: "9", limit: "10" }), "below");
    assert_eq!(em.reply_with("code", facts! { pin: "007" }), "open");
    assert_eq!(host.problems.take(), NOTHING);
}

#[test]
fn stored_text_counts_as_its_number_too() {
    let host = declared();
    host.set(StoreId::DEFAULT_WORLD, facts! { health: "12" });
    let em = host.actor("em").knowing(facts! { gold: "100" });
    assert_eq!([em.reply("hit"), em.reply("earn")], ["dying", "100"]);
    assert_eq!((em.fact("gold"), host.problems.take().len()), (Some(Value::Int(105)), 0));
}

#[test]
fn a_step_counts_down_an_objects_declared_number() {
    let host = TestHost::new(
        "name,concept\nA,a\n== facts\nname,type\nobject.sips,number
        == behaviours\nname,criteria,responsetype,response,applyobject\ndrink,object.sips>0,anim,sip,sips:--1",
    );
    let cup = host.object("cup", "drink", 1.0).knowing(facts! { sips: "3" });
    host.performer("Ann", false).set_goal("drink");
    host.play(2.0);
    assert_eq!((cup.fact("sips"), host.problems.take().len()), (Some(Value::Int(2)), 0));
}

#[test]
fn a_quest_sees_a_declared_number_in_text() {
    let host = TestHost::new(
        "name,concept\nA,a\n== facts\nname,type\npelts,number\n== quests\nquest,stage,done\nq,hunt,pelts>=3",
    );
    host.begin_story_with(&[]);
    assert_eq!(host.story(|story| story.move_quest(&"q".into(), None)), Ok(true));
    host.set(StoreId::DEFAULT_WORLD, facts! { pelts: "3" });
    assert_eq!(host.quests(), ["q done hunt"]);
}

#[test]
fn a_range_that_meets_other_text_says_so_once_by_rule_and_fact() {
    for (host, health) in [(TestHost::new(HEALTH), "12"), (declared(), "low")] {
        let em = host.actor("em").knowing(facts! { health: health });
        assert_eq!(em.replies("hit", 3), "scratch".repeat(3));
        let problems = host.problems.take();
        assert!(
            matches!(&problems[..], [it] if it.contains("`Bad`") && it.contains("`health`")),
            "{problems:?}"
        );
    }
}

#[test]
fn unix_times_keep_their_order() {
    let host = TestHost::new(
        "name,concept,criteria,response
        Late,ask,now>$deadline,late\nEarly,ask,now<$deadline,early\nJust,ask,now=$deadline,now
        Past,fixed,now>1798600000.25,past\nNot,fixed,,not",
    );
    let (em, deadline) = (host.actor("em"), 1_798_600_000.25);
    for (late, expected) in
        [(0.001, "late"), (1.0, "late"), (100.0, "late"), (0.0, "now"), (-0.5, "early")]
    {
        let facts = facts! { now: deadline + late, deadline: deadline };
        assert_eq!(em.reply_with("ask", facts.clone()), expected, "{late}");
        assert_eq!(em.reply_with("fixed", facts) == "past", late > 0.0, "{late}");
    }
}

#[test]
fn a_fraction_out_of_a_vector_equals_the_one_in_the_sheet() {
    for written in ["0.1", "0.3", "-12.7", "1234.56"] {
        let host = TestHost::new(&format!(
            "name,concept,criteria,response\nIs,a,x={written},is\nAbove,a,x>{written},above\nBelow,a,x<{written},below"
        ));
        let single = f64::from(written.parse::<f32>().unwrap());
        let em = host.actor("em");
        let replies =
            [0.0, 0.01, -0.01].map(|more| em.reply_with("a", facts! { x: single + more }));
        assert_eq!(replies, ["is", "above", "below"], "{written}");
    }
}
