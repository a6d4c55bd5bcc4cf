//! The Social layer, played from sheets.
#![cfg(test)]

mod actors;
mod broadcasts;
mod bytes;
mod caps;
mod designed;
mod emotions;
mod feelings;
mod meetings;
mod properties;
mod rules;
mod saves;
mod sheets;
mod telling;
mod traits;

use grs_core::ActorProfile;
use grs_social::{Change, Settings};
use grs_tests::{Actor, TestHost};

/// Em and Bo trust each other fully, and Cy trusts Bo by half. All like each other by 50.
const TOWN: &str = "== factions\nname,parents,motivations,power
    town,,,\nEm,town,,\nBo,town,,\nCy,town,,\nDi,town,,\ngang,,,\nSam,gang,,\nAl,gang,,
    == affinities\nfrom,to,value\ntown,town,50\nEm,Bo,100\nBo,Em,100
    == deeds\nname,impact,reach,lasts,blame,secret
    hit,-40,,,,\ngift,20,,60,,\nkill,-100,,0,0.5,\nsteal,-40,,,,yes\nwhisper,-40,victim,,,";

const RULES: &str = "name,who,concept,criteria,response,effects,then\nUnused,,unused,,,,";

/// Returns the test sheets. `more` is further rows for the rules sheet, and then any further
/// sheets.
fn sheets(more: &str) -> String {
    format!("{RULES}\n{more}\n{TOWN}")
}

fn town(more: &str) -> TestHost {
    TestHost::new(&sheets(more))
}

fn enter<'a>(host: &'a TestHost, name: &str) -> Actor<'a> {
    host.actor_with(ActorProfile::named(name))
}

fn configure(host: &TestHost, settings: Settings) {
    host.engine(|engine| grs_social::configure(engine, settings));
}

fn saved(host: &TestHost) -> serde_json::Value {
    host.engine(|engine| engine.save_state()).unwrap()
}

/// Returns who has judged a deed since the last call, with each judgement.
fn judged(host: &TestHost) -> Vec<(String, f64)> {
    let judgement = |change| match change {
        Change::Judged { judge, judgement, .. } => Some((judge.to_string(), judgement)),
        _ => None,
    };
    host.changes.take().into_iter().filter_map(judgement).collect()
}

fn judges(host: &TestHost) -> Vec<String> {
    let mut names: Vec<_> = judged(host).into_iter().map(|(name, _)| name).collect();
    names.sort();
    names
}

const NOTHING: [&str; 0] = [];
