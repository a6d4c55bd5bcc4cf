//! Tests plurals, ordinals and gender in a line, and Turkish names.

use grs_core::template::{self, Wording};
use grs_core::{Name, Value, clip_path};
use grs_import::{Folder, MemoryFolder};
use grs_tests::{TestHost, facts, parsers};
use proptest::prelude::*;

use crate::{compile_file, seeded};

const FORMS: &str = "zero {zero} one {one} two {two} few {few} many {many} other {other}";

fn filled(text: &str, language: &str, facts: Vec<(Name, Value)>) -> String {
    let value_of = |fact: &Name| facts.iter().find(|it| it.0 == *fact).map(|it| &it.1);
    template::fill_in(text, Wording::of(language), value_of).text
}

fn for_each(text: &str, language: &str, numbers: &[i64]) -> String {
    Vec::from_iter(numbers.iter().map(|&n| filled(text, language, facts! { n: n }))).join(" ")
}

fn sheet(text: &str) -> String {
    format!("name,concept,response\nA,hi,\"{text}\"")
}

fn diagnostics(text: &str) -> Vec<String> {
    compile_file("rules.csv", sheet(text)).diagnostics.iter().map(ToString::to_string).collect()
}

#[test]
fn each_language_has_its_own_plural_forms() {
    let (text, numbers) = (format!("{{n, plural, {FORMS}}}"), [0, 1, 2, 5, 11, 21, 22, 100, -1]);
    for (language, expected) in [
        ("en", "other one other other other other other other one"),
        ("pl", "many one few many many many few many one"),
        ("ru_RU", "many one few many many one few many one"),
        ("ar", "zero one two few many many many other one"),
        ("ja", "other other other other other other other other other"),
        ("tr", "other one other other other other other other one"),
        ("pt_BR", "one one other other other other other other one"),
        ("pt_PT", "other one other other other other other other one"),
        ("sr_Cyrl_RS@ijekavian", "other one few other other one few other one"),
        ("no such language", "other other other other other other other other other"),
    ] {
        assert_eq!(for_each(&text, language, &numbers), expected, "{language}");
    }
}

#[test]
fn ordinals_exact_numbers_and_offsets() {
    let nth = "{n, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}";
    assert_eq!(for_each(nth, "en", &[1, 2, 3, 4, 11, 22, 113]), "1st 2nd 3rd 4th 11th 22nd 113th");
    assert_eq!(for_each(nth, "tr", &[1, 2]), "1th 2th");
    let guests = "{n, plural, offset:1 =0 {nobody} =1 {Em} one {Em+# pal} other {Em+# pals}}";
    assert_eq!(for_each(guests, "en", &[0, 1, 2, 3]), "nobody Em Em+1 pal Em+2 pals");
}

#[test]
fn a_number_counts_as_it_is_shown() {
    let miles = |n: &str| format!("{{{n}, plural, one {{# mile}} other {{# miles}}}}");
    assert_eq!(filled(&miles("n"), "en", facts! { n: 1.0 }), "1 mile");
    assert_eq!(filled(&miles("n"), "en", facts! { n: 1.5 }), "1.5 miles");
    assert_eq!(filled(&miles("n:0"), "en", facts! { n: 1.2 }), "1 mile");
    assert_eq!(filled(&miles("n:0.0"), "en", facts! { n: 1 }), "1.0 miles");
    assert_eq!(filled(&miles("n"), "en", facts! { n: "1" }), "1 mile");
    assert_eq!(filled(&miles("n"), "en", facts! { n: "many" }), "many miles");
    assert_eq!(filled(&miles("= min(n, 5) - 2"), "en", facts! { n: 3 }), "1 mile");
    assert_eq!(filled(&format!("{{n, plural, {FORMS}}}"), "ru", facts! { n: 1.5 }), "other");
}

#[test]
fn choices_nest_and_a_missing_fact_takes_other() {
    let text = "{gender, select, female {{n, plural, one {Her # cat's} other {Her # cats'}}} \
        Gate_Guard {His} true {Its} other {{who}'s}} {{bowl}}";
    assert_eq!(filled(text, "en", facts! { gender: "Female", n: 1 }), "Her 1 cat's {bowl}");
    assert_eq!(filled(text, "en", facts! { gender: "gate guard" }), "His {bowl}");
    assert_eq!(filled(text, "en", facts! { gender: true }), "Its {bowl}");
    assert_eq!(filled(text, "en", facts! { who: "Em" }), "Em's {bowl}");
    assert_eq!(filled(text, "en", facts! { gender: "female" }), "Her {n} cats' {bowl}");
    assert_eq!(filled("#1 {a, select, other {#2}}", "en", facts! {}), "#1 #2");
}

