//! The `effects` column, the verbs sheet, and copying facts.

use grs_core::Value;
use grs_tests::{TestHost, all_places, compile, facts, places};

use crate::NOTHING;

const VERBS: &str =
    "== verbs\nname,arguments\ngive,item count?\nshake,\nnote,words...\nunregistered,";

fn host(sheets: &str) -> TestHost {
    TestHost::new(&format!("{sheets}\n{VERBS}"))
}

fn faults(effects: &str) -> Vec<String> {
    let sheets =
        format!("name,concept,effects\nA,hi,\"{}\"\n{VERBS}", effects.replace('"', "\"\""));
    compile(&sheets)
        .diagnostics
        .iter()
        .map(|it| format!("{}: {}", it.code.as_str(), it.message))
        .collect()
}

#[test]
fn a_rules_effects_run_in_order_and_then_those_of_each_response_drawn() {
    let host = host(
        "name,concept,responses,effects\nA,hi,Outer Other,give sword; shake
        == responses\nname,flags,responsetype,response,effects
        Outer,,group,Inner,note outer\nInner,sequential,,one,note one\n,,,two,note two\nOther,,,x,note other",
    );
    host.actor("Em").reply("hi");
    assert_eq!(
        host.performed.take(),
        ["give(\"sword\")", "shake()", "note(\"outer\")", "note(\"one\")", "note(\"other\")"]
    );
}

#[test]
fn in_the_short_form_the_named_rows_effects_are_the_rules() {
    let host =
        host("name,concept,flags,response,effects\nA,hi,,one,note rule\n,,first,two,note two");
    assert_eq!(host.actor("Em").replies("hi", 2), "twoone");
    assert_eq!(host.performed.take(), ["note(\"rule\")", "note(\"two\")", "note(\"rule\")"]);
}

#[test]
fn an_argument_is_a_word_a_number_a_bool_a_quotation_or_a_fact() {
    let host =
        host("name,concept,effects\nA,hi,note 鍵 -2 0.5 TRUE “5” “a; {b}” {hp} $who res://a.ogg");
    host.actor("Em").send_with("hi", facts! { hp: 3 });
    assert_eq!(
        host.performed.take(),
        [r#"note("鍵", -2, 0.5, true, "5", "a; {b}", 3, "Em", "res://a.ogg")"#]
    );
}

#[test]
fn an_inserted_value_is_one_argument_whatever_it_holds_and_is_taken_before_any_write() {
    let host = host("name,concept,applyactor,effects\nA,hi,item:“later”,give {item}");
    host.actor("Em").knowing(facts! { item: "x 9; shake {item}" }).send("hi");
    assert_eq!(host.performed.take(), [r#"give("x 9; shake {item}")"#]);
}

#[test]
fn an_effect_that_cannot_run_is_reported_once_and_the_rest_go_on() {
    let host = host("name,concept,effects\nA,hi,give {item}; unregistered; mood 5; shake");
    let em = host.actor("Em");
    em.replies("hi", 2);
    assert_eq!(host.performed.take(), ["unregistered()", "shake()"].repeat(2));
    let problems = host.problems.take();
    assert_eq!(problems.len(), 3);
    assert!(problems[0].contains("did not run `give`, since the query has no fact `item`"));
    assert!(problems[1].contains("GRS.register_effect(\"unregistered\""));
    assert!(problems[2].contains("did not run `mood`, since the actor Em has no GrsMind"));
}

#[test]
fn no_effect_runs_for_a_lost_roll_or_an_explanation() {
    let host = host("name,concept,odds,response,effects\nA,rare,0,x,shake\nB,hi,,y,shake");
    let em = host.actor("Em");
    em.send("rare");
    em.explain("hi", facts! {});
    assert_eq!(host.performed.take(), NOTHING);
}

#[test]
fn a_games_verb_goes_before_a_layers_of_the_same_name_in_its_own_database_only() {
    let host =
        TestHost::new("name,concept,effects\nA,own,mood grim\n== verbs\nname,arguments\nmood,kind");
    host.load("other", "name,concept,effects\nB,layer,mood 5");
    let em = host.actor("Em").with_mind();
    em.send("own");
    em.send("layer");
    assert_eq!(host.performed.take(), ["mood(\"grim\")"]);
    assert_eq!(host.engine(|engine| grs_mind::mood(engine, em.id)), 55.0);
}

#[test]
fn each_mistake_in_an_effect_is_named_with_its_fix() {
    for (effects, expected) in [
        ("gvie sword", "unknown-verb: no verb is named `gvie`; did you mean `give`?"),
        ("mod 5", "unknown-verb: no verb is named `mod`; did you mean `mood`?"),
        ("give", "bad-effect: `give` does not take 0 arguments; write `give ITEM COUNT?`"),
        ("give a 1 shake", "bad-effect: `give` does not take 3 arguments"),
        ("mood up", "bad-effect: `mood up` gives text for a number; write `mood NUMBER`"),
        ("give a, shake", "bad-effect: `a,` is not one argument"),
        ("give a{b}", "bad-effect: `a{b}` is not one argument"),
        ("give \"a; shake", "bad-effect: a quote in"),
        ("met:1", "bad-effect: `met:1` does not start with a verb"),
    ] {
        let faults = faults(effects);
        assert!(faults.len() == 1 && faults[0].starts_with(expected), "{effects}: {faults:?}");
    }
    assert_eq!(faults("shake;\ngive a 2;; note\nnote 1 2 3"), NOTHING);
}

#[test]
fn effects_need_a_response_or_a_rule_and_a_verbs_arguments_an_order() {
    let sheets = "name,concept,response,effects\nA,hi,x,\n,,,shake
        == responses\nname,response,effects\nG,,shake\n,y,
        == verbs\nname,arguments\nshake,\nodd,a? b\nShake,";
    assert_eq!(
        places(&compile(sheets)),
        [
            "misplaced-value responses.csv:C2",
            "misplaced-value rules.csv:D3",
            "bad-effect verbs.csv:B3",
            "duplicate-name verbs.csv:A4",
        ]
    );
}

#[test]
fn a_write_copies_a_fact_as_the_query_saw_it_unless_that_is_missing() {
    let host =
        TestHost::new("name,concept,applyactor\nSwap,swap,a:{b} b:$a c:{absent} d:{given}:5");
    let em = host.actor("Em").knowing(facts! { a: 1, b: "two", c: 3 });
    em.send_with("swap", facts! { given: true });
    let values = [Value::text("two"), Value::Int(1), Value::Int(3), Value::Bool(true)];
    assert_eq!(["a", "b", "c", "d"].map(|fact| em.fact(fact)), values.map(Some));
    host.advance(5.0);
    assert_eq!(em.fact("d"), None);
}

#[test]
fn facts_in_effects_and_copies_are_held_to_the_facts_sheet() {
    let sheets = format!(
        "name,concept,criteria,applyactor,effects\nA,hi,copy=1,copy:{{helth}},give {{itme}}
        == facts\nname\nhealth\nitem\n{VERBS}"
    );
    assert_eq!(
        all_places(&compile(&sheets)),
        ["unknown-fact rules.csv:D2", "unknown-fact rules.csv:E2"]
    );
}
