//! The Mind layer, played from sheets.
#![cfg(test)]

mod designed;
mod japanese;
mod matching;
mod negation;
mod questions;
mod reacting;
mod sheets;
mod spelling;
mod turkish;
mod turns;
mod unruly;

use grs_core::ActorProfile;
use grs_mind::Reaction;
use grs_tests::{Actor, TestHost};

const RULES: &str = "name,concept,criteria,flags,response,applyactor,applyworld,effects,cooldown
    Cat,say,tag.cat>=0.5,,A {slot.cat}!,,,,
    Repeat,say,dodge=“repeat”,last,You said that.,,,,
    Unsure,say,dodge=“unsure”,last,Do you mean...?,,,,
    Unknown,say,dodge=“unknown”,last,Hm?,,,,";

const OTHER_SHEETS: &str = "== lexicon\ntag,word,weight\ncat,cat,\n,meow,0.4\nrude,idiot,\ngift,,
    == actors\nname,likes,faces\nMimi,cat:+10 rude:-20,sad:0 calm:40 glad:60
    == questions\nname,response,expect,turns\nPet,Any pets?,cat,2";

/// Returns the test sheets. `more` is further rows for the rules sheet, and then any further
/// sheets.
fn sheets(more: &str) -> String {
    format!("{RULES}\n{more}\n{OTHER_SHEETS}")
}

fn host(more: &str) -> TestHost {
    TestHost::new(&sheets(more))
}

fn mimi(host: &TestHost) -> Actor<'_> {
    host.actor_with(ActorProfile::named("Mimi")).with_mind()
}

fn rule(reaction: &Reaction) -> &str {
    reaction.rule.as_ref().map_or("", |rule| rule.as_str())
}

fn tags(reaction: &Reaction) -> Vec<&str> {
    reaction.tags.iter().map(|found| found.tag().as_str()).collect()
}

fn ask(host: &TestHost, actor: Actor, question: &str) -> Result<bool, String> {
    grs_mind::ask(&host.runtime, host, actor.id, &question.into())
}

fn pending(host: &TestHost, actor: Actor) -> Option<String> {
    host.engine(|engine| grs_mind::pending_question(engine, actor.id)).map(|it| it.to_string())
}

fn mood(host: &TestHost, actor: Actor) -> f64 {
    host.engine(|engine| grs_mind::mood(engine, actor.id))
}

/// Saves the game, and loads the save into a new game with the same sheets.
fn saved_and_loaded(host: &TestHost, more: &str) -> TestHost {
    let text = host.engine(|engine| engine.save_state()).unwrap().to_string();
    let later = self::host(more);
    later.engine(|engine| engine.load_state(serde_json::from_str(&text).unwrap())).unwrap();
    later
}

const NOTHING: [&str; 0] = [];
