//! The society in a save as bytes.

use std::ops::Range;

use grs_core::{SaveError, Value};
use grs_social::Settings;
use grs_tests::TestHost;
use grs_tests::parsers::with_checksum;
use serde_json::{Value as Json, json};

use crate::{RULES, configure, enter, saved, town};

/// These hold one state, in which every field is used and has unusual values too.
const JSON: &str = include_str!("../godot_project/frozen/v2/social/save.json");
const VERSION_1: &[u8] = include_bytes!("../godot_project/frozen/v2/social/earlier.save");
const VERSION_2: &[u8] = include_bytes!("../godot_project/frozen/v2/social/game.save");

fn frozen_state() -> Json {
    JSON.parse().unwrap()
}

/// Returns where the society is. Its length follows the signature, the version and the layer's name.
fn society_in(bytes: &[u8]) -> Range<usize> {
    assert_eq!(&bytes[16..22], b"social");
    26..26 + u32::from_le_bytes(bytes[22..26].try_into().unwrap()) as usize
}

/// Returns the frozen save with other bytes for its society, and a checksum that fits.
fn forged(society: &[u8]) -> Vec<u8> {
    let rest = &VERSION_2[society_in(VERSION_2).end..VERSION_2.len() - 4];
    let length = (society.len() as u32).to_le_bytes();
    with_checksum(&[&VERSION_2[..22], &length, society, rest].concat())
}

#[test]
fn bytes_of_every_version_load_whole() {
    for bytes in [VERSION_1, VERSION_2] {
        let host = TestHost::new(RULES);
        assert_eq!(host.load_bytes(bytes), Ok(()));
        assert_eq!(saved(&host), frozen_state());
    }
}

#[test]
fn the_same_society_is_still_written_as_version_2_wrote_it() {
    let host = TestHost::new(RULES);
    host.engine(|engine| engine.load_state(frozen_state())).unwrap();
    let bytes = host.save_bytes();
    assert_eq!(bytes[..society_in(&bytes).end], VERSION_2[..society_in(VERSION_2).end]);
}

#[test]
fn bytes_of_a_later_version_ask_for_an_update() {
    let mut bytes = VERSION_2[..VERSION_2.len() - 4].to_vec();
    bytes[8] = 3;
    let error = town("").load_bytes(&with_checksum(&bytes)).unwrap_err();
    assert_eq!(error.to_string(), "it has version 3, and this GRS reads up to 2. Update GRS");
}

#[test]
fn any_number_comes_back_exactly() {
    let host = TestHost::new(RULES);
    let edges = [134.217_726, 134.217_727, 134.217_728, 134.217_729, 268.435_456, 1e9];
    for number in edges.into_iter().chain([0.0, 5e-7, 1e-6, 0.1 + 0.2, f64::MIN_POSITIVE]) {
        for (number, since) in [(number, u64::MAX), (-number, (1 << 28) + 1)] {
            let mut state = frozen_state();
            let feeling = &mut state["layers"]["social"]["characters"]["Zoë"]["feelings"][1];
            feeling["start"] = json!(format!("{number:?}"));
            feeling["since"] = json!(since.to_string());
            host.engine(|engine| engine.load_state(state.clone())).unwrap();
            host.load_bytes(&host.save_bytes()).unwrap();
            assert_eq!(saved(&host), state);
        }
    }
}

#[test]
fn a_forged_society_is_refused_with_its_place_or_can_be_played_and_saved() {
    let (host, good) = (town(""), &VERSION_2[society_in(VERSION_2)]);
    let is_refused = |society: &[u8]| {
        let before = saved(&host);
        let Err(error) = host.load_bytes(&forged(society)) else { return false };
        assert!(matches!(&error, SaveError::Damaged { place, .. } if place == "layers.social"));
        assert_eq!(saved(&host), before);
        true
    };
    assert!((0..good.len()).all(|length| is_refused(&good[..length])));
    assert!(is_refused(&[good, &[0]].concat()));
    for bit in 0..good.len() * 8 {
        let mut society = good.to_vec();
        society[bit / 8] ^= 1 << (bit % 8);
        if !is_refused(&society) {
            host.deed("hit Sam Em", &["Bo"]);
            host.meet("Em", "Cy");
            host.broadcast("Em", "town");
            let state = saved(&host);
            host.load_bytes(&host.save_bytes()).unwrap();
            assert_eq!(saved(&host), state, "bit {bit}");
        }
    }
}

#[test]
fn a_copy_for_a_save_keeps_its_moment_while_the_game_goes_on() {
    let host = town("");
    host.deed("hit Sam Em", &["Bo"]);
    let (before, copy) = (host.save_bytes(), host.engine(|it| it.copy_for_save()).unwrap());
    host.deed("kill Sam Bo", &["Em"]);
    host.engine(|engine| engine.forget(&"Sam".into()));
    assert_ne!(host.save_bytes(), before);
    assert_eq!(copy.into_packed().unwrap().to_bytes(), before);
}

#[test]
fn the_order_in_which_actors_came_and_facts_were_set_does_not_show() {
    let bytes = |order: [&str; 3]| {
        let host = town("");
        for name in order {
            let facts =
                order.map(|it| (format!("has_heard_of_{it}").as_str().into(), Value::Int(1)));
            enter(&host, name).knowing(facts.to_vec());
        }
        ["Xi", "Yu", "Zo"]
            .into_iter()
            .for_each(|doer| _ = host.deed(&format!("hit {doer} Em"), &[]));
        host.save_bytes()
    };
    assert_eq!(bytes(["Xi", "Yu", "Zo"]), bytes(["Zo", "Xi", "Yu"]));
}

#[test]
fn a_backstory_that_was_too_slight_to_remember_leaves_nothing_once_the_sheets_drop_it() {
    let sheets = |knows: &str| {
        format!(
            "{RULES}\n== factions\nname,parents,knows\nEm,,{knows}\nSam,,
            == deeds\nname,impact\nkill,-100\npoke,-5"
        )
    };
    let host = TestHost::new(&sheets(""));
    configure(&host, Settings { most_deeds: 1, ..Settings::default() });
    enter(&host, "Em");
    host.load("game", &sheets("kill Sam Em; poke Sam Em"));
    assert_eq!(saved(&host)["layers"]["social"]["characters"]["Em"]["unremembered"][0], "2");
    host.load("game", &sheets(""));
    assert_eq!(saved(&host)["layers"]["social"]["deeds"], json!({}));
    assert_eq!(host.load_bytes(&host.save_bytes()), Ok(()));
}
