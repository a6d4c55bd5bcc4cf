use grs_core::ActorProfile;
use grs_story::Settings;
use grs_tests::TestHost;

use crate::*;

const INN: &str = "name,who,concept,criteria,response,effects,delay,then
    Dying,Old Tom,stab,,I die.,fate stabbed,2,\nCurse,Ann,curse,,,fate cursed nobody {victim},,
    Call,Ann,call,,Anyone?,,0,any answer\nAnswer,,answer,,{who} here.,,0,
    Mourn,Ann,mourn,fate.Old_Tom=“stabbed”,Poor Tom.,,,\nPay,Ann,pay,,,share xp 10,,
    == actors\nname,carries\nOld Tom,\nGuard,coin\n== items\nid,name\ncoin,Coin";

fn kill(host: &TestHost, npc: &str) {
    host.story(|story| story.kill(&npc.into(), &"slain".into(), true)).unwrap();
}

#[test]
fn one_who_dies_in_a_bark_finishes_it_and_then_leaves_every_lookup() {
    let host = TestHost::new(INN);
    let (ann, tom) = (cast(&host, 1, &[])[0].at(0.0), enter(&host, "Old Tom").at(4.0));
    assert!(tom.send("stab"));
    assert_eq!((ann.reply("mourn"), host.told()), ("Poor Tom.".into(), Vec::new()));
    refused(&host, "Old Tom has not fallen yet.", |story| story.open(&"Old Tom".into()));
    host.advance(2.0);
    assert_eq!(host.told(), ["fate Old Tom stabbed", "remove Old Tom", "body Old Tom at 4,0"]);
    ann.send("call");
    host.advance(5.0);
    assert!(!host.heard().contains(&"Old Tom here.".into()) && !tom.send("answer"));
    refused(&host, "Old Tom is dead already (stabbed).", |it| {
        it.kill(&tom.id.into(), &"again".into(), true)
    });
}

#[test]
fn one_who_is_away_can_die_and_is_removed_on_arriving() {
    let host = TestHost::new(INN);
    cast(&host, 1, &[])[0].send_with("curse", grs_tests::facts! { victim: "Old Tom" });
    assert_eq!(host.told(), ["fate Old Tom cursed"]);
    let tom = enter(&host, "Old Tom");
    assert!(!tom.send("answer"));
    host.present();
    assert_eq!(host.told(), ["remove Old Tom"]);
}

#[test]
fn namesakes_with_ids_of_their_own_die_and_are_searched_apart() {
    let host = TestHost::new(INN);
    for id in ["gate", "wall"] {
        host.actor_with(ActorProfile {
            memory_id: Some(id.into()),
            ..ActorProfile::named("Guard")
        });
    }
    cast(&host, 1, &[]);
    kill(&host, "gate");
    assert_eq!((how_died(&host, "wall"), host.take("gate", "coin")), (None, Ok(())));
    refused(&host, "Guard is alive, and cannot be searched.", |story| story.open(&"wall".into()));
    kill(&host, "wall");
    assert_eq!([host.contents("gate"), host.contents("wall")], ["", "coin:1"]);
}

#[test]
fn a_body_lies_only_in_the_place_where_it_fell() {
    let host = TestHost::new(INN);
    let visit = |place: &str| {
        host.begin_story(Settings { place: Some(place.into()), ..Settings::default() });
        host.told()
    };
    let guard = enter(&host, "Guard").at(7.0);
    visit("inn");
    kill(&host, "Guard");
    guard.remove();
    host.told();
    assert_eq!(visit("road"), NOTHING);
    assert_eq!(visit("inn"), ["remove Guard", "body Guard at 7,0"]);
}

#[test]
fn the_dead_get_no_share_and_the_remainder_goes_in_order() {
    let host = TestHost::new(INN);
    let party = cast(&host, 4, &[]);
    kill(&host, "Bo");
    party[0].send("pay");
    assert_eq!(numbers(&party, "xp"), [4, 0, 3, 3]);
}

#[test]
fn a_save_from_before_the_layer_has_everyone_alive() {
    let before = TestHost::new("name,concept,applyworld\nA,a,seen:1");
    enter(&before, "Guard").send("a");
    let save = saved(&before);
    assert!(save["layers"]["story"].is_null());

    let host = TestHost::new(INN);
    cast(&host, 1, &["Guard"]);
    kill(&host, "Guard");
    host.take("Guard", "coin").unwrap();
    host.told();
    load(&host, &save);
    assert_eq!((host.told(), is_in_play(&host, "Guard")), (vec!["restore Guard".into()], true));
    assert_eq!([host.items(), host.contents("Guard")], ["", "coin:1"]);
}

#[test]
fn the_dead_stop_gossiping() {
    let town = "== factions\nname,parents\ntown,\nAnn,town\nGuard,town\nSam,
        == affinities\nfrom,to,value\ntown,town,80\n== deeds\nname,impact\nhit,-40";
    let host = TestHost::new(&format!("{INN}\n{town}"));
    cast(&host, 1, &["Guard"]);
    kill(&host, "Guard");
    assert_eq!(host.deed("hit Sam Ann", &[]), 1);
    let met = host.runtime.direct(&host, |it| grs_social::meet(it, &"Ann".into(), &"Guard".into()));
    assert_eq!((met.unwrap().unwrap_or_default(), host.memories("Guard")), (0, 0));
}

#[test]
fn a_name_in_an_effect_means_the_speaker_before_its_namesakes() {
    let host = TestHost::new("name,who,concept,effects\nA,Guard,fall,fate slain Guard");
    let guards = ["gate", "wall"].map(|id| {
        host.actor_with(ActorProfile { memory_id: Some(id.into()), ..ActorProfile::named("Guard") })
    });
    guards[1].send("fall");
    assert_eq!([how_died(&host, "gate"), how_died(&host, "wall")], [None, Some("slain".into())]);
}
