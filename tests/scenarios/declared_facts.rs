//! Tests the facts sheet.

use grs_core::{Origin, StoreId, Value};
use grs_tests::{TestHost, all_places, compile, database, facts, places};

use crate::NOTHING;

const FACTS: &str = "== facts\nname,type,default,description
    health,number,100,Out of 100\nname,text,007,\narmed,bool,no,\nmap,,old town,\nfoe,String,,";

#[test]
fn a_default_is_the_last_place_that_a_query_looks() {
    let host = TestHost::new(&format!(
        "name,concept,criteria,response\nA,hi,armed=0 foe=missing,{{health}} {{name}} {{map}}\n{FACTS}"
    ));
    let em = host.actor("em");
    assert_eq!(em.reply("hi"), "100 007 old town");
    let seen = &em.explain("hi", facts! {}).rules[0].terms[1].checks[0].facts[0].1;
    assert_eq!(*seen, Some((Value::Bool(false), Origin::Default)));
    host.set(StoreId::DEFAULT_WORLD, facts! { health: 5 });
    assert_eq!(em.reply_with("hi", facts! { map: "pier" }), "5 007 pier");
    assert_eq!(host.world_fact("name"), None);
}

#[test]
fn a_counter_starts_from_its_default() {
    let host = TestHost::new(&format!("name,concept,applyactor\nA,hit,health:--5\n{FACTS}"));
    let em = host.actor("em");
    em.send("hit");
    assert_eq!(em.fact("health"), Some(Value::Int(95)));
}

#[test]
fn its_cells_are_checked() {
    let compiled = compile(
        "name,who\n== facts\nname,type,default\na,nmuber,\nb,number,many\nc,bool,2\nA,,\nd e,,",
    );
    assert_eq!(
        places(&compiled),
        [
            "bad-type facts.csv:B2",
            "bad-number facts.csv:C3",
            "bad-bool facts.csv:C4",
            "duplicate-name facts.csv:A5",
            "bad-name facts.csv:A6"
        ]
    );
}

#[test]
fn a_games_own_table_is_no_facts_sheet() {
    let count = |file: &str, header: &str| {
        database(&format!("name,who\n== {file}\n{header}\nsword,,")).facts.len()
    };
    assert_eq!(
        [count("Game - Facts", "name,description"), count("variables", "name,type,default")],
        [1, 1]
    );
    assert_eq!([count("artifacts", "name,type"), count("items", "name,type,description")], [0, 0]);
}

#[test]
fn with_it_a_misspelt_fact_is_caught_wherever_it_stands() {
    let rules = "name,concept,criteria,response,applyactor,then
        A,hi,helth<5 met=1,Hi {nmae},met:1 mett:1,self bye topic:1
        B,bye,topic=1 health>$maxhp randomnum<5,Bye {from} {name}
        == criteria\nname,fact,match,allow\nC,armde,1,unused-criterion";
    let compiled = compile(&format!("{rules}\n{FACTS}"));
    let expected =
        ["criteria.csv:B2", "rules.csv:C2", "rules.csv:D2", "rules.csv:E2", "rules.csv:C3"];
    assert_eq!(all_places(&compiled), expected.map(|it| format!("unknown-fact {it}")));
    assert_eq!(
        compiled.diagnostics[1].message,
        "the facts sheet has no `helth`, and no rule writes it; did you mean `health`?"
    );
    assert!(compiled.diagnostics[3].message.ends_with("nothing reads it; did you mean `met`?"));
    assert_eq!(all_places(&compile(rules)), NOTHING);
}

#[test]
fn types_and_defaults_inform_the_other_lints() {
    let with = |terms: &str| {
        all_places(&compile(&format!("name,concept,criteria\nA,hi,{terms}\n{FACTS}")))
    };
    assert_eq!(with("health=missing"), ["contradiction rules.csv:C2"]);
    assert_eq!(with("armed>1"), ["contradiction rules.csv:C2"]);
    assert_eq!(with("health!=“low”"), ["mixed-types rules.csv:C2"]);
    assert_eq!(with("foe=missing armed=true"), NOTHING);
}
