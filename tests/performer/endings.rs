//! How far a behaviour got decides how it ends.

use crate::*;

fn fail_step(host: &TestHost, actor: Actor) {
    let token = actor.report().cue.unwrap().token;
    assert!(host.engine(|engine| grs_performer::finish(engine, actor.id, token, false)));
    assert!(!host.engine(|engine| grs_performer::finish(engine, actor.id, token, true)));
}

#[test]
fn an_atomic_step_finishes_first_and_then_takes_its_exit() {
    let host = room("");
    let (ann, _) = (host.performer("Ann", false), host.object("chair", "sit", 2.0));
    ann.set_goal("sit");
    host.play(2.2);
    host.acts();
    ann.stop_acting();
    assert_eq!(
        ann.report().remark.unwrap(),
        "The goal was stopped, and ends after this atomic step."
    );
    host.play(5.0);
    assert_eq!(host.acts(), ["3 Ann: anim get_up", "4.5 Ann: sit stopped"]);
}

#[test]
fn exits_run_from_the_innermost_call_outwards_and_are_not_cut_short() {
    let host = room("carry,,call,go_to,,,put_down,,");
    let (ann, _) = (host.performer("Ann", false), host.object("box", "carry", 2.0));
    ann.set_goal("carry");
    host.acts();
    ann.set_goal("drink");
    host.play(0.2);
    ann.set_goal("wave");
    host.play(1.3);
    assert_eq!(
        host.acts(),
        [
            "0 Ann: cancel move",
            "0 Ann: anim halt",
            "0.5 Ann: anim put_down",
            "1.5 Ann: carry stopped",
            "1.5 Ann: goal wave",
            "1.5 Ann: anim wave"
        ]
    );
}

#[test]
fn stopping_drops_the_goal_that_was_to_follow_and_its_claim() {
    let host = room("");
    let (ann, _) = seated(&host);
    let sofa = host.object("sofa", "sit", 5.0);
    assert_eq!(ann.try_goal("sit", Some(Mark::Thing(sofa.id))), Ok(true));
    assert_eq!(sofa.users(), ["Ann"]);
    ann.stop_acting();
    assert_eq!(sofa.users(), NOTHING);
    host.play(5.0);
    assert_eq!((ann.doing(), ann.stop_acting()), ("idle".into(), false));
}

#[test]
fn a_failed_step_ends_the_behaviour_and_the_object_is_left_alone_for_a_while() {
    let host = room("");
    let (ann, chair) = (host.performer("Ann", true), host.object("chair", "sit", 2.0));
    host.play(1.0);
    host.acts();
    fail_step(&host, ann);
    host.play(10.0);
    assert_eq!(
        (deeds(&host), chair.users()),
        (vec!["Ann: anim halt".into(), "Ann: sit failed".into()], vec![])
    );
    host.play(2.0);
    assert_eq!(ann.doing(), "sit at chair: move");
}

#[test]
fn an_exit_that_fails_gives_way_to_the_next() {
    let host = room("carry,,call,go_to,,,put_down,,");
    let (ann, _) = (host.performer("Ann", false), host.object("box", "carry", 2.0));
    ann.set_goal("carry");
    ann.stop_acting();
    fail_step(&host, ann);
    assert_eq!(ann.doing(), "carry at box: anim put_down");
}

#[test]
fn a_step_times_out_after_30_seconds_but_a_wait_does_not() {
    let host = room("dawdle,,wait,40,,,,,\n,,anim,stuck,,,wave,atomic,99");
    host.performer("Ann", false).set_goal("dawdle");
    host.play(100.0);
    assert_eq!(
        host.acts()[2..],
        [
            "40 Ann: anim stuck",
            "70 Ann: cancel anim stuck",
            "70 Ann: anim wave",
            "71 Ann: dawdle failed"
        ]
    );
    assert_eq!(
        host.problems.take(),
        [
            "a step of the behaviour `dawdle` has timed out: `anim stuck`. Add a GrsDriver, or call finish() with the step's token."
        ]
    );
}

#[test]
fn an_actor_that_leaves_lets_go_at_once() {
    for leave in [
        |_: &TestHost, ann: Actor| ann.remove(),
        |host: &TestHost, ann: Actor| _ = host.engine(|engine| engine.leave(ann.id)),
        |host: &TestHost, ann: Actor| host.engine(|engine| grs_performer::quit(engine, ann.id)),
    ] {
        let host = room("");
        let (ann, chair) = seated(&host);
        leave(&host, ann);
        assert_eq!((chair.users(), ann.doing()), (vec![], "idle".into()));
        assert_eq!(host.acts(), ["3 Ann: cancel hold", "3 Ann: sit stopped"]);
    }
}

#[test]
fn a_death_in_the_story_ends_claims_and_offers() {
    let host = room(
        "chat,,hold,,,,,,\n== rules\nname,concept,effects\nDie,die,fate ill\n== actors\nname,carries\nAnn,\n== items\nid,name\nkey,Key",
    );
    let (ann, chair) = seated(&host);
    let bo = host.performer("Bo", true);
    host.begin_story_with(&[]);
    ann.offering("chat", 1);
    host.play(1.0);
    assert_eq!(bo.doing(), "chat at Ann: hold");
    ann.send("die");
    assert_eq!((chair.users(), ann.users(), bo.doing()), (vec![], vec![], "idle".into()));
}

#[test]
fn after_a_find_it_is_the_found_object_that_is_left_alone() {
    let host = room("");
    let [ann, _, _, full] = at_table(&host);
    let far = host.object("far", "", 5.0).knowing(facts! { sips: 1 });
    ann.set_goal("drink");
    fail_step(&host, ann);
    host.play(1.0);
    ann.set_goal("drink");
    assert_eq!((full.users(), far.users()), (vec![], vec!["Ann".into()]));
}

#[test]
fn an_object_is_no_character_to_the_other_layers() {
    let host = room(
        "== actors\nname,dead\nSentry,yes\n== factions\nname,parents\nWell,\nSam,\n== deeds\nname,impact\nhit,-40",
    );
    host.object("Sentry", "sit", 1.0);
    host.object("Well", "sit", 1.0);
    host.begin_story_with(&[]);
    assert_eq!(host.told(), NOTHING);
    host.deed("hit Sam Well", &[]);
    assert_eq!(host.changes.take().len(), 2);
}
