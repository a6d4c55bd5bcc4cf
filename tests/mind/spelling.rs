//! Words that are not typed as the lexicon has them: stretched, with endings, or with typos.

use grs_mind::{Tags, normalize};
use grs_tests::{TestHost, compile, places};
use proptest::prelude::*;

use crate::matching::found;

#[test]
fn a_stretched_spelling_finds_its_word_in_full() {
    let lexicon = "polite,please,,\nfood,pizza,,\nbye,goodbye|see you,,\nrude,idiot,,part";
    assert_eq!(
        found(
            lexicon,
            ["pleeease", "PIZZAAA!", "pizzzza", "goooodbyeeee", "seeee youuu", "idiooots"]
        ),
        [
            "polite 1 (\"please\")",
            "food 1 (\"pizza\")",
            "food 1 (\"pizza\")",
            "bye 1 (\"goodbye\")",
            "bye 1 (\"see you\")",
            "rude 1 (\"idiot\")"
        ]
    );
    assert_eq!(normalize("pleeease pizzaaa"), "pleeasepizzaa");
}

#[test]
fn only_three_of_a_letter_in_one_word_are_a_stretch() {
    let lexicon = "a,to,,\nb,at,,\nc,mis|pider,,\nd,ii|7,,";
    let texts = ["too", "too oooold", "pleaseee eat", "miss spider", "III 777"];
    assert_eq!(found(lexicon, texts), ["none"; 5]);
    assert_eq!(
        found("a,please,,\nb,eat,,", ["pleaseee eat", "please eeeat"]),
        ["a 1 (\"please\"), b 1 (\"eat\")"; 2]
    );
}

#[test]
fn a_stretch_is_read_as_the_word_that_keeps_most_letters() {
    let texts = ["goooood", "gooodddd", "goddd"];
    assert_eq!(
        found("kind,good,,\nfaith,god,,part", texts),
        ["kind 1 (\"good\")", "kind 1 (\"good\")", "faith 1 (\"god\")"]
    );
}

#[test]
fn a_stretched_word_is_recalled() {
    let host = crate::host("");
    let mimi = crate::mimi(&host);
    host.set(mimi.store(), vec![("mem.food".into(), grs_core::Value::text("pizza"))]);
    let recalls = |text| crate::tags(&mimi.hears(text)).contains(&"recall");
    assert_eq!(
        ["piiizzaaa?", "pppizza", "pizzaa", "pizzaaas"].map(recalls),
        [true, true, false, false]
    );
}

#[test]
fn endings_are_found_at_a_lower_confidence_by_the_rows_that_ask() {
    let lexicon = "pet,cat|puppy,,endings\nthanks,thank you,0.5,endings\nplain,dog,,";
    assert_eq!(
        found(lexicon, ["cat", "two CATS", "puppies", "catsss", "I thanked you", "dogs", "cattle"]),
        [
            "pet 1 (\"cat\")",
            "pet 0.8 (\"cat\")",
            "pet 0.8 (\"puppy\")",
            "pet 0.8 (\"cat\")",
            "thanks 0.4 (\"thank you\")",
            "none",
            "none"
        ]
    );
}

#[test]
fn each_row_has_the_endings_of_its_own_language() {
    let lexicon = "de,Apfel|Katze,,endings:de\nru,кошка,,endings: ru\npt,gato,,Endings:pt_BR\nen,house,,endings";
    assert_eq!(
        found(lexicon, ["Äpfel", "Katzen", "кошками", "gatos", "housing"]),
        [
            "de 0.8 (\"Apfel\")",
            "de 0.8 (\"Katze\")",
            "ru 0.8 (\"кошка\")",
            "pt 0.8 (\"gato\")",
            "en 0.8 (\"house\")"
        ]
    );
    for language in grs_mind::STEMMED_LANGUAGES {
        let tags = found(&format!("t,katt,,endings:{language} typos"), ["katt 1 ねこ l'eau"]);
        assert_eq!(tags, ["t 1 (\"katt\")"], "{language}");
    }
}

