//! Tests terms, scores and which rule wins.

use grs_tests::{Facts, TestHost, compile, facts, places};

use crate::is_near;

const CRITERIA: &str = "== criteria
    name,fact,match,weight,optional
    A,a,1,,
    B,b,1,2,
    Zero,a,1,0,
    Minus,a,1,-3,
    MaybeA,a,1,4,yes
    MaybeB,b,1,8,yes
    MaybeMinus,b,1,-2,yes
    Tenth,a,1,0.1,
    Fifth,a,1,0.2,
    ThreeTenths,a,1,0.3,";

/// Returns the score of a rule with these terms, or `None` if it does not match.
fn score(terms: &str, facts: Facts) -> Option<f64> {
    let host = TestHost::new(&format!("name,criteria\nR,{terms}\n{CRITERIA}"));
    let explanation = host.actor("em").explain("any", facts);
    (!explanation.best.is_empty()).then(|| explanation.rules[0].rank.score.points())
}

#[test]
fn a_criterion_adds_its_weight_which_may_be_zero_or_negative() {
    assert_eq!(score("A B", facts! { a: 1, b: 1 }), Some(3.0));
    assert_eq!(score("A B", facts! { a: 1 }), None);
    assert_eq!(score("Zero", facts! { a: 1 }), Some(0.0));
    assert_eq!(score("Zero", facts! {}), None);
    assert_eq!(score("A Minus", facts! { a: 1 }), Some(-2.0));
}

#[test]
fn an_optional_criterion_adds_when_it_holds_and_never_vetoes() {
    assert_eq!(score("MaybeA", facts! { a: 1 }), Some(4.0));
    assert_eq!(score("MaybeA", facts! {}), Some(0.0));
    assert_eq!(score("!MaybeA", facts! {}), Some(4.0));
    assert_eq!(score("!MaybeA", facts! { a: 1 }), Some(0.0));
    assert_eq!(score("MaybeMinus", facts! { b: 1 }), Some(-2.0));
}

#[test]
fn a_negated_criterion_must_not_hold() {
    assert_eq!(score("!B", facts! {}), Some(2.0));
    assert_eq!(score("!B", facts! { b: 1 }), None);
}

#[test]
fn a_bar_needs_one_side_and_adds_the_highest_weight_that_holds() {
    assert_eq!(score("A|B", facts! { a: 1, b: 1 }), Some(2.0));
    assert_eq!(score("A|B", facts! { a: 1 }), Some(1.0));
    assert_eq!(score("A|B", facts! {}), None);
    assert_eq!(score("Minus|B", facts! { a: 1 }), Some(-3.0));
    assert_eq!(score("MaybeA|MaybeB", facts! {}), Some(0.0));
    assert_eq!(score("MaybeA|B", facts! {}), None);
    assert_eq!(score("MaybeA|B", facts! { a: 1 }), Some(4.0));
}

#[test]
fn a_negation_covers_only_the_name_after_it() {
    assert_eq!(score("!A|B", facts! { a: 1, b: 1 }), Some(2.0));
    assert_eq!(score("!A|B", facts! { a: 1 }), None);
    assert_eq!(score("B|!A", facts! {}), Some(1.0));
}

#[test]
fn a_term_listed_twice_counts_once() {
    assert_eq!(score("B b A|B B|A a=1 A=1.0", facts! { a: 1, b: 1 }), Some(5.0));
}

#[test]
fn a_criterion_in_place_adds_1_and_takes_the_rest_of_its_term() {
    assert_eq!(score("hp<30 map=\"old town\" a!1", facts! { hp: 3, map: "Old Town" }), Some(3.0));
    assert_eq!(score("hp<3|missing", facts! {}), Some(1.0));
    for terms in ["hp<3|A", "hp=3|!A", "A|hp<3", "!hp<3", "hp < 3", "A | B", "“old town”"] {
        let compiled = compile(&format!("name,criteria\nR,{terms}\n{CRITERIA}"));
        assert_eq!(places(&compiled), ["bad-term rules.csv:B2"], "{terms}");
    }
}

#[test]
fn the_highest_score_wins_zero_and_below_included() {
    let host = TestHost::new(&format!(
        "name,criteria,response\nNone,,none\nOne,A,one\nTwo,B,two\nBelow,Minus,below\n{CRITERIA}"
    ));
    let em = host.actor("em");
    assert_eq!(em.reply_with("any", facts! { a: 1, b: 1 }), "two");
    assert_eq!(em.reply_with("any", facts! { a: 1 }), "one");
    assert_eq!(em.reply("any"), "none");
    let alone = TestHost::new(&format!("name,criteria,response\nBelow,Minus,below\n{CRITERIA}"));
    assert_eq!(alone.actor("em").reply_with("any", facts! { a: 1 }), "below");
}

