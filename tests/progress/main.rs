//! Nothing is spent unless its consequences happen, and nothing happens twice: through saves, changes of
//! scene and patches, in all layers together.
#![cfg(test)]

mod deaths;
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

fn enter<'a>(stage: &'a TestHost, name: &str) -> Actor<'a> {
    stage.actor_with(ActorProfile::named(name))
}

fn saved(stage: &TestHost) -> Json {
    stage.runtime.with(|engine| engine.save_state()).unwrap()
}

fn load(stage: &TestHost, save: &Json) {
    stage.engine(|engine| engine.load_state(save.clone())).unwrap();
}

fn count(stage: &TestHost, fact: &str) -> i64 {
    stage.world_fact(fact).as_ref().and_then(Value::whole).unwrap_or_default()
}

/// A game whose first actor is the party, and whose lines end by themselves.
fn game(sheets: &str, cast: &[&str]) -> TestHost {
    let stage = TestHost::new(sheets);
    begin_scene(&stage, cast);
    stage
}

fn begin_scene(stage: &TestHost, cast: &[&str]) {
    let actors = Vec::from_iter(cast.iter().map(|name| enter(stage, name).id));
    stage.begin_story(Settings { party: actors[..1].to_vec(), ..Settings::default() });
}

fn end_scene(stage: &TestHost) {
    stage.engine(|engine| {
        grs_story::withdraw(engine);
        engine.actors_in_scene().into_iter().rev().for_each(|actor| engine.remove_actor(actor));
    });
}

/// Returns a list that gains a save at each of the game's verbs and signals.
fn save_everywhere(stage: &TestHost) -> Rc<RefCell<Vec<Json>>> {
    let saves = Rc::new(RefCell::new(Vec::new()));
    let own = Rc::clone(&saves);
    stage.script.replace(Some(Rc::new(move |stage, _| own.borrow_mut().push(saved(stage)))));
    saves
}

fn on_verb(stage: &TestHost, script: impl Fn(&TestHost) + 'static) {
    stage
        .script
        .replace(Some(Rc::new(move |stage, verb| verb.into_iter().for_each(|_| script(stage)))));
}
