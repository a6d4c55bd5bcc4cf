//! A stimulus's facts, the mood, who gets to speak, and errors.

use grs_core::{ActorProfile, Engine, Outcome, Value};
use grs_mind::Stimulus;
use grs_tests::{TestHost, facts};

use crate::{NOTHING, host, mimi, mood, rule, tags};

#[test]
fn rules_see_the_stimulus_and_the_old_mood() {
    let host = host(
        "Poke,poke,,,{from} {value.force} {tag.gift} {tag.rude} {confidence} {dodge} {repeats} {turn} {mood},,,mood 7,",
    );
    let mimi = mimi(&host);
    let poke = Stimulus {
        kind: "poke".into(),
        values: facts! { force: 2.5 },
        tags: vec!["gift".into()],
        ..Stimulus::say("Ann", "")
    };
    assert_eq!(mimi.react(&poke).lines, ["Ann 2.5 1 0 1 unsure 0 1 50"]);
    let typed = Stimulus { text: "hey", tags: Vec::new(), ..poke };
    assert_eq!(mimi.react(&typed).lines, ["Ann 2.5 0 0 0 unknown 0 2 57"]);
    mimi.react(&typed);
    assert_eq!(mimi.react(&typed).lines, ["Ann 2.5 0 0 1 repeat 2 4 71"]);
}

#[test]
fn other_queries_see_the_mood_and_only_actors_with_a_mind_have_it() {
    let host = host("Glad,idle,mood>=60 tag.cat=0 dodge=missing,,glad,,,mood -100,");
    let (mimi, other) = (mimi(&host), host.actor("Mindless"));
    mimi.hears("cat");
    mimi.finish();
    assert_eq!([other.reply("idle"), mimi.reply("idle"), mimi.reply("idle")], ["", "glad", ""]);
    assert_eq!(mood(&host, mimi), 0.0);
    assert_eq!(other.hears("cat").error.as_deref(), Some("the actor has no mind"));
}

#[test]
fn likes_and_the_rules_effect_are_clamped_together_and_move_it_with_no_rule_too() {
    let host = host("Both,say,tag.cat>0 tag.gift=0,first,x,,,mood -4; mood -6,");
    let mimi = mimi(&host);
    host.engine(|engine| grs_mind::set_mood(engine, mimi.id, 95.0));
    assert_eq!(mimi.hears("cat").mood, 95.0);
    let unanswered =
        mimi.react(&Stimulus { kind: "shout".into(), ..Stimulus::say("Ann", "idiot") });
    assert_eq!((rule(&unanswered), unanswered.mood, &unanswered.error), ("", 75.0, &None));
}

#[test]
fn a_face_holds_from_its_mood_up_and_bare_names_share_the_range() {
    let host = host("== more actors\nname,mood,faces\nEven,10,a b c d\nHigh,,up:70 mid:30");
    let faces = |name: &str| {
        let actor = host.actor(name).with_mind();
        let face = |mood| {
            host.engine(|engine| {
                grs_mind::set_mood(engine, actor.id, mood);
                grs_mind::face(engine, actor.id).to_string()
            })
        };
        (mood(&host, actor), [0.0, 24.9, 25.0, 70.0, 100.0].map(face).join(" "))
    };
    assert_eq!(faces("Even"), (10.0, "a a b c d".into()));
    assert_eq!(faces("High"), (50.0, "mid mid mid up up".into()));
    assert_eq!(faces("Unlisted"), (50.0, "    ".into()));
}

#[test]
fn a_reaction_cuts_off_its_equals_and_is_refused_by_a_higher_priority_with_nothing_changed() {
    let host = host(
        "Bark,bark,,,bark,,,,\nScene,scene,,,scene,,,,\n== concepts\nname,priority,wait\nscene,5,\nsay,0,9",
    );
    let mimi = mimi(&host);
    mimi.send("bark");
    mimi.hears("one");
    mimi.hears("two");
    assert_eq!(
        host.log(),
        ["0 Mimi: bark", "0 cut bark", "0 Mimi: Hm?", "0 cut Hm?", "0 Mimi: Hm?"]
    );
    mimi.send("scene");
    let refused = mimi.hears("cat");
    assert!(refused.error.as_ref().unwrap().starts_with("the actor is busy: `Scene`"));
    host.heard();
    host.advance(10.0);
    assert_eq!((host.heard().len(), mood(&host, mimi)), (0, 50.0));
    assert_eq!(tags(&mimi.hears("cat")), ["cat"]);
}

