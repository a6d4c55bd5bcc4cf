//! The eight scenarios of the design.

use crate::*;

const IDLES: &str = "== rules\nname,concept,responsetype,response
    Pose,idle_pose,anim,shift\nBody,idle_body,anim,scratch\nFace,idle_face,anim,blink";

fn lively(host: &TestHost) -> Actor<'_> {
    host.actor("Ann").at(0.0).performing(Settings::default())
}

#[test]
fn in_an_empty_room_it_only_idles_and_given_a_chair_it_sits_and_stays() {
    let host = room(IDLES);
    let ann = lively(&host);
    host.play(60.0);
    let idles = std::collections::BTreeSet::from_iter(host.heard());
    assert_eq!(Vec::from_iter(idles), ["blink", "scratch", "shift"]);
    assert_eq!(host.acts(), NOTHING);

    let chair = host.object("chair", "sit", 2.0);
    host.play(604.0);
    assert_eq!(
        deeds(&host),
        ["Ann: goal sit at chair", "Ann: move", "Ann: anim sit_down", "Ann: hold"]
    );
    assert_eq!((ann.doing(), chair.users()), ("sit at chair: hold".into(), vec!["Ann".into()]));
    assert_eq!(host.problems.take(), NOTHING);
}

#[test]
fn a_new_goal_while_walking_stops_the_walk_and_never_gets_up() {
    let host = room("");
    let (ann, _) = (host.performer("Ann", false), host.object("chair", "sit", 2.0));
    ann.set_goal("sit");
    host.play(1.0);
    ann.set_goal("wave");
    host.play(5.0);
    assert_eq!(
        host.acts(),
        [
            "0 Ann: goal sit at chair",
            "0 Ann: move",
            "1 Ann: cancel move",
            "1 Ann: anim halt",
            "1.5 Ann: sit stopped",
            "1.5 Ann: goal wave",
            "1.5 Ann: anim wave",
            "2.5 Ann: wave done"
        ]
    );
}

#[test]
fn a_new_goal_while_seated_starts_and_frees_the_chair_only_once_it_has_got_up() {
    let host = room("");
    let (ann, chair) = seated(&host);
    ann.set_goal("wave");
    host.play(1.4);
    assert_eq!(host.acts(), ["3 Ann: cancel hold", "3 Ann: anim get_up"]);
    assert_eq!(chair.users(), ["Ann"]);
    host.play(0.1);
    assert_eq!(host.acts(), ["4.5 Ann: sit stopped", "4.5 Ann: goal wave", "4.5 Ann: anim wave"]);
    assert_eq!(chair.users(), NOTHING);
}

#[test]
fn of_two_one_gets_the_chair_and_gets_up_when_it_is_removed() {
    let host = room("");
    let both = [host.performer("Ann", true), host.performer("Bo", true)];
    let chair = host.object("chair", "sit", 2.0);
    host.play(10.0);
    let mut doings = both.map(Actor::doing);
    doings.sort();
    assert_eq!(doings, ["idle", "sit at chair: hold"]);
    let [sitter] = &chair.users()[..] else { panic!("{:?}", chair.users()) };

    host.acts();
    chair.remove();
    host.play(10.0);
    assert_eq!(
        deeds(&host),
        ["cancel hold", "anim get_up", "sit stopped"].map(|it| format!("{sitter}: {it}"))
    );
    assert_eq!((both.map(Actor::doing), chair.users()), (["idle".into(), "idle".into()], vec![]));
}

#[test]
fn drinking_takes_the_cup_that_has_sips_and_turns_a_friends_gaze() {
    let host = room("");
    let [ann, _, empty, full] = at_table(&host);
    ann.set_goal("drink");
    assert_eq!((empty.users(), full.users()), (vec![], vec!["Ann".into()]));
    host.play(6.0);
    assert_eq!((number(empty, "sips"), number(full, "sips"), full.users()), (0, 2, vec![]));
    assert_eq!(
        host.gazes(),
        ["0 Ann: full (behaviour)", "4 Friend: Ann (look)", "5 Friend: ahead", "5 Ann: ahead"]
    );
}

#[test]
fn stopping_before_the_sip_leaves_all_three() {
    let host = room("");
    let [ann, _, _, full] = at_table(&host);
    ann.set_goal("drink");
    host.play(3.9);
    host.acts();
    assert!(ann.stop_acting());
    host.play(5.0);
    assert_eq!(
        host.acts(),
        ["3.9 Ann: cancel anim sip", "3.9 Ann: anim put_down", "4.9 Ann: drink stopped"]
    );
    assert_eq!(number(full, "sips"), 3);
}

#[test]
fn a_shock_takes_the_gaze_and_gives_it_back_while_the_body_carries_on() {
    let host = room("");
    let ann = host.performer("Ann", false);
    let (_, door) = (host.object("chair", "sit", 2.0), host.object("door", "", 9.0));
    ann.set_goal("sit");
    host.play(0.5);
    assert_eq!(ann.shock(door, 2.0, "", 100.0), Ok(()));
    host.play(2.5);
    assert_eq!(
        host.gazes(),
        [
            "0 Ann: chair (behaviour)",
            "0.5 Ann: door (shock)",
            "2.5 Ann: chair (behaviour)",
            "3 Ann: ahead"
        ]
    );
    assert_eq!(
        host.acts(),
        ["0 Ann: goal sit at chair", "0 Ann: move", "2 Ann: anim sit_down", "3 Ann: hold"]
    );
}

#[test]
fn an_offer_that_needs_a_rest_is_refused_at_29_seconds_and_taken_at_30() {
    let host = room("nod,since>=30,anim,nod,,,,nowait,");
    let ann = host.performer("Ann", false);
    host.object("shrine", "nod", 1.0);
    ann.set_goal("nod");
    assert_eq!(host.acts().last().unwrap(), "0 Ann: nod done");
    ann.performing(Settings { think_interval: seconds(0.0), ..Settings::default() });
    host.play(29.0);
    assert_eq!(host.acts(), NOTHING);
    assert!(ann.offers()[0].contains("since>=30"), "{:?}", ann.offers());
    host.play(1.0);
    assert_eq!(host.acts()[0], "30 Ann: goal nod at shrine");
}

#[test]
fn equal_seeds_give_equal_idle_logs() {
    let log = |seed| {
        let host = TestHost::seeded(&sheets(IDLES), seed);
        lively(&host);
        host.object("vase", "", 1.0);
        host.play(120.0);
        (host.log(), host.gazes())
    };
    assert!(log(7).0.len() > 40 && log(7).1.len() > 5);
    assert_eq!(log(7), log(7));
    assert_ne!(log(7), log(8));
}

#[test]
fn saved_after_the_sip_and_loaded_the_cup_has_two_and_is_put_down() {
    let before = room("");
    at_table(&before)[0].set_goal("drink");
    before.play(4.5);

    let host = room("");
    let [_, _, _, full] = at_table(&host);
    load(&host, &saved(&before));
    assert_eq!(full.users(), ["Ann"]);
    host.play(5.0);
    assert_eq!(deeds(&host), ["Ann: goal drink", "Ann: anim put_down", "Ann: drink done"]);
    assert_eq!((number(full, "sips"), full.users()), (2, vec![]));
}
