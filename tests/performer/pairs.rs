//! Behaviours for two.

use grs_tests::{compile, places};

use crate::*;

const PAIRS: &str = "order,,invite,serve,,,shrug,,\n,,anim,sip,,sips:++1,,,
    serve,who=“Hob”,anim,pour,,served:++1,put_down,,2\n,,anim,nod,,,,,
    tend,,hold,,,,put_down,,
    greet,,invite,shake,,,shrug,nowait,\n,,anim,shake,,,shrug,,2
    shake,,anim,shake,,,put_down,,3
    shrug,,anim,shrug,,,,,
    insist,,invite,serve,,,shrug,atomic,";

fn pair<'a>(host: &'a TestHost, goal: &str) -> [Actor<'a>; 2] {
    let [ann, hob] = ["Ann", "Hob"].map(|it| host.performer(it, false));
    assert_eq!(ann.try_goal(goal, Some(Mark::Thing(hob.id))), Ok(true));
    [ann, hob]
}

#[test]
fn the_inviter_waits_while_its_partner_acts_out_its_own_behaviour() {
    let host = room(PAIRS);
    let [ann, hob] = pair(&host, "order");
    let token = ann.report().cue.unwrap().token;
    assert!(!host.engine(|it| grs_performer::finish(it, ann.id, token, true)));
    assert_eq!(hob.report().why, "The performer was invited to this goal.");
    host.play(5.0);
    assert_eq!(
        host.acts(),
        [
            "0 Ann: goal order at Hob",
            "0 Hob: goal serve at Ann",
            "0 Ann: invite serve",
            "0 Hob: anim pour",
            "2 Hob: anim nod",
            "3 Hob: serve done",
            "3 Ann: anim sip",
            "4 Ann: order done"
        ]
    );
}

#[test]
fn with_nowait_both_start_together_once_the_partner_has_got_up() {
    let host = room(PAIRS);
    let (ann, _) = seated(&host);
    let bo = host.performer("Bo", false);
    bo.try_goal("greet", Some(Mark::Thing(ann.id))).unwrap();
    host.play(6.0);
    let mut acts = host.acts();
    acts.retain(|it| it.contains("anim") || it.contains("done"));
    assert_eq!(
        acts,
        [
            "3 Ann: anim get_up",
            "4.5 Ann: anim shake",
            "4.5 Bo: anim shake",
            "6.5 Bo: greet done",
            "7.5 Ann: shake done"
        ]
    );
}

#[test]
fn if_either_is_interrupted_both_take_their_exits() {
    for (goal, stopped) in [("order", 0), ("order", 1), ("greet", 0), ("greet", 1), ("insist", 1)] {
        let host = room(PAIRS);
        let both = pair(&host, goal);
        host.play(1.0);
        host.acts();
        both[stopped].stop_acting();
        host.play(3.0);
        let mut acts = host.acts();
        acts.retain(|it| !it.contains("cancel"));
        acts.sort();
        let theirs = if goal == "greet" { "shake" } else { "serve" };
        let ends = [format!("2 Ann: {goal} stopped"), format!("2 Hob: {theirs} stopped")];
        assert_eq!(acts, ["1 Ann: anim shrug", "1 Hob: anim put_down", &ends[0], &ends[1]]);
    }
}

#[test]
fn if_either_leaves_or_fails_the_other_takes_its_exit() {
    for (gone, exit) in [(0, "Hob: anim put_down"), (1, "Ann: anim shrug")] {
        let host = room(PAIRS);
        pair(&host, "order")[gone].remove();
        host.play(0.1);
        assert_eq!(deeds(&host).last().unwrap(), exit);
    }
    let host = room(PAIRS);
    let [_, hob] = pair(&host, "order");
    let token = hob.report().cue.unwrap().token;
    host.engine(|it| grs_performer::finish(it, hob.id, token, false));
    host.play(2.0);
    assert!(deeds(&host).contains(&"Ann: order failed".to_owned()));
}

