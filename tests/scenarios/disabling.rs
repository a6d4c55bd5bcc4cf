//! An actor that is disabled takes part in nothing.

use grs_core::{ActorProfile, Idle, Time, Value};
use grs_tests::{Actor, TestHost, facts};

use crate::NOTHING;

const SHEETS: &str = "name,who,concept,applyactor,response,delay,then
    Ask,,ask,asked:1,ask,1,any reply 1\nCall,,call,,call,1,Bo reply\nReply,,reply,,{who},1,\nIdle,,idle,,idle,1,";

fn set(stage: &TestHost, actor: Actor, profile: ActorProfile, is_disabled: bool) {
    stage.runtime.set_profile(stage, actor.id, ActorProfile { is_disabled, ..profile }, false);
    stage.runtime.deliver(stage);
}

#[test]
fn it_is_cut_off_and_then_neither_speaks_nor_is_asked_nor_found() {
    let stage = TestHost::new(SHEETS);
    let (em, bo) = (stage.actor("Em"), stage.actor_with(ActorProfile::named("Bo")));
    bo.send("ask");
    set(&stage, bo, ActorProfile::named("Bo"), true);
    assert!(!bo.send("ask") && stage.runtime.find_actor(&stage, &"Bo".into()).is_none());
    for concept in ["ask", "call"] {
        em.send(concept);
        stage.advance(5.0);
    }
    assert_eq!(
        stage.log(),
        ["0 Bo: ask", "0 cut ask", "0 Em: ask", "1 end ask", "5 Em: call", "6 end call"]
    );
    assert_eq!(bo.explain("ask", facts! {}).outcome.code(), "disabled");

    set(&stage, bo, ActorProfile::named("Bo"), false);
    stage.heard();
    em.send("call");
    stage.advance(5.0);
    assert_eq!(stage.heard(), ["call", "Bo"]);
}

#[test]
fn its_idle_timer_stands_still_and_starts_afresh() {
    let stage = TestHost::new(SHEETS);
    let interval = Time::from_seconds(10.0).unwrap();
    let idle = Some(Idle { concept: "idle".into(), interval, jitter: Time::ZERO });
    let profile = ActorProfile { idle, ..ActorProfile::named("Bo") };
    let bo = stage.actor_with(ActorProfile { is_disabled: true, ..profile.clone() });
    stage.advance(25.0);
    assert_eq!(stage.log(), NOTHING);
    set(&stage, bo, profile, false);
    stage.advance(10.0);
    assert_eq!(stage.log(), ["35 Bo: idle"]);
}

#[test]
fn it_keeps_its_memory_and_its_id_through_a_save_and_a_change_of_scene() {
    let stage = TestHost::new(SHEETS);
    let bo = stage.actor_with(ActorProfile::named("Bo"));
    bo.send("ask");
    set(&stage, bo, ActorProfile::named("Bo"), true);
    let namesake = stage.actor_with(ActorProfile::named("Bo"));
    stage.runtime.end_frame(&stage);
    assert!(namesake.fact("asked").is_none() && stage.problems.take()[0].contains("two actors"));
    let saved = stage.engine(|engine| engine.save_state()).unwrap();

    let later = TestHost::new(SHEETS);
    later.engine(|engine| engine.load_state(saved)).unwrap();
    let body = later.actor_with(ActorProfile { is_disabled: true, ..ActorProfile::named("Bo") });
    assert_eq!(body.fact("asked"), Some(Value::Int(1)));
}
