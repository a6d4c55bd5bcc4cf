//! What each kind of step does.

use grs_core::{Position, Space};

use crate::*;

fn played(more: &str) -> Vec<String> {
    let host = room(more);
    let ann = host.performer("Ann", false).knowing(facts! { hand: "left" });
    host.object("stove", "test", 2.0).knowing(facts! { heat: 5 });
    ann.set_goal("test");
    host.play(20.0);
    assert_eq!(host.problems.take(), NOTHING);
    host.acts().split_off(1).iter().map(|it| it.replace("Ann: ", "")).collect()
}

#[test]
fn a_step_whose_criteria_fail_is_skipped_with_its_effects() {
    assert_eq!(
        played(
            "test,,anim,a,,,,,\n,object.heat>5,anim,b,,heat:0,,,\n,object.heat=5 distance=2,anim,c,,,,,"
        ),
        ["0 anim a", "1 anim c", "2 test done"]
    );
}

#[test]
fn a_call_is_skipped_if_its_behaviours_criteria_fail() {
    assert_eq!(
        played("test,,call,no,,,,,\n,,call,wave,,,,,\nno,hand=right,anim,no,,,,,"),
        ["0 anim wave", "1 test done"]
    );
}

#[test]
fn a_steps_text_has_its_facts_filled_in_after_the_writes_before_it() {
    assert_eq!(
        played("test,,,,,heat:++2,,,\n,,do,stir_{hand} {object} {object.heat},,,,,"),
        ["0 do stir_left stove 7", "1 test done"]
    );
}

#[test]
fn a_nowait_step_runs_beside_the_next() {
    assert_eq!(
        played("test,,sound,clang,,,,nowait,9\n,,wait,2.5,,,,,"),
        ["0 sound clang", "0 wait 2.5", "2.5 test done"]
    );
}

#[test]
fn a_wait_with_two_numbers_lasts_anything_between() {
    let host = room("test,,wait,2 5,,,,,");
    let ann = host.performer("Ann", false);
    let lasts = Vec::from_iter(
        (0..100).map(|_| (ann.set_goal("test"), ann.report().cue.unwrap().duration.unwrap()).1),
    );
    let (least, most) =
        (lasts.iter().min().unwrap().seconds(), lasts.iter().max().unwrap().seconds());
    assert!((2.0..2.3).contains(&least) && (4.7..=5.0).contains(&most), "{least} {most}");
}

#[test]
fn finding_nothing_fails_the_behaviour() {
    assert_eq!(played("test,,find,sit,,,,,\n,,anim,a,,,,,"), ["0 test failed"]);
}

#[test]
fn a_find_goes_by_offer_or_name_and_holds_only_within_its_own_behaviour() {
    let host = room(
        "test,,call,fetch,,,,,\n,,do,{object},,,,,\nfetch,,find,sit,,,,,\n,,do,{object},,,,,\n,,find,lamp,,,,,\n,,do,{object},,,,,",
    );
    let ann = host.performer("Ann", false);
    let [_, chair, _] =
        [("stove", "test"), ("chair", "sit"), ("lamp", "")].map(|it| host.object(it.0, it.1, 1.0));
    ann.set_goal("test");
    assert_eq!(chair.users(), ["Ann"]);
    host.play(2.0);
    assert_eq!(
        (&deeds(&host)[1..], chair.users()),
        (&["Ann: do chair", "Ann: do lamp", "Ann: do stove"].map(String::from)[..], vec![])
    );
}

#[test]
fn a_move_needs_somewhere_to_go() {
    let host = room("");
    let ann = host.performer("Ann", false);
    ann.set_goal("go_to");
    assert_eq!(deeds(&host).last().unwrap(), "Ann: anim halt");
    host.play(1.0);
    let point = Mark::Point(Position { space: Space::Flat, point: [4.0, 5.0, 0.0] });
    assert_eq!(ann.try_goal("go_to", Some(point)), Ok(true));
    assert_eq!(ann.report().cue.unwrap().object, Some(point));
}

