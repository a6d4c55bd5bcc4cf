//! Which offer wins.

use crate::*;

const RULES: &str = "== rules\nname,concept,criteria,response,applyactor";

fn goal_among(more: &str, objects: &[(&str, &str, f64)]) -> (String, String) {
    let host = room(more);
    let ann = host.performer("Ann", true).knowing(facts! { tired: true });
    objects.iter().for_each(|&(name, offers, x)| _ = host.object(name, offers, x));
    host.play(1.0);
    (ann.doing(), ann.report().why)
}

#[test]
fn of_equal_offers_the_nearest_within_the_radius_wins() {
    let (doing, why) = goal_among("", &[("far", "sit", 5.0), ("near", "sit", -2.0)]);
    assert_eq!(
        (&*doing, &*why),
        ("sit at near: move", "It was the nearest of its equals: only its basic rule matches.")
    );
    assert_eq!(goal_among("", &[("far", "sit", TestHost::RADIUS + 0.1)]).0, "idle");
}

#[test]
fn a_writers_rule_beats_every_basic_one_however_specific() {
    let more = format!(
        "rest,tired=true distance<9 who=Ann,hold,,,,,,\n{RULES}\nThrone,decide,object=throne,,"
    );
    let (doing, why) = goal_among(&more, &[("bed", "rest", 1.0), ("throne", "sit", 8.0)]);
    assert_eq!(
        (&*doing, &*why),
        ("sit at throne: move", "It ranked highest: the rule Throne matches, with score 2.")
    );
}

#[test]
fn no_rule_can_favour_a_behaviour_whose_own_criteria_fail() {
    let more = format!("rest,tired=false,hold,,,,,,\n{RULES}\nNap,decide,offer=rest,,");
    assert_eq!(goal_among(&more, &[("bed", "rest", 1.0)]).0, "idle");
}

#[test]
fn a_rule_without_a_concept_neither_decides_nor_idles() {
    let host = room(&format!("{RULES}\nAny,,who=Ann,Eh?,"));
    let ann = host.actor("Ann").performing(Settings::default());
    host.object("chair", "sit", 1.0);
    host.play(30.0);
    assert_eq!((ann.doing(), host.heard()), ("sit at chair: hold".into(), vec![]));
}

#[test]
fn only_the_winning_rule_fires() {
    let host = room(&format!(
        "{RULES}\nAny,decide,offer=sit,A {{object}}.,looked:++1\nSoft,decide,offer=sit object.soft=true,Ah: the {{object}}.,chose:++1"
    ));
    let ann = host.performer("Ann", true);
    host.object("stool", "sit", 1.0);
    host.object("sofa", "sit", 4.0).knowing(facts! { soft: true });
    host.play(10.0);
    assert_eq!(
        (host.heard(), number(ann, "looked"), number(ann, "chose")),
        (vec!["Ah: the sofa.".into()], 0, 1)
    );
}

#[test]
fn equal_behaviours_are_drawn_evenly_however_many_objects_offer_each() {
    let host = room("nod,,anim,nod,,,,nowait,\nbow,,anim,bow,,,,nowait,");
    host.performer("Ann", true);
    host.object("king", "bow", 9.0);
    (0..9).for_each(|x| _ = host.object("guest", "nod", x.into()));
    host.play(400.0);
    let bows = host.acts().iter().filter(|it| it.ends_with("anim bow")).count();
    assert!((160..240).contains(&bows), "{bows}");
}

#[test]
fn a_streak_counts_the_same_goal_in_a_row() {
    let host = room("nod,streak<2,anim,nod,,,,nowait,");
    let ann = host.performer("Ann", true);
    host.object("guest", "nod", 1.0);
    let nods =
        || (host.play(20.0), host.acts().iter().filter(|it| it.ends_with("nod done")).count()).1;
    assert_eq!(nods(), 2);
    ann.set_goal("wave");
    assert_eq!(nods(), 2);
}

#[test]
fn any_rule_sees_the_speakers_goal() {
    let host = room(&format!("{RULES}\nUp,hi,,Hello,\nDown,hi,goal=sit,I'll stay put,"));
    let (ann, _) = seated(&host);
    assert_eq!(ann.reply("hi"), "I'll stay put");
    ann.stop_acting();
    host.play(2.0);
    assert_eq!(ann.reply("hi"), "Hello");
}