#[test]
fn an_atomic_invite_lets_the_partner_finish() {
    let host = room(PAIRS);
    pair(&host, "insist")[0].stop_acting();
    host.play(5.0);
    assert!(deeds(&host).ends_with(
        &["Hob: serve done", "Ann: anim shrug", "Ann: insist stopped"].map(String::from)
    ));
}

#[test]
fn at_an_object_a_fit_user_serves_each_in_turn_and_keeps_its_place() {
    let host = room(PAIRS);
    let bar = host.object("bar", "", 1.0).offering("order tend", 0);
    let [ann, bo, cy, hob] = ["Ann", "Bo", "Cy", "Hob"].map(|it| host.performer(it, false));
    [cy, hob].into_iter().for_each(|it| it.set_goal("tend"));
    [ann, bo].into_iter().for_each(|it| it.set_goal("order"));
    host.play(2.0);
    assert_eq!([cy, hob].map(Actor::doing), ["tend at bar: hold", "serve at Ann: anim pour"]);
    assert_eq!(bo.report().remark.unwrap(), "The step waits until its partner is free.");
    assert_eq!(bar.users(), ["Cy", "Hob", "Ann", "Bo"]);
    load(&host, &saved(&host));
    host.play(12.0);
    assert_eq!([ann, bo].map(|it| number(it, "served")), [1, 1]);
    assert_eq!([ann, bo, hob].map(Actor::doing), ["idle", "idle", "tend at bar: hold"]);
}

#[test]
fn a_guest_waits_for_one_who_is_on_the_way_but_not_for_ever_and_says_why_it_failed() {
    let host = room(&format!("{PAIRS}\narrive,,move,,,,,,50"));
    host.object("bar", "", 1.0).offering("order arrive", 0);
    let [ann, hob] = ["Ann", "Hob"].map(|it| host.performer(it, false));
    let failure = || ann.report().remark.unwrap();
    ann.set_goal("order");
    host.play(2.0);
    assert!(
        failure().ends_with("`invite serve`: no partner was there for whom its criteria hold.")
    );
    hob.set_goal("arrive");
    hob.at(5.0);
    ann.set_goal("order");
    host.play(29.0);
    assert_eq!([ann, hob].map(Actor::doing), ["order at bar: invite serve", "arrive at bar: move"]);
    host.play(3.0);
    assert!(failure().ends_with("its partner stayed busy."));
}

#[test]
fn a_save_at_any_moment_neither_repeats_nor_loses_either_side() {
    for ticks in 0..45 {
        let before = room(PAIRS);
        pair(&before, "order");
        before.play(f64::from(ticks) / 10.0);
        let host = room(PAIRS);
        let [hob, ann] = ["Hob", "Ann"].map(|it| host.performer(it, false));
        load(&host, &saved(&before));
        host.play(6.0);
        assert_eq!((number(ann, "served"), number(hob, "sips")), (1, 1), "{ticks}");
        assert_eq!([ann, hob].map(Actor::doing), ["idle"; 2]);
    }
}

#[test]
fn the_two_stay_tied_through_a_load_and_one_who_is_loaded_alone_takes_its_exit() {
    let before = room(PAIRS);
    pair(&before, "order");
    let host = room(PAIRS);
    let [ann, hob] = ["Ann", "Hob"].map(|it| host.performer(it, false));
    load(&host, &saved(&before));
    ann.stop_acting();
    assert_eq!(hob.doing(), "serve at Ann: anim put_down");
    for (name, exit) in [("Ann", "order: anim shrug"), ("Hob", "serve: anim put_down")] {
        let host = room(PAIRS);
        let alone = host.performer(name, false);
        load(&host, &saved(&before));
        assert_eq!(alone.doing(), exit);
    }
}

#[test]
fn an_invite_must_name_a_behaviour_and_cannot_be_in_an_exit() {
    let rows =
        "a,,invite,nothing,,,,,\nb,,invite,wave,,,,,\nc,,anim,x,,,b,,\nd,,invite,sit,,,,atomic,";
    assert_eq!(
        places(&compile(&sheets(rows))),
        [
            "unknown-behaviour behaviours.csv:D15",
            "bad-step behaviours.csv:G17",
            "bad-flag behaviours.csv:H18"
        ]
    );
}
