//! Makes workloads with ten times the rules, in two ways.

use std::sync::Arc;

use grs_core::database::{
    Condition, Database, Group, Operand, Reference, Rule, Target, Term, Test,
};
use grs_core::logic::Logic;
use grs_core::supplied::{CONCEPT, FROM, WHO};
use grs_core::{Name, Value};
use rand::SeedableRng;
use rand::seq::{IndexedMutRandom, IndexedRandom};
use rand_pcg::Pcg32;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::workload::Workload;

const TIMES: usize = 10;

fn renamed(name: &Name, copy: usize) -> Name {
    if copy == 0 { name.clone() } else { Name::new(&format!("{name}~{copy}")) }
}

fn is_key(fact: &Name) -> bool {
    [&CONCEPT, &WHO, &FROM].iter().any(|key| ***key == *fact)
}

fn rename_value(value: &mut Value, copy: usize) {
    if let Value::Text(text) = value {
        *text = renamed(text, copy);
    }
}

fn rename_keys(condition: &mut Condition, copy: usize) {
    for test in condition.pattern.sides.iter_mut().flatten().filter(|_| is_key(&condition.fact)) {
        if let Test::Compare(_, Operand::Literal(value)) = test {
            rename_value(value, copy);
        }
    }
}

fn copy_of_rule(rule: &Rule, copy: usize) -> Rule {
    let groups = rule.groups.iter().map(|name| renamed(name, copy)).collect();
    Rule { name: renamed(&rule.name, copy), groups, ..rule.clone() }
}

fn copy_of_group(group: &Group, copy: usize) -> Group {
    let mut group = Group { name: renamed(&group.name, copy), ..group.clone() };
    for line in &mut group.lines {
        line.id = line.id.as_ref().map(|id| renamed(id, copy));
        if let Some(inner) = line.inner_group() {
            line.text = renamed(&inner, copy).to_string();
        }
    }
    group
}

/// Makes ten copies of a workload. Each has its own speakers, concepts and criteria, and takes a
/// tenth of the queries.
pub fn wider(workload: &Workload) -> Workload {
    let (original, mut database) = (&workload.database, Database::default());
    database.facts.clone_from(&original.facts);
    for copy in 0..TIMES {
        for mut concept in original.concepts.iter().cloned() {
            concept.name = renamed(&concept.name, copy);
            database.concepts.push(concept);
        }
        for mut criterion in original.criteria.iter().cloned() {
            criterion.name = renamed(&criterion.name, copy);
            rename_keys(Arc::make_mut(&mut criterion.condition), copy);
            database.criteria.push(criterion);
        }
        for mut rule in original.rules.iter().map(|rule| copy_of_rule(rule, copy)) {
            for term in &mut rule.terms {
                match term {
                    Term::InPlace(condition) => rename_keys(Arc::make_mut(condition), copy),
                    Term::Named(sides) => Arc::make_mut(sides)
                        .iter_mut()
                        .for_each(|it| it.criterion = renamed(&it.criterion, copy)),
                }
            }
            database.rules.push(Arc::new(rule));
        }
        for mut group in original.groups.iter().map(|group| copy_of_group(group, copy)) {
            for then in
                group.lines.iter_mut().filter_map(|line| line.then.as_mut()).map(Arc::make_mut)
            {
                then.concept = renamed(&then.concept, copy);
                if let Target::Actor(name) = &mut then.target {
                    *name = renamed(name, copy);
                }
            }
            database.groups.push(Arc::new(group));
        }
    }
    let mut queries = workload.queries.clone();
    for (query, copy) in queries.iter_mut().zip((0..TIMES).cycle()) {
        (query.concept, query.best) = (renamed(&query.concept, copy), None);
        query
            .facts
            .iter_mut()
            .filter(|(fact, _)| is_key(fact))
            .for_each(|(_, it)| rename_value(it, copy));
    }
    Workload { database, queries }
}

/// Makes ten copies of each rule that keep its concept and speaker, and so crowd the same buckets.
/// In each copy, one other term is replaced by one that the concept's rules use elsewhere, on a
/// fact that the rule does not test.
pub fn deeper(workload: &Workload) -> Workload {
    let (original, mut random) = (&workload.database, Pcg32::seed_from_u64(10));
    let facts: FxHashMap<_, _> =
        original.criteria.iter().map(|it| (&it.name, &it.condition.fact)).collect();
    let fact_of = |term: &Term| match term {
        Term::InPlace(condition) => Some(condition.fact.clone()),
        Term::Named(sides) => {
            sides.first().map(|Reference { criterion, .. }| facts[criterion].clone())
        }
    };
    let is_loose = |term: &Term| fact_of(term).is_some_and(|fact| !is_key(&fact));
    let logic = Logic::new(original);
    let concept_of =
        |place: usize| logic.rules[place].as_ref()?.demands.as_ref().ok()?.texts(&CONCEPT);
    let mut terms: FxHashMap<_, Vec<&Term>> = FxHashMap::default();
    for (place, rule) in original.rules.iter().enumerate() {
        terms
            .entry(concept_of(place))
            .or_default()
            .extend(rule.terms.iter().filter(|it| is_loose(it)));
    }
    let everywhere: Vec<&Term> =
        original.rules.iter().flat_map(|it| &it.terms).filter(|it| is_loose(it)).collect();

    let mut database = original.clone();
    for copy in 1..TIMES {
        for (place, mut rule) in
            original.rules.iter().map(|rule| copy_of_rule(rule, copy)).enumerate()
        {
            let tested: FxHashSet<_> = rule.terms.iter().map(fact_of).collect();
            let pools =
                [&terms[&concept_of(place)], &everywhere].into_iter().flat_map(|it| [it; 8]);
            let mut draws = pools.filter_map(|pool| pool.choose(&mut random));
            let new = draws.find(|term| !tested.contains(&fact_of(term))).map(|&it| it.clone());
            let mut loose: Vec<&mut Term> =
                rule.terms.iter_mut().filter(|it| is_loose(it)).collect();
            if let Some((old, new)) = loose.choose_mut(&mut random).zip(new) {
                **old = new;
            }
            database.rules.push(Arc::new(rule));
        }
        database.groups.extend(original.groups.iter().map(|it| Arc::new(copy_of_group(it, copy))));
    }
    let mut queries = workload.queries.clone();
    queries.iter_mut().for_each(|query| query.best = None);
    Workload { database, queries }
}
