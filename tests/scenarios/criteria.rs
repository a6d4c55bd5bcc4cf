//! Tests each form of the `match` column.

use std::cell::Cell;

use grs_core::{Catalog, Name, Search, Value};
use grs_tests::{Facts, TestHost, compile, database, facts, places};

fn sheets(pattern: &str) -> String {
    let cell = pattern.replace('"', "\"\"");
    format!("name,criteria,response\nA,C,yes\n== criteria\nname,fact,match\nC,x,\"{cell}\"")
}

/// Checks a pattern both as a named criterion and written in place.
#[track_caller]
fn check(pattern: &str, holds_for: &[Facts], fails_for: &[Facts]) {
    let equals = if pattern.starts_with(['=', '!', '<', '>']) { "" } else { "=" };
    let term = format!("x{equals}{pattern}").replace('"', "\"\"");
    for sheets in [sheets(pattern), format!("name,criteria,response\nA,\"{term}\",yes")] {
        let host = TestHost::new(&sheets);
        let em = host.actor("em");
        for (cases, expected) in [(holds_for, "yes"), (fails_for, "")] {
            for facts in cases {
                assert_eq!(em.reply_with("any", facts.clone()), expected, "{sheets}\n{facts:?}");
            }
        }
    }
}

macro_rules! x {
    ($($value:expr),*) => { [$(facts! { x: $value }),*] };
}

const MISSING: [Facts; 1] = [Vec::new()];

#[test]
fn equality_in_all_its_spellings() {
    for pattern in ["250", "=250", "==250", "250.0", "2.5e2"] {
        check(pattern, &x![250, 250.0], &x![249, 250.01, "250"]);
        check(pattern, &[], &MISSING);
    }
    check("\"charlie\"", &x!["charlie", " CHARLIE "], &x!["charl", 0]);
    check("\"250\"", &x!["250"], &x![250]);
    check("-3", &x![-3], &x![3]);
    check("\"\"", &x![""], &MISSING);
}

#[test]
fn a_bool_counts_as_1_or_0() {
    for pattern in ["1", "true", "TRUE", ">0"] {
        check(pattern, &x![true, 1, 1.0], &x![false, 0, "true"]);
    }
    check("false", &x![false, 0], &[facts! { x: true }, facts! {}]);
}

#[test]
fn inequality_holds_for_a_missing_fact() {
    for pattern in ["!=250", "!250"] {
        check(pattern, &x![1, "250"], &x![250]);
        check(pattern, &MISSING, &[]);
    }
    check("!=\"bob\"", &[facts! { x: "ann" }, facts! { x: 1 }, facts! {}], &x!["Bob"]);
}

#[test]
fn a_range_needs_a_number() {
    check("<300", &x![299, 299.99, f64::NEG_INFINITY], &x![300, "1"]);
    check("<=20", &x![20, -1], &x![20.5]);
    check(">5", &x![5.001, f64::INFINITY], &x![5, "9"]);
    check(">=5", &x![5], &x![4.999]);
    for pattern in ["<300", "<=20", ">-5", ">=-5"] {
        check(pattern, &[], &MISSING);
    }
}

#[test]
fn every_part_after_a_comma_must_pass() {
    check(">30,<50", &x![31, 49], &x![99, 50, 30, 1]);
    check(">30,<50", &[], &MISSING);
    check("!=1,!=2", &MISSING, &x![1, 2]);
    check(">1,=5", &x![5], &x![6]);
}

#[test]
fn either_side_of_a_bar_may_pass_and_commas_bind_tighter() {
    check("\"rain\"|\"snow\"", &x!["rain", "snow"], &[facts! { x: "sun" }, facts! {}]);
    check("<3|missing", &[facts! { x: 2 }, facts! {}], &x![3]);
    check(">0,<5|>10,<15", &x![1, 12], &x![7, 20, -1]);
    check("\"a|b,c\"", &x!["a|b,c"], &x!["a"]);
}

#[test]
fn missing_and_exists() {
    check("missing", &MISSING, &x![0, "", false]);
    check("exists", &x![0, "", false], &MISSING);
    check("!missing", &x![0], &MISSING);
    check("\"missing\"", &x!["missing"], &MISSING);
}

