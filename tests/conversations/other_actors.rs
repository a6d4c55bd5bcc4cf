//! Other actors' facts in tests, lines and effects, and follow-ups to an actor that a fact names.

use grs_core::{Origin, StoreId};
use grs_tests::{compile, facts, places};

use super::*;

const FACTS: &str = "== facts\nname,type,default\nattacker,actor,\nplayer,actor,\nhealth,number,100\n== verbs\nname,arguments\nmark,what";

fn with_rules(rules: &str) -> TestHost {
    TestHost::new(&format!("{rules}\n{FACTS}"))
}

#[test]
fn a_dotted_fact_is_read_in_criteria_lines_effects_and_writes() {
    let host = with_rules("name,concept,criteria,response,effects,applyactor
        Weak,hit,attacker.health<30,{attacker} has {attacker.health},mark {attacker.rank},saw:{attacker.health}
        Other,hit,,Ow,,");
    let [rook, vega, _] = enter(&host, ["Rook", "Vega", "Moss"]);
    vega.knowing(facts! { health: "20", rank: "captain" });
    rook.knowing(facts! { health: 5 });
    assert_eq!(rook.reply_with("hit", facts! { attacker: "Vega" }), "Vega has 20");
    assert_eq!(
        (host.performed.take().join(""), rook.fact("saw")),
        (r#"mark("captain")"#.into(), Some(Value::Int(20)))
    );
    assert_eq!(rook.reply_with("hit", facts! { attacker: "Moss" }), "Ow");
    let explanation = rook.explain("hit", facts! { attacker: "Moss" });
    assert_eq!(
        explanation.rules[1].terms[1].checks[0].facts[0].1,
        Some((Value::Int(100), Origin::OtherActor))
    );
}

#[test]
fn the_whole_dotted_name_wins_and_with_no_such_actor_it_is_missing() {
    let host = with_rules("name,concept,response\nA,hit,{attacker.health} {attacker.rank}");
    let [rook, vega] = enter(&host, ["Rook", "Vega"]);
    host.set(StoreId::DEFAULT_WORLD, facts! { rank: "the world's" });
    assert_eq!(
        rook.reply_with("hit", facts! { attacker: "Nobody" }),
        "{attacker.health} {attacker.rank}"
    );
    assert_eq!(rook.reply("hit"), "{attacker.health} {attacker.rank}");
    vega.knowing(facts! { health: 20 });
    host.set(StoreId::DEFAULT_WORLD, vec![("attacker.health".into(), Value::Int(7))]);
    assert_eq!(rook.reply_with("hit", facts! { attacker: "Vega" }), "7 {attacker.rank}");
}

#[test]
fn an_actor_fact_that_nothing_sets_stands_for_the_actor_of_its_own_name() {
    let host = with_rules(
        "name,concept,criteria,response,then\nA,look,player=exists,{player} {player.health},{player} hi\nB,hi,,Hi,",
    );
    let [rook] = enter(&host, ["Rook"]);
    assert!(!rook.send("look"));
    enter(&host, ["Player"])[0].knowing(facts! { health: 3 });
    rook.send("look");
    host.advance(10.0);
    assert_eq!(lines(&host), ["Rook: Player 3", "Player: Hi"]);
}

#[test]
fn distance_is_from_the_speaker_unless_it_is_stored() {
    let host =
        with_rules("name,concept,response\nA,hit,{attacker.distance} {attacker.player.health}");
    let [rook, vega, _] = enter(&host, ["Rook", "Vega", "Player"]);
    let _ = (rook.at(10.0), vega.at(250.0));
    assert_eq!(rook.reply_with("hit", facts! { attacker: "Vega" }), "240 100");
    vega.knowing(facts! { distance: 3 });
    assert_eq!(rook.reply_with("hit", facts! { attacker: "Vega" }), "3 100");
}

#[test]
fn from_is_an_owner_with_no_facts_sheet_and_is_that_very_namesake() {
    let host =
        TestHost::new("name,concept,response,then\nA,call,Hey,Rook answer\nB,answer,{from.rank},");
    let [_, far] = [(1.0, "private"), (9.0, "captain")]
        .map(|(x, rank)| host.actor("Guard").at(x).knowing(facts! { rank: rank }));
    host.actor("Rook").at(0.0);
    far.send("call");
    host.advance(10.0);
    assert_eq!(host.heard(), ["Hey", "captain"]);
}

const SORRY: &str = "name,concept,response,delay,then,applyactor
    A,hit,Ow,1,{attacker} sorry 0.2 victim:{who} harm:$damage none:{nothing},damage:99
    B,sorry,Sorry {victim} for {harm},1,{victim} fine,
    C,fine,Fine,1,,";

#[test]
fn then_takes_its_target_and_its_values_from_the_facts_that_the_query_saw() {
    let host = with_rules(SORRY);
    let [rook, vega] = enter(&host, ["Rook", "Vega"]);
    let _ = (rook.at(0.0).knowing(facts! { damage: 4 }), vega.at(5000.0));
    rook.send_with("hit", facts! { attacker: "Vega" });
    host.advance(10.0);
    assert_eq!(events(&host), ["0 Rook: Ow", "1.2 Vega: Sorry Rook for 4", "2.2 Rook: Fine"]);
    rook.send("hit");
    host.advance(10.0);
    assert_eq!(
        host.problems.take(),
        ["the rule `A` sent no follow-up to {attacker}, since the query has no such fact."]
    );
}

#[test]
fn a_fact_tells_namesakes_apart_through_follow_ups_and_saves() {
    let scene = |host: &TestHost| {
        let guard =
            |id: &str| ActorProfile { memory_id: Some(id.into()), ..ActorProfile::named("Guard") };
        [("a", 0.0), ("b", 1.0), ("c", 50.0), ("d", 51.0)]
            .map(|(id, x)| host.actor_with(guard(id)).at(x).id)
    };
    let (host, other) = (with_rules(SORRY), with_rules(SORRY));
    let [a, _, c, _] = scene(&host);
    let attacker = Value::Text(host.engine(|engine| engine.pointer_to(c)));
    host.with_id("a").send_with("hit", vec![("attacker".into(), attacker)]);
    load(&other, &saved(&host));
    scene(&other);
    for host in [host, other] {
        host.advance(10.0);
        assert_eq!(Vec::from_iter(host.responses.take().iter().map(|it| it.actor)), [a, c, a]);
    }
}

#[test]
fn no_namesake_stands_in_for_an_actor_that_has_gone() {
    let host = with_rules("name,concept,response\nA,hit,{attacker.health}");
    let [rook, first, _] = ["Rook", "Guard", "Guard"].map(|it| host.actor(it));
    rook.knowing(vec![(
        "attacker".into(),
        Value::Text(host.engine(|engine| engine.pointer_to(first.id))),
    )]);
    first.remove();
    assert_eq!(rook.reply("hit"), "{attacker.health}");
}

#[test]
fn a_fact_in_quotes_stays_text_and_warns() {
    let sheet = format!(
        "name,concept,response,then,applyactor,effects\nA,hit,Ow,self sorry victim:“{{who}}”,foe:“{{who}}”,mark “{{who}}”\nB,sorry,{{victim}},,,\n{FACTS}"
    );
    assert_eq!(
        places(&compile(&sheet)),
        ["suspect-cell rules.csv:D2", "suspect-cell rules.csv:E2", "suspect-cell rules.csv:F2"]
    );
    let host = TestHost::new(&sheet);
    host.actor("Rook").send("hit");
    host.advance(10.0);
    assert_eq!(host.heard(), ["Ow", "{who}"]);
}
