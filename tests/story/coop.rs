//! Several players, each in a talk of their own.

use grs_story::{Choice, Settings, Story};

use crate::*;

const SHOP: &str = "== dialog\nnpc,node,criteria,say,option,reply,effects,flags,ends
    Em,start,,\"Yes, {from}?\",,,,,
    ,,,,Relic,Yours.,gain relics 1 {from},norepeat,\n,,,,Bun,Here.,gain buns 1 {from},,\n,,,,Bye,,,,yes
    Bob,start,,Hm.,,,,,\n,,,,Bye,,,,yes";

fn both_at(npcs: [&str; 2]) -> TestHost {
    let host = TestHost::new(SHOP);
    let party = Vec::from_iter(cast(&host, 2, &["Em", "Bob"]).iter().map(|it| it.id));
    host.begin_story(Settings {
        party,
        is_coop: true,
        waits_for_player: true,
        ..Settings::default()
    });
    for (npc, player) in npcs.into_iter().zip(PARTY) {
        host.story(|story| story.talk(&npc.into(), None, Some(&player.into()))).unwrap();
    }
    host
}

fn of<T>(host: &TestHost, player: &str, work: impl FnOnce(&Story) -> T) -> T {
    host.story(|story| work(&story.of(Some(&player.into())).unwrap()))
}

fn shown(host: &TestHost, player: &str) -> String {
    let texts = of(host, player, |it| {
        it.line().into_iter().chain(it.options().into_iter().map(|it| it.label))
    });
    Vec::from_iter(texts.map(|it| it.text.clone())).join(" | ")
}

#[test]
fn each_players_talk_goes_its_own_way_and_outlasts_a_save() {
    let host = both_at(["Em", "Bob"]);
    reload(&host);
    assert_eq!(
        [shown(&host, "Ann"), shown(&host, "Bo")],
        ["Yes, Ann? | Relic | Bun | Bye", "Hm. | Bye"]
    );
    assert!(of(&host, "Bo", |story| story.choose(Choice::At(1))).is_err());
    of(&host, "Bo", |story| story.choose(Choice::At(0))).unwrap();
    assert_eq!([shown(&host, "Ann"), shown(&host, "Bo")], ["Yes, Ann? | Relic | Bun | Bye", ""]);
    assert!(of(&host, "Bo", |story| story.choose(Choice::At(0)).is_err() && !story.end_talk()));
    assert!(host.talk("Bob").unwrap_err().contains("a talk with Em is going on"));
}

#[test]
fn two_players_may_talk_to_one_npc_and_only_the_first_gets_what_there_is_one_of() {
    let host = both_at(["Em", "Em"]);
    let label = of(&host, "Ann", |story| story.options()[0].label.clone());
    assert!(of(&host, "Bo", |story| story.choose(Choice::Labelled(label))).is_err());
    of(&host, "Bo", |story| story.choose(Choice::At(0))).unwrap();
    assert_eq!(shown(&host, "Bo"), "Yours. | Bun | Bye");
    assert!(of(&host, "Ann", |story| story.choose(Choice::At(0))).is_err());
    assert_eq!(shown(&host, "Ann"), "Yes, Ann? | Bun | Bye");
    assert_eq!(numbers(&["Ann", "Bo"].map(|it| host.with_id(it)), "relics"), [0, 1]);
}

#[test]
fn a_player_who_leaves_ends_only_their_own_talk() {
    let host = both_at(["Em", "Em"]);
    host.with_id("Ann").remove();
    host.present();
    assert_eq!(host.story(|story| story.listeners()), [host.with_id("Bo").id]);
    assert_eq!(shown(&host, "Bo"), "Yes, Bo? | Relic | Bun | Bye");
}
