//! Tests each statement of the manual's pages on conversations, other actors' facts, counters and
//! channels.

#![cfg(test)]

mod casts;
mod channels;
mod counters;
mod floor;
mod layers;
mod other_actors;
mod properties;
mod rows;
mod saves;
mod sheets;
mod starting;

use grs_core::{ActorProfile, Value};
use grs_tests::{Actor, TestHost};
use serde_json::Value as Json;

const NOTHING: [&str; 0] = [];

/// Barks of one second, at priorities above, at and below that of `banter`.
const BARKS: &str = "
    name,concept,response,delay
    Hit,hit,Ow!,1
    Look,look,Look.,1
    Sigh,sigh,Sigh.,1
    == concepts
    name,priority
    banter,1
    look,1
    hit,10
    == verbs
    name,arguments
    mark,what";

/// Every line lasts a second.
const SOUP: &str = r#"
    conversation,concept,speaker,say,delay,resume,effects,applyworld
    Soup,banter,Rook,Who had the soup?,1,Anyway.,mark 1,
    ,,Vega,Not me.,1,,mark 2,denials:++1
    ,,Rook,I had plans.,1,As I said.,mark 3,"#;

fn sheets(conversations: &str) -> String {
    format!("{BARKS}\n== conversations\n{}", conversations.trim())
}

/// Adds a column to a conversations sheet, with a value on its first named row.
fn with_cell(sheet: &str, column: &str, value: &str) -> String {
    let cells = [column, value].into_iter().chain(std::iter::repeat(""));
    sheet.trim().lines().zip(cells).map(|(row, cell)| format!("{row},{cell}\n")).collect()
}

fn game(conversations: &str) -> TestHost {
    TestHost::new(&sheets(conversations))
}

fn enter<'a, const N: usize>(host: &'a TestHost, names: [&str; N]) -> [Actor<'a>; N] {
    names.map(|name| host.actor_with(ActorProfile::named(name)))
}

/// Lets time pass in frames, as a game does.
fn run(host: &TestHost, seconds: f64) {
    (0..(seconds * 20.0).round() as usize).for_each(|_| host.advance(0.05));
}

/// Returns the log since the last call, without the lines that ended by themselves.
fn events(host: &TestHost) -> Vec<String> {
    host.log().into_iter().filter(|it| !it.contains(" end ")).collect()
}

/// Returns `WHO: TEXT` for each line since the last call.
fn lines(host: &TestHost) -> Vec<String> {
    let said = host.log().into_iter().filter(|it| it.contains(": "));
    said.map(|it| it.split_once(' ').unwrap().1.to_owned()).collect()
}

fn count(host: &TestHost, fact: &str) -> i64 {
    host.world_fact(fact).as_ref().and_then(Value::whole).unwrap_or_default()
}

fn saved(host: &TestHost) -> Json {
    host.runtime.with(|engine| engine.save_state()).unwrap()
}

fn load(host: &TestHost, save: &Json) {
    host.engine(|engine| engine.load_state(save.clone())).unwrap();
}

/// Returns the explanation's verdict on one rule.
fn verdict(actor: Actor, concept: &str, rule: &str) -> String {
    let explanation = actor.explain(concept, Vec::new());
    explanation.verdict(explanation.rules.iter().find(|it| it.name == rule.into()).unwrap())
}
