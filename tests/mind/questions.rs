//! Asking, and what counts as an answer.

use grs_core::Value;
use grs_tests::facts;

use crate::{ask, host, mimi, pending, rule, tags};

const ASKS: &str = "Gift,say,tag.rude>0,,Oh.,,,ask Pet,";

#[test]
fn the_verbs_question_is_pending_at_once_and_said_when_the_line_has_ended() {
    let host = host(ASKS);
    let mimi = mimi(&host);
    let reaction = mimi.hears("idiot");
    assert_eq!(reaction.lines, ["Oh.", "Any pets?"]);
    assert_eq!(
        (reaction.ask.clone(), pending(&host, mimi)),
        (Some("Pet".into()), Some("Pet".into()))
    );
    host.advance(10.0);
    assert_eq!(
        host.log(),
        ["0 Mimi: Oh.", "1.18 end Oh.", "1.18 Mimi: Any pets?", "2.72 end Any pets?"]
    );
}

#[test]
fn skipping_the_line_goes_on_to_the_question_and_cutting_it_off_does_not() {
    let host = host(ASKS);
    let mimi = mimi(&host);
    mimi.hears("idiot");
    mimi.finish();
    assert_eq!(host.heard(), ["Oh.", "Any pets?"]);
    mimi.hears("you idiot");
    assert_eq!(mimi.hears("meow").confidence(), 1.0);
    host.advance(10.0);
    assert_eq!(host.heard(), ["Oh.", "A meow!"]);
}

#[test]
fn two_questions_are_both_said_and_the_later_is_pending() {
    let host = host(
        "Two,say,tag.rude>0,,Oh.,,,ask Pet; ask Why,\n== more questions\nname,response,turns\nWhy,Why?,1",
    );
    let mimi = mimi(&host);
    let lines = mimi.hears("idiot").lines.clone();
    host.advance(10.0);
    assert_eq!((lines.len(), host.heard(), pending(&host, mimi)), (3, lines, Some("Why".into())));
}

#[test]
fn it_stays_open_for_its_turns_and_an_answer_closes_it() {
    let host = host("Nag,say,asked=“Pet” answer=missing,first,Well?,,,,");
    let mimi = mimi(&host);
    ask(&host, mimi, "pet").unwrap();
    assert_eq!(
        ["a", "b", "c"].map(|text| rule(&mimi.hears(text)).to_owned()),
        ["Nag", "Nag", "Unknown"]
    );
    ask(&host, mimi, "pet").unwrap();
    assert_eq!([mimi.hears("meow").confidence(), mimi.hears("a meow").confidence()], [1.0, 0.4]);
}

#[test]
fn the_answer_is_the_most_confident_expected_tag_and_comes_first() {
    let host = host(
        "Got,say,answer=exists,first,{answer} {slot.answer},,,,
        == more questions\nname,response,expect\nWhich,Which?,cat|dog
        == more lexicon\ntag,word,weight\ndog,woof,0.6",
    );
    let mimi = mimi(&host);
    ask(&host, mimi, "Which").unwrap();
    let reaction = mimi.hears("idiot meow woof");
    assert_eq!((tags(&reaction), &reaction.lines[0][..]), (vec!["dog", "rude", "cat"], "dog woof"));
}

#[test]
fn a_question_that_expects_nothing_takes_any_text() {
    let host = host(
        "Named,say,asked=“Name” tag.empty=0,first,Hello.,mem.name:{text},,,
        == more questions\nname,response,turns\nName,Who are you?,",
    );
    let mimi = mimi(&host);
    ask(&host, mimi, "Name").unwrap();
    ["...", " Ann Lee ", "Bye"].iter().for_each(|text| _ = mimi.hears(text));
    assert_eq!(mimi.fact("mem.name"), Some(Value::text("Ann Lee")));
    assert_eq!(tags(&mimi.hears("I am ann-lee!")), ["recall"]);
}

#[test]
fn a_question_has_wordings_shows_the_stimulus_and_loses_to_no_other_rule() {
    let host = host(
        "Greedy,,tag.cat>0 mood>0 turn>0,first,Ah.,,,ask Name,
        == more questions\nname,response,turns\nName,Is {slot.cat} yours {from}?,1\n,Whose {slot.cat}?,",
    );
    let mimi = mimi(&host);
    let mut asked = ["cat", "a cat"].map(|text| mimi.hears(text).lines.join(" "));
    asked.sort();
    assert_eq!(asked, ["Ah. Is cat yours Ann?", "Ah. Whose cat?"]);
}

#[test]
fn any_rule_of_an_actor_with_a_mind_can_ask() {
    let host = host("Idle,idle,asked=missing,,,,,ask {topic},");
    let mimi = mimi(&host);
    mimi.send_with("idle", facts! { topic: "Pte" });
    assert!(host.problems.take()[0].ends_with("the question `Pte`. Did you mean `Pet`?"));
    assert_eq!(mimi.reply_with("idle", facts! { topic: "Pet" }), "Any pets?");
    assert!(!mimi.send_with("idle", facts! { topic: "Pet" }));
}

#[test]
fn nothing_is_pending_if_it_could_not_be_asked_or_has_left_the_sheets() {
    let host = host("");
    let mimi = mimi(&host);
    assert!(ask(&host, mimi, "Nope").is_err());
    assert_eq!(ask(&host, host.actor("Mindless"), "Pet"), Ok(false));
    ask(&host, mimi, "Pet").unwrap();
    host.load("game", "name,concept\nA,say");
    assert_eq!(pending(&host, mimi), None);
    host.load("game", &crate::sheets(""));
    mimi.hears("cat");
    host.engine(|engine| engine.leave(mimi.id));
    assert_eq!((ask(&host, mimi, "Pet"), pending(&host, mimi)), (Ok(false), None));
}
