//! A paused actor stands still, whatever the rest of the game does.

use grs_core::{ActorId, ActorProfile, Outcome, Tick};
use grs_tests::{TestHost, facts};

use crate::NOTHING;

const SHEETS: &str = "name,concept,response,delay,cooldown,then
    Ask,ask,Well?,2,,Bo answer 1\nAnswer,answer,Yes.,1,,\nCall,call,Anyone?,1,,any answer
    Rare,rare,Rare.,0,5,\nKept,kept,Kept.,1,,\n== concepts\nname,wait\nkept,9
    == dialog\nnpc,node,say,next,ends,delay\nBo,start,One.,two,,1\n,two,Two.,,yes,1
    == behaviours\nname,responsetype,response\nrest,wait,2\n,anim,yawn";

fn paused_frames(stage: &TestHost, seconds: u32) {
    (0..seconds * 10).for_each(|_| stage.runtime.tick(stage, 0.1, Tick::PausedFrame, || true));
}

#[test]
fn a_line_and_its_follow_up_go_on_from_where_they_were_paused() {
    let stage = TestHost::new(SHEETS);
    let (em, _) = (stage.actor("Em"), stage.actor("Bo"));
    em.send("ask");
    for _ in 0..2 {
        stage.advance(1.25);
        em.set_paused(true);
        stage.advance(10.0);
        em.set_paused(false);
    }
    stage.advance(1.0);
    assert_eq!(stage.log(), ["0 Em: Well?", "12 end Well?", "23 Bo: Yes."]);
}

#[test]
fn a_paused_actor_answers_nobody_and_keeps_a_query_that_may_wait() {
    let stage = TestHost::new(SHEETS);
    let (em, bo) = (stage.actor("Em"), stage.actor("Bo"));
    bo.set_paused(true);
    assert_eq!(bo.explain("answer", facts! {}).outcome, Outcome::Paused);
    assert!(!bo.send("answer") && em.send("call"));
    bo.send("kept");
    stage.advance(3.0);
    assert_eq!(stage.heard(), ["Anyone?"]);
    bo.set_paused(false);
    stage.advance(0.1);
    assert_eq!(stage.heard(), ["Kept."]);
}

#[test]
fn a_name_means_a_namesake_that_runs_before_one_that_is_paused() {
    let stage = TestHost::new(SHEETS);
    let (near, far) = (stage.actor("Bo").at(1.0), stage.actor("Bo").at(5.0));
    near.set_paused(true);
    stage.actor("Em").at(0.0).send("ask");
    stage.advance(3.5);
    assert!(far.is_busy());
    assert_eq!(stage.engine(|engine| engine.resolve(&"Bo".into())), Some(far.id));
}

#[test]
fn a_paused_member_does_not_hold_its_talk_group() {
    let stage = TestHost::new(SHEETS);
    let (em, bo) = (stage.actor_in("Em", "crew"), stage.actor_in("Bo", "crew"));
    em.send("ask");
    em.set_paused(true);
    assert!(bo.send("answer"));
    em.set_paused(false);
    assert_eq!([em, bo].map(|it| it.is_busy()).iter().filter(|&&it| it).count(), 1);
}

#[test]
fn in_a_paused_game_an_actor_that_runs_goes_on_and_the_clock_does_not() {
    let stage = TestHost::new(SHEETS);
    let (em, _) = (stage.actor("Em"), stage.actor("Bo"));
    assert!(em.send("rare") && em.send("ask"));
    paused_frames(&stage, 9);
    assert_eq!(stage.heard(), ["Rare.", "Well?", "Yes."]);
    assert!(!em.send("rare"));
    assert_eq!(stage.engine(|engine| engine.clock()).seconds(), 0.0);
}

#[test]
fn a_talk_goes_by_its_own_pause_and_not_its_speakers() {
    let stage = TestHost::new(SHEETS);
    stage.actor_with(ActorProfile::named("Bo")).set_paused(true);
    stage.begin_story(grs_story::Settings::default());
    assert_eq!(stage.talk("Bo"), Ok(()));
    stage.engine(|engine| engine.set_paused(ActorId::NOBODY, true));
    stage.advance(5.0);
    assert_eq!(stage.told(), ["talk Bo", "line: One."]);
    stage.engine(|engine| engine.set_paused(ActorId::NOBODY, false));
    paused_frames(&stage, 3);
    assert_eq!(stage.told(), ["line: Two.", "end Bo"]);
}

#[test]
fn a_paused_performer_holds_its_step() {
    let stage = TestHost::new(SHEETS);
    let ann = stage.performer("Ann", false);
    ann.set_goal("rest");
    stage.play(1.0);
    stage.acts();
    ann.set_paused(true);
    stage.play(5.0);
    assert_eq!(stage.acts(), NOTHING);
    ann.set_paused(false);
    stage.play(1.5);
    assert_eq!(stage.acts(), ["7 Ann: anim yawn"]);
}

#[test]
fn a_save_made_during_a_pause_keeps_the_time_that_a_follow_up_had_left() {
    let (stage, later) = (TestHost::new(SHEETS), TestHost::new(SHEETS));
    let cast =
        |stage| ["Em", "Bo"].map(|name| TestHost::actor_with(stage, ActorProfile::named(name)));
    let [em, _] = cast(&stage);
    em.send("ask");
    stage.advance(2.5);
    em.set_paused(true);
    stage.advance(10.0);
    cast(&later);
    let saved = stage.engine(|engine| engine.save_state()).unwrap();
    later.engine(|engine| engine.load_state(saved)).unwrap();
    later.advance(1.0);
    assert_eq!(later.log(), ["13 Bo: Yes."]);
}
