//! Tests that values stay text in BBCode, and that a line's time counts only visible text. Godot's
//! own reading of the same markup is tested in `suites/markup.gd`.

use grs_core::bbcode::visible_text;
use grs_core::{Value, template};
use grs_tests::TestHost;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::seeded;

fn filled(written: &str, a: &str, b: &str) -> String {
    let (a, b) = (Value::text(a), Value::text(b));
    template::fill(written, |fact| Some(if fact.as_str() == "a" { &a } else { &b })).bbcode
}

#[test]
fn a_value_cannot_start_complete_or_alter_a_tag() {
    for (written, a, b, seen) in [
        ("[{a}] has joined.", "font_size=900", "", "[font_size=900] has joined."),
        ("[{a}{b}]x", "col", "or=red", "[color=red]x"),
        ("[co{a}]x", "de", "", "[code]x"),
        ("[b]x[/{a}]", "b", "", "x[/b]"),
        ("{a}b{b}x", "[", "]", "[b]x"),
        ("[b{a}x", "]", "", "[b]x"),
        ("[{a}b]x", "", "", "[b]x"),
        ("[color={a}]x[/color]", "red]Hi[b", "", "x"),
    ] {
        assert_eq!(visible_text(&filled(written, a, b)), seen, "{written}");
    }
}

#[test]
fn a_value_fills_the_one_parameter_that_the_writer_gave_it() {
    assert_eq!(filled("[color={a}]x[/color]", "#ff8800", ""), "[color=#ff8800]x[/color]");
    assert_eq!(filled("[url=p:{a}]x[/url]", "O'Neil Jr", ""), "[url=\"p:O'Neil Jr\"]x[/url]");
    assert!(!filled("[wave amp={a}]x[/wave]", "1 freq=900", "").contains(" freq"));
}

#[test]
fn a_line_lasts_as_long_as_what_the_player_sees() {
    let seconds = |text: &str| {
        let host = TestHost::new(&format!("name,concept,response\nA,a,\"{text}\""));
        host.actor("em").send("a");
        host.advance(60.0);
        host.log()[1].split(' ').next().map(String::from)
    };
    for (marked, plain) in [
        ("Press[img=24x24]res://art/ui/face_south.png[/img]", "Press"),
        ("[url=https://example.org/a]Look[/url] [hint='a ] b']here[/hint]", "Look here"),
        ("[sighs] Fine.", "(sighs) Fine."),
        ("[lb]b[rb] and [char=41]", "(b) and A"),
        ("[ghost freq=5]Boo[/ghost]", "Boo"),
        ("1 [ 2", "1 ( 2"),
    ] {
        assert_eq!(seconds(marked), seconds(plain), "{marked}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn values_between_tags_are_seen_just_as_they_are(
        values in vec(vec(select(&["[", "]", "/", "b", "lb", "img", "=", "\"", "'", " "][..]), 0..6), 2),
        written in select(&["{a}{b}", "[{a}{b}]", "[{a}] {b}", "{a}]{b}[", "[/{a}]{b}"][..]),
    ) {
        let (a, b) = (values[0].concat(), values[1].concat());
        let seen = written.replace("{a}", &a).replace("{b}", &b);
        prop_assert_eq!(visible_text(&filled(&format!("[i]{written}[/i]"), &a, &b)), seen);
    }
}
