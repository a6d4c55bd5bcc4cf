//! Measures how long the engine takes to choose a rule, side by side with the baseline.

use std::hint::black_box;
use std::ops::Range;
use std::time::Instant;

use anyhow::{Result, ensure};
use grs_core::{Catalog, FactId, Facts, Key, Keyed, Name, Search, Value};
use rustc_hash::FxHashMap;

use crate::baseline::{self, Baseline};
use crate::workload::Workload;
use crate::{scale, table};

const ROUNDS: usize = 7;
/// How many passes over the queries each round has. The first only fills the processor's caches.
const PASSES: usize = 7;

/// A query's facts, interned beforehand. Those that no rule uses are left out.
struct Interned {
    /// The range of [`Matchers::interned`] that holds the query's keys.
    keys: Range<usize>,
    /// The facts' values, for the criteria that keys are too coarse for.
    values: FxHashMap<Name, Value>,
}

struct KeyedFacts<'a> {
    keys: &'a [Key],
    query: &'a Interned,
}

impl Facts for KeyedFacts<'_> {
    fn get(&self, fact: &Name) -> Option<&Value> {
        self.query.values.get(fact)
    }
}

impl Keyed for KeyedFacts<'_> {
    fn key(&mut self, fact: FactId) -> Key {
        self.keys[fact.index()]
    }
}

struct Matchers {
    catalog: Catalog,
    search: Search,
    keys: Vec<Key>,
    queries: Vec<Interned>,
    interned: Vec<(FactId, Key)>,
    baseline: Baseline,
    plain_queries: Vec<baseline::Query>,
    plain_winners: Vec<usize>,
}

impl Matchers {
    /// Prepares both matchers. Fails unless the engine, the baseline and the file agree on every
    /// query.
    fn new(workload: &Workload) -> Result<Self> {
        let (catalog, mut baseline) =
            (Catalog::link(&[&workload.database])?, Baseline::new(&workload.database));
        let mut interned = Vec::new();
        let queries = workload.queries.iter().map(|sample| {
            let start = interned.len();
            let key = |(fact, value)| Some((catalog.fact_id(&fact)?, catalog.key(Some(&value))));
            interned.extend(sample.all_facts().filter_map(key));
            Interned { keys: start..interned.len(), values: sample.all_facts().collect() }
        });
        let mut matchers = Self {
            search: Search::default(),
            keys: vec![Key::MISSING; catalog.fact_count()],
            queries: queries.collect(),
            interned,
            plain_queries: workload.queries.iter().map(|sample| baseline.intern(sample)).collect(),
            plain_winners: Vec::new(),
            catalog,
            baseline,
        };
        for (number, sample) in workload.queries.iter().enumerate() {
            matchers.by_keys(number);
            let found = matchers.winners();
            matchers.by_names(number);
            matchers.by_scan(number);
            let mut plain: Vec<_> = matchers
                .plain_winners
                .iter()
                .map(|&it| workload.database.rules[it].name.to_string())
                .collect();
            plain.sort();
            let expected = sample.best.as_ref().unwrap_or(&plain);
            let answers = [found, matchers.winners(), plain.clone()];
            ensure!(
                answers.iter().all(|it| it == expected),
                "query {}: {answers:?}, not {expected:?}",
                number + 1
            );
        }
        Ok(matchers)
    }

    fn winners(&self) -> Vec<String> {
        let mut names: Vec<_> = self
            .search
            .winners()
            .iter()
            .map(|&it| self.catalog.rule(it).name.to_string())
            .collect();
        names.sort();
        names
    }

    /// Chooses a rule from interned keys. Copying the keys in and clearing them is part of the
    /// time.
    fn by_keys(&mut self, number: usize) {
        let query = &self.queries[number];
        let keys = &self.interned[query.keys.clone()];
        keys.iter().for_each(|&(fact, key)| self.keys[fact.index()] = key);
        black_box(self.search.run_keyed(
            &self.catalog,
            &mut KeyedFacts { keys: &self.keys, query },
            |_| true,
        ));
        keys.iter().for_each(|&(fact, _)| self.keys[fact.index()] = Key::MISSING);
    }

    fn by_names(&mut self, number: usize) {
        black_box(self.search.run(&self.catalog, &self.queries[number].values, |_| true));
    }

    fn by_scan(&mut self, number: usize) {
        self.baseline.choose(&self.plain_queries[number], black_box(&mut self.plain_winners));
    }

    /// Returns the nanoseconds per query, in the quickest pass over all queries.
    fn time(&mut self, choose: impl Fn(&mut Self, usize)) -> f64 {
        let pass = |_| {
            let start = Instant::now();
            (0..self.queries.len()).for_each(|number| choose(self, number));
            start.elapsed().as_nanos() as f64 / self.queries.len() as f64
        };
        (0..PASSES).map(pass).fold(f64::INFINITY, f64::min)
    }

    /// Returns the 99th percentile of the queries' median times, which include reading the clock.
    fn percentile_99(&mut self) -> u128 {
        let mut times = vec![Vec::new(); self.queries.len()];
        for (number, _) in (0..times.len()).cycle().zip(0..ROUNDS * self.queries.len()) {
            let start = Instant::now();
            self.by_keys(number);
            times[number].push(start.elapsed().as_nanos());
        }
        let mut medians: Vec<u128> =
            times.iter_mut().map(|it| *it.select_nth_unstable(ROUNDS / 2).1).collect();
        medians.sort_unstable();
        medians[medians.len() * 99 / 100]
    }
}

pub fn run(workload: &Workload) -> Result<()> {
    let titles = [
        "As they are",
        "Ten times, with more speakers and concepts",
        "Ten times, in the same buckets",
    ];
    let mut cases = [
        Matchers::new(workload)?,
        Matchers::new(&scale::wider(workload))?,
        Matchers::new(&scale::deeper(workload))?,
    ];
    // The cases take turns, so that other load on the machine affects them all alike.
    let mut best = [[f64::INFINITY; 3]; 3];
    for _ in 0..ROUNDS {
        for (matchers, best) in cases.iter_mut().zip(&mut best) {
            let times = [
                matchers.time(Matchers::by_scan),
                matchers.time(Matchers::by_keys),
                matchers.time(Matchers::by_names),
            ];
            best.iter_mut().zip(times).for_each(|(best, time)| *best = time.min(*best));
        }
    }
    let headers = [
        "Rules",
        "Baseline",
        "GRS",
        "Faster by",
        "Against the first",
        "99th percentile",
        "Allocations",
        "GRS, facts by name",
    ];
    table::start("Choosing a rule", &headers);
    for ((title, matchers), [scan, keys, names]) in titles.iter().zip(&mut cases).zip(best) {
        let allocations =
            allocation_counter::measure(|| _ = matchers.time(Matchers::by_keys)).count_total;
        table::row(&[
            title,
            &format!("{scan:.0} ns"),
            &format!("{keys:.0} ns"),
            &format!("{:.0}×", scan / keys),
            &format!("{:.2}×", keys / best[0][1]),
            &format!("{} ns", matchers.percentile_99()),
            &allocations,
            &format!("{names:.0} ns"),
        ]);
    }
    println!("\nAll agree on all {} queries.", workload.queries.len());
    Ok(())
}
