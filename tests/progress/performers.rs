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

fn smith(stage: &TestHost, is_remembered: bool) -> Actor<'_> {
    let actor = if is_remembered { enter(stage, "Em") } else { stage.actor("Em") };
    actor.at(0.0).performing(Settings { is_autonomous: false, ..Settings::default() })
}

fn at_work(stage: &TestHost, is_remembered: bool) -> [Actor<'_>; 2] {
    let (em, forge) = (smith(stage, is_remembered), stage.object("forge", "work", 1.0));
    em.set_goal("work");
    stage.play(5.0);
    [em, forge]
}

#[track_caller]
fn assert_tidy(stage: &TestHost, forge: Actor) {
    assert_eq!(
        (forge.fact("busy"), count(stage, "workers"), count(stage, "wrong")),
        (Some(Value::Int(0)), 0, 0)
    );
    assert_eq!((stage.items(), stage.problems.take()), ("dust:1".into(), vec![]));
}

#[test]
fn an_exit_applies_once_whichever_of_the_actor_and_the_object_leaves_first() {
    for (order, seconds) in [([0, 1], 0.0), ([1, 0], 0.0), ([1, 0], 0.5), ([1, 0], 10.0)] {
        let stage = TestHost::new(SHEETS);
        let both = at_work(&stage, true);
        for place in order {
            both[place].remove();
            stage.play(seconds);
        }
        assert_tidy(&stage, stage.object("forge", "work", 1.0));
        let em = smith(&stage, true);
        stage.play(1.0);
        assert_eq!((em.fact("at_work"), em.doing()), (Some(Value::Int(0)), "idle".into()));
    }
}

#[test]
fn an_exit_that_is_under_way_is_finished_and_one_who_dies_takes_it_too() {
    let stage = TestHost::new(SHEETS);
    let [em, forge] = at_work(&stage, true);
    em.stop_acting();
    stage.play(1.5);
    stage.story(|story| story.kill(&"Em".into(), &"shot".into(), true)).unwrap();
    assert_tidy(&stage, forge);
}

#[test]
fn an_atomic_step_is_completed_first() {
    let stage = TestHost::new(SHEETS);
    let em = smith(&stage, true);
    em.set_goal("pour");
    em.remove();
    assert_eq!((stage.items(), count(&stage, "wrong")), ("nail:1 dust:1".into(), 0));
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

    let stage = TestHost::new(SHEETS);
    load(&stage, &save);
    assert_tidy(&stage, stage.object("forge", "work", 1.0));
}

#[test]
fn a_goal_that_began_after_the_loaded_save_leaves_no_exit_behind() {
    let stage = TestHost::new(SHEETS);
    let save = saved(&stage);
    let [em, _] = at_work(&stage, false);
    load(&stage, &save);
    em.remove();
    assert_eq!((count(&stage, "workers"), stage.items()), (0, String::new()));
}

#[test]
fn a_loaded_performer_gets_its_object_back_from_one_that_is_not_saved() {
    let stage = TestHost::new(SHEETS);
    let [em, forge] = at_work(&stage, true);
    let save = saved(&stage);
    em.stop_acting();
    stage.play(10.0);
    let stranger = stage
        .actor("Al")
        .at(0.0)
        .performing(Settings { is_autonomous: false, ..Settings::default() });
    assert_eq!(stranger.try_goal("work", Some(Mark::Thing(forge.id))), Ok(true));
    load(&stage, &save);
    stage.play(5.0);
    assert_eq!((forge.users(), forge.fact("busy")), (vec!["Em".into()], Some(Value::Int(1))));
    assert_eq!([em.doing(), stranger.doing()], ["work at forge: wait 20", "idle"]);
}

#[test]
fn a_wait_goes_on_from_where_it_was() {
    let stage = TestHost::new(SHEETS);
    at_work(&stage, true);
    for second in 6..=20 {
        assert_eq!(stage.items(), "", "{second}");
        load(&stage, &saved(&stage));
        stage.play(1.0);
    }
    assert_eq!(stage.items(), "nail:1");
}

#[test]
fn a_shock_that_has_yet_to_be_taken_up_is_saved() {
    let before = TestHost::new(
        &SHEETS.replace("effects\nScare,scare,", "response,effects\nScare,scare,Eek!,"),
    );
    let em = smith(&before, true);
    let saves = save_everywhere(&before);
    em.send("scare");
    let stage = TestHost::new(SHEETS);
    let em = smith(&stage, true);
    load(&stage, &saves.borrow()[0]);
    stage.play(0.1);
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
        let stage = TestHost::new(SHEETS);
        load(&stage, &save);
        let objects = ["forge", "anvil"].map(|name| stage.object(name, "work", 1.0));
        smith(&stage, true);
        stage.play(30.0);
        assert_eq!(
            (count(&stage, "workers"), objects.map(|it| it.fact("busy"))),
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
    let stage = TestHost::with_layers(1, &grs_import::LAYERS);
    load(&stage, &saved(&before));
    smith(&stage, true);
    stage.object("forge", "toil", 1.0);
    stage.play(2.0);
    stage.load("game", &renamed);
    stage.play(60.0);
    assert_eq!((stage.items(), count(&stage, "workers")), ("nail:1 dust:1".into(), 0));
}
