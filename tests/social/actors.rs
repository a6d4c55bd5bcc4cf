//! Which character an actor is, and who is near enough to see.

use grs_core::ActorProfile;
use grs_social::{DeedReport, Who};
use grs_tests::{Actor, TestHost};

use crate::{NOTHING, enter, judges, saved, town};

const GUARDS: &str = "== more factions\nname,parents,crowd\nguard,town,yes\nsheep,town,";

fn with_id<'a>(host: &'a TestHost, name: &str, id: &str) -> Actor<'a> {
    host.actor_with(ActorProfile { memory_id: Some(id.into()), ..ActorProfile::named(name) })
}

#[test]
fn an_actor_goes_by_its_name_whatever_its_id_and_keeps_its_feelings_while_away() {
    let host = town("W,,witnessed,,Ow,,");
    let em = with_id(&host, "Em", "em_at_home");
    host.deed("hit Sam Em", &[]);
    assert_eq!(host.heard(), ["Ow"]);
    em.remove();
    assert_eq!((host.affinity("Em", "Sam"), host.meet("Em", "Bo")), (-40.0, 1));
}

#[test]
fn each_of_a_crowd_is_a_character_that_rules_know_by_the_crowds_name() {
    let host = town(&format!(
        "Hit,,hit,,,deed whisper {{from}} {{who}},\nShove,,shove,,Hey,,guard hit
        W,,witnessed,,{{doer}} {{affinity.doer}},affinity {{doer}} -1,\n{GUARDS}"
    ));
    let [one, _] = ["g1", "g2"].map(|id| with_id(&host, "guard", id));
    one.reply("shove");
    host.advance(0.0);
    assert_eq!(host.heard(), ["guard 10"]);
    assert_eq!(
        [("g2", "g1"), ("g1", "g2"), ("g2", "guard")].map(|(a, b)| host.affinity(a, b)),
        [9.0, 50.0, 50.0]
    );
    let later = town(GUARDS);
    later.engine(|engine| engine.load_state(saved(&host))).unwrap();
    assert_eq!(later.affinity("g1", "Em"), 50.0);
}

#[test]
fn namesakes_that_are_no_crowd_share_one_heart_and_each_has_its_say() {
    let host = town(&format!("W,,witnessed,,Baa,,\n{GUARDS}"));
    for x in [0.0, 1.0, 50.0] {
        host.actor("sheep").at(x);
    }
    enter(&host, "Sam").at(0.0);
    assert_eq!((host.open_deed("steal Sam Em"), host.heard().len()), (1, 2));
}

#[test]
fn a_deed_is_seen_near_its_doer_or_its_target_and_a_secret_only_near_its_doer() {
    let host = town("");
    for (it, x) in [("Sam", 0.0), ("Bo", 10.0), ("Cy", 10.1), ("Em", 100.0), ("Di", 95.0)] {
        enter(&host, it).at(x);
    }
    host.open_deed("hit Sam Em");
    assert_eq!(judges(&host), ["Bo", "Di", "Em"]);
    host.open_deed("steal Sam Em");
    assert_eq!(judges(&host), ["Bo"]);
    host.open_deed("steal Al Em");
    assert_eq!(judges(&host), NOTHING);
}

#[test]
fn named_witnesses_replace_the_search_but_a_shout_still_carries() {
    let host = town("== more deeds\nname,impact,reach,radius\nshot,-10,shout,50");
    for (it, x) in [("Sam", 0.0), ("Bo", 40.0), ("Cy", 60.0), ("Di", 5.0)] {
        enter(&host, it).at(x);
    }
    host.deed("hit Sam", &["Cy"]);
    assert_eq!(judges(&host), ["Cy"]);
    host.deed("shot Sam", &["Em"]);
    assert_eq!(judges(&host), ["Bo", "Di", "Em"]);
}

#[test]
fn the_disabled_learn_nothing_even_after_a_load_but_their_squad_does() {
    let host = town("== more deeds\nname,impact,reach\nsnipe,-90,radio");
    let dead = ActorProfile {
        is_disabled: true,
        memory_id: Some("x".into()),
        ..ActorProfile::named("Em")
    };
    let em = host.actor_with(dead);
    let save = saved(&host);
    host.engine(|engine| engine.load_state(save)).unwrap();
    let (target, witnesses) = (Some(em.id.into()), Some(vec![Who::from("Em"), em.id.into()]));
    host.report(&DeedReport { kind: "snipe".into(), doer: "Sam".into(), target, witnesses })
        .unwrap();
    assert_eq!(judges(&host), ["Bo", "Cy", "Di"]);
    assert_eq!(host.meet("Bo", "Em"), 0);
}

#[test]
fn in_a_large_crowd_newcomers_and_walkers_are_found_and_a_teleport_a_moment_later() {
    let host = town(GUARDS);
    let guards = Vec::from_iter(
        (0..300).map(|it| with_id(&host, "guard", &format!("g{it}")).at(f64::from(it) * 6.0)),
    );
    enter(&host, "Sam").at(0.0);
    let seen = || {
        host.open_deed("steal Sam Em");
        judges(&host)
    };
    assert_eq!(seen(), ["g0", "g1"]);
    for (guard, x) in [(1, 30.0), (3, 9.0), (200, 0.0)] {
        guards[guard].at(x);
    }
    enter(&host, "Bo").at(2.0);
    assert_eq!(seen(), ["Bo", "g0", "g3"]);
    host.advance(0.25);
    assert_eq!(seen(), ["Bo", "g0", "g200", "g3"]);
}

