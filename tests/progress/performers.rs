//! Goals that are cut short, and those that a save holds.

use grs_performer::{Mark, Settings};

use crate::*;

const SHEETS: &str = "name,concept,effects\nScare,scare,shock flee 60
    == behaviours\nname,criteria,responsetype,response,applyobject,applyactor,applyworld,effects,exit,flags
    work,,,,busy:1,at_work:1,workers:++1,,,
    ,,wait,20,,,,give nail,tidy,
    ,,call,tidy,,,,,,
    tidy,,anim,stand,,at_work:0,,,,
    ,object.busy=1,anim,wipe,busy:0,,,,,
    ,,call,sweep,,,workers:--1,,,
    ,at_work=1,,,,,wrong:1,,,
    sweep,,anim,sweep,,,,give dust,,
    pour,,,,,,workers:++1,,,
    ,,anim,pour,,,,give nail,sweep,atomic
    ,,wait,20,,,wrong:1,,,
    flee,,hold,cower,,,,,,
    == items\nid,name\nnail,Nail\ndust,Dust";

fn smith(host: &TestHost, is_remembered: bool) -> Actor<'_> {
    let actor = if is_remembered { enter(host, "Em") } else { host.actor("Em") };
    actor.at(0.0).performing(Settings { is_autonomous: false, ..Settings::default() })
}

fn at_work(host: &TestHost, is_remembered: bool) -> [Actor<'_>; 2] {
    let (em, forge) = (smith(host, is_remembered), host.object("forge", "work", 1.0));
    em.set_goal("work");
    host.play(5.0);
    [em, forge]
}

#[track_caller]
fn assert_tidy(host: &TestHost, forge: Actor) {
    assert_eq!(
        (forge.fact("busy"), count(host, "workers"), count(host, "wrong")),
        (Some(Value::Int(0)), 0, 0)
    );
    assert_eq!((host.items(), host.problems.take()), ("dust:1".into(), vec![]));
}

#[test]
fn an_exit_applies_once_whichever_of_the_actor_and_the_object_leaves_first() {
    for (order, seconds) in [([0, 1], 0.0), ([1, 0], 0.0), ([1, 0], 0.5), ([1, 0], 10.0)] {
        let host = TestHost::new(SHEETS);
        let both = at_work(&host, true);
        for place in order {
            both[place].remove();
            host.play(seconds);
        }
        assert_tidy(&host, host.object("forge", "work", 1.0));
        let em = smith(&host, true);
        host.play(1.0);
        assert_eq!((em.fact("at_work"), em.doing()), (Some(Value::Int(0)), "idle".into()));
    }
}

#[test]
fn an_exit_that_is_under_way_is_finished_and_one_who_dies_takes_it_too() {
    let host = TestHost::new(SHEETS);
    let [em, forge] = at_work(&host, true);
    em.stop_acting();
    host.play(1.5);
    host.story(|story| story.kill(&"Em".into(), &"shot".into(), true)).unwrap();
    assert_tidy(&host, forge);
}

#[test]
fn an_atomic_step_is_completed_first() {
    let host = TestHost::new(SHEETS);
    let em = smith(&host, true);
    em.set_goal("pour");
    em.remove();
    assert_eq!((host.items(), count(&host, "wrong")), ("nail:1 dust:1".into(), 0));
}

#[test]
fn a_save_owes_the_exits_of_a_performer_that_is_not_remembered() {
    let before = TestHost::new(SHEETS);
    let [em, forge] = at_work(&before, false);
    let save = saved(&before);
    load(&before, &save);
    assert_eq!((em.doing(), count(&before, "workers")), ("work at forge: wait 20".into(), 1));
    em.remove();
    assert_tidy(&before, forge);

    let host = TestHost::new(SHEETS);
    load(&host, &save);
    assert_tidy(&host, host.object("forge", "work", 1.0));
}

#[test]
fn a_goal_that_began_after_the_loaded_save_leaves_no_exit_behind() {
    let host = TestHost::new(SHEETS);
    let save = saved(&host);
    let [em, _] = at_work(&host, false);
    load(&host, &save);
    em.remove();
    assert_eq!((count(&host, "workers"), host.items()), (0, String::new()));
}

#[test]
fn a_loaded_performer_gets_its_object_back_from_one_that_is_not_saved() {
    let host = TestHost::new(SHEETS);
    let [em, forge] = at_work(&host, true);
    let save = saved(&host);
    em.stop_acting();
    host.play(10.0);
    let stranger = host
        .actor("Al")
        .at(0.0)
        .performing(Settings { is_autonomous: false, ..Settings::default() });
    assert_eq!(stranger.try_goal("work", Some(Mark::Thing(forge.id))), Ok(true));
    load(&host, &save);
    host.play(5.0);
    assert_eq!((forge.users(), forge.fact("busy")), (vec!["Em".into()], Some(Value::Int(1))));
    assert_eq!([em.doing(), stranger.doing()], ["work at forge: wait 20", "idle"]);
}

#[test]
fn a_wait_goes_on_from_where_it_was() {
    let host = TestHost::new(SHEETS);
    at_work(&host, true);
    for second in 6..=20 {
        assert_eq!(host.items(), "", "{second}");
        load(&host, &saved(&host));
        host.play(1.0);
    }
    assert_eq!(host.items(), "nail:1");
}

#[test]
fn a_shock_that_has_yet_to_be_taken_up_is_saved() {
    let before = TestHost::new(
        &SHEETS.replace("effects\nScare,scare,", "response,effects\nScare,scare,Eek!,"),
    );
    let em = smith(&before, true);
    let saves = save_everywhere(&before);
    em.send("scare");
    let host = TestHost::new(SHEETS);
    let em = smith(&host, true);
    load(&host, &saves.borrow()[0]);
    host.play(0.1);
    assert_eq!(em.doing(), "flee: hold cower");
}

#[test]
fn a_save_as_two_scenes_overlap_owes_the_exits_of_both_namesakes_once() {
    let before = TestHost::new(SHEETS);
    let [old, _] = at_work(&before, true);
    before.runtime.end_frame(&before);
    let new = smith(&before, true);
    assert_eq!(
        new.try_goal("work", Some(Mark::Thing(before.object("anvil", "work", 1.0).id))),
        Ok(true)
    );
    let during = saved(&before);
    old.remove();
    for save in [during, saved(&before)] {
        let host = TestHost::new(SHEETS);
        load(&host, &save);
        let objects = ["forge", "anvil"].map(|name| host.object(name, "work", 1.0));
        smith(&host, true);
        host.play(30.0);
        assert_eq!(
            (count(&host, "workers"), objects.map(|it| it.fact("busy"))),
            (0, [0, 0].map(|it| Some(Value::Int(it))))
        );
    }
}

#[test]
fn a_goal_follows_a_rename_whose_database_comes_last() {
    let before = TestHost::new(SHEETS);
    at_work(&before, true);
    let renamed = SHEETS.replace("exit,flags", "exit,was").replace(",atomic", ",").replace(
        "work,,,,busy:1,at_work:1,workers:++1,,,",
        "toil,,,,busy:1,at_work:1,workers:++1,,,work",
    );
    let host = TestHost::with_layers(1, &grs_import::LAYERS);
    load(&host, &saved(&before));
    smith(&host, true);
    host.object("forge", "toil", 1.0);
    host.play(2.0);
    host.load("game", &renamed);
    host.play(60.0);
    assert_eq!((host.items(), count(&host, "workers")), ("nail:1 dust:1".into(), 0));
}
