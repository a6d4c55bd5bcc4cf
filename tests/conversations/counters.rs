//! The facts that a concept writes.

use grs_core::Query;
use grs_tests::facts;

use super::*;

fn counting(cells: &str, rules: &str) -> TestHost {
    let concepts = format!(
        "name,applyactor,applyworld,cooldown,wait\nhit,hits:++1:60 foe:{{attacker}},all:++1,{cells}"
    );
    TestHost::new(&format!(
        "name,concept,criteria,odds,delay,response,then\n{rules}\n== concepts\n{concepts}"
    ))
}

#[test]
fn every_query_counts_whether_or_not_it_is_answered() {
    for (cells, rule) in [
        (",", "A,hit,,,2,Ow,"),
        ("30,", "A,hit,,,0,Ow,"),
        (",", "A,hit,,0,0,Ow,"),
        (",", "A,other,,,,Ow,"),
        (",5", "A,hit,,,2,Ow,"),
    ] {
        let host = counting(cells, rule);
        let em = host.actor("Em");
        for _ in 0..6 {
            em.send_with("hit", facts! { attacker: "Bo" });
            host.advance(0.4);
        }
        host.advance(10.0);
        assert_eq!(
            (em.fact("hits"), count(&host, "all"), em.fact("foe")),
            (Some(Value::Int(6)), 6, Some(Value::text("Bo"))),
            "{cells} {rule}"
        );
        assert_eq!(host.problems.take(), NOTHING);
        host.advance(60.0);
        assert_eq!(em.fact("hits"), None);
    }
}

#[test]
fn the_rules_see_the_count_with_this_query_in_it_and_so_does_explain_which_keeps_nothing() {
    let host = counting(",", "A,hit,,,,Ow {hits},\nB,hit,hits>=3 all=3,,,Third,");
    let em = host.actor("Em");
    assert_eq!(em.replies("hit", 2), "Ow 1Ow 2");
    let before = saved(&host);
    assert_eq!(em.explain("hit", facts! {}).best, ["B".into()]);
    assert_eq!((saved(&host), em.reply("hit")), (before, "Third".into()));
}

#[test]
fn a_query_that_waits_through_a_save_does_not_count_again() {
    let [host, other] = [(); 2].map(|()| counting(",5", "A,hit,,,2,Ow {hits},"));
    let [em] = enter(&host, ["Em"]);
    let _ = (em.send("hit"), em.send("hit"));
    load(&other, &saved(&host));
    enter(&other, ["Em"]);
    other.advance(10.0);
    assert_eq!((other.heard().join(" "), count(&other, "all")), ("Ow 1 Ow 2".into(), 2));
}

#[test]
fn a_query_to_any_writes_the_worlds_facts_once_and_every_asked_actors() {
    let host = counting(",", "A,hit,,,2,Ow,");
    let actors = enter(&host, ["Em", "Bo"]);
    (0..3).for_each(|_| {
        _ = host.runtime.dispatch_any(
            &host,
            &actors.map(|it| it.id),
            &Query::new("hit", Vec::new()),
        )
    });
    assert_eq!(
        (count(&host, "all"), actors.map(|it| it.fact("hits"))),
        (3, [3, 3].map(|it| Some(Value::Int(it))))
    );
}

#[test]
fn a_disabled_actor_counts_nothing() {
    let host = counting(",", "A,hit,,,2,Ow,");
    host.actor_with(ActorProfile { is_disabled: true, ..ActorProfile::named("Em") }).send("hit");
    assert_eq!(count(&host, "all"), 0);
}
