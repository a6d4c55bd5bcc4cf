//! Gossip, broadcasts and backstory.

use grs_social::{Change, Settings};

use crate::{configure, judged, judges, town};

#[test]
fn both_must_like_each_other_and_both_tell() {
    let host = town("");
    host.deed("hit Sam Em", &[]);
    host.deed("hit Al Cy", &[]);
    host.engine(|it| grs_social::set_affinity(it, &"Cy".into(), &"Em".into(), 0.0)).unwrap();
    assert_eq!((host.meet("Em", "Cy"), host.meet("Cy", "Em"), host.meet("Em", "Em")), (0, 0, 0));
    host.meet("Em", "Bo");
    host.changes.take();
    assert_eq!(host.meet("Bo", "Cy"), 2);
    let told: Vec<_> = host.changes.take().iter().map(Change::to_string).collect();
    assert_eq!(
        told,
        [
            "Cy judges hit by Sam to Em: 0.",
            "Bo has told Cy of a deed.",
            "Bo judges hit by Al to Cy: -10.",
            "Bo now feels -10 about Al.",
            "Cy has told Bo of a deed.",
        ]
    );
}

#[test]
fn belief_wanes_with_each_telling_and_an_old_deed_is_not_told() {
    let host = town("");
    host.deed("hit Sam Em", &[]);
    host.deed("gift Al Em", &[]);
    host.advance(60.0);
    judged(&host);
    for (teller, listener) in [("Em", "Bo"), ("Bo", "Cy"), ("Cy", "Di"), ("Di", "Em"), ("Bo", "Di")]
    {
        host.meet(teller, listener);
    }
    assert_eq!(judged(&host), [("Bo".into(), -40.0), ("Cy".into(), -10.0), ("Di".into(), -5.0)]);
    assert_eq!(host.why("Di", "Sam").causes[0].belief, 0.25);
}

#[test]
fn nobody_is_told_of_their_own_deed() {
    let host = town("");
    host.deed("gift Bo Em", &[]);
    assert_eq!(host.meet("Em", "Bo"), 0);
}

#[test]
fn a_long_line_of_tellers_keeps_its_witness_and_its_end() {
    let people: String = (0..12).map(|number| format!("\np{number},fans")).collect();
    let host = town(&format!(
        "== more factions\nname,parents\nfans,{people}\n== more affinities\nfrom,to,value\nfans,fans,100"
    ));
    host.deed("hit Sam p0", &[]);
    (0..11).for_each(|it| _ = host.meet(&format!("p{it}"), &format!("p{}", it + 1)));
    let route = host.why("p11", "Sam").causes[0].route(&"p11".into());
    assert!(route.starts_with("witnessed by p0, who told 3 more in turn, who told p4,"), "{route}");
}

#[test]
fn a_grudge_a_row_and_the_games_own_hand_all_outlast_a_broadcast() {
    let host = town("== more affinities\nfrom,to,value\nCy,Sam,30");
    host.deed("kill Sam Bo", &[]);
    host.engine(|it| grs_social::move_affinity(it, &"Di".into(), &"Sam".into(), 5.0)).unwrap();
    host.deed("hit Sam Di", &["Em", "Bo", "Cy"]);
    assert_eq!(host.broadcast("Em", "town"), 1);
    let views = ["town", "Em", "Bo", "Cy", "Di"].map(|it| host.affinity(it, "Sam"));
    assert_eq!(views, [-20.0, -20.0, -100.0, 10.0, -35.0]);
    assert_eq!(["Em", "Bo", "Cy"].map(|it| host.memories(it)), [0, 2, 1]);
    assert_eq!(
        host.why("Em", "Sam").to_string(),
        "Em feels -20 about Sam\n  Em is in town, and this is what town feels about Sam.\n  0 to begin with\n  \
         -20 for hit by Sam to Di, witnessed by Em, who told town"
    );
}

#[test]
fn what_a_faction_has_taken_up_is_no_news_to_its_members_and_they_can_tell_outsiders() {
    let host = town("== more affinities\nfrom,to,value\nCy,Al,50\nAl,Cy,50\n,Em,100");
    host.deed("hit Sam Em", &["Bo"]);
    configure(&host, Settings { grudge: 40.0, ..Settings::default() });
    host.broadcast("Bo", "town");
    assert_eq!(
        (host.memories("Bo"), host.meet("Bo", "Cy"), host.broadcast("Em", "town")),
        (1, 0, 0)
    );
    assert_eq!(host.meet("Cy", "Al"), 1);
    assert_eq!(
        host.why("Al", "Sam").causes[0].route(&"Al".into()),
        "witnessed by Bo, who told town, who told Cy, who told Al"
    );
    judged(&host);
    host.deed("hit Sam Em", &["Di"]);
    assert_eq!(judged(&host), [("Em".into(), -20.0), ("Di".into(), -10.0)]);
}

