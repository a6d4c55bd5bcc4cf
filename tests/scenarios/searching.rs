//! The index answers as the criteria themselves do, however the rules are split up.

use std::collections::HashMap;

use grs_core::database::{Database, Term};
use grs_core::{Catalog, Name, Search, Value};
use grs_tests::database;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::seeded;

type World = HashMap<Name, Value>;

const FACTS: &[&str] = &["concept", "who", "a", "b", "c"];
/// Numbers on both sides of the limits of what a key can hold exactly.
const NUMBERS: &[&str] =
    &["0", "1", "2", "-1", "0.5", "268435456", "268435457", "-268435456", "9007199254740993"];

fn term() -> impl Strategy<Value = String> {
    let text = || select(&["“x”", "“Y”", "“z”"][..]).prop_map(String::from);
    let number = |signs: &'static [&str]| {
        (select(signs), select(NUMBERS)).prop_map(|(a, b)| format!("{a}{b}"))
    };
    let test = prop_oneof![
        5 => text().prop_map(|it| format!("={it}")),
        1 => text().prop_map(|it| format!("!={it}")),
        3 => number(&["=", "!="]),
        2 => number(&["<", "<=", ">", ">="]),
        1 => select(&["=missing", "=exists", ">$a"][..]).prop_map(String::from),
    ];
    (select(FACTS), vec(test, 1..3), select(&["|", "|", ","][..]))
        .prop_map(|(fact, tests, joint)| format!("{fact}{}", tests.join(joint)))
}

fn value() -> impl Strategy<Value = Value> {
    let nudges = [
        0.0,
        0.0,
        0.25,
        -0.5,
        1e-13,
        -1e-13,
        1e-9,
        1.0,
        -1.0,
        1e30,
        f64::INFINITY,
        f64::NEG_INFINITY,
    ];
    prop_oneof![
        4 => select(&["x", "y", "Z", "other"][..]).prop_map(Value::text),
        2 => select(NUMBERS).prop_map(|it| it.parse().map_or(Value::Bool(true), Value::Int)),
        2 => (select(NUMBERS), select(nudges.to_vec())).prop_map(|(it, by)| Value::Float(it.parse::<f64>().unwrap() + by)),
    ]
}

fn winners(catalog: &Catalog, search: &mut Search, world: &World) -> Vec<Name> {
    search.run(catalog, world, |_| true);
    search.winners().iter().map(|&it| catalog.rule(it).name.clone()).collect()
}

fn scan(database: &Database, world: &World) -> Vec<Name> {
    let holds = |term: &Term| matches!(term, Term::InPlace(it) if it.holds(world));
    let matching: Vec<_> = database.rules.iter().filter(|it| it.terms.iter().all(holds)).collect();
    let score = |terms: &[Term]| {
        terms.iter().map(Term::to_string).collect::<std::collections::BTreeSet<_>>().len()
    };
    let best = matching.iter().map(|it| score(&it.terms)).max();
    matching.iter().filter(|it| Some(score(&it.terms)) == best).map(|it| it.name.clone()).collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_large_bucket_answers_as_a_scan_does(
        rules in vec(vec(term(), 1..4), 1..150),
        worlds in vec(vec(prop::option::weighted(0.85, value()), FACTS.len()), 60),
    ) {
        let rows = rules.iter().zip(0..).map(|(terms, number)| format!("R{number},\"{}\"\n", terms.join(" ")));
        let database = database(&format!("name,criteria\n{}", rows.collect::<String>()));
        let (catalog, mut search) = (Catalog::link(&[&database]).unwrap(), Search::default());
        for values in worlds {
            let world: World = FACTS.iter().zip(values).filter_map(|(&fact, it)| Some((fact.into(), it?))).collect();
            prop_assert_eq!(winners(&catalog, &mut search, &world), scan(&database, &world), "{:?}", world);
        }
    }
}

#[test]
fn a_warm_search_allocates_nothing() {
    let rows: String =
        (0..200).map(|it| format!("R{it},hi,a={} b<{it}.5 c!=$a\n", it % 9)).collect();
    let catalog = Catalog::link(&[&database(&format!("name,concept,criteria\n{rows}"))]).unwrap();
    let world: World = grs_tests::facts! { concept: "hi", a: 3, b: 7.25 }.into_iter().collect();
    let mut search = Search::default();
    assert_eq!(winners(&catalog, &mut search, &world).len(), 21);
    assert_eq!(
        allocation_counter::measure(|| _ = search.run(&catalog, &world, |_| true)).count_total,
        0
    );
}
