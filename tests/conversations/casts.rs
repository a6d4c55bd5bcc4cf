//! Who gets which part.

use grs_core::Query;
use grs_tests::facts;

use super::*;

#[test]
fn the_asked_actor_must_be_in_it_and_the_others_present_free_and_within_reach() {
    let host = game(SOUP);
    let [rook, moss] = enter(&host, ["Rook", "Moss"]).map(|it| it.at(0.0));
    let why = || verdict(rook, "banter", "Soup");
    assert_eq!(why(), "Vega cannot be cast: Vega is not in the scene, or is disabled");
    let [vega] = enter(&host, ["Vega"]);
    vega.at(TestHost::RADIUS + 1.0);
    assert_eq!(why(), "Vega cannot be cast: Vega is out of reach");
    vega.at(TestHost::RADIUS).send("look");
    assert_eq!(why(), "Vega cannot be cast: Vega is held up by Look");
    vega.finish();
    vega.set_paused(true);
    assert_eq!(why(), "Vega cannot be cast: Vega is paused");
    assert!(!rook.send("banter"));
    vega.set_paused(false);
    assert!(!moss.send("banter"));
    vega.send("sigh");
    host.log();
    assert!(rook.send("banter"), "a lower priority gives way");
    assert_eq!(events(&host), ["0 cut Sigh.", "0 Soup starts", "0 Rook: Who had the soup?"]);
}

#[test]
fn a_speaker_may_be_self_from_a_fact_or_any() {
    let host = game(
        "conversation,concept,speaker,say
        Row,banter,self,I am {self}
        ,,from,I asked {self}
        ,,{attacker},I hit {from}
        ,,any,I am {any}
        ,,any2,And I am not {any}
        ,,any,Still me",
    );
    let [a, b, c, far, near] = enter(&host, ["A", "B", "C", "Far", "Near"]);
    let _ = (a.at(0.0), b.at(1.0), c.at(2.0), far.at(9.0), near.at(-5.0));
    assert_eq!(verdict(a, "banter", "Row"), "from cannot be cast: the query names no such actor");
    assert!(host.runtime.dispatch(
        &host,
        a.id,
        &Query::new("banter", facts! { attacker: "C" }).sent_by(b.id, "B".into())
    ));
    host.advance(8.0);
    far.at(0.5);
    host.advance(30.0);
    assert_eq!(
        lines(&host),
        [
            "A: I am A",
            "B: I asked A",
            "C: I hit B",
            "Near: I am Near",
            "Far: And I am not Near",
            "Near: Still me"
        ]
    );
}

#[test]
fn a_fact_that_names_the_asked_actor_gives_it_a_part() {
    let host = game("conversation,concept,speaker,say\nRow,banter,{victim},Help\n,,Doc,Coming");
    let [rook, moss, _] = enter(&host, ["Rook", "Moss", "Doc"]);
    assert_eq!(verdict(moss, "banter", "Row"), "the actor who is asked has no part in it");
    assert!(!moss.send_with("banter", facts! { victim: "Rook" }));
    assert!(rook.send_with("banter", facts! { victim: "Rook" }));
}

#[test]
fn the_nearest_who_passes_the_named_rows_tests_gets_the_part() {
    let host = game(
        r#"conversation,concept,criteria,speaker,say
        Row,banter,any.job=“guard”,self,Halt?
        ,,,any,Halt."#,
    );
    let [me, cook] = enter(&host, ["Me", "Cook"]);
    let _ = (me.at(0.0), cook.at(1.0).knowing(facts! { job: "cook" }));
    assert_eq!(
        verdict(me, "banter", "Row"),
        r#"any cannot be cast: Cook fails any.job="guard" (any.job is "cook")"#
    );
    let guards =
        enter(&host, ["Far", "Busy", "Near"]).map(|it| it.knowing(facts! { job: "guard" }));
    let _ = (guards[0].at(8.0), guards[1].at(2.0).send("hit"), guards[2].at(4.0));
    assert_eq!(verdict(me, "banter", "Row"), "best with score 3, Me as self, Near as any");
    host.log();
    me.send("banter");
    host.advance(10.0);
    assert_eq!(lines(&host), ["Me: Halt?", "Near: Halt."]);
}

#[test]
fn an_early_part_leaves_the_only_fit_to_a_later_one() {
    for (criteria, expected) in [
        ("any2.rank=2", "Far as any, Near as any2"),
        ("any2.rank>$any.rank", "Far as any, Near as any2"),
        ("any.rank>$self.rank", "Near as any, Far as any2"),
    ] {
        let host = game(&format!(
            "conversation,concept,criteria,speaker,say\nRow,banter,{criteria},self,.\n,,,any,.\n,,,any2,."
        ));
        let [me, near, far] = enter(&host, ["Me", "Near", "Far"]);
        let _ = (
            me.at(0.0).knowing(facts! { rank: 1 }),
            near.at(1.0).knowing(facts! { rank: 2 }),
            far.at(2.0).knowing(facts! { rank: 1 }),
        );
        assert!(
            verdict(me, "banter", "Row").ends_with(expected),
            "{}",
            verdict(me, "banter", "Row")
        );
    }
}

