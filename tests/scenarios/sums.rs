//! `{= price * count}` in lines, tests, effects and writes.

use std::collections::HashMap;

use grs_core::{Lack, Name, Sum, SumError, Value, limits};
use grs_tests::{TestHost, all_places, compile, facts, parsers};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{NOTHING, compile_file, seeded};

fn result(sum: &str) -> String {
    let mut facts = facts! { price: 7, count: 3, rate: 1.1, yes: true, town: "Ost", zero: 0 };
    facts.extend([("has-key".into(), Value::Int(1)), ("ages".into(), Value::Float(f64::INFINITY))]);
    let facts = HashMap::<_, _>::from_iter(facts);
    Sum::parse(sum).unwrap().value(&facts).map_or_else(|lack| lack.to_string(), |it| it.to_string())
}

#[test]
fn sums_work_out_as_in_a_spreadsheet() {
    for (sum, expected) in [
        ("price * count", "21"),
        ("1 + 2 * 3 - 4", "3"),
        ("(1+2)*-3", "-9"),
        ("10 - 4 - 3", "3"),
        ("price / 2", "3.5"),
        ("12 / 2 / 3", "2"),
        ("price % count", "1"),
        ("-1 % 24", "23"),
        ("0.3 % 0.1", "0"),
        ("min(price, count, 5) + MAX(1; 2)", "5"),
        ("clamp(price, 0, 5) + clamp(-1, 0, 5)", "5"),
        ("abs(count - price)", "4"),
        ("floor(-2.5) + ceil(2.1)", "0"),
        ("round(2.5) - round(-2.5)", "6"),
        ("round(1.15 * 10)", "12"),
        ("round(2 / 3, 2)", "0.67"),
        ("ceil(10 * rate)", "11"),
        ("yes + $count", "4"),
        ("has-key - 1", "0"),
        ("3-count", "0"),
        ("ｐ1 * 0", "the query has no fact `ｐ1`"),
        ("（price ＋ １）× 2", "16"),
        ("min(ages, 60)", "60"),
        ("9007199254740993 + 2", "9007199254740995"),
        ("9223372036854775807 * 2 / 4", "4611686018427387904"),
        ("price-count", "the query has no fact `price-count`"),
        ("town * 2", "the fact `town` holds text"),
        ("price / zero", "it divides by zero"),
        ("price % 0", "it divides by zero"),
        ("1e308 * 10", "its result is too large"),
        ("ages - ages", "its result is too large"),
    ] {
        assert_eq!(result(sum), expected, "{sum}");
    }
}

#[test]
fn a_sum_stands_in_lines_effects_writes_and_follow_ups() {
    let host = TestHost::new(
        "name,concept,response,effects,applyactor,applyworld,then
        Buy,buy,{= price * count} coins or {= price / count:0.0} each.,\"pay {= min(price * count, 20)} x; pay {=1+1} y\",\
        gold:{= gold - price * count} debt:++{= price * 2}:5 fee:--{price},sales:--{= count + 1},self thank tip:{= count * 2}
        Thank,thank,{tip}!,,,,
        == verbs\nname,arguments\npay,amount kind",
    );
    let em = host.actor("Em").knowing(facts! { gold: 50, debt: 1 });
    assert_eq!(em.reply_with("buy", facts! { price: 7, count: 3 }), "21 coins or 2.3 each.");
    assert_eq!(host.performed.take(), ["pay(20, \"x\")", "pay(2, \"y\")"]);
    let written = [em.fact("gold"), em.fact("debt"), em.fact("fee"), host.world_fact("sales")];
    assert_eq!(written, [29, 15, -7, -4].map(|it| Some(Value::Int(it))));
    host.advance(6.0);
    assert_eq!((host.last().text.as_str(), em.fact("debt")), ("6!", None));
    assert_eq!(host.problems.take(), NOTHING);
}

