//! Trivia never crowds out a grave deed, whatever the limits on a character's memory.

use grs_social::Settings;
use grs_tests::TestHost;

use crate::{configure, judges, saved, town};

fn with_strangers() -> TestHost {
    let strangers: String = (0..600).map(|number| format!("\ns{number}")).collect();
    town(&format!(
        "== more factions\nname{strangers}\n== more deeds\nname,impact,lasts\nwave,5,0\nmurder,-100,"
    ))
}

fn remembers(host: &TestHost, who: &str, kind: &str) -> bool {
    host.society(|view| view.memories(&who.into())).iter().any(|it| it.deed.kind.as_str() == kind)
}

#[test]
fn a_grave_deed_is_still_news_after_any_amount_of_trivia() {
    let trivia: [fn(usize) -> String; 3] =
        [|_| "wave Al Cy".into(), |it| format!("wave s{it} Cy"), |it| format!("kill Al s{it}")];
    for deed in trivia {
        let host = with_strangers();
        host.deed("kill Sam Em", &[]);
        (0..600).for_each(|number| _ = host.deed(&deed(number), &["Bo"]));
        host.engine(|engine| engine.load_state(engine.save_state().unwrap())).unwrap();
        host.meet("Em", "Bo");
        assert_eq!(host.affinity("Bo", "Sam"), -100.0, "{}", deed(0));
    }
}

#[test]
fn a_deed_whose_record_was_dropped_is_not_judged_again() {
    let host = with_strangers();
    host.deed("wave Sam Em", &["Bo"]);
    (0..600).for_each(|number| _ = host.deed(&format!("wave s{number} Bo"), &[]));
    host.engine(|engine| engine.load_state(engine.save_state().unwrap())).unwrap();
    host.changes.take();
    host.meet("Em", "Bo");
    assert!(!judges(&host).contains(&"Bo".to_owned()));
}

#[test]
fn a_grave_deed_stays_in_memory_and_in_the_feelings() {
    for most_deeds in [1, 2, 32] {
        let host = with_strangers();
        configure(&host, Settings { most_deeds, most_feelings: 8, ..Settings::default() });
        for number in 0..8 {
            host.deed(&format!("murder s{number} Cy"), &["Em"]);
        }
        (8..300).for_each(|number| _ = host.deed(&format!("wave s{number} Em"), &[]));
        assert!(remembers(&host, "Em", "murder") && host.memories("Em") <= most_deeds);
        assert!((0..8).all(|number| host.affinity("Em", &format!("s{number}")) == -50.0));
        let feelings = &saved(&host)["layers"]["social"]["characters"]["Em"]["feelings"];
        assert_eq!(feelings.as_array().unwrap().len(), 9);
    }
}

#[test]
fn a_repeated_gift_wears_thin_even_if_there_is_no_room_to_remember_it() {
    let host = town("");
    configure(&host, Settings { most_deeds: 1, ..Settings::default() });
    host.deed("kill Cy Em", &[]);
    for _ in 0..3 {
        host.deed("gift Sam Em", &[]);
        host.engine(|engine| engine.load_state(engine.save_state().unwrap())).unwrap();
    }
    assert_eq!((host.affinity("Em", "Sam"), remembers(&host, "Em", "kill")), (35.0, true));
}
