//! An actor that is disabled takes part in nothing.

use grs_core::{ActorProfile, Idle, Time, Value};
use grs_tests::{Actor, TestHost, facts};

use crate::NOTHING;

const SHEETS: &str = "name,who,concept,applyactor,response,delay,then
    Ask,,ask,asked:1,ask,1,any reply 1\nCall,,call,,call,1,Bo reply\nReply,,reply,,{who},1,\nIdle,,idle,,idle,1,";

fn set(host: &TestHost, actor: Actor, profile: ActorProfile, is_disabled: bool) {
    host.runtime.set_profile(host, actor.id, ActorProfile { is_disabled, ..profile }, false);
    host.runtime.deliver(host);
}

#[test]
fn it_is_cut_off_and_then_neither_speaks_nor_is_asked_nor_found() {
    let host = TestHost::new(SHEETS);
    let (em, bo) = (host.actor("Em"), host.actor_with(ActorProfile::named("Bo")));
    bo.send("ask");
    set(&host, bo, ActorProfile::named("Bo"), true);
    assert!(!bo.send("ask") && host.runtime.find_actor(&host, &"Bo".into()).is_none());
    for concept in ["ask", "call"] {
        em.send(concept);
        host.advance(5.0);
    }
    assert_eq!(
        host.log(),
        ["0 Bo: ask", "0 cut ask", "0 Em: ask", "1 end ask", "5 Em: call", "6 end call"]
    );
    assert_eq!(bo.explain("ask", facts! {}).outcome.code(), "disabled");

    set(&host, bo, ActorProfile::named("Bo"), false);
    host.heard();
    em.send("call");
    host.advance(5.0);
    assert_eq!(host.heard(), ["call", "Bo"]);
}

#[test]
fn its_idle_timer_stands_still_and_starts_afresh() {
    let host = TestHost::new(SHEETS);
    let interval = Time::from_seconds(10.0).unwrap();
    let idle = Some(Idle { concept: "idle".into(), interval, jitter: Time::ZERO });
    let profile = ActorProfile { idle, ..ActorProfile::named("Bo") };
    let bo = host.actor_with(ActorProfile { is_disabled: true, ..profile.clone() });
    host.advance(25.0);
    assert_eq!(host.log(), NOTHING);
    set(&host, bo, profile, false);
    host.advance(10.0);
    assert_eq!(host.log(), ["35 Bo: idle"]);
}

#[test]
fn it_keeps_its_memory_and_its_id_through_a_save_and_a_change_of_scene() {
    let host = TestHost::new(SHEETS);
    let bo = host.actor_with(ActorProfile::named("Bo"));
    bo.send("ask");
    set(&host, bo, ActorProfile::named("Bo"), true);
    let namesake = host.actor_with(ActorProfile::named("Bo"));
    host.runtime.end_frame(&host);
    assert!(namesake.fact("asked").is_none() && host.problems.take()[0].contains("two actors"));
    let saved = host.engine(|engine| engine.save_state()).unwrap();

    let later = TestHost::new(SHEETS);
    later.engine(|engine| engine.load_state(saved)).unwrap();
    let body = later.actor_with(ActorProfile { is_disabled: true, ..ActorProfile::named("Bo") });
    assert_eq!(body.fact("asked"), Some(Value::Int(1)));
}