#[test]
fn the_dead_stay_silent_once_their_actors_are_gone_and_through_a_save_until_they_return() {
    let (host, later) = (town(""), town(""));
    let em = enter(&host, "Em");
    host.deed("kill Sam Em", &[]);
    host.runtime.set_profile(
        &host,
        em.id,
        ActorProfile { is_disabled: true, ..ActorProfile::named("Em") },
        false,
    );
    em.remove();
    later.engine(|engine| engine.load_state(saved(&host))).unwrap();
    assert_eq!((host.meet("Em", "Bo"), later.meet("Em", "Bo")), (0, 0));
    enter(&later, "Em");
    assert_eq!(later.meet("Em", "Bo"), 1);
}

#[test]
fn one_of_a_crowd_with_no_id_is_its_own_character_for_as_long_as_its_actor_lasts() {
    let host = town(&format!(
        "Me,,witnessed,is_target=true,Me!,,\n{GUARDS}\n== more deeds\nname,impact,reach\nalarm,-9,radio"
    ));
    let [one, other] = [(); 2].map(|()| host.actor("guard"));
    let hit = DeedReport {
        kind: "hit".into(),
        doer: "Sam".into(),
        target: Some(one.id.into()),
        witnesses: None,
    };
    assert_eq!((host.report(&hit), host.heard()), (Ok(2), vec!["Me!".into()]));
    let views = [one.id.into(), other.id.into(), "guard".into()]
        .map(|it| host.society(|view| view.affinity(&it, &"Sam".into())));
    assert_eq!(views, [-40.0, -20.0, 0.0]);
    assert_eq!(saved(&host)["layers"]["social"]["characters"], serde_json::json!({}));
    one.remove();
    assert_eq!(host.deed("alarm Sam guard", &[]), 1);
}

#[test]
fn one_of_a_crowd_has_its_rows_squad_whatever_it_joins_and_can_be_forgotten() {
    let host = town(&format!("{GUARDS}\n== more deeds\nname,impact,reach\nalarm,-9,radio"));
    let [_, gone] = ["g1", "g2"].map(|id| with_id(&host, "guard", id));
    host.engine(|it| grs_social::join(it, &"g1".into(), &"gang".into())).unwrap();
    host.deed("alarm Sam g1", &[]);
    assert_eq!(judges(&host), ["Bo", "Cy", "Di", "Em", "g1", "g2", "sheep"]);
    gone.remove();
    for name in ["g1", "g2"] {
        host.engine(|it| grs_social::forget(it, &name.into())).unwrap();
    }
    assert_eq!((host.affinity("g1", "Sam"), host.affinity("g1", "Em")), (0.0, 50.0));
    assert!(saved(&host)["layers"]["social"]["characters"].get("g2").is_none());
}

#[test]
fn a_killing_is_seen_near_a_victim_who_is_already_dead() {
    for (victim, has_killer) in [("Em", true), ("Em", false), ("g1", false)] {
        let host = town(GUARDS);
        let (name, id) = (if victim == "Em" { "Em" } else { "guard" }, Some(victim.into()));
        let profile = ActorProfile { memory_id: id, ..ActorProfile::named(name) };
        let body = host.actor_with(profile.clone()).at(100.0);
        host.runtime.set_profile(
            &host,
            body.id,
            ActorProfile { is_disabled: true, ..profile },
            false,
        );
        enter(&host, "Bo").at(101.0);
        enter(&host, "Cy").at(50.0);
        if has_killer {
            enter(&host, "Sam").at(0.0);
        }
        host.open_deed(&format!("kill Sam {victim}"));
        assert_eq!(judges(&host), ["Bo"], "{victim} {has_killer}");
    }
}

#[test]
fn those_of_a_crowd_who_have_gone_are_freed_unless_someone_knows_of_them() {
    let host = town(GUARDS);
    let name_of = |guard: Actor| host.society(|view| view.name(&guard.id.into())).to_string();
    let culprit = host.actor("guard");
    let hit = DeedReport {
        kind: "hit".into(),
        doer: culprit.id.into(),
        target: Some("Em".into()),
        witnesses: None,
    };
    assert!(host.report(&hit).is_ok());
    let (known, feeling) = (name_of(culprit), host.affinity("Em", &name_of(culprit)));
    culprit.remove();
    let mut names = std::collections::BTreeSet::new();
    for _ in 0..1000 {
        let guard = host.actor("guard");
        assert!(names.insert(name_of(guard)));
        guard.remove();
    }
    assert_eq!(host.affinity("Em", &known), feeling);
    let is_kept =
        |name: &&String| host.society(|view| Ok(view.name(&name.as_str().into()).is_ok()));
    assert!(names.iter().filter(is_kept).count() < 100);
}