#[test]
fn a_sender_that_is_an_actor_can_be_answered_with_a_follow_up() {
    let host = TestHost::new(
        "name,who,concept,response,then\nA,Mimi,say,Hi,from reply\nB,Ann,reply,Hello,",
    );
    host.actor("Ann");
    mimi(&host).hears("hi");
    host.advance(5.0);
    assert_eq!(host.heard(), ["Hi", "Hello"]);
}

#[test]
fn rules_need_not_name_the_concept() {
    let host = TestHost::new(
        "name,criteria,response\nCat,tag.cat>=0.5,Cat!\n== lexicon\ntag,word\ncat,cat",
    );
    assert_eq!(mimi(&host).hears("cat").lines, ["Cat!"]);
    assert_eq!(host.problems.take(), NOTHING);
}

#[test]
fn text_in_a_range_is_an_error_only_where_nothing_else_keeps_the_rule_from_firing() {
    let is_error = |criteria: &str| {
        let host = host(&format!(
            "Odd,say,{criteria},,x,,,,\n== criteria\nname,fact,match,optional\nBig,pet,>3,\nBonus,pet,>3,yes"
        ));
        mimi(&host).knowing(facts! { pet: "cat", n: 1 }).hears("hi").error.is_some()
    };
    assert_eq!(
        ["pet>3", "Big", "n<$pet", "pet<3|missing", "slot.cat=missing text>1"].map(is_error),
        [true; 5]
    );
    assert_eq!(
        ["pet>3 n=2", "Bonus", "!Big", "pet>3|“many”", "pet=3", "absent>3"].map(is_error),
        [false; 6]
    );
}

#[test]
fn an_error_is_reported_once_and_explained_and_lets_memories_expire() {
    let host = host("Learn,say,tag.cat>0,first,x,pet:{slot.cat}:2t,,,\nMany,say,pet>3,,y,,,,");
    let mimi = mimi(&host);
    mimi.hears("cat");
    let (query, _) =
        grs_mind::query_for(&host.runtime, &host, mimi.id, &Stimulus::say("Ann", "a")).unwrap();
    assert_eq!(host.runtime.explain(&host, mimi.id, &query).unwrap().outcome, Outcome::Mistyped);
    assert_eq!(["a", "a", "a"].map(|text| mimi.hears(text).error.is_some()), [true, true, false]);
    assert_eq!(host.problems.take().len(), 1);
}

#[test]
fn explaining_changes_nothing() {
    let host = host("Asks,say,tag.cat>0 randomnum<100,first,x,n:++1,,mood 5; ask Pet,2t");
    let mimi = mimi(&host);
    let before = host.engine(|engine| engine.save_state()).unwrap();
    let (query, _) =
        grs_mind::query_for(&host.runtime, &host, mimi.id, &Stimulus::say("Ann", "cat")).unwrap();
    assert_eq!(host.runtime.explain(&host, mimi.id, &query).unwrap().best, ["Asks".into()]);
    assert_eq!(host.engine(|engine| engine.save_state()).unwrap(), before);
}

#[test]
fn a_mind_goes_from_scene_to_scene_with_its_actor_and_ends_with_a_reset_of_all() {
    let host = host("");
    let first = mimi(&host);
    first.hears("cat");
    first.remove();
    let second = mimi(&host);
    let again = second.hears("cat");
    assert_eq!((tags(&again), again.mood), (vec!["cat", "repeat"], 70.0));
    host.engine(Engine::reset);
    assert_eq!((mood(&host, second), tags(&second.hears("cat"))), (50.0, vec!["cat"]));
    let dead = host.actor_with(ActorProfile { is_disabled: true, ..ActorProfile::named("Dead") });
    assert!(dead.with_mind().hears("cat").error.as_ref().unwrap().contains("disabled"));
}

#[test]
fn only_remembered_texts_are_recalled_and_only_as_whole_words() {
    let host = host("");
    let known = [
        ("MEM.pet", Value::text("Tom")),
        ("mem.age", Value::Int(7)),
        ("mem.nil", Value::text("?")),
        ("foe", Value::text("Al")),
    ];
    let mimi = mimi(&host).knowing(known.map(|(fact, value)| (fact.into(), value)).into());
    assert_eq!(tags(&mimi.hears("tomorrow Al is 7?")), NOTHING);
    assert_eq!(mimi.hears("TOM!").tags[0].to_string(), "recall 1 (\"Tom\")");
}
