//! Tests every statement of the sheet reference, by playing sheets.
#![cfg(test)]

mod bbcode;
mod budget;
mod choosing;
mod concepts;
mod criteria;
mod damage;
mod declarations;
mod declared_facts;
mod diagnostics;
mod disabling;
mod effects;
mod explaining;
mod facts;
mod files;
mod firing;
mod follow_ups;
mod grammar;
mod groups;
mod growth;
mod ids;
mod layers;
mod limits;
mod lints;
mod loops;
mod nameless;
mod numbers;
mod parsers;
mod pausing;
mod properties;
mod resolving;
mod responses;
mod saved_files;
mod saves;
mod searching;
mod short_form;
mod stored;
mod strays;
mod sums;
mod translators;
mod voices;
mod workbooks;
mod written_numbers;

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value as Json;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Config::default() }
}

/// Whether a count of random outcomes is within four standard deviations of its chance.
fn is_near(count: usize, trials: usize, chance: f64) -> bool {
    let expected = trials as f64 * chance;
    (count as f64 - expected).abs() <= 4.0 * (expected * (1.0 - chance)).sqrt()
}

fn compile_file(name: &str, bytes: impl AsRef<[u8]>) -> grs_import::Compiled {
    grs_import::compile(&grs_import::MemoryFolder(&[(name, bytes)]))
}

/// Returns the texts of all responses, with the groups in order of name.
fn texts(compiled: &grs_import::Compiled) -> Vec<&str> {
    let database =
        compiled.database.as_ref().unwrap_or_else(|| panic!("{:#?}", compiled.diagnostics));
    database.groups.iter().flat_map(|it| &it.lines).map(|it| it.text.as_str()).collect()
}

/// Collects the JSON pointer of every part of a value.
fn pointers(json: &Json, pointer: String, found: &mut Vec<String>) {
    match json {
        Json::Object(entries) => {
            entries.iter().for_each(|(key, it)| pointers(it, format!("{pointer}/{key}"), found))
        }
        Json::Array(items) => items
            .iter()
            .zip(0..)
            .for_each(|(it, key)| pointers(it, format!("{pointer}/{key}"), found)),
        _ => {}
    }
    found.push(pointer);
}

const NOTHING: [&str; 0] = [];
