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
        let host = game(SHEETS, &CAST);
        host.with_id("Em").send(concept);
        host.advance(seconds);
        end_scene(&host);
        host.advance(100.0);
        load(&host, &saved(&host));
        host.engine(|engine| engine.stop_all());
        host.heard();
        begin_scene(&host, &CAST);
        assert!(!host.with_id("Em").is_busy() && !host.with_id("Bo").is_busy());
        host.advance(100.0);
        assert_eq!(host.heard(), later, "{concept}");
    }
}

#[test]
fn it_waits_for_a_listener_who_has_left_and_then_for_that_one_to_be_free() {
    let host = game(SHEETS, &CAST);
    host.with_id("Em").send("order");
    host.with_id("Bo").remove();
    host.advance(100.0);
    enter(&host, "Bo").send("hum");
    host.advance(100.0);
    assert_eq!(host.heard(), ["Open up.", "Hum.", "Done."]);
}

#[test]
fn it_does_not_wait_for_a_listener_who_was_never_there_or_after_an_interruption() {
    let host = game(SHEETS, &["Em"]);
    host.with_id("Em").send("order");
    host.advance(100.0);
    enter(&host, "Bo");
    host.with_id("Em").send("order");
    host.with_id("Em").stop();
    end_scene(&host);
    begin_scene(&host, &CAST);
    host.advance(100.0);
    assert_eq!(count(&host, "opened"), 0);
}

#[test]
fn one_of_a_crowd_passes_only_what_is_owed_and_only_to_a_later_scene() {
    let host = game(SHEETS, &["Bo", "Al"]);
    let crowd = ["Em"; 3].map(|name| host.actor(name));
    crowd[0].send("once");
    crowd[1].send("order");
    crowd[..2].iter().for_each(|it| it.remove());
    host.runtime.end_frame(&host);
    host.advance(100.0);
    assert_eq!(host.heard(), ["Tell Al.", "Open up."]);
    host.actor("Em");
    host.advance(100.0);
    assert_eq!(host.heard(), ["Al!", "Yes."]);
}

#[test]
fn the_effects_after_a_verb_that_frees_the_scene_still_apply() {
    let host = game(SHEETS, &CAST);
    on_verb(&host, end_scene);
    host.with_id("Bo").send("send");
    host.advance(1.0);
    begin_scene(&host, &CAST);
    let (em, bo) = (host.with_id("Em"), host.with_id("Bo"));
    assert_eq!(
        [em.fact("xp"), bo.fact("xp"), em.fact("luck")],
        [5, 7, 2].map(|it| Some(Value::Int(it)))
    );
    assert_eq!(host.engine(|engine| grs_mind::mood(engine, em.id)), 59.0);
    assert_eq!((host.items(), host.problems.take()), ("key:1".into(), vec![]));
}

fn overlap(host: &TestHost) -> [Actor<'_>; 2] {
    let old = enter(host, "Em").with_mind().knowing(facts! { gold: 50, met: true, hat: "red" });
    host.engine(|engine| grs_mind::set_mood(engine, old.id, 80.0));
    host.runtime.end_frame(host);
    let new = enter(host, "Em").with_mind().knowing(facts! { hat: "blue" });
    assert_eq!((new.fact("met"), new.reply("pay")), (None, "Take it.".into()));
    new.hears("hello");
    host.runtime.end_frame(host);
    host.advance(5.0);
    old.knowing(facts! { late: true });
    [old, new]
}

fn assert_inherited(host: &TestHost, em: Actor) {
    let expected = [Value::Int(60), Value::Bool(true), Value::text("blue"), Value::Bool(true)];
    assert_eq!(["gold", "met", "hat", "late"].map(|fact| em.fact(fact)), expected.map(Some));
    assert_eq!(
        (em.reply("pay"), host.engine(|it| grs_mind::mood(it, em.id))),
        (String::new(), 80.0)
    );
}

#[test]
fn a_namesake_takes_over_as_the_first_leaves_and_keeps_what_it_did_meanwhile() {
    let host = TestHost::new(SHEETS);
    let [old, new] = overlap(&host);
    let during = saved(&host);
    old.remove();
    assert_inherited(&host, new);
    new.remove();
    assert_inherited(&host, enter(&host, "Em"));
    assert!(host.problems.take().iter().all(|it| !it.contains("two actors")));

    let later = TestHost::new(SHEETS);
    load(&later, &during);
    assert_inherited(&later, enter(&later, "Em"));
}

#[test]
fn what_a_namesake_wrote_before_a_load_does_not_win_over_the_save() {
    let host = TestHost::new(SHEETS);
    let old = enter(&host, "Em").knowing(facts! { gold: 50 });
    let save = saved(&host);
    let new = enter(&host, "Em");
    new.reply("pay");
    load(&host, &save);
    old.remove();
    assert_eq!((new.fact("gold"), new.reply("pay")), (Some(Value::Int(50)), "Take it.".into()));
}

#[test]
fn an_actor_in_transit_is_out_of_reach_and_loses_nothing() {
    let host = game(SHEETS, &CAST);
    let em = host.with_id("Em");
    em.send("banter");
    host.engine(|engine| engine.begin_transit(em.id));
    assert!(!em.send("order") && host.engine(|engine| engine.present_actors().len()) == 2);
    host.runtime.enter(&host, em.id, ActorProfile::named("Em"));
    host.advance(10.0);
    assert_eq!(host.log(), ["0 Em: Nice day.", "2 end Nice day.", "2 Al: Yes.", "3 end Yes."]);
    assert_eq!(host.engine(|engine| engine.present_actors()[0]), em.id);

    em.send("banter");
    host.engine(|engine| engine.begin_transit(em.id));
    host.runtime.end_frame(&host);
    assert_eq!(host.log(), ["10 Em: Nice day.", "10 cut Nice day."]);
}

#[test]
fn an_owed_follow_up_for_anyone_waits_until_one_who_answers_is_back() {
    for target in ["any", "all"] {
        let sheets = format!(
            "name,who,concept,flags,applyworld,response,delay,then
            Ask,Em,ask,norepeat,,Open up.,2,{target} open\nOpen,Bo,open,,opened:++1,Done.,1,"
        );
        let host = game(&sheets, &CAST);
        host.with_id("Em").send("ask");
        for cast in [&["Em"][..], &["Em", "Al"], &CAST, &CAST] {
            end_scene(&host);
            load(&host, &saved(&host));
            begin_scene(&host, cast);
            host.advance(100.0);
            assert_eq!(count(&host, "opened"), i64::from(cast.contains(&"Bo")), "{target}");
        }
    }
}

#[test]
fn a_load_drops_what_a_namesake_wrote_even_if_the_save_has_nothing_of_it() {
    let host = game(SHEETS, &CAST);
    let (save, old) = (saved(&host), host.with_id("Em"));
    host.engine(|engine| engine.end_frame());
    let new = enter(&host, "Em").knowing(facts! { gold: 5 });
    load(&host, &save);
    old.remove();
    assert_eq!(new.fact("gold"), None);
}
