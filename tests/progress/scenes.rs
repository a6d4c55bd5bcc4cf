//! Changes of scene in mid-sentence, scenes that overlap, and actors that only move.

use grs_tests::facts;

use crate::*;

const SHEETS: &str = "name,who,concept,flags,applyworld,applyactor,response,delay,then,effects
    Once,Em,once,norepeat,,,Tell Al.,2,Bo relay,
    Relay,Bo,relay,,,,Al!,2,Al nod,
    Nod,Al,nod,,,,Yes.,1,,
    Banter,Em,banter,,,,Nice day.,2,Al nod,
    Order,Em,order,,,,Open up.,2,Bo open,
    Open,Bo,open,,opened:++1,,Done.,1,,
    Hum,Bo,hum,,,,Hum.,20,,
    Pay,Em,pay,norepeat peractor,,gold:++10,Take it.,1,,
    Leave,Em,leave,,,,,,,change_scene; give key; gain xp 5; gain xp 7 {from}; share luck 2; mood 9
    Send,Bo,send,,,,Go.,0,Em leave,
    == items\nid,name\nkey,Key\n== verbs\nname\nchange_scene";
const CAST: [&str; 3] = ["Em", "Bo", "Al"];

#[test]
fn a_follow_up_that_is_at_stake_waits_for_the_next_scene_and_a_mere_remark_does_not() {
    for (concept, seconds, later) in [
        ("once", 1.0, &["Al!", "Yes."][..]),
        ("once", 3.0, &["Yes."]),
        ("order", 1.0, &["Done."]),
        ("banter", 1.0, &[]),
    ] {
        let stage = game(SHEETS, &CAST);
        stage.with_id("Em").send(concept);
        stage.advance(seconds);
        end_scene(&stage);
        stage.advance(100.0);
        load(&stage, &saved(&stage));
        stage.engine(|engine| engine.stop_all());
        stage.heard();
        begin_scene(&stage, &CAST);
        assert!(!stage.with_id("Em").is_busy() && !stage.with_id("Bo").is_busy());
        stage.advance(100.0);
        assert_eq!(stage.heard(), later, "{concept}");
    }
}

#[test]
fn it_waits_for_a_listener_who_has_left_and_then_for_that_one_to_be_free() {
    let stage = game(SHEETS, &CAST);
    stage.with_id("Em").send("order");
    stage.with_id("Bo").remove();
    stage.advance(100.0);
    enter(&stage, "Bo").send("hum");
    stage.advance(100.0);
    assert_eq!(stage.heard(), ["Open up.", "Hum.", "Done."]);
}

#[test]
fn it_does_not_wait_for_a_listener_who_was_never_there_or_after_an_interruption() {
    let stage = game(SHEETS, &["Em"]);
    stage.with_id("Em").send("order");
    stage.advance(100.0);
    enter(&stage, "Bo");
    stage.with_id("Em").send("order");
    stage.with_id("Em").stop();
    end_scene(&stage);
    begin_scene(&stage, &CAST);
    stage.advance(100.0);
    assert_eq!(count(&stage, "opened"), 0);
}

#[test]
fn one_of_a_crowd_passes_only_what_is_owed_and_only_to_a_later_scene() {
    let stage = game(SHEETS, &["Bo", "Al"]);
    let crowd = ["Em"; 3].map(|name| stage.actor(name));
    crowd[0].send("once");
    crowd[1].send("order");
    crowd[..2].iter().for_each(|it| it.remove());
    stage.runtime.end_frame(&stage);
    stage.advance(100.0);
    assert_eq!(stage.heard(), ["Tell Al.", "Open up."]);
    stage.actor("Em");
    stage.advance(100.0);
    assert_eq!(stage.heard(), ["Al!", "Yes."]);
}

#[test]
fn the_effects_after_a_verb_that_frees_the_scene_still_apply() {
    let stage = game(SHEETS, &CAST);
    on_verb(&stage, end_scene);
    stage.with_id("Bo").send("send");
    stage.advance(1.0);
    begin_scene(&stage, &CAST);
    let (em, bo) = (stage.with_id("Em"), stage.with_id("Bo"));
    assert_eq!(
        [em.fact("xp"), bo.fact("xp"), em.fact("luck")],
        [5, 7, 2].map(|it| Some(Value::Int(it)))
    );
    assert_eq!(stage.engine(|engine| grs_mind::mood(engine, em.id)), 59.0);
    assert_eq!((stage.items(), stage.problems.take()), ("key:1".into(), vec![]));
}

