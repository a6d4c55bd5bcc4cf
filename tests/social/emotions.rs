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
        let host = inn();
        host.deed(deed, &[]);
        assert_eq!(host.emotion("host"), emotion, "{deed}");
    }
}

#[test]
fn meeting_an_enemy_counts_a_quarter_and_it_all_fades_by_half_in_ten_minutes() {
    let host = inn();
    host.meet("host", "ogre");
    assert_eq!((host.emotion("host"), host.emotion("ogre")), ([-40.0, 10.0, -10.0], [0.0; 3]));
    host.advance(600.0);
    assert_eq!(host.emotion("host"), [-30.0, 5.0, -5.0]);
    host.advance(1e6);
    assert_eq!((host.emotion("host"), host.affinity("host", "ogre")), ([-20.0, 0.0, 0.0], -80.0));
}

fn thinking() -> TestHost {
    let host = inn();
    host.begin_thinking();
    host
}

#[test]
fn the_drowsy_think_every_three_seconds_and_the_aroused_ten_times_a_second() {
    let host = thinking();
    let [_, wild, _] = ["sleepy", "wild", "a lamp"].map(|name| enter(&host, name));
    host.advance(30.0);
    let heard = host.heard();
    assert_eq!(
        ["sleepy", "wild", "a lamp"].map(|name| heard.iter().filter(|it| *it == name).count()),
        [10, 300, 0]
    );
    wild.remove();
    configure(&host, Settings::default());
    host.advance(30.0);
    assert_eq!(host.heard(), crate::NOTHING);
}

#[test]
fn the_attacked_think_at_once_and_the_roused_sooner() {
    let host = thinking();
    enter(&host, "sleepy");
    host.deed("gift imp sleepy", &[]);
    host.advance(0.0);
    assert_eq!(host.heard(), crate::NOTHING);
    host.deed("hit imp sleepy", &[]);
    host.advance(0.0);
    assert_eq!(host.heard(), ["sleepy"]);
    host.engine(|it| grs_social::feel(it, &"sleepy".into(), [0.0, 500.0, 0.0])).unwrap();
    host.advance(0.1);
    assert_eq!(host.heard(), ["sleepy"]);
}

#[test]
fn thinking_goes_on_after_a_load_and_after_being_disabled() {
    let host = thinking();
    let wild = enter(&host, "wild");
    let count = || {
        host.advance(1.0);
        host.heard().len()
    };
    let save = crate::saved(&host);
    host.engine(|engine| engine.load_state(save)).unwrap();
    assert_eq!(count(), 10);
    for (is_disabled, thoughts) in [(true, 0), (false, 10)] {
        let profile =
            grs_core::ActorProfile { is_disabled, ..grs_core::ActorProfile::named("wild") };
        host.runtime.set_profile(&host, wild.id, profile, false);
        assert_eq!(count(), thoughts);
    }
}
