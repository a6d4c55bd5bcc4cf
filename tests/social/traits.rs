//! What the judge's traits feel about the subject's is added to an affinity.

use grs_tests::{TestHost, all_places, compile};

use crate::{RULES, saved};

const FACTIONS: &str = "== factions\nname,parents,trait
    Guild,,\nThrifty,,yes\nLavish,,yes\nProud,,yes\nHumble,,yes
    Ada,Thrifty Guild,\nBen,Lavish Guild,\nCy,Guild,\nDi,Guild Thrifty Proud,\nEd,Guild Lavish Humble,
    == deeds\nname,impact,reach,blame\ngift,20,victim,\nkill,-100,victim,\ntheft,-20,victim,0.5";

fn guild(more: &str) -> TestHost {
    TestHost::new(&format!(
        "{RULES}\n{FACTIONS}\n== affinities\nfrom,to,value
        Guild,Guild,30\nThrifty,Lavish,-50\nProud,Humble,-90\n{more}"
    ))
}

#[test]
fn traits_add_to_the_affinity_whatever_the_order_of_the_parents() {
    let host = guild("");
    let pairs = [
        ("Ada", "Ben"),
        ("Ben", "Ada"),
        ("Ada", "Cy"),
        ("Di", "Ben"),
        ("Ada", "Lavish"),
        ("Thrifty", "Lavish"),
    ];
    assert_eq!(pairs.map(|(a, b)| host.affinity(a, b)), [-20.0, 30.0, 30.0, -20.0, -50.0, -50.0]);
    assert_eq!(guild("Ada,Ben,80").affinity("Ada", "Ben"), 30.0);
}

#[test]
fn why_shows_each_part_and_they_add_up() {
    let host = guild("");
    assert_eq!(
        host.why("Di", "Ed").to_string(),
        "Di feels -100 about Ed
  Di is in Guild, Ed is in Guild, and this is what Guild feels about Guild.
  +30 from the affinities sheet
  -50 as Di is Thrifty and Ed is Lavish
  -90 as Di is Proud and Ed is Humble
  +10 since an affinity stays between -100 and 100"
    );
    for deed in ["gift Ben Ada", "kill Ben Ada", "gift Ben Ada"] {
        host.deed(deed, &[]);
        let why = host.why("Ada", "Ben");
        assert_eq!(why.parts().iter().map(|it| it.0).sum::<f64>(), why.affinity, "{why}");
    }
}

#[test]
fn an_earned_feeling_counts_traits_once_and_follows_them_through_a_save() {
    let host = guild("");
    host.deed("gift Ben Ada", &[]);
    assert_eq!(host.affinity("Ada", "Ben"), 0.0);
    let later = guild("");
    later.engine(|engine| engine.load_state(saved(&host))).unwrap();
    assert_eq!(later.affinity("Ada", "Ben"), 0.0);
    later.engine(|it| grs_social::leave(it, &"Ben".into(), &"Lavish".into())).unwrap();
    assert_eq!(later.affinity("Ada", "Ben"), 50.0);
}

#[test]
fn the_game_can_set_any_affinity_whatever_the_traits() {
    let host = guild("");
    host.engine(|it| grs_social::set_affinity(it, &"Di".into(), &"Ed".into(), 100.0)).unwrap();
    host.engine(|it| it.load_state(it.save_state().unwrap())).unwrap();
    let why = host.why("Di", "Ed");
    assert_eq!((why.affinity, why.start, why.rest), (100.0, 240.0, 0.0));
}

#[test]
fn blame_and_broadcasts_go_to_factions_and_not_to_traits() {
    let host = guild("");
    host.deed("theft Ben Ada", &[]);
    assert_eq!(["Guild", "Lavish"].map(|it| host.affinity("Ada", it)), [20.0, -50.0]);
    host.broadcast("Ada", "Guild");
    assert_eq!(["Guild", "Cy", "Ada"].map(|it| host.affinity(it, "Ben")), [24.0, 24.0, -26.0]);
    let refused = host.engine(|it| grs_social::broadcast(it, &"Ada".into(), &"Thrifty".into()));
    assert!(refused.unwrap_err().contains("is a trait"));
}

#[test]
fn a_row_between_a_trait_and_a_faction_is_reported() {
    let sheets = format!(
        "{RULES}\n{FACTIONS}\n== affinities\nfrom,to,value\nCy,Lavish,-5\nProud,Guild,5\nProud,Proud,5"
    );
    let mut places = all_places(&compile(&sheets));
    places.retain(|it| it.contains("affinities"));
    assert_eq!(places, ["suspect-cell affinities.csv:B2", "suspect-cell affinities.csv:B3"]);
}
