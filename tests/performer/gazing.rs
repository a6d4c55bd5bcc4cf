//! Gaze, shocks, and the verbs that cause them.

use crate::*;

#[test]
fn a_shock_beats_a_look_which_beats_the_behaviours_object() {
    let host = room("toil,,hold,,,,,,");
    let ann = host.performer("Ann", false);
    let [_, bird, door] =
        [("anvil", "toil"), ("bird", ""), ("door", "")].map(|it| host.object(it.0, it.1, 1.0));
    ann.set_goal("toil");
    ann.shock(door, 1.0, "", 100.0).unwrap();
    host.engine(|it| grs_performer::gaze_at(it, ann.id, Some(Mark::Thing(bird.id)), seconds(2.0)))
        .unwrap();
    host.play(3.0);
    assert_eq!(
        host.gazes(),
        [
            "0 Ann: anvil (behaviour)",
            "0 Ann: door (shock)",
            "1 Ann: bird (look)",
            "2 Ann: anvil (behaviour)"
        ]
    );
}

#[test]
fn glances_go_to_what_is_near_and_never_to_what_is_gone() {
    let host = room("");
    host.actor("Ann").at(0.0).performing(Settings::default());
    let (bo, _, _) =
        (host.actor("Bo").at(1.0), host.object("vase", "", 2.0), host.object("moon", "", 99.0));
    let seen = || {
        host.play(120.0);
        let seen = host.gazes().into_iter().map(|it| it.split_once(": ").unwrap().1.to_owned());
        Vec::from_iter(std::collections::BTreeSet::from_iter(seen))
    };
    assert_eq!(seen(), ["Bo (glance)", "ahead", "vase (glance)"]);
    bo.remove();
    assert_eq!(seen(), ["ahead", "vase (glance)"]);
}

#[test]
fn a_shock_with_an_offer_replaces_the_goal_by_way_of_its_exit() {
    let host = room(
        "swing,,anim,swing_at_{object},,,,,\n== rules\nname,concept,effects\nRage,insulted,shock swing 5 {from}",
    );
    let (ann, _) = seated(&host);
    host.actor("Sam");
    ann.send_with("insulted", facts! { from: "Sam" });
    host.play(10.0);
    assert_eq!(
        host.acts(),
        [
            "3 Ann: cancel hold",
            "3 Ann: anim get_up",
            "4.5 Ann: sit stopped",
            "4.5 Ann: goal swing at Sam",
            "4.5 Ann: anim swing_at_Sam",
            "5.5 Ann: swing done"
        ]
    );
}

#[test]
fn urgency_fades_so_that_criteria_can_wait_for_it() {
    let host = room("peek,urgency<=50,anim,peek,,,,,");
    let (ann, door) = (host.performer("Ann", false), host.object("door", "", 1.0));
    ann.shock(door, 10.0, "peek", 100.0).unwrap();
    host.play(20.0);
    assert_eq!(host.acts(), ["5 Ann: goal peek at door", "5 Ann: anim peek", "6 Ann: peek done"]);
}

#[test]
fn a_weaker_shock_does_not_replace_the_goal_of_a_stronger_one() {
    let host = room("flee,,hold,,,,,,");
    let ann = host.performer("Ann", false);
    let (fire, bell) = (host.object("fire", "", 1.0), host.object("bell", "", 2.0));
    ann.shock(fire, 10.0, "flee", 100.0).unwrap();
    ann.shock(bell, 2.0, "wave", 30.0).unwrap();
    ann.shock(fire, 10.0, "flee", 100.0).unwrap();
    host.play(9.0);
    assert_eq!(deeds(&host), ["Ann: goal flee at fire", "Ann: hold"]);
    ann.shock(bell, 2.0, "wave", 30.0).unwrap();
    assert_eq!(ann.doing(), "wave at bell: anim wave");
}

#[test]
fn a_bad_shock_is_refused() {
    let host = room("");
    let (ann, chair) = seated(&host);
    for (time, offer, urgency) in
        [(0.0, "", 1.0), (1.0, "", f64::NAN), (1.0, "", -1.0), (1.0, "nothing", 1.0)]
    {
        assert!(ann.shock(chair, time, offer, urgency).is_err());
    }
    assert_eq!((host.acts(), host.gazes()), (vec![], vec![]));
}

#[test]
fn anyones_rule_can_stop_a_performer_or_turn_its_gaze() {
    let host = room(
        "== rules\nname,concept,effects\nUp,up,stop Ann; look {who} 3 Ann; stop\nOdd,odd,look nowhere 1 Ann",
    );
    seated(&host);
    let sam = host.actor("Sam");
    sam.send("up");
    assert_eq!(host.acts(), ["3 Ann: cancel hold", "3 Ann: anim get_up"]);
    assert_eq!(
        (host.gazes().pop().unwrap(), host.problems.take()),
        ("3 Ann: Sam (look)".into(), vec![])
    );
    sam.send("odd");
    assert!(host.problems.take()[0].contains("no actor and no nearby object is named `nowhere`"));
}

#[test]
fn a_body_can_shock_until_it_is_gone() {
    let host = room("");
    let ann = host.performer("Ann", false);
    let body = host.actor_with(ActorProfile { is_disabled: true, ..ActorProfile::named("Bo") });
    assert_eq!(ann.shock(body, 9.0, "", 100.0), Ok(()));
    body.remove();
    assert_eq!(host.gazes(), ["0 Ann: Bo (shock)", "0 Ann: ahead"]);
}
