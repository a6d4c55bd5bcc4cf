//! Folding, and finding the lexicon's words.

use grs_mind::{Stimulus, Tags, normalize};
use grs_tests::TestHost;
use proptest::prelude::*;

/// Returns the tags of each text, on a mind that has heard nothing else.
pub fn found<const N: usize>(lexicon: &str, texts: [&str; N]) -> [String; N] {
    let host = TestHost::new(&format!(
        "name,concept\nA,say\n== lexicon\ntag,word,weight,match\n{lexicon}"
    ));
    texts.map(|text| Tags(&host.actor("Mimi").with_mind().hears(text).tags).to_string())
}

fn has<const N: usize>(word: &str, texts: [&str; N]) -> [bool; N] {
    found(&format!("t,{word},,"), texts).map(|tags| tags.starts_with("t "))
}

#[test]
fn folding_keeps_letters_digits_and_their_marks_and_nothing_else() {
    for (text, folded) in [
        ("Café  CAFE\u{301}", "cafécafé"),
        ("STRASSE Straße ΟΔΟΣ οδος İstanbul", "strassestrasseοδοσοδοσistanbul"),
        ("c-a.t_♥😀🅰️👨‍👩‍👧 1️⃣", "cat1"),
        ("noooo… o O!", "noo"),
        ("\u{301}\u{3099} \u{308}!\u{301}", ""),
        ("हिन्दी น้ำ", "हिन्दीน้\u{e4d}า"),
        ("ca\u{ad}t\u{200d}s", "cats"),
    ] {
        assert_eq!(normalize(text), folded, "{text}");
    }
    assert_eq!(normalize(&"ab".repeat(300)).len(), 400);
}

#[test]
fn a_word_starts_and_ends_where_typed_words_do() {
    assert_eq!(has("cat", ["a cat.", "CAT's", "c a t", "😀cat😀", "ねこcatです"]), [true; 5]);
    assert_eq!(has("cat", ["cats", "bobcat", "music at home", "cat9", "caté"]), [false; 5]);
    assert_eq!(has("ice cream", ["icecream", "Ice-Cream!", "nice cream"]), [true, true, false]);
    assert_eq!(has("can", ["I can't", "I can’T", "can, then"]), [false, false, true]);
    assert_eq!(has("eau", ["de l'eau"]), [true]);
}

#[test]
fn typed_numbers_are_never_folded_into_each_other() {
    for (word, same, others) in [
        ("777", ["777!", "it is 777.", "７７７"], ["77", "7777", "7 77", "77.7"]),
        ("45", ["45", "45, please", "(45)"], ["4.5", "4,5", "4:5", "-45"]),
        ("4.5", ["4.5", "about 4.5.", "4.5!"], ["45", "4.55", "14.5", "4 5"]),
        ("12", ["12", "１２", "12?"], ["1²", "1₂", "1/2", "½"]),
        ("1000", ["1000", "1,000", "a 1000"], ["100", "10000", "1.000", "1,000,000"]),
        (
            "Henry III",
            ["henry iii", "HENRY III!", "Henry-III"],
            ["Henry II", "Henry I", "Henry", "III"],
        ),
    ] {
        assert_eq!((has(word, same), has(word, others)), ([true; 3], [false; 4]), "{word}");
    }
    assert_eq!(
        found("t,77,,part", ["room77b", "777", "7.7"]).map(|it| it.starts_with("t ")),
        [true, false, false]
    );
}

#[test]
fn a_contraction_is_not_another_word() {
    for (word, contraction) in [
        ("ill", "I'll go"),
        ("hell", "he’ll come"),
        ("were", "we're here"),
        ("shed", "she'd"),
        ("well", "We'll"),
    ] {
        assert_eq!(has(word, [word, contraction]), [true, false], "{word}");
        assert_eq!(has(contraction.split(' ').next().unwrap(), [word, contraction]), [false, true]);
    }
    assert_eq!(has("ill", ["I′ll", "I´ll"]), [false; 2]);
    assert_eq!(has("don't", ["dont", "DON’T"]), [true; 2]);
    assert_eq!(has("dont know", ["I don't know"]), [true]);
}

