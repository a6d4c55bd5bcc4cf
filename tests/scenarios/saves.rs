//! Tests saving and loading. Saves that pass through Godot's JSON are tested in Godot.

use grs_core::{ActorProfile, Idle, SaveError, Time};
use grs_tests::{Actor, TestHost};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::seeded;

const SHEETS: &str = "name,concept,criteria,flags,cooldown,applyactor,applyworld,responses
    A,a,,,,n:++1:7,,Talk
    Rare,a,n>=2,peractor,20,n:missing,mood:“odd”:11,Own
    Once,a,randomnum<10,norepeat first,,,,Talk
    B,b,seconds_silent>2,,,,count:++0.1,Own Nod
    C,c,mood=missing,,,,,Talk
    == responses
    name,flags,response,delay,odds,resaydelay,then
    Talk,,t1 {n},1,80,,any b 0.5 k:1
    ,,t2 {count},0.5,,6,bo c 2
    ,norepeat,t3,0.5,,,all c 2
    ,last,t4 {from},0.25,,,from a 1
    Own,sequential peractor,o1,0.5,,,self a 2
    ,,o2 {k},0.5,,,
    Nod,permitrepeats,n1,0,,,
    ,,n2,0,,,
    == concepts\nname,priority,cooldown\nb,2,3";

fn cast(host: &TestHost) -> [Actor<'_>; 3] {
    [("em", 2.0), ("bo", 0.0), ("al", 0.0)].map(|(name, jitter)| {
        let seconds = |it| Time::from_seconds(it).unwrap();
        let idle = Idle { concept: "a".into(), interval: seconds(5.0), jitter: seconds(jitter) };
        host.actor_with(ActorProfile { idle: Some(idle), ..ActorProfile::named(name) })
    })
}

fn save(host: &TestHost) -> Json {
    host.engine(|engine| engine.save_state()).unwrap()
}

fn load(host: &TestHost, state: &Json) -> Result<(), SaveError> {
    host.engine(|engine| engine.load_state(state.clone()))
}

fn play_on(host: &TestHost) -> (Vec<String>, Json) {
    host.advance(0.0);
    host.log();
    (0..100).for_each(|_| host.advance(1.0 / 3.0));
    (host.log(), save(host))
}

fn game_after(seconds: u32, seed: u64) -> TestHost {
    let host = TestHost::seeded(SHEETS, seed);
    cast(&host);
    host.advance(f64::from(seconds) + 0.125);
    host
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn playing_on_after_a_load_is_as_if_there_had_been_none(seconds in 0..90_u32, seed: u64) {
        let host = game_after(seconds, seed);
        let saved = save(&host);
        let unbroken = play_on(&host);
        prop_assert_eq!(load(&host, &saved), Ok(()));
        prop_assert_eq!(&save(&host), &saved);
        prop_assert_eq!(&play_on(&host), &unbroken);

        let restarted = TestHost::seeded(SHEETS, !seed);
        prop_assert_eq!(load(&restarted, &saved), Ok(()));
        prop_assert_eq!(&save(&restarted), &saved, "absent actors are carried along");
        cast(&restarted);
        prop_assert_eq!(&play_on(&restarted), &unbroken);
    }
}

#[test]
fn spent_lines_stay_spent_after_rows_are_sorted_added_and_deleted() {
    let sheets = |rules: &str, lines: &str| {
        format!(
            "name,concept,flags,responses\n{rules}\n== responses\nname,flags,response,id\nO,,o\nG,sequential norepeat\n{lines}"
        )
    };
    let host =
        TestHost::new(&sheets("Once,once,norepeat,O\nR,go,,G", ",,a\n,,b,b_id\n,,c\n,,d\n,,e"));
    let em = host.actor("em");
    assert_eq!(em.reply("once") + &em.replies("go", 3), "oabc");
    let edited = TestHost::new(&sheets(
        "New,new,,O\nR,go,,G\nONCE,once,norepeat,O",
        ",,e\n,,new\n,,reworded,b_id\n,,a\n,,d",
    ));
    load(&edited, &save(&host)).unwrap();
    let em = edited.actor("em");
    assert_eq!(em.replies("once", 1) + &em.replies("go", 4), "-denew-");
}

#[test]
fn state_for_a_database_or_a_layer_that_is_not_loaded_is_carried_along() {
    let mod_sheets = "name,concept,flags,response\nM,m,norepeat,m";
    let with_mod = TestHost::new(mod_sheets);
    with_mod.actor("em").reply("m");
    let mut saved = save(&with_mod);
    saved["layers"]["weather"] = json!({ "dead": ["bo"] });

    let without = TestHost::new("name,concept,response\nA,a,a");
    load(&without, &saved).unwrap();
    without.actor("em").reply("a");
    let saved = save(&without);
    assert_eq!(saved["layers"], json!({ "weather": { "dead": ["bo"] } }));
    let again = TestHost::new(mod_sheets);
    load(&again, &saved).unwrap();
    assert_eq!(again.actor("em").reply("m"), "");
}

#[test]
fn damage_to_any_part_is_refused_and_changes_nothing() {
    let has_everything = |host: &TestHost| {
        ["\"lasts\"", "due_in", "\"k\""].iter().all(|it| save(host).to_string().contains(it))
    };
    let host = (0..).map(|seed| game_after(30, seed)).find(has_everything).unwrap();
    let good = save(&host);
    let mut places = Vec::new();
    crate::pointers(&good, String::new(), &mut places);
    for place in &places {
        for damage in [json!(-1.5), json!("%"), json!([[1]])] {
            let mut bad = good.clone();
            *bad.pointer_mut(place).unwrap() = damage;
            assert!(load(&host, &bad).is_err(), "{place}");
        }
    }
    for key in good.as_object().unwrap().keys().filter(|&key| key != "wordings") {
        let mut bad = good.clone();
        bad.as_object_mut().unwrap().remove(key);
        assert!(load(&host, &bad).is_err(), "{key}");
    }
    assert!(places.len() > 60);
    assert_eq!(save(&host), good);
}