#[test]
fn a_faction_that_shrugs_leaves_its_members_their_own_views() {
    let host = town("== more affinities\nfrom,to,value\ntown,Em,0");
    host.deed("hit Sam Em", &[]);
    assert_eq!(host.broadcast("Em", "town"), 1);
    assert_eq!((host.affinity("Em", "Sam"), host.meet("Em", "Bo")), (-40.0, 1));
}

#[test]
fn a_broadcast_hands_blame_to_the_faction_too() {
    let host = town("== more affinities\nfrom,to,value\nCy,Bo,20");
    host.deed("kill Sam Bo", &["Cy"]);
    assert_eq!(host.affinity("Cy", "gang"), -10.0);
    host.broadcast("Cy", "town");
    assert_eq!(["Sam", "gang"].map(|it| host.affinity("Cy", it)), [-50.0, -25.0]);
}

#[test]
fn a_backstory_is_judged_quietly_never_fades_and_is_one_deed_to_all_who_know_it() {
    let more = "== old factions\nname,parents,knows\nTom,town,hit Sam Em; gift Al Tom\nUma,town,hit Sam Em";
    let host = town(more);
    assert_eq!((judges(&host).len(), host.emotion("Tom")), (0, [0.0; 3]));
    assert_eq!(["Sam", "Al"].map(|it| host.affinity("Tom", it)), [-20.0, 20.0]);
    host.advance(1e6);
    host.load("game", &crate::sheets(more));
    assert_eq!((host.meet("Tom", "Uma"), host.affinity("Uma", "Sam")), (1, -20.0));
    assert!(host.why("Uma", "Al").to_string().ends_with("long known to Tom, who told Uma"));
    host.engine(grs_core::Engine::reset);
    assert_eq!((host.affinity("Uma", "Al"), host.affinity("Uma", "Sam")), (0.0, -20.0));
}

#[test]
fn one_who_has_judged_very_many_deeds_takes_the_oldest_for_old_news() {
    let host = town("");
    host.deed("hit Sam Em", &["Bo"]);
    (0..600).for_each(|_| _ = host.deed("hit Al Bo", &[]));
    judged(&host);
    host.meet("Em", "Bo");
    assert!(!judges(&host).contains(&"Bo".to_owned()));
    let kept = crate::saved(&host)["layers"]["social"]["characters"]["Bo"]["judged"].to_string();
    assert!((200..=256).contains(&kept.split(' ').count()), "{kept}");
}

#[test]
fn a_member_who_does_not_take_on_the_factions_view_keeps_the_deed_or_can_still_hear_of_it() {
    let host = town(
        "== more factions\nname,parents\nwatch,town\nCap,watch\n== more affinities\nfrom,to,value\nwatch,Sam,10\nCy,Sam,10",
    );
    host.deed("hit Sam Em", &["Cap"]);
    host.broadcast("Em", "town");
    assert_eq!((host.affinity("Cap", "Sam"), host.memories("Cap")), (-10.0, 1));
    assert_eq!((host.affinity("Cy", "Sam"), host.meet("Di", "Cy")), (10.0, 1));
    assert_eq!((host.affinity("Cy", "Sam"), host.meet("Em", "Cy")), (0.0, 0));
}

#[test]
fn a_deed_that_is_in_a_feelings_start_does_not_count_again_after_leaving_the_faction() {
    let host = town("");
    host.deed("hit Sam Cy", &[]);
    host.broadcast("Cy", "town");
    host.deed("whisper Sam Em", &[]);
    host.engine(|it| grs_social::leave(it, &"Em".into(), &"town".into())).unwrap();
    host.meet("Em", "Bo");
    assert_eq!(host.affinity("Em", "Sam"), -60.0);
}

#[test]
fn a_backstory_is_each_knowers_own_and_follows_the_sheets_until_something_happens() {
    let with = |knows| {
        format!(
            "== old factions\nname,parents,knows\nclan,,hit Sam Tom\nTom,clan,{knows}\n== old affinities\nfrom,to,value\nclan,clan,50"
        )
    };
    let host = town(&with("hit Sam Tom"));
    assert_eq!(["clan", "Tom"].map(|it| host.affinity(it, "Sam")), [-20.0, -40.0]);
    host.load("game", &crate::sheets(&with("gift Sam Tom")));
    assert_eq!(host.affinity("Tom", "Sam"), 20.0);
    host.deed("hit Al Em", &[]);
    host.load("game", &crate::sheets(&with("")));
    assert_eq!(host.affinity("Tom", "Sam"), 20.0);
}
