//! Generates seeded rules and queries in the shape of a large shipped game: about 9,000 rules of 9
//! terms, a few huge concepts and very many small ones, and eight speakers who mostly have the same
//! situations.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::Result;
use grs_core::{Name, Value};
use grs_import::MemoryFolder;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::workload::{Sample, Workload, compile};

const CONCEPTS: usize = 1750;
const LARGEST_CONCEPT: f64 = 1570.0;
const SPEAKERS: usize = 8;
const COMMON_FACTS: usize = 36;
const RARE_FACTS: usize = 850;
const QUERIES: usize = 2000;

/// A criterion, with a value that passes it and one that does not.
#[derive(Clone)]
struct Test {
    name: String,
    fact: String,
    pattern: String,
    weight: u32,
    passing: Value,
    failing: Value,
}

struct Generator {
    random: Pcg32,
    /// Each rule's concept and tests.
    rules: Vec<(usize, Vec<Test>)>,
}

pub fn workload() -> Result<Workload> {
    let mut generator = Generator { random: Pcg32::seed_from_u64(2026), rules: Vec::new() };
    (0..CONCEPTS).for_each(|concept| generator.add_concept(concept));
    let sheets = generator.sheets()?;
    let queries = (0..QUERIES).map(|_| generator.query()).collect();
    Ok(Workload { database: compile(&MemoryFolder(&sheets))?, queries })
}

fn test(fact: &str, pattern: String, weight: u32, passing: Value, failing: Value) -> Test {
    let sign = pattern.replace("!=", "not").replace('<', "under").replace('>', "over");
    let name = format!("{fact}_{}", sign.replace(|it: char| !it.is_alphanumeric(), ""));
    Test { name, fact: fact.to_owned(), pattern, weight, passing, failing }
}

fn is_text(fact: &str, text: String, weight: u32) -> Test {
    test(fact, format!("\"{text}\""), weight, Value::text(&text), Value::text("other"))
}

fn is_not_set(fact: &str) -> Test {
    test(fact, "!=1".into(), 1, Value::Int(0), Value::Int(1))
}

impl Generator {
    fn add_concept(&mut self, concept: usize) {
        let size = (LARGEST_CONCEPT / libm::pow(concept as f64 + 1.0, 1.15)) as usize;
        let wanted =
            self.rules.len() + size + *[1, 1, 1, 2, 4, 6].choose(&mut self.random).unwrap_or(&1);
        while self.rules.len() < wanted {
            let mut shared = vec![is_text("concept", format!("event{concept}"), 5)];
            shared.push(test(
                "mode",
                "!=\"versus\"".into(),
                0,
                Value::text("story"),
                Value::text("versus"),
            ));
            if size > 50 {
                shared.push(is_text(
                    "subject",
                    format!("thing{}", self.random.random_range(0..size / 4)),
                    1,
                ));
            }
            shared.push(is_not_set(&format!("said{}", self.random.random_range(0..RARE_FACTS))));
            for _ in 0..self.random.random_range(0..=if size > 50 { 12 } else { 5 }) {
                let common = self.common_test();
                if shared.iter().all(|it| it.fact != common.fact) {
                    shared.push(common);
                }
            }
            let first = self.random.random_range(0..SPEAKERS);
            for speaker in
                (first..first + 4).take(wanted - self.rules.len()).map(|it| it % SPEAKERS)
            {
                let mut tests = shared.clone();
                if self.random.random_bool(0.95) {
                    tests.push(is_text("who", format!("speaker{speaker}"), 1));
                    tests.push(is_not_set(&format!("talking{speaker}")));
                }
                self.rules.push((concept, tests));
            }
        }
    }

    /// Returns a test of a common fact. The first facts are tested far more often than the last.
    fn common_test(&mut self) -> Test {
        let number = (libm::pow(self.random.random(), 2.0) * COMMON_FACTS as f64) as usize;
        let (fact, step) = (format!("state{number}"), self.random.random_range(1..8_i64));
        match number % 6 {
            0 | 1 => is_not_set(&fact),
            2 => test(&fact, "0".into(), 1, Value::Int(0), Value::Int(1)),
            3 => test(
                &fact,
                format!("<{}|missing", step * 100),
                1,
                Value::Int(50),
                Value::Float(900.5),
            ),
            4 => test(&fact, format!(">{step}"), 1, Value::Int(9), Value::Int(0)),
            _ => is_text(&fact, format!("kind{step}"), 1),
        }
    }

    fn sheets(&mut self) -> Result<[(&'static str, String); 3]> {
        let mut criteria = BTreeMap::new();
        let mut rules = String::from("name,criteria,responses,applyworld\n");
        let mut responses = String::from("name,response,then\n");
        for (number, (_, tests)) in self.rules.iter().enumerate() {
            criteria.extend(tests.iter().map(|it| (&it.name, it)));
            let names: Vec<&str> = tests.iter().map(|it| it.name.as_str()).collect();
            let memory = tests.iter().find(|it| it.fact.starts_with("said") && number % 2 == 0);
            let write = memory.map(|it| format!("{}:1:20", it.fact)).unwrap_or_default();
            writeln!(rules, "Rule{number},{},Rule{number},{write}", names.join(" "))?;
            writeln!(responses, "Rule{number},,")?;
            for line in 0..self.random.random_range(1..5) {
                let reply =
                    self.random.random_bool(0.15).then(|| self.random.random_range(0..CONCEPTS));
                let then = reply.map(|it| format!("any event{it} 0.1")).unwrap_or_default();
                writeln!(responses, ",Line {line} of rule {number}.,{then}")?;
            }
        }
        let criteria = criteria.values().map(|it| {
            format!(
                "{},{},\"{}\",{}\n",
                it.name,
                it.fact,
                it.pattern.replace('"', "\"\""),
                it.weight
            )
        });
        let criteria = format!("name,fact,match,weight\n{}", criteria.collect::<String>());
        Ok([("rules.csv", rules), ("criteria.csv", criteria), ("responses.csv", responses)])
    }

    /// Makes a query that matches one rule. One time in three, it then misses that rule by one
    /// term.
    fn query(&mut self) -> Sample {
        let (concept, tests) = self.rules[self.random.random_range(0..self.rules.len())].clone();
        let mut facts = BTreeMap::from([("who".to_owned(), Value::text("speaker0"))]);
        for number in 0..100 {
            let test = match number % 10 {
                0 => is_not_set(&format!("said{}", self.random.random_range(0..RARE_FACTS))),
                _ => self.common_test(),
            };
            facts.insert(test.fact, if self.random.random() { test.passing } else { test.failing });
        }
        facts.extend(tests[1..].iter().map(|it| (it.fact.clone(), it.passing.clone())));
        let missed = tests[1..].choose(&mut self.random).filter(|it| it.fact != "who");
        if let Some(test) = missed.filter(|_| self.random.random_bool(0.33)) {
            facts.insert(test.fact.clone(), test.failing.clone());
        }
        let facts = facts.into_iter().map(|(fact, value)| (Name::new(&fact), value)).collect();
        Sample { concept: Name::new(&format!("event{concept}")), facts, best: None }
    }
}