#[test]
fn two_words_can_share_what_is_left_of_a_run() {
    assert_eq!(has("miss", ["miss spider", "missss", "mis sspider"]), [true, true, false]);
    assert_eq!(has("spider", ["miss spider", "mis sspider"]), [true, false]);
    assert_eq!(has("eel", ["see eel", "see el"]), [true, false]);
    assert_eq!(has("a", ["tea aardvark", "tea a aardvark"]), [false, true]);
    assert_eq!(has("cool", ["cooooool", "col"]), [true, false]);
}

#[test]
fn part_finds_a_word_inside_others() {
    assert_eq!(
        found("cat,cat,,part\nko,고양이,,part", ["education", "고양이가"]),
        ["cat 1 (\"cat\")", "ko 1 (\"고양이\")"]
    );
}

#[test]
fn a_word_that_the_limit_cuts_short_is_not_taken_for_a_shorter_one() {
    let padded = |end: &str| format!("{}{end}", " ".repeat(397));
    assert_eq!(
        has("cat", [&padded("catalogue"), &padded("cat nap"), &padded(" cat")]),
        [false, true, false]
    );
}

#[test]
fn a_tag_keeps_its_best_word_and_of_equals_the_first_and_longest() {
    let lexicon = "cat,meow,0.4,\n,Kitten|cat|cat food,,\ndog,dog,50%,\ncat,purr,0.6,\npet,dog,,";
    assert_eq!(
        found(lexicon, ["meow purr meow", "cat, kitten", "kitten, cat", "cat food", "dog meow"]),
        [
            "cat 0.6 (\"purr\")",
            "cat 1 (\"cat\")",
            "cat 1 (\"Kitten\")",
            "cat 1 (\"cat food\")",
            "pet 1 (\"dog\"), dog 0.5 (\"dog\"), cat 0.4 (\"meow\")",
        ]
    );
}

#[test]
fn an_acrostic_takes_a_whole_stanza_of_two_lines_or_more() {
    let acrostic = "acrostic_cat 0.5 (\"cat\")";
    assert_eq!(
        found(
            "cat,cat,0.5,\nme,i,,",
            [
                "“Come\r\n- and\r\n  talk",
                "So\n\nCome\nAnd\nTalk",
                "So\nCome\nAnd\nTalk",
                "Come And Talk",
                "It\n\nis"
            ]
        ),
        [acrostic, acrostic, "none", "none", "none"]
    );
}

#[test]
fn the_games_tags_are_certain_and_one_that_no_lexicon_declares_is_pointed_out() {
    let host = crate::host("");
    let tags = ["gift", "cat", "gfit"].map(Into::into).into();
    let reaction = crate::mimi(&host).react(&Stimulus { tags, ..Stimulus::say("Ann", "meow") });
    assert_eq!(Tags(&reaction.tags).to_string(), "cat 1 (\"meow\"), gift 1, gfit 1");
    assert!(host.problems.take().concat().starts_with("the game gave the tag `gfit`"));
}

#[test]
fn a_later_database_adds_words_and_replaces_a_temperament() {
    let host = crate::host("");
    let mimi = crate::mimi(&host);
    host.load("mod", "name,concept\nB,b\n== lexicon\ntag,word\ncat,Katze\n== actors\nname,mood,likes\nMimi,20,cat:1");
    assert_eq!([mimi.hears("Katze").mood, mimi.hears("cat").mood], [21.0, 22.0]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(2026),
        failure_persistence: None,
        ..ProptestConfig::with_cases(1000)
    })]

    #[test]
    fn the_quick_way_of_folding_gives_what_the_full_one_does(text in "[ -~、。ぁ-ゖァ-ー一-丈！-～]{0,20}") {
        // An ideographic space forces the slow path through Unicode's tables, and is then dropped.
        prop_assert_eq!(normalize(&text), normalize(&format!("{text}\u{3000}")));
    }

    #[test]
    fn a_word_is_found_exactly_when_some_run_of_typed_words_folds_to_it(
        word in "[ab]{1,5}",
        typed in prop::collection::vec("[ab]{1,4}", 1..6),
    ) {
        // Stretched words have a property of their own.
        let typed = Vec::from_iter(typed.iter().map(|it| normalize(it)));
        let mut runs = (0..typed.len()).flat_map(|a| (a..typed.len()).map(move |b| a..=b));
        let is_there = runs.any(|run| normalize(&typed[run].concat()) == normalize(&word));
        prop_assert_eq!(has(&word, [&typed.join(" ")]), [is_there]);
    }
}
