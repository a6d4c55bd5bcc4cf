//! Tests that every layer resolves a name or an id to the same actor.

use grs_core::{ActorProfile, Value};
use grs_tests::{Actor, TestHost};

const SHEETS: &str = "name,concept,effects
    Point,point,gain marks 1 Tom; look Tom 5; deed hit {who} Tom
    == rules2\nname,concept,criteria,applyactor\nHurt,witnessed,reach=“victim”,hurt:1
    == factions\nname,parents\nEm,\nTom,\nGuard,\n== deeds\nname,impact\nhit,-40
    == items\nid,name\ncoin,Coin\n== behaviours\nname,responsetype\nrest,hold";

fn with_id<'a>(host: &'a TestHost, name: &str, id: &str, x: f64) -> Actor<'a> {
    host.actor_with(ActorProfile { memory_id: Some(id.into()), ..ActorProfile::named(name) }).at(x)
}

/// Asserts that Story, Performer and Social all mean `meant` by `Tom`, and never `other`.
#[track_caller]
fn assert_means(host: &TestHost, meant: Actor, other: Actor, gaze: &str) {
    let em = host.performer("Em", false);
    host.begin_story_with(&[em.id]);
    em.send("point");
    host.play(0.2);
    assert_eq!([meant, other].map(|it| it.fact("marks")), [Some(Value::Int(1)), None]);
    assert_eq!([meant, other].map(|it| it.fact("hurt")), [Some(Value::Int(1)), None]);
    assert!(host.gazes().last().is_some_and(|it| it.contains(gaze)));
}

#[test]
fn an_id_goes_before_a_name() {
    let host = TestHost::new(SHEETS);
    let namesake = with_id(&host, "Tom", "baker", 1.0);
    assert_means(&host, with_id(&host, "Guard", "Tom", 2.0), namesake, "Em: Guard");
}

#[test]
fn a_name_in_the_scene_goes_before_the_id_of_one_who_has_left() {
    let host = TestHost::new(SHEETS);
    let gone = with_id(&host, "Guard", "Tom", 1.0);
    host.engine(|engine| engine.leave(gone.id));
    assert_means(&host, with_id(&host, "Tom", "baker", 2.0), gone, "Em: Tom");
}

#[test]
fn of_namesakes_an_effect_means_the_nearest() {
    let host = TestHost::new(SHEETS);
    let far = with_id(&host, "Tom", "far", 5.0);
    assert_means(&host, with_id(&host, "Tom", "near", 1.0), far, "Em: Tom");
}
