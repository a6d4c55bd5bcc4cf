//! Every statement of the sheet reference, played from sheets.
#![cfg(test)]

mod choosing;
mod concepts;
mod criteria;
mod diagnostics;
mod explaining;
mod facts;
mod files;
mod firing;
mod follow_ups;
mod groups;
mod limits;
mod properties;
mod responses;
mod saves;
mod short_form;
mod stored;
mod translators;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Config::default() }
}

/// Whether a count of random outcomes is within four standard deviations of its chance.
fn is_near(count: usize, trials: usize, chance: f64) -> bool {
    let expected = trials as f64 * chance;
    (count as f64 - expected).abs() <= 4.0 * (expected * (1.0 - chance)).sqrt()
}

const NOTHING: [&str; 0] = [];
