//! Tests the short form, in which one sheet is a whole database.

use std::collections::BTreeSet;

use grs_tests::{TestHost, compile, facts, places};

#[test]
fn one_sheet_is_a_whole_database() {
    let host = TestHost::new(
        "name,who,concept,criteria,response
         EmIdle,em,idle,,Quiet today.
         ,,,,I should oil that hinge.
         EmIdleHurt,em,idle,health<30,\"Still bleeding, {playername}.\"",
    );
    let em = host.actor("Em");
    let lines = BTreeSet::from([em.reply("idle"), em.reply("idle")]);
    assert_eq!(Vec::from_iter(lines), ["I should oil that hinge.", "Quiet today."]);
    assert_eq!(
        em.reply_with("idle", facts! { health: 9, playername: "Sam" }),
        "Still bleeding, Sam."
    );
    assert_eq!(host.actor("Bo").reply("idle"), "");
}

#[test]
fn who_and_concept_are_each_one_term_of_weight_1() {
    let host = TestHost::new("name,who,concept\nA,em|Old Tom,404");
    for name in ["em", "old tom"] {
        let explanation = host.actor(name).explain("404", facts! {});
        assert_eq!((explanation.best.len(), explanation.rules[0].rank.score.points()), (1, 2.0));
    }
}

#[test]
fn flags_are_the_rules_on_the_named_row_and_the_responses_below() {
    let host = TestHost::new(
        "name,concept,flags,response\nA,a,norepeat,x\n,,,x\nB,b,last,y\n,,first norepeat,z\nC,c,,\n,,,c",
    );
    let em = host.actor("em");
    assert_eq!([em.replies("a", 2), em.replies("b", 3), em.reply("c")], ["x-", "zyy", "c"]);
    let compiled = compile("name,concept,flags,response\nA,a,,x\n,,sequential,y");
    assert_eq!(places(&compiled), ["bad-flag rules.csv:C3"]);
}

#[test]
fn nothing_written_on_a_row_is_dropped_without_a_word() {
    let compiled = compile(
        "name,concept,criteria,responses,response
         ,hi,,,above any rule
         A,hi,,G,own
         B,hi,,,b
         ,,hp<3,,variant
         G,hi,,,clashes with the group
         == responses\nname,response\nG,g",
    );
    assert_eq!(
        places(&compiled),
        [
            "missing-value rules.csv:A2",
            "misplaced-value rules.csv:E3",
            "misplaced-value rules.csv:C5",
            "duplicate-name rules.csv:A6"
        ]
    );
}

#[test]
fn a_heading_that_would_act_as_a_rule_gets_a_warning() {
    let compiled =
        compile("name,concept,response,notes\nGreetings,,,a heading\n# Farewells,,,\nA,hi,Hi,");
    assert_eq!(places(&compiled), ["empty-rule rules.csv:A2"]);
}
