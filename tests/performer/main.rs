//! The Performer layer, played from sheets.
#![cfg(test)]

mod choosing;
mod designed;
mod endings;
mod gazing;
mod pairs;
mod properties;
mod saves;
mod sheets;
mod steps;
mod talks;

use grs_core::{ActorProfile, Time, Value};
use grs_performer::{Mark, Settings};
use grs_tests::{Actor, TestHost, facts};

const HEADER: &str = "== behaviours
    name,criteria,responsetype,response,effects,applyobject,exit,flags,x_takes";

const ROOM: &str = "go_to,,move,,,,stop_walking,,2
    stop_walking,,anim,halt,,,,,0.5
    sit,,call,go_to,,,,,
    ,,anim,sit_down,,,get_up,atomic,
    ,,hold,,,,get_up,idle,
    get_up,,anim,get_up,,,,,1.5
    wave,,anim,wave,,,,,
    drink,object.sips>0,find,,,,,,
    ,,call,go_to,,,,,
    ,,anim,lift,,,put_down,,
    ,,anim,sip,look {who} 1 Friend,sips:--1,put_down,,
    ,,call,put_down,,,,,
    put_down,,anim,put_down,,,,,";

const NOTHING: [&str; 0] = [];

/// Returns the test sheets. `more` is further behaviours, and then any further sheets.
fn sheets(more: &str) -> String {
    format!("{HEADER}\n{ROOM}\n{more}")
}

fn room(more: &str) -> TestHost {
    TestHost::new(&sheets(more))
}

fn seconds(seconds: f64) -> Time {
    Time::from_seconds(seconds).unwrap()
}

fn number(holder: Actor, fact: &str) -> i64 {
    holder.fact(fact).as_ref().and_then(Value::whole).unwrap_or_default()
}

/// Returns Ann and her chair. She does only what she is told, and is seated at 3 s.
fn seated(host: &TestHost) -> (Actor<'_>, Actor<'_>) {
    let (ann, chair) = (host.performer("Ann", false), host.object("chair", "sit", 2.0));
    ann.set_goal("sit");
    host.play(3.0);
    assert_eq!(ann.doing(), "sit at chair: hold");
    host.acts();
    host.gazes();
    (ann, chair)
}

/// Returns Ann, her friend, an empty cup and a cup with three sips.
fn at_table(host: &TestHost) -> [Actor<'_>; 4] {
    [
        host.performer("Ann", false),
        host.performer("Friend", false),
        host.object("empty", "", 1.0).knowing(facts! { sips: 0 }),
        host.object("full", "", 3.0).knowing(facts! { sips: 3 }),
    ]
}

/// Returns what the performers have done, without the times.
fn deeds(host: &TestHost) -> Vec<String> {
    host.acts().iter().map(|it| it.split_once(' ').unwrap().1.to_owned()).collect()
}

fn saved(host: &TestHost) -> serde_json::Value {
    host.engine(|engine| engine.save_state()).unwrap()
}

fn load(host: &TestHost, save: &serde_json::Value) {
    host.engine(|engine| engine.load_state(save.clone())).unwrap();
    host.advance(0.0);
}
