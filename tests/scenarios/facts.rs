//! Tests where a query's facts come from.

use grs_core::{Origin, Query, StoreId, Value};
use grs_tests::{TestHost, facts};

use crate::is_near;

const ECHO: &str = "name,concept,response
    X,x,{x}
    Who,who,{who} {concept}
    Random,random,{randomnum} {randomnum}
    Nearby,nearby,{speakers_nearby}
    Silent,silent,{seconds_silent}";

#[test]
fn the_first_dictionary_in_lookup_order_wins() {
    let host =
        TestHost::new(&format!("{ECHO}\n== more rules\nname,concept,criteria\nT,test,x=exists"));
    let em = host.actor("em");
    let (query_extra, actor_extra) = (StoreId(100), StoreId(101));
    host.extra_stores.borrow_mut().push(actor_extra);
    let seen = |facts| {
        let mut query = Query::new("test", facts);
        query.extra_stores.push(query_extra);
        let explanation = host.runtime.explain(&host, em.id, &query).unwrap();
        explanation.rules[0].terms[1].checks[0].facts[0].1.clone()
    };
    assert_eq!(seen(facts! {}), None);
    let order = [
        (StoreId::DEFAULT_WORLD, Origin::World),
        (actor_extra, Origin::ActorExtra),
        (query_extra, Origin::QueryExtra),
        (em.store(), Origin::Actor),
    ];
    for (number, (store, origin)) in (1..).zip(order) {
        host.set(store, facts! { x: number });
        assert_eq!(seen(facts! {}), Some((Value::Int(number), origin)));
    }
    assert_eq!(seen(facts! { x: 9 }), Some((Value::Int(9), Origin::Query)));
}

#[test]
fn only_the_querys_own_facts_override_supplied_ones_and_never_the_concept() {
    let host = TestHost::new(ECHO);
    let em = host.actor("Em").knowing(facts! { who: "imposter" });
    assert_eq!(em.reply("who"), "Em who");
    assert_eq!(em.reply_with("who", facts! { who: "Bo", concept: "x" }), "Bo who");
    assert_eq!(em.reply_with("random", facts! { randomnum: 7 }), "7 7");
    assert_eq!(em.reply_with("nearby", facts! { speakers_nearby: 4 }), "4");
}

#[test]
fn randomnum_is_drawn_once_a_query_from_0_up_to_100() {
    let host = TestHost::new(ECHO);
    let em = host.actor("em");
    let draws: Vec<f64> = (0..2000)
        .map(|_| {
            let reply = em.reply("random");
            let (first, second) = reply.split_once(' ').unwrap();
            assert_eq!(first, second);
            first.parse().unwrap()
        })
        .collect();
    assert!(draws.iter().all(|draw| (0.0..100.0).contains(draw)));
    assert!(is_near(draws.iter().filter(|&&draw| draw < 30.0).count(), 2000, 0.3));
}

#[test]
fn speakers_nearby_counts_other_busy_actors_within_reach() {
    let host = TestHost::new(&format!(
        "{ECHO}\nM,mutter,hm\n== concepts\nname,priority\nmutter,nopriority"
    ));
    let em = host.actor("em").at(0.0);
    host.actor("quiet").at(1.0);
    host.actor("mutterer").at(1.0).send("mutter");
    host.actor("far").at(TestHost::RADIUS + 1.0).send("who");
    assert_eq!(em.reply("nearby"), "0");
    host.actor("near").at(TestHost::RADIUS).send("who");
    host.actor("nowhere").send("who");
    assert_eq!(em.reply("nearby"), "2");
}

#[test]
fn seconds_silent_is_infinite_at_first_and_counts_from_the_last_end() {
    let host = TestHost::new(
        "name,concept,criteria,response,delay\nLong,x,seconds_silent>999999999,first,2\nS,x,,{seconds_silent},2",
    );
    let em = host.actor("em");
    em.send("x");
    host.advance(7.5);
    em.send("x");
    assert_eq!(host.heard(), ["first", "5.5"]);
}

#[test]
fn a_follow_up_knows_who_spoke_and_how_far_off() {
    let host =
        TestHost::new("name,concept,response,then\nA,a,Hi,bo b\nB,b,{from} {from_distance},");
    let bo = host.actor("bo").at(40.0);
    host.actor("Em").at(10.0).send("a");
    host.advance(10.0);
    assert_eq!(host.heard(), ["Hi", "Em 30"]);
    assert_eq!(bo.reply("b"), "{from} {from_distance}");
}
