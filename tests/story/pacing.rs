//! The tags that pace a line.

use grs_core::pacing::{Beat, beats};
use grs_tests::{all_places, compile};

use crate::*;

fn line_of(text: &str) -> std::sync::Arc<grs_core::Response> {
    let host = TestHost::new(&format!("name,concept,response\nA,a,{text}"));
    host.actor("Em").send_with("a", grs_tests::facts! { typed: "[wait=9]" });
    host.last()
}

#[test]
fn tags_are_absent_from_the_text_and_are_placed_by_the_letters_shown() {
    let line = line_of("[b]Well[/b]... [wait=0.5] [speed=2]run[mark=shake]![/speed]");
    assert_eq!((&*line.text, &*line.bbcode), ("[b]Well[/b]... run!", "[b]Well[/b]... run!"));
    assert_eq!(
        beats(line.paced.as_deref().unwrap()),
        [
            (8, Beat::Wait(0.5)),
            (8, Beat::Speed(2.0)),
            (11, Beat::Mark("shake".into())),
            (12, Beat::Speed(1.0))
        ]
    );
}

#[test]
fn a_wait_lengthens_a_line_that_is_timed_by_its_text() {
    let [plain, paced] =
        ["Well now.", "Well[wait=2] now."].map(|it| line_of(it).duration.unwrap().seconds());
    assert!((paced - plain - 2.0).abs() < 1e-6, "{plain} {paced}");
}

#[test]
fn a_tag_in_a_facts_value_stays_text() {
    let line = line_of("Hi {typed}.");
    assert_eq!((&*line.text, line.paced.is_none()), ("Hi [wait=9].", true));
}

#[test]
fn a_tag_with_a_value_that_makes_no_sense_is_reported() {
    for tag in ["wait=soon", "speed=0", "wait=-1", "mark=", "pause=1", "wait 0.5"] {
        let found = all_places(&compile(&format!("name,concept,response\nA,a,Hi[{tag}].")));
        assert_eq!(found, ["bad-placeholder rules.csv:C2"], "{tag}");
    }
}
