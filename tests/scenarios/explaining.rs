//! Tests what `explain` reports about a query.

use grs_tests::{TestHost, facts};

const SHEETS: &str = "name,who,concept,criteria,flags,cooldown,response
    Far,bo,hit,hp<5 map=“harbour”,,,far
    Near,em,hit,hp<5,,,near
    Cooling,em,hit,hp>5,,12,cooling
    Spent,em,hit,hp>5 hp>6,norepeat,,spent
    Weak,,hit,,,,weak
    Best,em,hit,,,,best
    Other,em,idle,,,,other
    NotHit,,,concept!=“hit” x=1,,,never
    Random,,roll,randomnum<50,,,low
    Patient,,patient,,,,patient
    == concepts\nname,wait,cooldown\npatient,5,\nidle,,5";

#[test]
fn it_prints_the_winner_then_the_nearest_misses() {
    let host = TestHost::new(SHEETS);
    let em = host.actor("Em").knowing(facts! { hp: 40 });
    assert_eq!(em.replies("hit", 2), "spentcooling");
    assert_eq!(
        em.explain("hit", facts! {}).to_string(),
        "Em, \"hit\": would_fire (Best)
  Best (rules.csv row 7): best with score 2
  Weak (rules.csv row 6): matches, but loses with score 1
  Spent (rules.csv row 5): spent
  Cooling (rules.csv row 4): 12 s of cooldown left
  Near (rules.csv row 3): needs hp<5 (hp is 40, from the actor)
  ... and 1 more"
    );
}

#[test]
fn it_gives_each_outcome_and_the_best_even_when_busy() {
    let host = TestHost::new(SHEETS);
    let em = host.actor("em");
    let outcome = |concept| em.explain(concept, facts! {}).outcome.code();
    assert_eq!(["hit", "hti"].map(outcome), ["would_fire", "no_match"]);
    em.send("idle");
    assert_eq!(["hit", "patient", "idle"].map(outcome), ["busy", "would_wait", "cooling_down"]);
    assert_eq!(em.explain("hit", facts! {}).best, ["Best".into()]);
    assert!(em.explain("hti", facts! {}).to_string().contains("Did you mean `hit`?"));
}

#[test]
fn it_changes_nothing_and_foretells_the_next_query() {
    let run = |explains: bool| {
        let host = TestHost::new(SHEETS);
        let em = host.actor("em");
        let step = |_| {
            let foretold = explains.then(|| em.explain("roll", facts! {}).best.len());
            let reply = em.reply("roll");
            assert!(foretold.is_none_or(|count| (count == 1) == (reply == "low")));
            reply
        };
        (0..50).map(step).collect::<Vec<_>>()
    };
    assert_eq!(run(true), run(false));
}

#[test]
fn it_spells_out_a_named_criterion_that_fails() {
    let host = TestHost::new(
        "name,criteria\nA,!Met|Hurt\n== criteria\nname,fact,match\nMet,met,1\nHurt,hp,<5",
    );
    let text = host.actor("em").explain("hi", facts! { met: 1 }).to_string();
    let reason =
        "needs !Met|Hurt, that is hp<5 or not met=1 (hp is missing; met is 1, from the query)";
    assert!(text.ends_with(reason), "{text}");
}