#[test]
fn a_sum_stands_on_either_side_of_a_test_and_scores_1() {
    let host = TestHost::new(
        "name,concept,criteria,response
        Plain,ask,,plain\nRight,ask,gold>={= price * 2},right\nBoth,ask,\"{= gold + debt}>={= price * 3},<100 Even\",both
        == criteria\nname,fact,match\nEven,{= gold % 2},0|{= 2 + 2}",
    );
    let em = host.actor("Em");
    let answers = [13, 14, 21, 22, 100]
        .map(|gold| em.reply_with("ask", facts! { gold: gold, price: 7, debt: 0 }));
    assert_eq!(answers, ["plain", "right", "right", "both", "right"]);
    let scores = em.explain("ask", facts! { gold: 22, price: 7, debt: 0 }).rules;
    assert_eq!(Vec::from_iter(scores.iter().map(|it| it.rank.score.points())), [3.0, 2.0, 1.0]);
}

#[test]
fn a_sum_that_cannot_be_worked_out_is_missing_and_explain_says_why() {
    let host = TestHost::new(
        "name,concept,criteria,response\nSplit,ask,{= loot / heads}>1,split\nNone,ask,{= loot / heads}=missing,none",
    );
    let em = host.actor("Em");
    for (facts, why) in [
        (facts! { loot: 4 }, "the query has no fact `heads`"),
        (facts! { loot: 4, heads: 0 }, "it divides by zero"),
        (facts! { loot: "much", heads: 2 }, "the fact `loot` holds text"),
    ] {
        let explanation = em.explain("ask", facts.clone()).to_string();
        assert!(
            explanation.contains(&format!("({{= loot / heads}} is missing: {why};")),
            "{explanation}"
        );
        assert_eq!(em.reply_with("ask", facts), "none");
    }
    assert!(
        em.explain("ask", facts! { loot: 1, heads: 2 }).to_string().contains("} is 0.5; loot is 1")
    );
}

#[test]
fn a_missing_sum_changes_nothing_and_warns() {
    let host = TestHost::new(
        "name,concept,response,effects,applyactor\nA,ask,Pay {= a / b}.,pay {= a / b},gold:{= a / b}
        == verbs\nname,arguments\npay,amount",
    );
    let em = host.actor("Em").knowing(facts! { gold: 5 });
    assert_eq!(em.reply_with("ask", facts! { a: 1, b: 0 }), "Pay {= a / b}.");
    assert_eq!((em.fact("gold"), host.performed.take().len()), (Some(Value::Int(5)), 0));
    let problems = host.problems.take();
    assert!(problems.len() == 3 && problems.iter().all(|it| it.ends_with("it divides by zero.")));
}

#[test]
fn a_concepts_counter_and_another_actors_facts_can_be_summed() {
    let host = TestHost::new(
        "name,concept,criteria,response\nA,hit,{= foe.might - harm}<0,Hurt by {= harm}.
        == concepts\nname,applyactor\nhit,harm:++{= foe.might / 2}\n== facts\nname,type\nfoe,actor\nmight,\nharm,",
    );
    let em = host.actor("Em");
    host.actor("Ogre").knowing(facts! { might: 4 });
    assert_eq!([(); 3].map(|()| em.send_with("hit", facts! { foe: "Ogre" })), [false, false, true]);
    assert_eq!(host.last().text, "Hurt by 6.");
}

