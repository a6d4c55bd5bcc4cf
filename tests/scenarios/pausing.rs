//! A paused actor stands still, whatever the rest of the game does.

use grs_core::{ActorId, ActorProfile, Outcome, Tick};
use grs_tests::{TestHost, facts};

use crate::NOTHING;

const SHEETS: &str = "name,concept,response,delay,cooldown,then
    Ask,ask,Well?,2,,Bo answer 1\nAnswer,answer,Yes.,1,,\nCall,call,Anyone?,1,,any answer
    Rare,rare,Rare.,0,5,\nKept,kept,Kept.,1,,\n== concepts\nname,wait\nkept,9
    == dialog\nnpc,node,say,next,ends,delay\nBo,start,One.,two,,1\n,two,Two.,,yes,1
    == behaviours\nname,responsetype,response\nrest,wait,2\n,anim,yawn";

fn paused_frames(host: &TestHost, seconds: u32) {
    (0..seconds * 10).for_each(|_| host.runtime.tick(host, 0.1, Tick::PausedFrame, || true));
}

#[test]
fn a_line_and_its_follow_up_go_on_from_where_they_were_paused() {
    let host = TestHost::new(SHEETS);
    let (em, _) = (host.actor("Em"), host.actor("Bo"));
    em.send("ask");
    for _ in 0..2 {
        host.advance(1.25);
        em.set_paused(true);
        host.advance(10.0);
        em.set_paused(false);
    }
    host.advance(1.0);
    assert_eq!(host.log(), ["0 Em: Well?", "12 end Well?", "23 Bo: Yes."]);
}

#[test]
fn a_paused_actor_answers_nobody_and_keeps_a_query_that_may_wait() {
    let host = TestHost::new(SHEETS);
    let (em, bo) = (host.actor("Em"), host.actor("Bo"));
    bo.set_paused(true);
    assert_eq!(bo.explain("answer", facts! {}).outcome, Outcome::Paused);
    assert!(!bo.send("answer") && em.send("call"));
    bo.send("kept");
    host.advance(3.0);
    assert_eq!(host.heard(), ["Anyone?"]);
    bo.set_paused(false);
    host.advance(0.1);
    assert_eq!(host.heard(), ["Kept."]);
}

#[test]
fn a_name_means_a_namesake_that_runs_before_one_that_is_paused() {
    let host = TestHost::new(SHEETS);
    let (near, far) = (host.actor("Bo").at(1.0), host.actor("Bo").at(5.0));
    near.set_paused(true);
    host.actor("Em").at(0.0).send("ask");
    host.advance(3.5);
    assert!(far.is_busy());
    assert_eq!(host.engine(|engine| engine.resolve(&"Bo".into())), Some(far.id));
}

#[test]
fn a_paused_member_does_not_hold_its_talk_group() {
    let host = TestHost::new(SHEETS);
    let (em, bo) = (host.actor_in("Em", "crew"), host.actor_in("Bo", "crew"));
    em.send("ask");
    em.set_paused(true);
    assert!(bo.send("answer"));
    em.set_paused(false);
    assert_eq!([em, bo].map(|it| it.is_busy()).iter().filter(|&&it| it).count(), 1);
}

#[test]
fn in_a_paused_game_an_actor_that_runs_goes_on_and_the_clock_does_not() {
    let host = TestHost::new(SHEETS);
    let (em, _) = (host.actor("Em"), host.actor("Bo"));
    assert!(em.send("rare") && em.send("ask"));
    paused_frames(&host, 9);
    assert_eq!(host.heard(), ["Rare.", "Well?", "Yes."]);
    assert!(!em.send("rare"));
    assert_eq!(host.engine(|engine| engine.clock()).seconds(), 0.0);
}

#[test]
fn a_talk_goes_by_its_own_pause_and_not_its_speakers() {
    let host = TestHost::new(SHEETS);
    host.actor_with(ActorProfile::named("Bo")).set_paused(true);
    host.begin_story(grs_story::Settings::default());
    assert_eq!(host.talk("Bo"), Ok(()));
    host.engine(|engine| engine.set_paused(ActorId::NOBODY, true));
    host.advance(5.0);
    assert_eq!(host.told(), ["talk Bo", "line: One."]);
    host.engine(|engine| engine.set_paused(ActorId::NOBODY, false));
    paused_frames(&host, 3);
    assert_eq!(host.told(), ["line: Two.", "end Bo"]);
}

#[test]
fn a_paused_performer_holds_its_step() {
    let host = TestHost::new(SHEETS);
    let ann = host.performer("Ann", false);
    ann.set_goal("rest");
    host.play(1.0);
    host.acts();
    ann.set_paused(true);
    host.play(5.0);
    assert_eq!(host.acts(), NOTHING);
    ann.set_paused(false);
    host.play(1.5);
    assert_eq!(host.acts(), ["7 Ann: anim yawn"]);
}

#[test]
fn a_save_made_during_a_pause_keeps_the_time_that_a_follow_up_had_left() {
    let (host, later) = (TestHost::new(SHEETS), TestHost::new(SHEETS));
    let cast =
        |host| ["Em", "Bo"].map(|name| TestHost::actor_with(host, ActorProfile::named(name)));
    let [em, _] = cast(&host);
    em.send("ask");
    host.advance(2.5);
    em.set_paused(true);
    host.advance(10.0);
    cast(&later);
    let saved = host.engine(|engine| engine.save_state()).unwrap();
    later.engine(|engine| engine.load_state(saved)).unwrap();
    later.advance(1.0);
    assert_eq!(later.log(), ["13 Bo: Yes."]);
}
