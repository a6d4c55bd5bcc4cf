//! The eight scenarios that define the layer. Each has a fresh mind at mood 50; the tag cat is
//! "cat" at 1 and "meow" at 0.4; rude is "idiot"; the likes are cat +10 and rude -20.

use grs_core::Value;
use grs_mind::{Stimulus, normalize};

use crate::{NOTHING, ask, host, mimi, mood, pending, rule, saved_and_loaded, tags};

#[test]
fn text_is_folded() {
    assert_eq!(normalize("すごいいいい"), "すごいい");
    assert_eq!(normalize("ｶﾞﾝﾊﾞﾚｰ！"), "がんばれ");
    assert_eq!(normalize("ＨＥＬＬＬＯ, World"), "helloworld");
}

#[test]
fn a_dodge_is_a_repeat_for_one_sender_and_else_unsure_or_unknown() {
    let host = host("");
    let mimi = mimi(&host);
    let from = |sender, text| mimi.react(&Stimulus::say(sender, text));
    assert_eq!(rule(&from("Ann", "rain")), "Unknown");
    assert_eq!(rule(&from("Ann", "RAIN!")), "Repeat");
    assert_eq!(rule(&from("Bob", "rain")), "Unknown");
    let meow = from("Bob", "meow");
    assert_eq!((rule(&meow), meow.confidence(), meow.mood), ("Unsure", 0.4, 54.0));
}

#[test]
fn likes_add_up_before_the_mood_is_clamped_and_a_word_must_be_whole() {
    let host = host("");
    let mimi = mimi(&host);
    let mixed = mimi.hears("Cat, idiot");
    assert_eq!((rule(&mixed), mixed.delta), ("Cat", -10.0));
    host.engine(|engine| {
        grs_mind::reset(engine, mimi.id);
        grs_mind::set_mood(engine, mimi.id, 5.0);
    });
    assert_eq!(mimi.hears("Cat, idiot").delta, -5.0);
    assert_eq!(tags(&mimi.hears("education")), NOTHING);
}

#[test]
fn an_expected_tag_becomes_the_answer_and_its_remembered_slot_is_recalled() {
    let host = host("Answer,say,answer=“cat”,first,{answer},mem.pet:{slot.cat},,,");
    let mimi = mimi(&host);
    assert_eq!(ask(&host, mimi, "Pet"), Ok(true));
    let meow = mimi.hears("meow");
    assert_eq!(
        (meow.confidence(), &meow.lines[..], meow.mood),
        (1.0, &["cat".to_owned()][..], 60.0)
    );
    assert_eq!(mimi.fact("mem.pet"), Some(Value::text("meow")));
    assert_eq!(tags(&mimi.hears("meow again")), ["recall", "cat"]);
}

#[test]
fn first_letters_spell_an_acrostic_and_punctuation_is_empty() {
    let host = host("");
    let mimi = mimi(&host);
    assert_eq!(tags(&mimi.hears("Come\nAnd\nTalk")), ["acrostic_cat"]);
    assert_eq!(tags(&mimi.hears("?!")), ["empty"]);
}

#[test]
fn a_cooldown_of_two_turns_lifts_on_the_fourth_and_a_memory_of_three_is_gone_on_the_fifth() {
    let host = host(
        "Rest,say,value.rest=1,first,rest,,,,2t
        Learn,say,value.learn=1,first,learn,pet:“cat”:3t,,,\nKnow,say,pet=“cat”,first,know,,,,",
    );
    let turns = |actor: grs_tests::Actor, values: [&str; 5]| {
        values.map(|name| {
            let values = vec![(name.into(), Value::Int(1))];
            actor.react(&Stimulus { values, ..Stimulus::say("Ann", "") }).lines[0].len() < 6
        })
    };
    assert_eq!(turns(mimi(&host), ["rest"; 5]), [true, false, false, true, false]);
    let other = host.actor("Other").with_mind();
    assert_eq!(turns(other, ["learn", "x", "x", "x", "x"]), [true, true, true, true, false]);
}

#[test]
fn a_range_that_meets_text_is_an_error_that_changes_nothing_but_the_turn() {
    let host = host("Many,say,mem.pet>3,,Many pets.,,,,");
    let mimi = mimi(&host).knowing(vec![("mem.pet".into(), Value::text("cat"))]);
    let failed = mimi.hears("cat");
    assert_eq!(
        failed.error.as_deref(),
        Some("the rule `Many` tests `mem.pet>3`, which needs a number, but `mem.pet` holds text")
    );
    assert_eq!((rule(&failed), failed.mood, failed.delta, host.heard().len()), ("", 50.0, 0.0, 0));
    mimi.knowing(vec![("mem.pet".into(), Value::Int(1))]);
    let retry = mimi.hears("cat");
    assert_eq!((rule(&retry), tags(&retry), &retry.error), ("Cat", vec!["cat"], &None));
}

#[test]
fn a_question_outlasts_a_save_and_reset_clears_it_but_keeps_the_mood() {
    let host = host("");
    let before = mimi(&host);
    before.hears("idiot");
    assert_eq!(ask(&host, before, "Pet"), Ok(true));
    let later = saved_and_loaded(&host, "");
    let answer = mimi(&later).hears("meow");
    assert_eq!((rule(&answer), answer.confidence(), answer.mood), ("Cat", 1.0, 40.0));

    host.engine(|engine| grs_mind::reset(engine, before.id));
    assert_eq!((pending(&host, before), mood(&host, before)), (None, 30.0));
    assert_eq!(tags(&before.hears("idiot")), ["rude"]);
}
