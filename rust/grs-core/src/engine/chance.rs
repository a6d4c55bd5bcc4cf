//! The game's one random generator, and the script by which a tool takes its place.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rustc_hash::FxHashMap;

use super::Engine;
use crate::{Name, Query};

/// The least `randomnum` above 0. A number this much above a tested one is past that test.
const LEAST_PERCENT: f64 = 1e-6;

/// Decides each draw in place of chance, so that a tool can try every outcome of a call.
#[derive(Clone, Default)]
pub struct ScriptedDraws {
    /// The index of the outcome for each draw, in order. Any later draw has its first outcome.
    pub outcomes: Vec<usize>,
    /// The engine notes here how many outcomes each draw had.
    pub counts: Vec<usize>,
    /// The numbers that each rule compares `randomnum` with.
    pub thresholds: Arc<FxHashMap<Name, Vec<f64>>>,
}

impl ScriptedDraws {
    fn peek(&self, count: usize) -> usize {
        self.outcomes.get(self.counts.len()).map_or(0, |&it| it.min(count - 1))
    }

    fn next(&mut self, count: usize) -> usize {
        let outcome = self.peek(count);
        self.counts.extend((count > 1).then_some(count));
        outcome
    }

    /// Returns a `randomnum` from one of the ranges that the rules tell apart.
    #[cold]
    fn percent<'a>(&mut self, rules: impl Iterator<Item = &'a Name>, dry_run: bool) -> f64 {
        let tested = rules.filter_map(|rule| self.thresholds.get(rule)).flatten();
        let starts = tested.chain([&0.0]).map(|it| it + LEAST_PERCENT);
        let mut starts = Vec::from_iter(starts.filter(|it| (0.0..100.0).contains(it)));
        starts.sort_by(f64::total_cmp);
        starts.dedup();
        starts[if dry_run { self.peek(starts.len()) } else { self.next(starts.len()) }]
    }
}

#[derive(Clone)]
pub(super) struct Chance {
    pub generator: Pcg32,
    script: Option<Box<ScriptedDraws>>,
}

impl Chance {
    pub fn new(seed: u64) -> Self {
        Self { generator: Pcg32::seed_from_u64(seed), script: None }
    }

    /// Draws an index below `count`, which must be at least 2.
    pub fn index(&mut self, count: usize) -> usize {
        match &mut self.script {
            Some(script) => script.next(count),
            None => self.generator.random_range(0..count as u32) as usize,
        }
    }

    /// Draws the index of one of at least two weights.
    pub fn weighted(&mut self, weights: impl ExactSizeIterator<Item = f64> + Clone) -> usize {
        let last = weights.len() - 1;
        if let Some(script) = &mut self.script {
            return script.next(last + 1);
        }
        let mut point = self.generator.random::<f64>() * weights.clone().sum::<f64>();
        let hit = weights.take(last).position(|weight| {
            point -= weight;
            point < 0.0
        });
        hit.unwrap_or(last)
    }

    /// Whether a line with these odds, in percent, plays.
    pub fn passes(&mut self, odds: f64) -> bool {
        match &mut self.script {
            Some(script) => odds > 0.0 && script.next(2) == 0,
            None => percent(&mut self.generator) < odds,
        }
    }
}

/// Draws a number from 0 up to, but not including, 100. It is in whole millionths, so that it never
/// compares equal to 100.
fn percent(generator: &mut Pcg32) -> f64 {
    f64::from(generator.random_range(0..100_000_000_u32)) / 1e6
}

impl Engine {
    /// Draws a number from 0 up to, but not including, 1 from the game's one generator.
    pub fn roll(&mut self) -> f64 {
        self.chance.generator.random()
    }

    /// Has a script decide between rules, lines, odds and ranges of `randomnum`. Returns the
    /// script that did so before.
    pub fn script_draws(&mut self, script: Option<ScriptedDraws>) -> Option<ScriptedDraws> {
        std::mem::replace(&mut self.chance.script, script.map(Box::new)).map(|it| *it)
    }

    /// Draws one `randomnum` for the queries that some rules will answer, if any rule of those
    /// queries' concepts uses it. A dry run gives the number that the next draw will.
    pub fn draw_randomnum<'a>(
        &mut self,
        concepts: &[&Name],
        rules: impl Iterator<Item = &'a Name>,
        dry_run: bool,
    ) -> Option<f64> {
        concepts.iter().any(|concept| self.catalog.needs(concept).roll).then(|| {
            match &mut self.chance.script {
                Some(script) => script.percent(rules, dry_run),
                None => self.draw_percent(dry_run),
            }
        })
    }

    pub(super) fn draw_randomnum_for(&mut self, query: &Query, dry_run: bool) -> f64 {
        let (catalog, Some(script)) = (&self.catalog, &mut self.chance.script) else {
            return self.draw_percent(dry_run);
        };
        match query.only_rules() {
            Some(rules) => script.percent(rules.iter(), dry_run),
            None => {
                let rules = catalog.rules_for(&query.concept).into_iter();
                script.percent(rules.map(|it| &catalog.rule(it).name), dry_run)
            }
        }
    }

    pub(crate) fn draw_percent(&mut self, dry_run: bool) -> f64 {
        let generator = &mut self.chance.generator;
        if dry_run { percent(&mut generator.clone()) } else { percent(generator) }
    }
}