#[test]
fn a_dispatch_step_speaks_and_the_body_goes_on() {
    let host = room(
        "test,,dispatch,cheers,,,,,\n,,anim,lift,,,,,\n== rules\nname,concept,response\nToast,cheers,To the {object}!",
    );
    let (ann, _) = (host.performer("Ann", false), host.object("king", "test", 1.0));
    ann.set_goal("test");
    assert_eq!(
        (host.heard(), ann.is_busy(), ann.doing()),
        (vec!["To the king!".into()], true, "test at king: anim lift".into())
    );
}

#[test]
fn talking_never_blocks_the_body_and_the_body_never_interrupts_talk() {
    let host = room("== rules\nname,concept,responsetype,response,delay
        Long,tale,say,Once,60\nFace,idle_face,anim,blink,1\nHum,idle_body,say,Hum,1\nSit,decide,say,Ah,1");
    let ann = host.actor("Ann").performing(Settings::default());
    ann.send("tale");
    host.object("chair", "sit", 1.0);
    host.play(59.0);
    let heard = std::collections::BTreeSet::from_iter(host.heard());
    assert_eq!(
        (Vec::from_iter(heard), ann.doing()),
        (vec!["Once".into(), "blink".into()], "sit at chair: hold".into())
    );
    assert!(!host.log().iter().any(|it| it.contains("cut")));
    host.play(30.0);
    assert!(host.heard().contains(&"Hum".into()));
}

#[test]
fn an_idle_animation_does_not_make_the_actor_busy() {
    let host = room(
        "== rules\nname,concept,responsetype,response,delay\nFace,idle_face,anim,blink,99\nHi,hi,say,Hello,1",
    );
    let ann = host.actor("Ann").performing(Settings::default());
    host.play(7.0);
    assert!(!host.heard().is_empty() && !ann.is_busy() && ann.send("hi"));
}

#[test]
fn only_the_face_idles_while_the_body_is_at_work() {
    let host = room(
        "toil,,hold,,,,,,\n== rules\nname,concept,responsetype,response\nFace,idle_face,anim,blink\nBody,idle_body,anim,scratch",
    );
    host.actor("Ann").performing(Settings::default()).set_goal("toil");
    host.play(60.0);
    assert_eq!(Vec::from_iter(std::collections::BTreeSet::from_iter(host.heard())), ["blink"]);
}

#[test]
fn behaviours_that_set_each_other_off_for_ever_do_not_hang_the_game() {
    let host = room("ping,,,,shock pong,,,,\npong,,,,shock ping,,,,");
    let ann = host.performer("Ann", false);
    ann.set_goal("ping");
    host.play(1.0);
    assert_eq!(ann.doing(), "idle");
    assert!(host.dropped_loop().contains("`effects` cell `shock pong`"));
}

#[test]
fn a_later_databases_behaviour_replaces_its_namesake() {
    let host = room("a,,call,b,,,,,\nb,,anim,b,,,,,");
    host.load("mod", &format!("{HEADER}\nb,,call,a,,,,,\na,,anim,a,,,,,"));
    host.performer("Ann", false).set_goal("b");
    host.play(1.0);
    assert_eq!(deeds(&host), ["Ann: goal b", "Ann: anim a", "Ann: b done"]);
}

#[test]
fn a_walk_times_out_only_once_the_actor_has_stopped_moving() {
    let host = room("trek,,move,,,,,,999");
    let (ann, _) = (host.performer("Ann", false), host.object("hill", "trek", 5.0));
    ann.set_goal("trek");
    for step in 1..=10 {
        host.play(10.0);
        ann.at(-f64::from(step) * 10.0);
    }
    assert_eq!(ann.doing(), "trek at hill: move");
    host.play(61.0);
    assert_eq!(ann.doing(), "idle");
    assert!(host.problems.take()[0].contains("The actor is not moving"));
}

#[test]
fn the_game_can_give_a_long_step_more_time() {
    let host = room("sing,,anim,aria,,,,,100");
    let ann = host.performer("Ann", false);
    ann.set_goal("sing");
    let token = ann.report().cue.unwrap().token;
    assert!(host.engine(|it| grs_performer::extend(it, ann.id, token, seconds(100.0))));
    host.play(101.0);
    assert_eq!(host.acts().last().unwrap(), "100 Ann: sing done");
    assert!(!host.engine(|it| grs_performer::extend(it, ann.id, token, seconds(1.0))));
}