#[test]
fn tags_work_inside_a_choice_and_a_value_adds_none() {
    let host = TestHost::new(&sheet("{n, plural, other {[color=#f00]#[/color][wait=1] {name}}}"));
    host.actor("Em").send_with("hi", facts! { n: 2, name: "[b]" });
    let line = host.responses.borrow()[0].clone();
    assert_eq!(line.bbcode, "[color=#f00]2[/color] [lb]b[rb]");
    assert!(line.paced.as_ref().unwrap().contains("[wait=1]"));
}

#[test]
fn a_translation_has_its_own_rules_and_may_use_any_fact_that_the_query_sees() {
    let host = TestHost::new(&sheet("I fell."));
    let polish = "{gender, select, female {Upadłam} other {Upadłem}} {falls, plural, one {raz} \
        few {# razy!} other {# razy}} przez {foe.gender, select, female {nią} other {niego}}.";
    host.translations.borrow_mut().insert("I fell.".into(), polish.into());
    host.language.replace("pl".into());
    let em = host.actor("Em").knowing(facts! { gender: "female" });
    host.actor("Bo").knowing(facts! { gender: "female" });
    em.send_with("hi", facts! { falls: 3, foe: "Bo" });
    assert_eq!(host.responses.borrow()[0].text, "Upadłam 3 razy! przez nią.");
    assert_eq!(*host.problems.borrow(), [""; 0]);
}

#[test]
fn a_broken_choice_is_an_error_that_names_its_cause() {
    let deep = "{a, select, other {".repeat(9) + &"}}".repeat(9);
    for (text, cause) in [
        ("{n, plural, one {a}}", "the choice by `n` has no `other`"),
        ("{n, plural, une {a} other {b}}", "`une` is no plural form"),
        ("{n, plural, one {a} one {b} other {c}}", "has `one` twice"),
        ("{n, plural, one {a} other {b}", "not closed"),
        ("{n, plural, one {a} other b}", "`other b` in a choice has no text"),
        ("{n, plural, {a} other {b}}", "has no form or word before it"),
        ("{n, plural one {a} other {b}}", "must start with a fact and `plural`"),
        ("{n, plurel, one {a} other {b}}", "must start with a fact and `plural`"),
        ("{n，plural，other {b}}", "must start with a fact and `plural`"),
        (&deep, "nests over 8 deep"),
    ] {
        let [only] = &diagnostics(text)[..] else { panic!("{text}: {:?}", diagnostics(text)) };
        assert!(only.contains("error[bad-choice]") && only.contains(cause), "{only}");
    }
    assert!(diagnostics("{a, select, other {{= 1 +}}}")[0].contains("bad-sum"));
    assert!(diagnostics("{a, select, other {{two words}}}")[0].contains("bad-placeholder"));
}

struct InPolish<'a>(MemoryFolder<'a, String>);

impl Folder for InPolish<'_> {
    fn path(&self) -> String {
        String::new()
    }

    fn file_names(&self) -> std::io::Result<Vec<String>> {
        self.0.file_names()
    }

    fn open(&self, name: &str) -> std::io::Result<(impl std::io::Read, u64)> {
        self.0.open(name)
    }

    fn source_language(&self) -> String {
        "pl".into()
    }
}

#[test]
fn a_form_that_the_sheets_language_needs_is_missed() {
    assert!(diagnostics("{n, plural, other {# cats}}")[0].contains("lacks the form `one`"));
    assert!(diagnostics("{n, plural, zero {no} one {a} other {b}}")[0].contains("needs `=0`"));
    let text = "{n, plural, =1 {a cat} other {# cats}}";
    assert_eq!(diagnostics(text), [""; 0]);
    let compiled = grs_import::compile(&InPolish(MemoryFolder(&[("rules.csv", sheet(text))])));
    assert!(compiled.diagnostics[0].to_string().contains("`many`, which pl needs for 0"));
    assert!(compiled.diagnostics[0].to_string().contains("`few`, which pl needs for 2"));
}

