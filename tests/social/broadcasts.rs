//! A broadcast replaces only what the deeds that it carries had moved.

use crate::{saved, town};

#[test]
fn small_news_leaves_an_older_grudge_and_counts_once() {
    let host = town("");
    host.deed("whisper Sam Cy", &[]);
    host.deed("gift Sam Em", &[]);
    assert_eq!(host.broadcast("Em", "town"), 1);
    assert_eq!(["town", "Em", "Cy"].map(|it| host.affinity(it, "Sam")), [10.0, 10.0, -30.0]);
    assert_eq!(
        host.why("Cy", "Sam").to_string(),
        "Cy feels -30 about Sam\n  0 to begin with\n  -40 for whisper by Sam to Cy, witnessed by Cy\n  \
         +10 for gift by Sam to Em, witnessed by Em, who told town, who told Cy"
    );
    let later = town("");
    later.engine(|engine| engine.load_state(saved(&host))).unwrap();
    later.meet("Cy", "Di");
    assert_eq!(["Cy", "Di"].map(|it| later.affinity(it, "Sam")), [-30.0, 0.0]);
}

#[test]
fn the_members_own_judgement_of_the_news_gives_way_to_the_factions() {
    let host = town("");
    host.deed("whisper Sam Bo", &[]);
    host.deed("gift Sam Em", &["Bo"]);
    assert_eq!(host.affinity("Bo", "Sam"), -20.0);
    host.broadcast("Em", "town");
    assert_eq!(host.affinity("Bo", "Sam"), -30.0);
}

#[test]
fn a_grudge_outlasts_a_broadcast_after_its_deed_is_forgotten() {
    let host = town("");
    host.deed("whisper Sam Cy", &[]);
    host.advance(2000.0);
    host.deed("gift Sam Em", &[]);
    host.broadcast("Em", "town");
    assert_eq!(host.affinity("Cy", "Sam"), -30.0);
}

#[test]
fn a_dislike_of_the_doers_gang_and_a_squads_grudge_stay_too() {
    let host = town(
        "== more factions\nname,parents\nwatch,town\nCap,watch\nPip,watch
        == more affinities\nfrom,to,value\nCy,gang,-30",
    );
    host.deed("whisper Sam Cap", &[]);
    host.broadcast("Cap", "watch");
    host.deed("gift Sam Em", &[]);
    host.broadcast("Em", "town");
    let views = ["town", "Cy", "watch", "Cap", "Pip"].map(|it| host.affinity(it, "Sam"));
    assert_eq!(views, [10.0, -20.0, -10.0, -10.0, -10.0]);
    // The squad's own judgement of the whisper gives way once the whole town has heard of it.
    host.broadcast("Pip", "town");
    let views = ["town", "Cy", "watch", "Pip"].map(|it| host.affinity(it, "Sam"));
    assert_eq!(views, [-10.0, -40.0, -10.0, -10.0]);
}

#[test]
fn older_blame_on_the_doers_faction_stays() {
    let host = town("== more affinities\nfrom,to,value\nCy,Di,20");
    host.deed("kill Al Di", &["Cy"]);
    host.deed("kill Sam Bo", &["Em"]);
    host.broadcast("Em", "town");
    assert_eq!(["town", "Cy"].map(|it| host.affinity(it, "gang")), [-25.0, -35.0]);
}