#[test]
fn a_fact_compares_with_another() {
    let lone = [facts! { x: 1 }, facts! { max: 1 }, facts! {}];
    check(
        ">$max",
        &[facts! { x: 2, MAX: 1 }],
        &[facts! { x: 1, max: 1 }, facts! { x: "b", max: "a" }],
    );
    check(">$max", &[], &lone);
    check("$max", &[facts! { x: "a", max: "A" }], &lone);
    check("!=$max", &lone, &[facts! { x: 1, max: true }]);
    check("!=$who", &x!["bo"], &x!["Em"]);
}

#[test]
fn text_takes_straight_or_curly_quotes() {
    for pattern in ["\"old town\"", "“old town”", "„old town“"] {
        check(pattern, &x!["old town"], &x!["old"]);
        assert!(compile(&sheets(pattern)).diagnostics.is_empty());
    }
    check("\"the \"\"Anna\"\"\"", &x!["the \"Anna\""], &x!["the Anna"]);
}

#[test]
fn a_bare_word_is_text_with_a_warning() {
    check("charlie", &x!["Charlie"], &x!["bob"]);
    check("nan", &x!["NaN"], &x![0]);
    for pattern in ["charlie", "old town", "!=bob"] {
        assert_eq!(places(&compile(&sheets(pattern))), ["unquoted-text criteria.csv:C2"]);
    }
    assert!(compile(&sheets("mising")).diagnostics[0].message.ends_with("mean `missing`?"));
}

#[test]
fn anything_else_is_an_error() {
    let patterns = [
        "<", ">abc", "<\"a\"", "=>5", "<>5", "5x", "1|", ",1", "\"open", "50%", "<missing",
        ">1 <5", "1e999",
    ];
    for pattern in patterns {
        assert_eq!(places(&compile(&sheets(pattern))), ["bad-match criteria.csv:C2"], "{pattern}");
    }
    assert_eq!(places(&compile(&sheets(""))), ["missing-value criteria.csv:C2"]);
    assert_eq!(places(&compile(&sheets(">$"))), ["bad-name criteria.csv:C2"]);
}

#[test]
fn fractions_survive_32_bits_and_whole_numbers_compare_exactly() {
    let narrow = f64::from(0.1_f32);
    check("0.1", &x![narrow, 0.1], &x![0.1001]);
    check("<=0.1", &x![narrow], &x![0.1001]);
    check(">0.1", &x![0.1001], &x![narrow]);
    check("16777216", &x![16_777_216], &x![16_777_217, 16_777_217.0, 16_777_216.5]);
    check("9007199254740993", &x![9_007_199_254_740_993], &x![9_007_199_254_740_992]);
    check(">=1", &x![(0..10).fold(0.0, |sum, _| sum + 0.1)], &x![0.999_999]);
}

#[test]
fn a_comma_between_digits_is_a_decimal_point_only_beside_semicolons() {
    let host = TestHost::new("name;criteria;response;delay\nA;x>1,5,<4,5;yes;0,5");
    let em = host.actor("em");
    assert_eq!([1.4, 4.4, 4.6].map(|x| em.reply_with("any", facts! { x: x })), ["", "yes", ""]);
    assert_eq!(host.last().duration.unwrap().seconds(), 0.5);

    let compiled = compile(&sheets("<4,5"));
    assert_eq!(places(&compiled), ["decimal-comma criteria.csv:C2"]);
    assert!(compiled.diagnostics[0].message.contains("comma between digits"));
}

struct Counting(Cell<u32>);

impl grs_core::Facts for Counting {
    fn get(&self, fact: &Name) -> Option<&Value> {
        self.0.set(self.0.get() + u32::from(fact.as_str() == "x"));
        None
    }
}

#[test]
fn a_criterion_is_evaluated_at_most_once_a_query() {
    let rules =
        database("name,criteria\nA,C\nB,C\nD,!C\nE,C|C\n== criteria\nname,fact,match\nC,x,missing");
    let catalog = Catalog::link(&[&rules]).unwrap();
    let (mut search, reads) = (Search::default(), Counting(Cell::new(0)));
    for queries in 1..=2 {
        search.run(&catalog, &reads, |_| true);
        assert_eq!((search.winners().len(), reads.0.get()), (3, queries));
    }
}