#[test]
fn a_capital_i_is_either_small_one_and_the_two_small_ones_differ() {
    let same = |a: &str, b: &str| {
        let (a, b) = (Name::new(a), Name::new(b));
        let is_found = std::collections::HashSet::from([&a]).contains(&b);
        assert_eq!([is_found, a.cmp(&b).is_eq()], [a == b; 2]);
        a == b
    };
    for (a, b) in
        [("İpek", "ipek"), ("İPEK", "ipek"), ("Işık", "ışık"), ("KAPI", "kapı"), ("ID", "id")]
    {
        assert!(same(a, b), "{a} {b}");
    }
    assert!(same("I\u{307}pek", "ipek") && !same("kır", "kir") && !same("KİR", "kır"));

    let host = TestHost::new("name,who,concept,response\nkır,Işık,hi,A\nkir,İpek,hi,B");
    let replies = ["ışık", "IŞIK", "ipek", "ıpek"].map(|name| host.actor(name).reply("hi"));
    assert_eq!(replies, ["A", "A", "B", ""]);
    // Saves and clips hold these keys.
    let database = grs_tests::database("name,concept,response\nIşıkİ,hi,A");
    assert!(
        grs_core::line_keys(&database.groups[0]).all(|it| it.as_str().starts_with("işıki\u{307}:"))
    );
}

#[test]
fn a_part_of_a_path_is_a_legal_file_name() {
    let path = |who, id| clip_path::fill("res://{LOCALE}/{who}/{id}.ogg", who, id, "pt_BR");
    assert_eq!(path("Gate Guard", "a.b:0f-1"), "res://pt_br/gate_guard/a_b_0f-1.ogg");
    assert_eq!(path("../İpek", "{who}"), "res://pt_br/___ipek/_who_.ogg");
    assert_eq!(path("Con", "COM1"), "res://pt_br/con_/com1_.ogg");
    let long = ["a", "b"].map(|end| clip_path::file_name_part(&("я".repeat(200) + end)));
    assert!(long[0] != long[1] && long[0].len() < 100);
    let sheet = "name,concept,response,audio\nA,hi,Hi,res://{mood}/{id}.ogg";
    assert!(compile_file("rules.csv", sheet).diagnostics[0].to_string().contains("`{mood}`"));
}

/// A text, and what it must give for `n` = 2, `k` = 1 and `g` = "b", with `#` as the given number.
#[derive(Clone, Debug)]
enum Text {
    Words(String),
    Fact,
    Count,
    Plural(bool, Vec<Text>, Vec<Text>),
    Select(&'static str, Vec<Text>, Vec<Text>),
}

fn written(texts: &[Text]) -> String {
    let one = |text: &Text| match text {
        Text::Words(words) => words.clone(),
        Text::Fact => "{g}".into(),
        Text::Count => "#".into(),
        Text::Plural(is_n, one, other) => {
            let fact = if *is_n { "n" } else { "k" };
            format!("{{{fact},plural,one{{{}}} other {{{}}} }}", written(one), written(other))
        }
        Text::Select(word, own, other) => {
            format!("{{ g , select , other {{{}}}\n{word} {{{}}}}}", written(other), written(own))
        }
    };
    texts.iter().map(one).collect()
}

fn expected(texts: &[Text], count: &str) -> String {
    let one = |text: &Text| match text {
        Text::Words(words) => words.clone(),
        Text::Fact => "b".into(),
        Text::Count => count.into(),
        Text::Plural(true, _, other) => expected(other, "2"),
        Text::Plural(false, one, _) => expected(one, "1"),
        Text::Select(word, own, other) => expected(if *word == "b" { own } else { other }, count),
    };
    texts.iter().map(one).collect()
}

fn texts() -> impl Strategy<Value = Vec<Text>> {
    let words = "[a-zż'’ ,:.日]{1,6}".prop_map(Text::Words);
    let leaf = prop_oneof![words, Just(Text::Fact), Just(Text::Count)];
    let text = leaf.prop_recursive(4, 24, 3, |inner| {
        let branch = || prop::collection::vec(inner.clone(), 0..3);
        let word = prop::sample::select(&["a", "b"][..]);
        prop_oneof![
            (any::<bool>(), branch(), branch()).prop_map(|(n, a, b)| Text::Plural(n, a, b)),
            (word, branch(), branch()).prop_map(|(word, a, b)| Text::Select(word, a, b)),
        ]
    });
    prop::collection::vec(text, 0..4)
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_nesting_of_choices_gives_the_branches_that_it_should(texts in texts()) {
        let text = written(&texts);
        prop_assert_eq!(template::choice_error(&text), None);
        prop_assert_eq!(filled(&text, "en", facts! { n: 2, k: 1, g: "b" }), expected(&texts, "#"));
    }

    #[test]
    fn a_damaged_choice_causes_no_panic(
        texts in texts(),
        at: prop::sample::Index,
        cut in 0..3_usize,
        scrap in "[{}#=,:\\[\\]]{0,2}",
    ) {
        let mut letters = Vec::from_iter(written(&texts).chars());
        let at = at.index(letters.len() + 1);
        letters.splice(at..letters.len().min(at + cut), scrap.chars());
        parsers::template(&String::from_iter(letters));
    }
}