fn overlap(stage: &TestHost) -> [Actor<'_>; 2] {
    let old = enter(stage, "Em").with_mind().knowing(facts! { gold: 50, met: true, hat: "red" });
    stage.engine(|engine| grs_mind::set_mood(engine, old.id, 80.0));
    stage.runtime.end_frame(stage);
    let new = enter(stage, "Em").with_mind().knowing(facts! { hat: "blue" });
    assert_eq!((new.fact("met"), new.reply("pay")), (None, "Take it.".into()));
    new.hears("hello");
    stage.runtime.end_frame(stage);
    stage.advance(5.0);
    old.knowing(facts! { late: true });
    [old, new]
}

fn assert_inherited(stage: &TestHost, em: Actor) {
    let expected = [Value::Int(60), Value::Bool(true), Value::text("blue"), Value::Bool(true)];
    assert_eq!(["gold", "met", "hat", "late"].map(|fact| em.fact(fact)), expected.map(Some));
    assert_eq!(
        (em.reply("pay"), stage.engine(|it| grs_mind::mood(it, em.id))),
        (String::new(), 80.0)
    );
}

#[test]
fn a_namesake_takes_over_as_the_first_leaves_and_keeps_what_it_did_meanwhile() {
    let stage = TestHost::new(SHEETS);
    let [old, new] = overlap(&stage);
    let during = saved(&stage);
    old.remove();
    assert_inherited(&stage, new);
    new.remove();
    assert_inherited(&stage, enter(&stage, "Em"));
    assert!(stage.problems.take().iter().all(|it| !it.contains("two actors")));

    let later = TestHost::new(SHEETS);
    load(&later, &during);
    assert_inherited(&later, enter(&later, "Em"));
}

#[test]
fn what_a_namesake_wrote_before_a_load_does_not_win_over_the_save() {
    let stage = TestHost::new(SHEETS);
    let old = enter(&stage, "Em").knowing(facts! { gold: 50 });
    let save = saved(&stage);
    let new = enter(&stage, "Em");
    new.reply("pay");
    load(&stage, &save);
    old.remove();
    assert_eq!((new.fact("gold"), new.reply("pay")), (Some(Value::Int(50)), "Take it.".into()));
}

#[test]
fn an_actor_in_transit_is_out_of_reach_and_loses_nothing() {
    let stage = game(SHEETS, &CAST);
    let em = stage.with_id("Em");
    em.send("banter");
    stage.engine(|engine| engine.begin_transit(em.id));
    assert!(!em.send("order") && stage.engine(|engine| engine.present_actors().len()) == 2);
    stage.runtime.enter(&stage, em.id, ActorProfile::named("Em"));
    stage.advance(10.0);
    assert_eq!(stage.log(), ["0 Em: Nice day.", "2 end Nice day.", "2 Al: Yes.", "3 end Yes."]);
    assert_eq!(stage.engine(|engine| engine.present_actors()[0]), em.id);

    em.send("banter");
    stage.engine(|engine| engine.begin_transit(em.id));
    stage.runtime.end_frame(&stage);
    assert_eq!(stage.log(), ["10 Em: Nice day.", "10 cut Nice day."]);
}

#[test]
fn an_owed_follow_up_for_anyone_waits_until_one_who_answers_is_back() {
    for target in ["any", "all"] {
        let sheets = format!(
            "name,who,concept,flags,applyworld,response,delay,then
            Ask,Em,ask,norepeat,,Open up.,2,{target} open\nOpen,Bo,open,,opened:++1,Done.,1,"
        );
        let stage = game(&sheets, &CAST);
        stage.with_id("Em").send("ask");
        for cast in [&["Em"][..], &["Em", "Al"], &CAST, &CAST] {
            end_scene(&stage);
            load(&stage, &saved(&stage));
            begin_scene(&stage, cast);
            stage.advance(100.0);
            assert_eq!(count(&stage, "opened"), i64::from(cast.contains(&"Bo")), "{target}");
        }
    }
}

#[test]
fn a_load_drops_what_a_namesake_wrote_even_if_the_save_has_nothing_of_it() {
    let stage = game(SHEETS, &CAST);
    let (save, old) = (saved(&stage), stage.with_id("Em"));
    stage.engine(|engine| engine.end_frame());
    let new = enter(&stage, "Em").knowing(facts! { gold: 5 });
    load(&stage, &save);
    old.remove();
    assert_eq!(new.fact("gold"), None);
}
