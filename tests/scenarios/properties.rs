//! Seeded property tests. The first compares the indexed matcher with a plain one that shares no
//! code with it.

use std::collections::BTreeMap;

use grs_core::{Name, Value};
use grs_import::{Code, MemoryFolder, stored};
use grs_tests::TestHost;
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;

use crate::seeded;

const FACTS: &[&str] = &["concept", "concept", "who", "a", "b"];
const TEXTS: &[&str] = &["x", "y", "z"];
const CRITERIA: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Plain {
    Number(i64),
    Text(&'static str),
}

type World = BTreeMap<&'static str, Plain>;

#[derive(Clone, Debug)]
enum Test {
    Presence(bool),
    Literal(&'static str, Plain),
    Other(&'static str, &'static str),
}

#[derive(Clone, Debug)]
struct Criterion {
    fact: &'static str,
    sides: Vec<Vec<Test>>,
    tenths: i64,
    optional: bool,
}

#[derive(Clone, Debug)]
struct Rule {
    /// The rule's terms. Each alternative is a criterion's number, and whether it is negated.
    terms: Vec<Vec<(usize, bool)>>,
    tier: usize,
    once: bool,
}

impl Test {
    fn holds(&self, value: Option<Plain>, world: &World) -> bool {
        let (sign, other) = match *self {
            Self::Presence(wanted) => return value.is_some() == wanted,
            Self::Literal(sign, other) => (sign, Some(other)),
            Self::Other(sign, fact) => (sign, world.get(fact).copied()),
        };
        match (sign, value, other) {
            ("=", Some(a), Some(b)) => a == b,
            ("!=", Some(a), Some(b)) => a != b,
            ("!=", ..) => true,
            ("<", Some(Plain::Number(a)), Some(Plain::Number(b))) => a < b,
            (">=", Some(Plain::Number(a)), Some(Plain::Number(b))) => a >= b,
            _ => false,
        }
    }

    fn written(&self) -> String {
        match self {
            Self::Presence(wanted) => if *wanted { "exists" } else { "missing" }.into(),
            Self::Literal(sign, Plain::Number(number)) => format!("{sign}{number}"),
            Self::Literal(sign, Plain::Text(text)) => format!("{sign}“{}”", text.to_uppercase()),
            Self::Other(sign, fact) => format!("{sign}${fact}"),
        }
    }
}

/// Returns a rule's tier and score, or `None` if it does not match.
fn plain_rank(rule: &Rule, criteria: &[Criterion], world: &World) -> Option<(usize, i64)> {
    let holds = |it: &Criterion| {
        it.sides
            .iter()
            .any(|side| side.iter().all(|test| test.holds(world.get(it.fact).copied(), world)))
    };
    let as_set =
        |term: &Vec<(usize, bool)>| term.iter().copied().collect::<std::collections::BTreeSet<_>>();
    let mut score = 0;
    for term in rule.terms.iter().map(as_set).collect::<std::collections::BTreeSet<_>>() {
        let holding = term.iter().filter(|&&(number, negated)| holds(&criteria[number]) != negated);
        match holding.map(|&(number, _)| criteria[number].tenths).max() {
            Some(weight) => score += weight,
            None if term.iter().all(|&(number, _)| criteria[number].optional) => {}
            None => return None,
        }
    }
    Some((rule.tier, score))
}

fn joined<T>(items: &[T], separator: &str, write: impl Fn(&T) -> String) -> String {
    items.iter().map(write).collect::<Vec<_>>().join(separator)
}

fn sheets(criteria: &[Criterion], rules: &[Rule]) -> String {
    let mut text = String::from("name,criteria,flags,response\n");
    for (number, rule) in rules.iter().enumerate() {
        let side =
            |&(it, negated): &(usize, bool)| format!("{}C{it}", if negated { "!" } else { "" });
        let terms = joined(&rule.terms, " ", |term| joined(term, "|", side));
        let (tier, once) =
            (["last", "", "first"][rule.tier], if rule.once { "norepeat" } else { "" });
        text += &format!("R{number:02},{terms},{tier} {once},R{number:02}\n");
    }
    text += "== criteria\nname,fact,match,weight,optional\n";
    for (number, it) in criteria.iter().enumerate() {
        let pattern = joined(&it.sides, "|", |side| joined(side, ",", Test::written));
        text += &format!(
            "C{number},{},\"{pattern}\",{},{}\n",
            it.fact,
            it.tenths as f64 / 10.0,
            it.optional
        );
    }
    text
}

fn text() -> impl Strategy<Value = Plain> {
    select(TEXTS).prop_map(Plain::Text)
}

fn number() -> impl Strategy<Value = Plain> {
    (0..3_i64).prop_map(Plain::Number)
}

fn criterion() -> impl Strategy<Value = Criterion> {
    let sign = || select(&["=", "!=", "<", ">="][..]);
    let test = prop_oneof![
        6 => text().prop_map(|text| Test::Literal("=", text)),
        2 => text().prop_map(|text| Test::Literal("!=", text)),
        2 => (sign(), number()).prop_map(|(sign, number)| Test::Literal(sign, number)),
        1 => (sign(), select(FACTS)).prop_map(|(sign, fact)| Test::Other(sign, fact)),
        1 => any::<bool>().prop_map(Test::Presence),
    ];
    let side = prop_oneof![4 => vec(test.clone(), 1), 1 => vec(test, 2)];
    (select(FACTS), vec(side, 1..3), -2..4_i64, prop::bool::weighted(0.2))
        .prop_map(|(fact, sides, tenths, optional)| Criterion { fact, sides, tenths, optional })
}

fn rule() -> impl Strategy<Value = Rule> {
    let term = vec((0..CRITERIA, prop::bool::weighted(0.2)), 1..3);
    let tier = prop_oneof![1 => Just(0), 12 => Just(1), 1 => Just(2)];
    (vec(term, 0..4), tier, any::<bool>()).prop_map(|(terms, tier, once)| Rule {
        terms,
        tier,
        once,
    })
}

fn world() -> impl Strategy<Value = (&'static str, World)> {
    (select(TEXTS), btree_map(select(&FACTS[2..]), prop_oneof![2 => text(), 1 => number()], 0..4))
}

/// Generates a cell from random fragments of every cell language.
fn cell() -> impl Strategy<Value = String> {
    let scraps = [
        "",
        " ",
        "a",
        "A",
        "1",
        "0.5",
        "-",
        "é",
        "寒",
        "\"",
        "“",
        "”",
        "|",
        "!",
        "=",
        "<",
        ">=",
        ",",
        ":",
        "$",
        "{",
        "}",
        "++",
        "--",
        "%",
        "#",
        "\\",
        "\n",
        "\t",
        "\0",
        "missing",
        "any",
        "self a",
        "first",
        "norepeat",
        "group",
        "manual",
        "a:1",
        "a=1",
        "1e308",
        "9223372036854775807",
        "\u{a0}",
        "\u{301}",
    ];
    vec(select(scraps.to_vec()), 0..5).prop_map(|scraps| scraps.concat())
}

const COLUMNS: &[&str] = &[
    "name",
    "who",
    "concept",
    "criteria",
    "flags",
    "responses",
    "applyactor",
    "cooldown",
    "responsetype",
    "response",
    "delay",
    "odds",
    "weight",
    "then",
    "id",
    "audio",
    "x_own",
];

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn the_indexed_matcher_agrees_with_a_plain_one(
        criteria in vec(criterion(), CRITERIA),
        rules in vec(rule(), 1..24),
        queries in vec(world(), 12),
    ) {
        let host = TestHost::new(&sheets(&criteria, &rules));
        let em = host.actor("x");
        let mut spent = vec![false; rules.len()];
        for (concept, own) in queries {
            let mut world = World::from([("concept", Plain::Text(concept)), ("who", Plain::Text("x"))]);
            world.extend(&own);
            let ranks: Vec<_> = rules.iter().zip(&spent)
                .map(|(rule, spent)| plain_rank(rule, &criteria, &world).filter(|_| !spent))
                .collect();
            let best = ranks.iter().max().unwrap();
            let expected: Vec<String> = (0..rules.len())
                .filter(|&number| best.is_some() && ranks[number] == *best)
                .map(|number| format!("R{number:02}"))
                .collect();

            let value = |plain| match plain {
                Plain::Number(number) => Value::Int(number),
                Plain::Text(text) => Value::text(text),
            };
            let facts: Vec<_> = own.iter().map(|(&name, &plain)| (Name::new(name), value(plain))).collect();
            let explanation = em.explain(concept, facts.clone());
            prop_assert_eq!(&explanation.best.iter().map(Name::to_string).collect::<Vec<_>>(), &expected);
            let listed = explanation.rules.iter().filter(|it| it.misses().count() == 0 && it.block.is_none());
            prop_assert_eq!(listed.count(), ranks.iter().flatten().count());

            let reply = em.reply_with(concept, facts);
            prop_assert!(expected.contains(&reply) || (expected.is_empty() && reply.is_empty()));
            if let Ok(number) = reply.trim_start_matches('R').parse::<usize>() {
                spent[number] = rules[number].once;
            }
        }
    }

    #[test]
    fn a_rule_that_a_lint_calls_dead_wins_in_no_world(
        criteria in vec(criterion(), CRITERIA),
        rules in vec(rule(), 1..10),
    ) {
        let diagnostics = grs_tests::compile(&sheets(&criteria, &rules)).diagnostics;
        let dead = diagnostics.iter().filter(|it| {
            it.file == "rules.csv" && matches!(it.code, Code::Contradiction | Code::AlwaysBeaten)
        });
        let dead: Vec<usize> = dead.map(|it| it.row as usize - 2).collect();
        let texts = || TEXTS.iter().chain(&["other"]).map(|text| Plain::Text(text));
        let values = || texts().chain((-1..4).map(Plain::Number));
        let or_missing = || values().map(Some).chain([None]);
        let pairs = || or_missing().flat_map(|a| or_missing().map(move |b| (a, b)));
        for (concept, who) in texts().flat_map(|concept| texts().map(move |who| (concept, who))) {
            for (a, b) in pairs().filter(|_| !dead.is_empty()) {
                let facts = [("concept", Some(concept)), ("who", Some(who)), ("a", a), ("b", b)];
                let world: World = facts.into_iter().filter_map(|(fact, it)| Some((fact, it?))).collect();
                let rank = |rule| plain_rank(rule, &criteria, &world);
                for own in dead.iter().filter_map(|&number| rank(&rules[number])) {
                    prop_assert!(rules.iter().any(|rival| !rival.once && rank(rival) > Some(own)));
                }
            }
        }
    }

    #[test]
    fn every_response_finishes_exactly_once(steps in vec((0..8_u8, 0..3_usize), 1..60), seed: u64) {
        let host = TestHost::seeded(
            "name,concept,responses\nA,a,Talk Nod\nB,b,Talk Hold\nC,c,Talk\nD,d,Nod
             == responses\nname,response,delay,odds,then
             Talk,t,1,80,any a 0.2\n,u,0.5,,all c\nNod,n,0,,from b 1\nHold,h,manual,,self d
             == concepts\nname,priority,wait\nb,2,1\nc,nopriority,2\nd,5,",
            seed,
        );
        let mut actors = [host.actor_in("em", "crew"), host.actor_in("bo", "crew"), host.actor("al")];
        for (step, number) in steps {
            let actor = actors[number];
            match step {
                0..4 => _ = actor.send(["a", "b", "c", "d"][usize::from(step)]),
                4 => actor.finish(),
                5 => actor.stop(),
                6 => host.advance(0.7),
                _ => {
                    actor.remove();
                    actors[number] = host.actor_in("new", if number < 2 { "crew" } else { "" });
                }
            }
            prop_assert!(!(actors[0].is_busy() && actors[1].is_busy()));
        }
        host.engine(|engine| engine.stop_all());
        let mut started: Vec<_> = host.responses.borrow().iter().map(|it| Some(it.play)).collect();
        for play in host.finished.take() {
            prop_assert!(started.iter_mut().find(|it| **it == Some(play)).and_then(Option::take).is_some());
        }
        prop_assert!(started.iter().all(Option::is_none));
    }
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn any_cell_is_refused_or_survives_being_stored(column in 0..COLUMNS.len(), cell in cell(), semicolons: bool) {
        let separator = if semicolons { ";" } else { "," };
        let mut row = vec![String::new(); COLUMNS.len()];
        (row[0], row[9]) = ("A".into(), "Hi".into());
        row[column] = format!("\"{}\"", cell.replace('"', "\"\""));
        let text = format!("{}\n{}", COLUMNS.join(separator), row.join(separator));
        let compiled = grs_import::compile(&MemoryFolder(&[("rules.csv", text)]));
        prop_assert!(compiled.diagnostics.iter().all(|it| it.row == 2 && !it.column.is_empty()));
        if let Some(database) = compiled.database {
            let text = stored::encode(&database);
            let read_back = stored::decode("a.tres", stored::FORMAT_VERSION, &text);
            prop_assert_eq!(read_back.as_ref(), Ok(&database), "{}", text);
            prop_assert!(grs_core::Catalog::link(&[&database]).is_ok());
        }
    }
}