#[test]
fn a_cast_that_cannot_be_met_in_a_crowd_is_given_up_soon() {
    let rows: String = (2..=12).map(|part| format!("\n,,,any{part},.")).collect();
    let host = game(&format!(
        "conversation,concept,criteria,speaker,say\nRow,banter,any12.rank>$any11.rank,self,.{rows}"
    ));
    let crowd = Vec::from_iter((0..300).map(|_| host.actor("Guard").knowing(facts! { rank: 1 })));
    assert!(!crowd[0].send("banter"));
}

#[test]
fn nobody_has_two_parts_and_namesakes_are_told_apart() {
    let host =
        game("conversation,concept,speaker,say\nRow,banter,self,One\n,,Guard,Two\n,,self,Three");
    let first = host.actor("Guard").at(0.0);
    assert_eq!(verdict(first, "banter", "Row"), "Guard cannot be cast: Guard has another part");
    let [_, near] = [5.0, 2.0].map(|x| host.actor("Guard").at(x));
    first.send("banter");
    host.advance(10.0);
    assert_eq!(
        Vec::from_iter(host.responses.take().iter().map(|it| it.actor)),
        [first.id, near.id, first.id]
    );
}

#[test]
fn an_optional_test_of_a_part_counts_only_for_the_cast_that_was_found() {
    let host = game(
        "conversation,concept,criteria,speaker,say
        Fond,banter,Friendly,self,Fond
        ,,,any,.
        Sunny,banter,sun=1,self,Sunny
        ,,,any,.
        == criteria
        name,fact,match,weight,optional
        Friendly,any.love,>0,5,yes",
    );
    let [me, other] = enter(&host, ["Me", "Other"]);
    let opening = |facts: grs_tests::Facts| {
        let best = me.explain("banter", facts.clone()).best;
        me.send_with("banter", facts);
        host.engine(|engine| engine.stop_all());
        assert_eq!(best, [host.last().rule.clone()]);
        host.heard().join("")
    };
    assert_eq!([opening(facts! { sun: 1 }), opening(facts! {})], ["Sunny", "Fond"]);
    other.knowing(facts! { love: 1 });
    assert_eq!(opening(facts! { sun: 1 }), "Fond");
}

const GUILT: &str = "conversation,concept,criteria,flags,speaker,say,delay
    Row,banter,,,Rook,One,1
    ,,Moss.guilt>0,optional,Moss,Sorry,1
    ,,,,Vega,Two,1";

#[test]
fn an_optional_line_is_skipped_without_its_speaker() {
    let play = |before: &dyn Fn(Actor), during: &dyn Fn(Actor)| {
        let host = game(GUILT);
        let [rook, _, moss] = enter(&host, ["Rook", "Vega", "Moss"]).map(|it| it.at(0.0));
        before(moss.knowing(facts! { guilt: 1 }));
        assert!(rook.send("banter"));
        during(moss);
        run(&host, 4.0);
        assert!(!host.log().iter().any(|it| it.contains("pauses")));
        host.heard().join(" ")
    };
    assert_eq!(play(&|_| (), &|moss| assert!(moss.is_busy())), "One Sorry Two");
    assert_eq!(play(&|moss| moss.remove(), &|_| ()), "One Two");
    assert_eq!(play(&|_| (), &|moss| moss.remove()), "One Two");
    assert_eq!(play(&|_| (), &|moss| _ = moss.at(50.0)), "One Two");
    assert_eq!(play(&|moss| _ = moss.at(50.0), &|moss| _ = moss.at(1.0)), "One Sorry Two");
    assert_eq!(play(&|moss| _ = moss.knowing(facts! { guilt: 0 }), &|_| ()), "One Two");
}

#[test]
fn the_others_go_on_when_an_optional_speaker_who_was_asked_leaves() {
    let host = game(&GUILT.replace("Row,banter,,,Rook", "Row,banter,,optional,Moss"));
    let [_, moss] = enter(&host, ["Vega", "Moss"]).map(|it| it.at(0.0));
    moss.send("banter");
    run(&host, 1.1);
    moss.remove();
    run(&host, 2.0);
    assert_eq!(
        events(&host),
        ["0 Row starts", "0 Moss: One", "1.25 Vega: Two", "2.25 Row completes"]
    );
}

#[test]
fn any_takes_nobody_who_has_lines_of_their_own_and_an_optional_any_is_only_chosen_by_its_test() {
    let host = game(
        "conversation,concept,criteria,flags,speaker,say
        Row,banter,any2.age>60,,self,One
        ,,,,any,Two
        ,,,optional,Old Moss,{Old_Moss.age}
        ,,,optional,any2,Old",
    );
    let [me, moss, _, _] = enter(&host, ["Me", "Old Moss", "Vega", "Kid"]);
    moss.knowing(facts! { age: 70 });
    me.send("banter");
    host.advance(20.0);
    assert_eq!(lines(&host), ["Me: One", "Vega: Two", "Old Moss: 70"]);
}