#[test]
fn a_rule_with_no_concept_competes_in_every_query() {
    let host = TestHost::new(
        "name,who,concept,criteria,response
         Hi,,hi,,hi
         Dying,,,hp<5 bleeding=1,dying
         Bo,bo,,angry=1,grr
         NotHi,,,concept!=“hi” rude=1,rude",
    );
    let (em, bo) = (host.actor("em"), host.actor("bo"));
    assert_eq!(em.reply("hi"), "hi");
    for concept in ["hi", "never mentioned"] {
        assert_eq!(em.reply_with(concept, facts! { hp: 1, bleeding: 1 }), "dying");
        assert_eq!(bo.reply_with(concept, facts! { angry: 1 }), "grr");
    }
    assert_eq!(em.reply_with("hi", facts! { angry: 1, rude: 1 }), "hi");
    assert_eq!(em.reply_with("bye", facts! { rude: 1 }), "rude");
}

#[test]
fn a_rule_with_no_concept_ties_with_one_that_has_it() {
    let host = TestHost::new("name,concept,criteria\nWith,hi,\nWithout,,x=1");
    assert_eq!(
        host.actor("em").explain("hi", facts! { x: 1 }).best,
        ["With".into(), "Without".into()]
    );
}

#[test]
fn first_beats_plain_beats_last_whatever_the_scores() {
    let host = TestHost::new(
        "name,criteria,flags,response\nL,a=1 b=1 c=1,last,l\nP,a=1 b=1,norepeat,p\nF,,first norepeat,f",
    );
    assert_eq!(host.actor("em").knowing(facts! { a: 1, b: 1, c: 1 }).replies("any", 4), "fpll");
}

#[test]
fn a_rule_that_has_run_dry_gives_way_to_the_next_best() {
    let host = TestHost::new(
        "name,criteria,flags,cooldown,responses
         Once,a=1 b=1 c=1,norepeat,,O
         Cooling,a=1 b=1,,10,C
         Dry,a=1,,,D
         Fallback,,,,F
         == responses\nname,flags,response\nO,,o\nC,,c\nD,norepeat,d\nF,,f",
    );
    let em = host.actor("em").knowing(facts! { a: 1, b: 1, c: 1 });
    assert_eq!(em.replies("any", 5), "ocdff");
    host.advance(9.999);
    assert_eq!(em.reply("any"), "f");
    host.advance(0.001);
    assert_eq!(em.replies("any", 2), "cf");
}

#[test]
fn ties_are_broken_uniformly_and_sums_of_tenths_tie() {
    let host = TestHost::new(&format!(
        "name,criteria,response\nX,Tenth Fifth,x\nY,ThreeTenths,y\nZ,ThreeTenths Zero,z\n{CRITERIA}"
    ));
    let replies = host.actor("em").knowing(facts! { a: 1 }).replies("any", 3000);
    for rule in ['x', 'y', 'z'] {
        assert!(is_near(replies.matches(rule).count(), 3000, 1.0 / 3.0), "{rule}");
    }
}

#[test]
fn row_order_means_nothing() {
    let run = |rows: &str| {
        TestHost::new(&format!("name,concept,response\n{rows}")).actor("em").replies("hi", 40)
    };
    assert_eq!(run("A,hi,a\nB,hi,b\nC,hi,c"), run("C,hi,c\nA,hi,a\nB,hi,b"));
}

/// If this test's result changes, every seeded game changes with it.
#[test]
fn a_seed_gives_a_fixed_transcript() {
    let sheets = "name,concept,response,weight,odds\nA,hi,a,,\n,,b,3,\n,,c,,50\nD,hi,d,,";
    assert_eq!(
        TestHost::seeded(sheets, 7).actor("em").replies("hi", 24),
        "d-cddbdacdbaba-cabdd-cbd"
    );
    assert_ne!(
        TestHost::seeded(sheets, 8).actor("em").replies("hi", 24),
        "d-cddbdacdbaba-cabdd-cbd"
    );
}

#[test]
fn a_later_database_replaces_rules_groups_and_concepts_but_not_criteria() {
    let host = TestHost::new(
        "name,concept,criteria,responses\nA,a,,G\nB,b,Low,G\nC,c,,H\n== responses\nname,response\nG,old\nH,h
         == criteria\nname,fact,match\nLow,x,missing\n== concepts\nname,cooldown\nc,100",
    );
    host.load(
        "mod",
        "name,concept,criteria,response\nA,a,,mod\nD,d,Low,d\n== responses\nname,response\nG,new
         == criteria\nname,fact,match\nLow,x,exists\n== concepts\nname,cooldown\nc,0",
    );
    let em = host.actor("em");
    assert_eq!(["a", "b", "c", "c", "d"].map(|it| em.reply(it)), ["mod", "new", "h", "h", ""]);
    assert_eq!(host.engine(|engine| engine.unload("mod")), Ok(()));
    assert_eq!(["a", "b"].map(|it| em.reply(it)), ["old", "old"]);
}
