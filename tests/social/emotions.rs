//! What moves an emotion, how it fades, and the pace of thought.

use grs_social::Settings;
use grs_tests::TestHost;

use crate::{configure, enter};

fn inn() -> TestHost {
    TestHost::new(
        "name,concept,response,delay\nThink,think,{who},0
        == factions\nname,parents,power,baseline\ngrumpy,,,pleasure:-20 arousal:5\nbig,,80,
        host,grumpy,50,arousal:0\nogre,big,,\nimp,,10,\npeer,,50,\nsleepy,,,arousal:-100\nwild,,,arousal:100
        == affinities\nfrom,to,value\nhost,ogre,-80\n== deeds\nname,impact\nhit,-40\ngift,40",
    )
}

#[test]
fn harm_moves_dominance_toward_whoever_has_more_power() {
    for (deed, emotion) in [
        ("hit ogre host", [-60.0, 20.0, -20.0]),
        ("hit imp host", [-60.0, 20.0, 20.0]),
        ("hit peer host", [-60.0, 20.0, 0.0]),
        ("gift ogre host", [20.0, 20.0, 0.0]),
    ] {
        let stage = inn();
        stage.deed(deed, &[]);
        assert_eq!(stage.emotion("host"), emotion, "{deed}");
    }
}

#[test]
fn meeting_an_enemy_counts_a_quarter_and_it_all_fades_by_half_in_ten_minutes() {
    let stage = inn();
    stage.meet("host", "ogre");
    assert_eq!((stage.emotion("host"), stage.emotion("ogre")), ([-40.0, 10.0, -10.0], [0.0; 3]));
    stage.advance(600.0);
    assert_eq!(stage.emotion("host"), [-30.0, 5.0, -5.0]);
    stage.advance(1e6);
    assert_eq!((stage.emotion("host"), stage.affinity("host", "ogre")), ([-20.0, 0.0, 0.0], -80.0));
}

fn thinking() -> TestHost {
    let stage = inn();
    stage.begin_thinking();
    stage
}

#[test]
fn the_drowsy_think_every_three_seconds_and_the_aroused_ten_times_a_second() {
    let stage = thinking();
    let [_, wild, _] = ["sleepy", "wild", "a lamp"].map(|name| enter(&stage, name));
    stage.advance(30.0);
    let heard = stage.heard();
    assert_eq!(
        ["sleepy", "wild", "a lamp"].map(|name| heard.iter().filter(|it| *it == name).count()),
        [10, 300, 0]
    );
    wild.remove();
    configure(&stage, Settings::default());
    stage.advance(30.0);
    assert_eq!(stage.heard(), crate::NOTHING);
}

#[test]
fn the_attacked_think_at_once_and_the_roused_sooner() {
    let stage = thinking();
    enter(&stage, "sleepy");
    stage.deed("gift imp sleepy", &[]);
    stage.advance(0.0);
    assert_eq!(stage.heard(), crate::NOTHING);
    stage.deed("hit imp sleepy", &[]);
    stage.advance(0.0);
    assert_eq!(stage.heard(), ["sleepy"]);
    stage.engine(|it| grs_social::feel(it, &"sleepy".into(), [0.0, 500.0, 0.0])).unwrap();
    stage.advance(0.1);
    assert_eq!(stage.heard(), ["sleepy"]);
}

#[test]
fn thinking_goes_on_after_a_load_and_after_being_disabled() {
    let stage = thinking();
    let wild = enter(&stage, "wild");
    let count = || {
        stage.advance(1.0);
        stage.heard().len()
    };
    let save = crate::saved(&stage);
    stage.engine(|engine| engine.load_state(save)).unwrap();
    assert_eq!(count(), 10);
    for (is_disabled, thoughts) in [(true, 0), (false, 10)] {
        let profile =
            grs_core::ActorProfile { is_disabled, ..grs_core::ActorProfile::named("wild") };
        stage.runtime.set_profile(&stage, wild.id, profile, false);
        assert_eq!(count(), thoughts);
    }
}
