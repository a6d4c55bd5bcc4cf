//! Nothing is spent unless its consequences happen, and nothing happens twice: through saves,
//! changes of scene and patches, in all layers together.
#![cfg(test)]

mod deaths;
mod levels;
mod patches;
mod performers;
mod properties;
mod saves;
mod scenes;
mod talks;
mod village;

use std::cell::RefCell;
use std::rc::Rc;

use grs_core::{ActorProfile, Value};
use grs_story::Settings;
use grs_tests::{Actor, TestHost};
use serde_json::Value as Json;

const NOTHING: [&str; 0] = [];

fn enter<'a>(host: &'a TestHost, name: &str) -> Actor<'a> {
    host.actor_with(ActorProfile::named(name))
}

fn saved(host: &TestHost) -> Json {
    host.runtime.with(|engine| engine.save_state()).unwrap()
}

fn load(host: &TestHost, save: &Json) {
    host.engine(|engine| engine.load_state(save.clone())).unwrap();
}

fn count(host: &TestHost, fact: &str) -> i64 {
    host.world_fact(fact).as_ref().and_then(Value::whole).unwrap_or_default()
}

/// A game whose first actor is the party, and whose lines end by themselves.
fn game(sheets: &str, cast: &[&str]) -> TestHost {
    let host = TestHost::new(sheets);
    begin_scene(&host, cast);
    host
}

fn begin_scene(host: &TestHost, cast: &[&str]) {
    let actors = Vec::from_iter(cast.iter().map(|name| enter(host, name).id));
    host.begin_story(Settings { party: actors[..1].to_vec(), ..Settings::default() });
}

fn end_scene(host: &TestHost) {
    host.engine(|engine| {
        grs_story::withdraw(engine);
        engine.actors_in_scene().into_iter().rev().for_each(|actor| engine.remove_actor(actor));
    });
}

/// Returns a list that gains a save at each of the game's verbs and signals.
fn save_everywhere(host: &TestHost) -> Rc<RefCell<Vec<Json>>> {
    let saves = Rc::new(RefCell::new(Vec::new()));
    let own = Rc::clone(&saves);
    host.script.replace(Some(Rc::new(move |host, _| own.borrow_mut().push(saved(host)))));
    saves
}

fn on_verb(host: &TestHost, script: impl Fn(&TestHost) + 'static) {
    host.script
        .replace(Some(Rc::new(move |host, verb| verb.into_iter().for_each(|_| script(host)))));
}
