//! Tests typed text with the Turkish dotted and dotless i.

use grs_core::ActorProfile;
use grs_tests::TestHost;

use crate::tags;

const SHEETS: &str = "name,concept,response\nA,say,Hm.
    == lexicon\ntag,word\nlight,ışık\ndoor,KAPI\nfield,kır\ndirt,kir\nsilk,İpek\nit,it";

#[test]
fn a_capital_i_finds_either_word_and_a_small_one_only_its_own() {
    for (typed, expected) in [
        ("Işık nerede", &["light"][..]),
        ("IŞIK NEREDE", &["light"]),
        ("kapı", &["door"]),
        ("Kapı, IT", &["door", "it"]),
        ("kır", &["field"]),
        ("KİR", &["dirt"]),
        ("ipek", &["silk"]),
        ("işik", &[]),
    ] {
        let host = TestHost::new(SHEETS);
        let reaction = host.actor_with(ActorProfile::named("Em")).with_mind().hears(typed);
        assert_eq!(tags(&reaction), expected, "{typed}");
    }
}

#[test]
fn of_two_words_the_earlier_wins_whichever_way_its_capital_i_is_read() {
    assert_eq!(
        crate::matching::found("t,ışık|it,,", ["IŞIK, IT", "IT, IŞIK"]),
        ["t 1 (\"ışık\")", "t 1 (\"it\")"]
    );
}

#[test]
fn the_same_words_in_capitals_are_a_repeat() {
    let host = TestHost::new(SHEETS);
    let em = host.actor_with(ActorProfile::named("Em")).with_mind();
    em.hears("ışık nerede");
    assert!(tags(&em.hears("IŞIK NEREDE")).contains(&"repeat"));
}
