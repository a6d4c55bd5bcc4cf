//! Characters who meet by themselves.

use grs_core::Time;
use grs_core::layer::{Cell, Grid, Talker};
use grs_social::Settings;
use grs_tests::TestHost;

use crate::{NOTHING, configure, enter, saved, town};

const GREETS: &str = "Hi,,meet,,{who}>{from},,";

fn meet_within(host: &TestHost, meet_radius: f64, cooldown: f64) {
    let meet_cooldown = Time::from_seconds(cooldown).unwrap();
    configure(host, Settings { meet_radius, meet_cooldown, ..Settings::default() });
}

fn greetings(host: &TestHost, seconds: f64) -> Vec<String> {
    host.advance(seconds);
    let mut heard = host.heard();
    heard.sort();
    heard
}

#[test]
fn nobody_meets_until_there_is_a_radius_and_then_only_within_it() {
    let host = town(GREETS);
    let [.., cy] = [("Em", -1.0), ("Bo", 1.0), ("Cy", 3.1)].map(|(it, x)| enter(&host, it).at(x));
    enter(&host, "Di");
    assert_eq!(greetings(&host, 10.0), NOTHING);
    meet_within(&host, 2.0, 60.0);
    assert_eq!(greetings(&host, 10.0), ["Bo>Em", "Em>Bo"]);
    cy.at(3.0);
    assert_eq!(greetings(&host, 0.3), ["Bo>Cy", "Cy>Bo"]);
    meet_within(&host, 0.0, 60.0);
    assert_eq!(greetings(&host, 100.0), NOTHING);
}

#[test]
fn each_pair_meets_once_in_a_cooldown_which_a_save_keeps() {
    let scene = || {
        let host = town(GREETS);
        meet_within(&host, 2.0, 60.0);
        ["Em", "Bo", "Cy"].into_iter().for_each(|it| _ = enter(&host, it).at(0.0));
        host
    };
    let (host, later) = (scene(), scene());
    assert_eq!(greetings(&host, 30.0), ["Bo>Cy", "Bo>Em", "Cy>Bo", "Cy>Em", "Em>Bo", "Em>Cy"]);
    later.engine(|engine| engine.load_state(saved(&host))).unwrap();
    assert_eq!(greetings(&later, 29.0), NOTHING);
    assert_eq!(greetings(&later, 20.0).len(), 6);
}

#[test]
fn the_games_own_meeting_starts_the_cooldown_too() {
    let host = town(GREETS);
    meet_within(&host, 2.0, 60.0);
    ["Em", "Bo"].into_iter().for_each(|it| _ = enter(&host, it).at(0.0));
    host.meet("Em", "Bo");
    assert_eq!(greetings(&host, 59.0).len(), 2);
}

#[test]
fn one_who_is_paused_or_in_a_talk_meets_nobody() {
    let host = town(GREETS);
    meet_within(&host, 2.0, 60.0);
    let [em, bo, cy] = ["Em", "Bo", "Cy"].map(|it| enter(&host, it).at(0.0));
    cy.set_paused(true);
    host.engine(|it| {
        it.set_talkers(vec![Talker { actor: bo.id, is_speaker: false, partner: em.id }])
    });
    assert_eq!(greetings(&host, 10.0), NOTHING);
    host.engine(|engine| engine.set_talkers(Vec::new()));
    assert_eq!(greetings(&host, 1.0), ["Bo>Em", "Em>Bo"]);
}

#[test]
fn news_passes_along_a_street_with_no_script() {
    let host = town("");
    for (it, x) in [("Em", 0.0), ("Bo", 2.0), ("Cy", 4.0), ("Di", 6.0)] {
        enter(&host, it).at(x);
    }
    meet_within(&host, 2.0, 10.0);
    host.deed("whisper Sam Em", &[]);
    host.advance(30.0);
    assert_eq!(
        host.why("Di", "Sam").causes[0].route(&"Di".into()),
        "witnessed by Em, who told Bo, who told Cy, who told Di"
    );
}

#[test]
fn a_crowd_on_one_spot_all_hear_and_no_round_holds_many_meetings() {
    let people: String = (0..400).map(|number| format!("\np{number},fans")).collect();
    let host = town(&format!(
        "{GREETS}\n== more factions\nname,parents\nfans,{people}\n== more affinities\nfrom,to,value\nfans,fans,100"
    ));
    (0..400).for_each(|number| _ = enter(&host, &format!("p{number}")).at(0.0));
    meet_within(&host, 2.0, 60.0);
    host.deed("whisper Sam p0", &[]);
    let most = (0..480).map(|_| greetings(&host, 0.25).len()).max();
    assert!(most <= Some(2 * (8 + 400 / 16)), "{most:?}");
    assert!((0..400).all(|number| host.affinity(&format!("p{number}"), "Sam") == -40.0));
}

#[test]
fn the_grid_finds_exactly_those_in_a_cell_in_the_order_that_they_were_given() {
    let lines = [i64::MIN, -64, -1, 0, 1, 2, 64, 128, i64::MAX];
    let cell = |it: usize| Cell { is_flat: it < 81, x: lines[it % 9], y: lines[it / 9 % 9] };
    for count in [0, 1, 2, 7, 60, 500] {
        let cells = Vec::from_iter((0..count).map(|it| cell(it * it % 162)));
        let grid = Grid::new(&cells);
        for wanted in (0..162).map(cell) {
            let found = grid.get(wanted).iter().map(|it| it.1 as usize);
            assert!(found.eq((0..count).filter(|&it| cells[it] == wanted)));
        }
    }
}