#[test]
fn slots_limit_the_users_and_none_means_any_number() {
    for (slots, seated) in [(1, 1), (3, 3), (0, 5)] {
        let host = room("");
        let bench = host.object("bench", "", 1.0).offering("sit", slots);
        let all = ["A", "B", "C", "D", "E"].map(|name| host.performer(name, true));
        host.play(5.0);
        let mut places = Vec::from_iter(all.iter().filter_map(|it| it.report().cue?.slot));
        places.sort_unstable();
        assert_eq!((bench.users().len(), places), (seated, Vec::from_iter(0..seated)));
    }
}

#[test]
fn a_character_offers_to_others_and_only_while_it_is_in_play() {
    let host = room("chat,,hold,,,,wave,,");
    let bo = host.performer("Bo", true).offering("chat", 1);
    let ann = host.performer("Ann", true);
    host.play(2.0);
    assert_eq!([ann.doing(), bo.doing()], ["chat at Bo: hold", "idle"]);
    host.runtime.set_profile(
        &host,
        bo.id,
        ActorProfile { is_disabled: true, ..ActorProfile::named("Bo") },
        true,
    );
    host.play(5.0);
    assert_eq!((ann.doing(), bo.users()), ("idle".into(), vec![]));
}

#[test]
fn a_better_offer_does_not_replace_a_goal() {
    let host = room(&format!("{RULES}\nThrone,decide,object=throne,,"));
    let (ann, _) = (host.performer("Ann", true), host.object("stool", "sit", 1.0));
    host.play(1.0);
    host.object("throne", "sit", 2.0);
    host.play(20.0);
    assert_eq!(ann.doing(), "sit at stool: hold");
}

#[test]
fn a_crowds_decisions_are_spread_over_the_interval() {
    let host = room("");
    host.object("lawn", "", 1.0).offering("sit", 0);
    (0..200).for_each(|it| _ = host.performer(&format!("P{it}"), true));
    let goals = Vec::from_iter((0..11).map(|_| (host.play(0.1), host.acts().len() / 2).1));
    assert!(goals.iter().sum::<usize>() == 200 && goals.iter().all(|&it| it < 40), "{goals:?}");
}

#[test]
fn the_games_goal_is_refused_with_no_change_if_it_cannot_be_had() {
    let host = room("");
    let (ann, chair) = seated(&host);
    let (bo, gone) = (host.performer("Bo", false), host.object("gone", "sit", 50.0));
    gone.remove();
    assert_eq!(bo.try_goal("sit", Some(Mark::Thing(chair.id))), Ok(false));
    assert_eq!(bo.try_goal("sit", None), Ok(false));
    assert_eq!(
        ann.try_goal("sit", Some(Mark::Thing(gone.id))),
        Err("the object is disabled, or is not in the scene.".into())
    );
    assert_eq!(
        ann.try_goal("wvae", None),
        Err("no loaded sheet has the behaviour `wvae`. Did you mean `wave`?".into())
    );
    assert_eq!(host.acts(), NOTHING);
}

#[test]
fn an_unknown_offer_is_reported_and_the_rest_are_weighed() {
    let host = room("");
    let (ann, _) = (host.performer("Ann", true), host.object("chair", "sitt sit", 1.0));
    host.play(1.0);
    assert_eq!(ann.doing(), "sit at chair: move");
    assert_eq!(
        host.problems.take(),
        ["in the offers of chair, no loaded sheet has the behaviour `sitt`. Did you mean `sit`?"]
    );
}

#[test]
fn listing_the_offers_says_how_each_stands_and_changes_nothing() {
    let host = room("rest,tired=true,hold,,,,,,");
    seated(&host);
    let bo = host.performer("Bo", false);
    host.object("bed", "rest wave", 3.0);
    let before = saved(&host);
    let offers = bo.offers();
    assert_eq!(
        offers[..2],
        [
            "wave at bed, 3.0 away: only its basic rule matches",
            "sit at chair, 2.0 away: its slots are taken"
        ]
    );
    assert!(offers[2].starts_with("rest at bed") && offers[2].contains("tired=true"), "{offers:?}");
    assert_eq!(saved(&host), before);
}
