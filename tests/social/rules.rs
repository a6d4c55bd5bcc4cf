//! The facts that rules read, the queries that they answer, and the verbs that they run.

use grs_tests::facts;

use crate::{NOTHING, enter, judges, town};

#[test]
fn rules_read_feelings_toward_the_sender_and_toward_anyone_by_name() {
    let host = town(
        "A,,a,,{affinity} {certainty} {power_gap} {affinity.Old_Tom} {certainty.sam},,
        B,,b,,{in.town} {in.gang} {in.gang.from} {knows.hit} {knows.gift} {knows.hit.from} {knows.hit.gang},,
        C,,c,affinity=missing,{pleasure} {arousal} {dominance},,
        == more factions\nname,parents,power\nOld Tom,town,30",
    );
    let em = enter(&host, "Em");
    host.deed("hit Sam Em", &[]);
    assert_eq!(em.reply_with("a", facts! { from: "Sam" }), "-40 40 0 50 40");
    assert_eq!(em.reply_with("a", facts! { from: "Old Tom" }), "50 0 -30 50 40");
    assert_eq!(em.reply_with("a", facts! { from: "a stranger" }), "0 0 0 50 40");
    assert_eq!(em.reply_with("b", facts! { from: "Al" }), "1 0 1 1 0 0 1");
    assert_eq!(em.reply("c"), "-40 20 0");
    assert_eq!(host.problems.take(), NOTHING);
}

#[test]
fn an_actor_with_no_row_has_none_of_it_until_it_joins_a_faction() {
    let host = town("A,,a,in.town=true,yes,feel 1 0 0,\nB,,b,,,feel 1 0 0,");
    let lamp = enter(&host, "Lamp");
    assert_eq!((lamp.reply("a"), lamp.reply("b")), ("".into(), "".into()));
    assert_eq!(
        host.problems.take(),
        ["the rule `B` did not run `feel`, since the actor Lamp has no row in a factions sheet."]
    );
    host.open_deed("hit Lamp Em");
    assert_eq!((judges(&host), host.affinity("Em", "Lamp")), (vec!["Em".into()], -40.0));
    host.engine(|it| grs_social::join(it, &"Lamp".into(), &"town".into())).unwrap();
    assert_eq!((lamp.reply("a"), host.emotion("Lamp")[0]), ("yes".into(), 1.0));
}

#[test]
fn witnessed_comes_from_the_doer_once_everyone_has_judged() {
    let host = town(
        "W,,witnessed,,{who}: {deed} {doer} {target} {judgement} {hearsay} {affinity} {affinity.target},,from sorry
        S,,sorry,,Sorry {from},,",
    );
    for name in ["Sam", "Cy", "Em"] {
        enter(&host, name);
    }
    host.open_deed("hit Sam Em");
    assert_eq!(host.heard(), ["Em: hit Sam Em -40 0 -40 100", "Cy: hit Sam Em -20 0 -20 50"]);
    host.advance(5.0);
    assert_eq!(host.heard()[0], "Sorry Cy");
}

#[test]
fn at_a_meeting_each_says_one_thing_and_the_weightiest_deed_with_a_line_is_the_topic() {
    let host = town(
        "T,,told,,{who} tells of {deed},,\nH,,heard,deed!=“kill”,{who} hears {deed} from {from}: {affinity.doer} {hearsay},,
        M,,meet,,{who} greets {from},,",
    );
    let actors = ["Em", "Bo"].map(|name| enter(&host, name).at(100.0));
    for deed in ["gift Al Em", "kill Di Em", "hit Sam Em"] {
        host.deed(deed, &[]);
    }
    host.meet("Bo", "Em");
    assert_eq!(host.heard(), ["Em tells of kill", "Bo hears hit from Em: -40 1"]);
    for actor in actors {
        actor.finish();
    }
    host.meet("Bo", "Em");
    assert_eq!(host.heard(), ["Bo greets Em", "Em greets Bo"]);
}

#[test]
fn a_game_that_answers_none_of_the_concepts_hears_of_none() {
    let host = town("Any,,,pleasure<0,Anything,,");
    for name in ["Em", "Bo"] {
        enter(&host, name);
    }
    host.open_deed("hit Sam Em");
    host.meet("Em", "Bo");
    assert_eq!((host.heard(), host.problems.take()), (vec![], vec![]));
}

#[test]
fn each_verb_does_what_its_method_does() {
    let host = town(
        "A,,a,,,deed whisper {from} {who}; feel 5 -5 1; affinity Al 15; affinity {from} -5,
        B,,b,,,gossip,\nC,,c,,,gossip Cy; broadcast town,\nD,,d,,,leave town; join gang,",
    );
    let [em, bo] = ["Em", "Bo"].map(|name| enter(&host, name));
    em.send_with("a", facts! { from: "Sam" });
    assert_eq!(["Sam", "Al"].map(|it| host.affinity("Em", it)), [-45.0, 15.0]);
    assert_eq!(host.emotion("Em"), [-35.0, 15.0, 1.0]);
    bo.send_with("b", facts! { from: "Em" });
    bo.send("c");
    assert_eq!(judges(&host), ["Bo", "Cy", "Em", "town"]);
    bo.send("d");
    assert_eq!(host.society(|view| view.parents(&"Bo".into())), ["gang".into()]);
    assert_eq!(host.problems.take(), NOTHING);
}

#[test]
fn a_verb_that_is_given_the_wrong_thing_names_its_rule_and_changes_nothing() {
    let host = town("A,,a,,,deed hit {from} {who},\nB,,b,,,feel {from} 0 0,\nC,,c,,,gossip,");
    let em = enter(&host, "Em");
    for concept in ["a", "b"] {
        em.send_with(concept, facts! { from: "Zed" });
    }
    em.send("c");
    assert_eq!(
        host.problems.take(),
        [
            "in the rule `A`, no factions sheet and no actor has the name `Zed`.",
            "in the rule `B`, `feel` needs a number, and got \"Zed\".",
            "in the rule `C`, `gossip` needs a name, since the query is from nobody.",
        ]
    );
    assert_eq!((host.changes.take(), host.emotion("Em")), (vec![], [0.0; 3]));
}

#[test]
fn typed_text_can_be_a_deed() {
    let host = town(
        "Rude,,say,tag.rude>0 affinity>=0,,deed hit {from} {who},\nCold,,say,affinity<0,Go away,,
        Saw,Bo,witnessed,,Manners!,,\n== lexicon\ntag,word\nrude,idiot",
    );
    let em = enter(&host, "Em").with_mind();
    enter(&host, "Bo");
    let say = |text| em.react(&grs_mind::Stimulus::say("Sam", text));
    assert_eq!((say("idiot").lines.len(), host.heard()), (0, vec!["Manners!".into()]));
    assert_eq!(say("hello").lines, ["Go away"]);
}

#[test]
fn deeds_that_answer_deeds_come_to_an_end() {
    let host = town("Back,,witnessed,,,deed hit {who} {doer},");
    for name in ["Em", "Bo", "Cy", "Di"] {
        enter(&host, name);
    }
    host.open_deed("hit Em Bo");
    assert!(host.dropped_loop().contains("`Back` (rules.csv row 3, `effects` cell `deed hit"));
    host.changes.take();
    assert_eq!(host.deed("whisper Sam Al", &[]), 1);
}