#[test]
fn one_typo_is_forgiven_in_a_long_word_of_a_row_that_asks() {
    let lexicon = "t,hungry|good morning|cake|12345,,typos\nplain,thirsty,,";
    let hungry = ["hungy", "hunbry", "hunggry", "hugnry", "gungry", "so hungyr!"];
    assert_eq!(found(lexicon, hungry), ["t 0.6 (\"hungry\")"; 6]);
    assert_eq!(found(lexicon, ["good mornign", "godmorning"]), ["t 0.6 (\"good morning\")"; 2]);
    assert_eq!(found(lexicon, ["angry", "hung my", "take", "12346", "thirsy"]), ["none"; 5]);
}

#[test]
fn a_word_of_the_lexicon_is_no_typo_for_another() {
    let lexicon = "ride,horse,,typos\nhome,house,,endings\nfood,pizza,,endings typos";
    assert_eq!(
        found(lexicon, ["house", "mouse, hoarse", "pizzas"]),
        ["home 1 (\"house\")", "ride 0.6 (\"horse\")", "food 0.8 (\"pizza\")"]
    );
}

#[test]
fn a_stretch_and_an_ending_may_come_together() {
    assert_eq!(found("food,pizza,,endings", ["pizzzas", "pizzaaas"]), ["food 0.8 (\"pizza\")"; 2]);
}

#[test]
fn a_wrong_match_cell_is_named() {
    let rows =
        "a,cat,plurals\nb,猫,endings:ja\nc,no,negates ends_negation\nd,kitten,\"part, typos\"";
    let compiled = compile(&format!("name,concept\nA,say\n== lexicon\ntag,word,match\n{rows}"));
    let wanted = ["C2", "C3", "C4"].map(|cell| format!("bad-match lexicon.csv:{cell}"));
    assert_eq!(places(&compiled), wanted);
    assert!(compiled.diagnostics[0].to_string().contains("`endings`"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(2027),
        failure_persistence: None,
        ..ProptestConfig::with_cases(1000)
    })]

    #[test]
    fn typos_agree_with_the_edit_distance(word in "[abcdé]{5,7}", edits in prop::collection::vec((0..8usize, 0..4, "[abcdé]"), 0..3)) {
        let mut typed = Vec::from_iter(word.chars());
        for (place, kind, letter) in edits {
            let (at, letter) = (place % typed.len(), letter.chars().next().unwrap());
            match kind {
                0 => typed[at] = letter,
                1 => typed.insert(at, letter),
                2 => _ = typed.remove(at),
                _ => typed.swap(at, at.saturating_sub(1)),
            }
        }
        let typed = String::from_iter(typed);
        let is_stretched = |it: &str| Vec::from_iter(it.chars()).windows(3).any(|it| it[0] == it[1] && it[1] == it[2]);
        prop_assume!(!is_stretched(&word) && !is_stretched(&typed));
        let [tags] = found(&format!("t,{word},,typos"), [&typed]);
        prop_assert_eq!(tags != "none", strsim::osa_distance(&word, &typed) <= 1);
    }

    #[test]
    fn any_stretch_of_a_word_is_found_among_other_words(
        letters in prop::collection::vec(("[abé]", 1..3usize, 0..3usize), 1..6),
        around in "[abé]{0,4}",
    ) {
        let mut letters = letters;
        letters.dedup_by(|a, b| a.0 == b.0);
        prop_assume!(letters.len() > 1);
        let word = String::from_iter(letters.iter().map(|it| it.0.repeat(it.1)));
        let typed = String::from_iter(letters.iter().map(|it| it.0.repeat(if it.2 == 0 { it.1 } else { 2 + it.2 })));
        let [tags] = found(&format!("t,{word},,"), [&format!("x{around} {typed} {around}x")]);
        prop_assert_ne!(tags, "none");
    }

    #[test]
    fn no_text_upsets_the_loose_kinds_of_matching(text in "[notsé ıI'ね1,.\n-]{0,40}") {
        let host = TestHost::new("name,concept\nA,say\n== lexicon\ntag,word,match
            n,not|no,negates part\nb,ね,negates_before\nt,toes|no snot|Its,endings typos\nu,notes,endings:tr");
        let reaction = host.actor("Mimi").with_mind().hears(&text);
        prop_assert!(reaction.error.is_none(), "{}", Tags(&reaction.tags));
    }
}
