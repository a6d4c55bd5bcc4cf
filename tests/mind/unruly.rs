//! Text that a player may type, and many players.

use grs_core::{ActorProfile, Value};
use grs_mind::{Limits, Stimulus};
use proptest::prelude::*;

use crate::{host, mimi, rule, tags};

const ECHO: &str = "Echo,say,,first,[b]{from}: {text}[/b],mem.last:{text},,note {text},
    == verbs\nname,arguments\nnote,text";

#[test]
fn typed_text_is_no_template_no_effect_and_no_markup() {
    let host = host(ECHO);
    let mimi = mimi(&host);
    let typed = "{mood} [img]x[/img]\"; mood 50; ask Pet $turn";
    let reaction = mimi.react(&Stimulus::say("[url]{turn}", typed));
    assert_eq!(reaction.lines, [format!("[b][url]{{turn}}: {typed}[/b]")]);
    assert_eq!(
        host.last().bbcode.matches('[').count() - host.last().bbcode.matches("b]").count(),
        0
    );
    assert!(host.last().bbcode.contains("[lb]img[rb]"));
    assert_eq!((reaction.mood, &reaction.ask, host.performed.take().len()), (50.0, &None, 1));
    assert_eq!(mimi.fact("mem.last"), Some(Value::text(typed)));
}

#[test]
fn a_line_that_shows_the_text_gets_no_control_characters_from_it() {
    let host = host(ECHO);
    assert_eq!(mimi(&host).hears("a\nb\u{1b}c\u{202e}d\0").lines, ["[b]Ann: a b c d [/b]"]);
}

#[test]
fn what_has_no_letters_is_empty_and_never_a_repeat() {
    let host = host("");
    let mimi = mimi(&host);
    for text in
        ["", " \n\t", "😀", "😀", "👍🏽🇯🇵❤️", "\u{301}", "\u{301}\u{302}", "ーー", "\0", "\u{fffd}"]
    {
        assert_eq!(tags(&mimi.hears(text)), ["empty"], "{text:?}");
    }
}

#[test]
fn of_a_megabyte_only_the_start_is_read_or_kept() {
    let host = host(ECHO);
    let mimi = mimi(&host);
    for filler in ["x ", "\u{301}", "ﷺ", "😀", "\n", "ね"] {
        let text = format!("cat {} idiot", filler.repeat((1 << 20) / filler.len()));
        let allocated = allocation_counter::measure(|| {
            let reaction = mimi.react(&Stimulus::say(&text, &text));
            assert!(tags(&reaction).contains(&"cat") && !tags(&reaction).contains(&"rude"));
        });
        assert!(allocated.bytes_total < 300_000, "{filler:?}: {}", allocated.bytes_total);
    }
}

#[test]
fn a_repeat_is_one_of_the_senders_last_eight() {
    let host = host("");
    let mimi = mimi(&host);
    (0..9).for_each(|number| _ = mimi.hears(&format!("text {number}")));
    assert_eq!([rule(&mimi.hears("text 1")), rule(&mimi.hears("text 0"))], ["Repeat", "Unknown"]);
    let limits = Limits { texts: 0, ..Limits::default() };
    assert_eq!(
        rule(&mimi.react(&Stimulus { limits, ..Stimulus::say("ANN", "text 0") })),
        "Unknown"
    );
}

#[test]
fn the_history_of_many_senders_is_bounded_holds_no_words_and_keeps_those_who_speak() {
    let host = host("");
    let mimi = host.actor_with(ActorProfile::named("Mimi")).with_mind();
    let saved_size = || host.engine(|engine| engine.save_state()).unwrap().to_string();
    mimi.react(&Stimulus::say("first", "secret"));
    for number in 0..5000 {
        mimi.react(&Stimulus::say(&format!("viewer {}", number / 10), &format!("secret {number}")));
        mimi.hears("hello");
    }
    assert!(
        saved_size().len() < 20_000
            && !saved_size().contains("secret")
            && !saved_size().contains("viewer")
    );
    assert_eq!(rule(&mimi.hears("hello")), "Repeat");
    assert_eq!(rule(&mimi.react(&Stimulus::say("first", "secret"))), "Unknown");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(2026),
        failure_persistence: None,
        ..ProptestConfig::with_cases(300)
    })]

    #[test]
    fn any_text_gets_an_answer_and_the_same_again_is_a_repeat_or_empty(
        text in prop_oneof![any::<String>(), "[catｶﾞーね\u{301}\u{e31}กn'\r\n ßİﷺ😀]{0,40}"],
        characters in prop_oneof![Just(400), 0..12_usize],
    ) {
        let host = host(ECHO);
        let mimi = mimi(&host);
        let limits = Limits { characters, ..Limits::default() };
        let stimulus = Stimulus { limits, ..Stimulus::say(&text, &text) };
        prop_assert_eq!(mimi.react(&stimulus).lines.len(), 1);
        let again = mimi.react(&stimulus);
        prop_assert!(tags(&again).contains(&"repeat") != tags(&again).contains(&"empty"));
    }
}
