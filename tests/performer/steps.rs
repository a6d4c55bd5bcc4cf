//! What each kind of step does.

use grs_core::{Position, Space};

use crate::*;

fn played(more: &str) -> Vec<String> {
    let stage = room(more);
    let ann = stage.performer("Ann", false).knowing(facts! { hand: "left" });
    stage.object("stove", "test", 2.0).knowing(facts! { heat: 5 });
    ann.set_goal("test");
    stage.play(20.0);
    assert_eq!(stage.problems.take(), NOTHING);
    stage.acts().split_off(1).iter().map(|it| it.replace("Ann: ", "")).collect()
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
    let stage = room("test,,wait,2 5,,,,,");
    let ann = stage.performer("Ann", false);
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
    let stage = room(
        "test,,call,fetch,,,,,\n,,do,{object},,,,,\nfetch,,find,sit,,,,,\n,,do,{object},,,,,\n,,find,lamp,,,,,\n,,do,{object},,,,,",
    );
    let ann = stage.performer("Ann", false);
    let [_, chair, _] =
        [("stove", "test"), ("chair", "sit"), ("lamp", "")].map(|it| stage.object(it.0, it.1, 1.0));
    ann.set_goal("test");
    assert_eq!(chair.users(), ["Ann"]);
    stage.play(2.0);
    assert_eq!(
        (&deeds(&stage)[1..], chair.users()),
        (&["Ann: do chair", "Ann: do lamp", "Ann: do stove"].map(String::from)[..], vec![])
    );
}

#[test]
fn a_move_needs_somewhere_to_go() {
    let stage = room("");
    let ann = stage.performer("Ann", false);
    ann.set_goal("go_to");
    assert_eq!(deeds(&stage).last().unwrap(), "Ann: anim halt");
    stage.play(1.0);
    let point = Mark::Point(Position { space: Space::Flat, point: [4.0, 5.0, 0.0] });
    assert_eq!(ann.try_goal("go_to", Some(point)), Ok(true));
    assert_eq!(ann.report().cue.unwrap().object, Some(point));
}

#[test]
fn a_dispatch_step_speaks_and_the_body_goes_on() {
    let stage = room(
        "test,,dispatch,cheers,,,,,\n,,anim,lift,,,,,\n== rules\nname,concept,response\nToast,cheers,To the {object}!",
    );
    let (ann, _) = (stage.performer("Ann", false), stage.object("king", "test", 1.0));
    ann.set_goal("test");
    assert_eq!(
        (stage.heard(), ann.is_busy(), ann.doing()),
        (vec!["To the king!".into()], true, "test at king: anim lift".into())
    );
}

#[test]
fn talking_never_blocks_the_body_and_the_body_never_interrupts_talk() {
    let stage = room("== rules\nname,concept,responsetype,response,delay
        Long,tale,say,Once,60\nFace,idle_face,anim,blink,1\nHum,idle_body,say,Hum,1\nSit,decide,say,Ah,1");
    let ann = stage.actor("Ann").performing(Settings::default());
    ann.send("tale");
    stage.object("chair", "sit", 1.0);
    stage.play(59.0);
    let heard = std::collections::BTreeSet::from_iter(stage.heard());
    assert_eq!(
        (Vec::from_iter(heard), ann.doing()),
        (vec!["Once".into(), "blink".into()], "sit at chair: hold".into())
    );
    assert!(!stage.log().iter().any(|it| it.contains("cut")));
    stage.play(30.0);
    assert!(stage.heard().contains(&"Hum".into()));
}

#[test]
fn an_idle_animation_does_not_make_the_actor_busy() {
    let stage = room(
        "== rules\nname,concept,responsetype,response,delay\nFace,idle_face,anim,blink,99\nHi,hi,say,Hello,1",
    );
    let ann = stage.actor("Ann").performing(Settings::default());
    stage.play(7.0);
    assert!(!stage.heard().is_empty() && !ann.is_busy() && ann.send("hi"));
}

#[test]
fn only_the_face_idles_while_the_body_is_at_work() {
    let stage = room(
        "toil,,hold,,,,,,\n== rules\nname,concept,responsetype,response\nFace,idle_face,anim,blink\nBody,idle_body,anim,scratch",
    );
    stage.actor("Ann").performing(Settings::default()).set_goal("toil");
    stage.play(60.0);
    assert_eq!(Vec::from_iter(std::collections::BTreeSet::from_iter(stage.heard())), ["blink"]);
}

#[test]
fn behaviours_that_set_each_other_off_for_ever_do_not_hang_the_game() {
    let stage = room("ping,,,,shock pong,,,,\npong,,,,shock ping,,,,");
    let ann = stage.performer("Ann", false);
    ann.set_goal("ping");
    stage.play(1.0);
    assert_eq!(ann.doing(), "idle");
    assert!(stage.dropped_loop().contains("`effects` cell `shock pong`"));
}

#[test]
fn a_later_databases_behaviour_replaces_its_namesake() {
    let stage = room("a,,call,b,,,,,\nb,,anim,b,,,,,");
    stage.load("mod", &format!("{HEADER}\nb,,call,a,,,,,\na,,anim,a,,,,,"));
    stage.performer("Ann", false).set_goal("b");
    stage.play(1.0);
    assert_eq!(deeds(&stage), ["Ann: goal b", "Ann: anim a", "Ann: b done"]);
}