#[test]
fn an_unsound_sum_is_an_error_at_its_cell() {
    let cells = ["criteria", "response", "effects", "applyactor", "then"];
    let deep = format!("{{= {}1{}}}", "(".repeat(33), ")".repeat(33));
    for (sum, cause) in [
        ("{= a *}", "lacks a number or a fact at its end"),
        ("{=}", "lacks a number or a fact at its end"),
        ("{= a b}", "lacks a sign before `b`"),
        ("{= (a + 1}", "has a `(` that is not closed"),
        ("{= a + 1)}", "has a `)` that closes nothing"),
        ("{= a * 1,5}", "write a fraction as `1.5`"),
        ("{= flor(a)}", "did you mean `floor`?"),
        ("{= clamp(a, 1)}", "`clamp(a, least, most)`"),
        ("{= a ^ 2}", "cannot hold `^`"),
        ("{= a > 2}", "a test stands outside the braces"),
        ("{= {a} * 2}", "without braces"),
        ("{= a * 2", "has no `}`"),
        (&deep, "more than 32 deep"),
    ] {
        let forms = [
            format!("n>{sum}"),
            format!("So {sum}."),
            format!("flag n {sum}"),
            format!("n:{sum}"),
            format!("self a n:{sum}"),
        ];
        for (column, cell) in cells.into_iter().zip(forms) {
            let compiled = compile(&format!("name,concept,{column},delay\nA,a,\"{cell}\",1"));
            let errors = Vec::from_iter(compiled.diagnostics.iter().filter(|it| it.is_error()));
            let [error] = errors[..] else { panic!("{cell}: {errors:#?}") };
            assert_eq!(
                (error.code.as_str(), error.column.as_str(), error.row),
                ("bad-sum", "C", 2)
            );
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
    let advice = |cell: &str| {
        compile(&format!("name,concept,criteria\nA,a,{cell}")).diagnostics[0].to_string()
    };
    assert!(advice("n>{a * 2}").contains("did you mean `{= a * 2}`?"));
    assert!(advice("{= a * 2}").contains("tests nothing"));
    assert!(advice("n>{= a}*2").contains("put all of the sum between"));
}

#[test]
fn a_control_character_in_a_sum_stays_out_of_its_message() {
    assert!(["\u{e}", "a \u{e}", "a\u{e}(1)"].iter().all(|it| !parsers::sum(it)));
}

#[test]
fn the_lints_see_a_sums_facts() {
    let remarks = |criteria: &str| {
        let facts = "== facts\nname,type\nprice,number\ncost,number\ntown,text";
        all_places(&compile(&format!(
            "name,concept,criteria,response\nA,a,{criteria},{{= price + cost}} {{town}}\n{facts}"
        )))
    };
    assert_eq!(remarks("{= price - cost}>0"), NOTHING);
    assert_eq!(remarks("{= price-cost}>0"), ["arithmetic rules.csv:C2"]);
    assert_eq!(remarks("{= weight * 2}>0"), ["unknown-fact rules.csv:C2"]);
    assert_eq!(remarks("{= town * 2}>0"), ["mixed-types rules.csv:C2"]);
    let face = compile("name,concept,response\nA,a,Meow {=^.^=}");
    assert_eq!(all_places(&face), ["bad-placeholder rules.csv:C2"]);
}

#[test]
fn a_file_with_decimal_commas_is_asked_only_about_what_has_two_readings() {
    let codes = |sum: &str| {
        let sheet = format!("name;concept;criteria;delay;response\nA;a;n>{sum};1,5;Hi {sum}");
        Vec::from_iter(
            compile_file("rules.csv", sheet).diagnostics.iter().map(|it| it.code.as_str()),
        )
    };
    for clear in ["{= clamp(n,0,10)}", "{= min(1,5)}", "{= n * 1.5}", "{= min(n, 1, 5)}"] {
        assert_eq!(codes(clear), NOTHING, "{clear}");
    }
    for doubtful in ["{= min(n, 1,5)}", "{= n + 1.200}"] {
        assert_eq!(codes(doubtful), ["ambiguous-number"; 2], "{doubtful}");
    }
}

#[test]
fn no_sum_is_too_deep_or_too_long_to_refuse() {
    let nested = |depth| Sum::parse(&format!("{}1{}", "abs(".repeat(depth), ")".repeat(depth)));
    assert!(nested(limits::SUM_DEPTH).is_ok());
    assert_eq!(nested(limits::SUM_DEPTH + 1), Err(SumError::TooDeep));
    assert_eq!(nested(1_000_000), Err(SumError::TooLong));
    assert_eq!(result(&format!("0{}", " + 1".repeat(499))), "499");
    assert_eq!(result(&format!("{}1", "-".repeat(999))), "-1");
}

/// A sum's text with how tightly it binds, and its exact value as a fraction, or `None` for a
/// division by zero.
type Model = (String, u8, Option<(i128, i128)>);

fn model() -> impl Strategy<Value = Model> {
    let leaf = prop_oneof![
        (0..20_i128).prop_map(|it| (it.to_string(), 2, Some((it, 1)))),
        select(&[("a", 7), ("b-c", -3), ("距離", 0)][..]).prop_map(|(it, n)| (
            it.into(),
            2,
            Some((n, 1))
        )),
    ];
    leaf.prop_recursive(4, 12, 2, |inner| {
        let operation =
            select(&["+", "-", "*", "/", "%", "min", "max", "abs", "floor", "ceil", "neg"][..]);
        (operation, inner.clone(), inner)
            .prop_map(|(operation, left, right)| combined(operation, &left, &right))
    })
}

fn combined(operation: &str, left: &Model, right: &Model) -> Model {
    let within = |(text, binds, _): &Model, least| {
        if *binds < least { format!("({text})") } else { text.clone() }
    };
    let ratio =
        |top: i128, bottom: i128| (bottom != 0).then(|| (top * bottom.signum(), bottom.abs()));
    let of_one = |(a, b): (i128, i128)| match operation {
        "abs" => (a.abs(), b),
        "floor" => (a.div_euclid(b), 1),
        "ceil" => (-(-a).div_euclid(b), 1),
        _ => (-a, b),
    };
    let value = left.2.zip(right.2).and_then(|((a, b), (c, d))| match operation {
        "+" => ratio(a * d + c * b, b * d),
        "-" => ratio(a * d - c * b, b * d),
        "*" => ratio(a * c, b * d),
        "/" => ratio(a * d, b * c),
        "%" => {
            ratio(a * d, b * c).map(|(top, bottom)| (a * d - c * b * top.div_euclid(bottom), b * d))
        }
        _ if (a * d < c * b) == (operation == "min") => Some((a, b)),
        _ => Some((c, d)),
    });
    match operation {
        "neg" => (format!("-{}", within(left, 2)), 2, left.2.map(of_one)),
        "abs" | "floor" | "ceil" => (format!("{operation}({})", left.0), 2, left.2.map(of_one)),
        "min" | "max" => (format!("{operation}({}, {})", left.0, right.0), 2, value),
        sign => {
            let binds = u8::from(!["+", "-"].contains(&sign));
            (format!("{} {sign} {}", within(left, binds), within(right, binds + 1)), binds, value)
        }
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_sum_agrees_with_exact_fractions((text, _, exact) in model()) {
        let facts = [("a", 7), ("b-c", -3), ("距離", 0)].map(|(it, n)| (Name::new(it), Value::Int(n)));
        let value = Sum::parse(&text).unwrap().value(&HashMap::<_, _>::from_iter(facts));
        match exact.map(|(top, bottom)| top as f64 / bottom as f64) {
            Some(exact) => prop_assert!((value.unwrap().number().unwrap() - exact).abs() < 1e-6),
            None => prop_assert_eq!(value, Err(Lack::ByZero)),
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_sound_sum_is_stored_whole_in_every_kind_of_cell((text, ..) in model()) {
        prop_assert!(parsers::sum(&text));
    }

    #[test]
    fn any_other_is_refused(
        scraps in proptest::collection::vec(select(Vec::from_iter("a 1 . - + * / % ( ) , ; min( { } = $ \" : é １ \n 1e308".split(' ').chain([" "]))), 0..9)
    ) {
        parsers::sum(&scraps.concat());
    }
}
