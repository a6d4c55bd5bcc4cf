//! Lifetimes and cooldowns in turns.

use grs_core::{Block, Span, Value};
use grs_tests::{compile, facts, places};

use crate::{host, mimi, rule, saved_and_loaded};

const LEARNS: &str = "Learn,say,tag.rude>0,,x,own:1:2t,shared:1:2turns,,3 t";

#[test]
fn time_does_not_age_them_and_each_mind_counts_its_own_but_any_ages_the_worlds() {
    let host = host(LEARNS);
    let (mimi, other) = (mimi(&host), host.actor("Other").with_mind());
    mimi.hears("idiot");
    host.advance(1e6);
    other.hears("a");
    assert!(host.world_fact("shared").is_some());
    other.hears("b");
    assert_eq!((host.world_fact("shared"), mimi.fact("own")), (None, Some(Value::Int(1))));
    assert_eq!([rule(&other.hears("idiot")), rule(&mimi.hears("an idiot"))], ["Learn", "Unsure"]);
    let rules = mimi.explain("say", facts! {}).rules;
    assert_eq!(rules.iter().find_map(|rule| rule.block.clone()), Some(Block::TurnsLeft(2)));
}

#[test]
fn they_outlast_a_save_and_a_change_of_scene() {
    let host = host(LEARNS);
    let first = mimi(&host);
    first.hears("idiot");
    first.hears("a");
    first.remove();
    let later = saved_and_loaded(&host, LEARNS);
    let mimi = mimi(&later);
    assert_eq!(
        later.engine(|it| it.lifetime_left(mimi.store(), &"own".into())),
        Some(Span::Turns(1))
    );
    assert_eq!(rule(&mimi.hears("idiot 3")), "Unsure");
    assert_eq!((mimi.fact("own"), later.world_fact("shared")), (None, None));
    assert_eq!([rule(&mimi.hears("idiot 4")), rule(&mimi.hears("idiot 5"))], ["Unsure", "Learn"]);
}

#[test]
fn writing_a_fact_again_replaces_its_lifetime() {
    let host = host("Count,say,tag.rude>0,,x,n:++1:1t,,,");
    let mimi = mimi(&host);
    ["idiot", "idiot", "idiot"].iter().for_each(|text| _ = mimi.hears(text));
    assert_eq!(mimi.fact("n"), Some(Value::Int(3)));
    mimi.knowing(facts! { n: 9 }).hears("calm");
    assert_eq!(mimi.fact("n"), Some(Value::Int(9)));
}

#[test]
fn an_actor_for_whom_no_turn_passes_is_pointed_out() {
    let host = host("Idle,idle,,,x,,,,2t");
    assert_eq!(host.actor("Mindless").replies("idle", 2), "x-");
    assert!(host.problems.take()[0].contains("counts in turns, but none ever pass for Mindless"));
}

#[test]
fn turns_are_whole_and_stand_only_where_they_count() {
    let compiled = compile(
        "name,concept,cooldown,applyactor,response,resaydelay\nA,a,0t,,x,\nB,b,,n:1:1.5t,x,\nC,c,,,x,2t
        == concepts\nname,cooldown\na,2t",
    );
    let cells = ["concepts.csv:B2", "rules.csv:C2", "rules.csv:D3", "rules.csv:F4"];
    assert_eq!(places(&compiled), cells.map(|cell| format!("bad-number {cell}")));
    assert!(compiled.diagnostics[0].message.ends_with("a fact's lifetime can be in turns"));
}
