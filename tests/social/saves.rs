//! Saves, resets, and sheets that change in play.

use grs_core::SaveError;
use grs_tests::TestHost;
use serde_json::json;

use crate::{RULES, enter, saved, sheets, town};

fn eventful() -> TestHost {
    let host = town("");
    host.advance(5.0);
    host.deed("kill Sam Em", &[]);
    host.deed("gift Al Em", &[]);
    host.meet("Em", "Bo");
    host.engine(|it| grs_social::join(it, &"Al".into(), &"town".into())).unwrap();
    host.engine(|it| grs_social::leave(it, &"Di".into(), &"town".into())).unwrap();
    host.advance(25.0);
    host
}

#[test]
fn all_of_it_comes_back_whether_the_sheets_are_loaded_before_or_after() {
    let host = eventful();
    let (first, late) = (town(""), TestHost::new(RULES));
    first.deed("hit Cy Di", &[]);
    for later in [&first, &late] {
        later.advance(999.0);
        later.engine(|engine| engine.load_state(saved(&host))).unwrap();
    }
    late.load("game", &sheets(""));
    for later in [&first, &late] {
        assert_eq!(saved(later), saved(&host));
        assert_eq!(
            (later.why("Bo", "Sam"), later.emotion("Bo")),
            (host.why("Bo", "Sam"), host.emotion("Bo"))
        );
        assert_eq!(
            (later.meet("Em", "Bo"), later.affinity("Di", "Cy"), later.affinity("Cy", "Al")),
            (0, 0.0, 50.0)
        );
        later.advance(35.0);
        assert_eq!(later.memories("Bo"), 1);
    }
}

#[test]
fn a_save_from_before_the_layer_and_a_reset_both_give_what_the_sheets_say() {
    let old = saved(&TestHost::new(RULES));
    let (loaded, reset) = (eventful(), eventful());
    loaded.engine(|engine| engine.load_state(old)).unwrap();
    reset.engine(grs_core::Engine::reset);
    for host in [loaded, reset] {
        assert_eq!((host.affinity("Em", "Sam"), host.affinity("Di", "Em")), (0.0, 50.0));
        assert_eq!(saved(&host)["layers"]["social"]["characters"], json!({}));
    }
}

#[test]
fn a_damaged_section_is_refused_with_its_place_and_nothing_changes() {
    let host = eventful();
    let good = saved(&host);
    for (place, value, cause) in [
        (
            "/characters/Em/feelings/0/value",
            json!("101.0"),
            "for `Em`, `value` is not from -100 to 100",
        ),
        ("/characters/Bo/memories/0/belief", json!("inf"), "`belief` is not from 0 to 1"),
        ("/characters/Bo/memories/0/deed", json!("0"), "deed 0 is remembered"),
        ("/characters/Bo/judged", json!("2 1"), "characters.Bo.judged"),
        ("/latest_deed", json!("1"), "`latest_deed`"),
    ] {
        let mut damaged = good.clone();
        *damaged["layers"]["social"].pointer_mut(place).unwrap() = value;
        let error = host.engine(|engine| engine.load_state(damaged)).unwrap_err();
        assert!(matches!(&error, SaveError::Damaged { place, .. } if place == "layers.social"));
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert_eq!(saved(&host), good);
}

#[test]
fn edited_sheets_apply_at_once_and_what_was_earned_stays_even_while_they_are_away() {
    let host = eventful();
    let edited = sheets("A,,a,in.town=true,in,,")
        .replace("town,town,50", "town,town,10")
        .replace("kill,", "slay,");
    let em = enter(&host, "Em");
    host.engine(|engine| engine.unload("game")).unwrap();
    host.load("game", &edited);
    assert_eq!(
        (host.affinity("Cy", "Em"), host.affinity("Em", "Sam"), em.reply("a")),
        (10.0, -100.0, "in".into())
    );
    assert_eq!(host.meet("Em", "Cy"), 1, "the gift is told, and the deed with no row is not");
}

#[test]
fn a_later_database_changes_only_the_cells_that_it_fills_and_a_cycle_between_two_does_no_harm() {
    let host = town("");
    host.load("more", &format!("{RULES}\n== factions\nname,parents\nEm,\ntown,Em\nZed,Em\n== deeds\nname,reach\nhit,hive"));
    assert_eq!((host.affinity("Em", "Cy"), host.affinity("Zed", "Bo")), (50.0, 100.0));
    host.deed("hit Sam Cy", &[]);
    assert_eq!(["Cy", "Zed"].map(|it| host.affinity(it, "Sam")), [-40.0, -20.0]);
}
