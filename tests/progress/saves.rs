//! Saves at any moment.

use grs_core::{Packed, SaveError, Time};

use crate::*;

const GATE: &str = "name,who,concept,flags,applyworld,response,delay,then
    Ask,Em,arrive,norepeat,,Open up for {guest}.,4,Bo open 1 knock:3
    Hold,Em,hold,norepeat,,Wait.,manual,Bo open
    Hum,Bo,hum,,,Hum.,6,
    Open,Bo,open,,opened:++1,There {from}.,1,
    == concepts\nname,wait\nopen,10";

fn guest() -> grs_tests::Facts {
    grs_tests::facts! { guest: "Sam" }
}

fn mid_line() -> Json {
    let host = game(GATE, &["Em", "Bo"]);
    host.with_id("Em").send_with("arrive", guest());
    host.advance(1.5);
    saved(&host)
}

#[test]
fn a_line_goes_on_from_where_it_was_and_its_follow_up_comes_on_time() {
    let host = game(GATE, &["Em", "Bo"]);
    load(&host, &mid_line());
    assert!(host.with_id("Em").is_busy());
    host.advance(0.0);
    assert_eq!([host.last().resumed_at, host.last().duration], [1.5, 2.5].map(Time::from_seconds));
    host.advance(60.0);
    let expected = [
        "1.5 Em: Open up for Sam.",
        "4 end Open up for Sam.",
        "5 Bo: There Em.",
        "6 end There Em.",
    ];
    assert_eq!((host.log(), count(&host, "opened")), (expected.map(String::from).into(), 1));
}

#[test]
fn it_waits_for_its_actors_and_its_database_in_any_order_and_is_saved_again_meanwhile() {
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let host = TestHost::with_layers(1, &grs_import::LAYERS);
        host.load("other", "name,concept,response\nOther,other,x");
        for step in order {
            match step {
                0 => load(&host, &mid_line()),
                1 => host.load("game", GATE),
                _ => _ = ["Em", "Bo"].map(|name| enter(&host, name)),
            }
            load(&host, &saved(&host));
            host.advance(60.0);
        }
        assert_eq!(host.heard(), ["Open up for Sam.", "There Em."], "{order:?}");
    }
}

#[test]
fn a_line_that_a_patch_has_removed_still_has_its_follow_up() {
    for (concept, facts) in [("arrive", guest()), ("hold", Vec::new())] {
        let before = game(GATE, &["Em", "Bo"]);
        before.with_id("Em").send_with(concept, facts);
        let host = game("name,who,concept,applyworld\nOpen,Bo,open,opened:++1", &["Em", "Bo"]);
        load(&host, &saved(&before));
        host.advance(60.0);
        assert_eq!((count(&host, "opened"), host.with_id("Em").is_busy()), (1, false));
    }
}

#[test]
fn a_line_that_only_the_game_ends_is_handed_to_it_again() {
    let host = game(GATE, &["Em", "Bo"]);
    host.with_id("Em").send("hold");
    load(&host, &saved(&host));
    host.advance(60.0);
    assert_eq!((host.heard(), count(&host, "opened")), (vec!["Wait.".into(), "Wait.".into()], 0));
    host.with_id("Em").finish();
    host.advance(1.0);
    assert_eq!(count(&host, "opened"), 1);
}

#[test]
fn a_waiting_query_is_saved() {
    let before = game(GATE, &["Em", "Bo"]);
    before.with_id("Bo").send("hum");
    before.with_id("Em").send_with("arrive", guest());
    before.advance(5.5);
    let host = game(GATE, &["Em", "Bo"]);
    load(&host, &saved(&before));
    host.advance(60.0);
    assert_eq!(host.log(), ["5.5 Bo: Hum.", "6 end Hum.", "6 Bo: There Em.", "7 end There Em."]);
}

#[test]
fn the_line_of_an_actor_that_is_not_remembered_goes_on_with_the_same_one_of_its_namesakes() {
    let before = game(GATE, &["Bo"]);
    ["Em", "Em"].map(|name| before.actor(name))[1].send_with("arrive", guest());
    let host = game(GATE, &["Bo"]);
    load(&host, &saved(&before));
    let namesakes = ["Em", "Em"].map(|name| host.actor(name));
    host.advance(1.0);
    assert_eq!(namesakes.map(Actor::is_busy), [false, true]);
    host.advance(60.0);
    assert_eq!(count(&host, "opened"), 1);
}

const BUSY: &str = "name,who,concept,criteria,flags,applyworld,response,then,effects
    Win,Em,win,,norepeat,,Well done.,all cheer,give coin 2; autosave; deed feat Em; take coin; autosave; give key; gain xp 5
    Cheer,,cheer,,,cheers:++1,Hooray.,,autosave
    Saw,,witnessed,doer=“Em”,,seen:++1,,,autosave; affinity {doer} 1
    Arm,,arm,,,,,,autosave; stock key
    == items\nid,name\ncoin,Coin\nkey,Key\n== verbs\nname\nautosave\n== stocks\nid,per_member\nchest,arm
    == factions\nname,parents\nEm,\nBo,\nAl,\n== deeds\nname,impact,reach\nfeat,10,sight";

fn outcome(host: &TestHost) -> String {
    let counts = ["cheers", "seen"].map(|fact| count(host, fact));
    let liking = host.society(|it| it.affinity(&"Al".into(), &"Em".into()));
    format!("{} {counts:?} {liking} {:?}", host.items(), host.with_id("Em").fact("xp"))
}

#[test]
fn a_save_from_any_verb_or_signal_goes_on_to_the_same_end() {
    let straight = game(BUSY, &["Em", "Bo", "Al"]);
    let saves = save_everywhere(&straight);
    straight.with_id("Em").send("win");
    straight.advance(60.0);
    assert_eq!(outcome(&straight), "coin:1 key:1 [2, 2] 1 Some(Int(5))");
    assert!(saves.borrow().len() > 10);
    for save in saves.take() {
        let host = game(BUSY, &["Em", "Bo", "Al"]);
        load(&host, &save);
        assert_eq!(saved(&host)["unfinished"], save["unfinished"]);
        host.advance(60.0);
        assert_eq!(
            (outcome(&host), host.problems.take()),
            (outcome(&straight), vec![]),
            "{save:#}"
        );
    }
}

#[test]
fn a_save_in_the_middle_of_stocking_stocks_for_each_member_once() {
    let party = || {
        let host = TestHost::new(BUSY);
        host.begin_story_with(&["Em", "Bo"].map(|name| enter(&host, name).id));
        host
    };
    let before = party();
    let saves = save_everywhere(&before);
    before.open("chest").unwrap();
    for save in saves.take() {
        let host = party();
        load(&host, &save);
        host.open("chest").unwrap();
        assert_eq!(host.contents("chest"), "key:2");
    }
}

#[test]
fn a_load_from_a_verb_drops_the_rest_of_that_row() {
    let host = game(BUSY, &["Em", "Bo", "Al"]);
    let start = saved(&host);
    on_verb(&host, move |host| load(host, &start));
    host.with_id("Em").send("win");
    host.advance(60.0);
    assert_eq!(outcome(&host), " [0, 0] 0 None");
}

#[test]
fn the_rest_of_a_row_waits_for_its_sheets_and_runs_without_a_speaker_who_never_comes() {
    let before = game(BUSY, &["Em", "Bo", "Al"]);
    let saves = save_everywhere(&before);
    before.with_id("Em").send("win");
    let host = TestHost::new("name,concept,response\nOther,other,x");
    load(&host, &saves.borrow()[0]);
    begin_scene(&host, &["Bo"]);
    host.advance(5.0);
    host.load("more", BUSY);
    assert_eq!(host.items(), "coin:1 key:1");
    assert_eq!(enter(&host, "Em").fact("xp"), Some(Value::Int(5)));
}

#[test]
fn a_talk_and_a_goal_wait_for_their_database() {
    const SHEETS: &str = "== dialog\nnpc,node,say,option,ends\nEm,start,Hi,,\n,,,Bye,yes
        == behaviours\nname,responsetype,response\nsit,hold,seated";
    let before = TestHost::new(SHEETS);
    before.performer("Em", false).set_goal("sit");
    before.begin_story_with(&[]);
    before.talk("Em").unwrap();

    let host = TestHost::with_layers(1, &grs_import::LAYERS);
    let em = host.performer("Em", true);
    host.begin_story_with(&[]);
    load(&host, &saved(&before));
    host.present();
    host.play(5.0);
    host.load("game", SHEETS);
    host.present();
    host.play(0.1);
    assert_eq!((host.options(), em.doing()), (vec!["Bye".into()], "sit: hold seated".into()));
}

fn bytes(host: &TestHost) -> Vec<u8> {
    host.runtime.with(|engine| engine.save_packed()).unwrap().to_bytes()
}

#[test]
fn bytes_hold_the_same_as_json_and_any_damage_to_them_is_noticed() {
    let before = game(BUSY, &["Em", "Bo", "Al"]);
    before.with_id("Em").send("win");
    let mut json = saved(&before);
    json["layers"]["weather"] = serde_json::json!({ "rain": ["heavy", null, true] });
    load(&before, &json);
    let (good, host) = (bytes(&before), game(BUSY, &["Em", "Bo", "Al"]));
    host.engine(|engine| engine.load_packed(&Packed::from_bytes(&good)?)).unwrap();
    assert_eq!(saved(&host), json);
    assert!(good.len() * 2 < json.to_string().len());

    for place in 0..good.len() {
        assert_eq!(Packed::from_bytes(&good[..place]).err(), Some(SaveError::Checksum));
        let mut bad = good.clone();
        bad[place] ^= 1 << (place % 8);
        assert!(Packed::from_bytes(&bad).is_err());
    }
}

#[test]
fn a_save_from_another_thread_is_of_one_whole_moment() {
    let sheets = "name,concept,applyworld,effects,response,delay\nCount,count,a:++1,give coin,x,0\n== items\nid,name\ncoin,Coin";
    let host = TestHost::new(sheets);
    let (runtime, em) = (&host.runtime, enter(&host, "Em"));
    std::thread::scope(|scope| {
        let saver = scope.spawn(|| {
            for _ in 0..300 {
                let save = runtime.between_steps(|engine| engine.save_state()).unwrap();
                let coins =
                    save["layers"]["story"]["items"][0][1].as_str().map(|it| format!("int:{it}"));
                assert_eq!(coins.as_deref(), save["world"]["a"]["value"].as_str());
                std::thread::yield_now();
            }
        });
        while !saver.is_finished() {
            em.send("count");
        }
    });
}

#[test]
fn forgetting_a_character_leaves_no_trace_of_it_before_or_after_its_actor_is_freed() {
    const SHEETS: &str = "name,concept,flags,applyactor,response,then,effects
        Hi,hi,norepeat peractor,met:1,Hello.,self hi,affinity Sam -5; deed rob {who} Sam; stock coin 1 {who}
        == factions\nname,parents,crowd\nSam,,\nBandit,,yes\n== deeds\nname,impact\nrob,-50\nslay,-90
        == items\nid,name\ncoin,Coin\n== affinities\nfrom,to,value\nSam,Sam,100";
    let host = game(SHEETS, &["Sam"]);
    let mut sizes = Vec::new();
    for number in 0..40 {
        let id = format!("bandit{number}");
        let bandit = host.actor_with(ActorProfile {
            memory_id: Some(id.as_str().into()),
            ..ActorProfile::named("Bandit")
        });
        bandit.with_mind().performing(Default::default()).send("hi");
        host.story(|story| story.kill(&bandit.id.into(), &"shot".into(), true)).unwrap();
        host.open_deed(&format!("slay Sam {id}"));
        assert!(saved(&host).to_string().contains(&id));
        let forget = || host.engine(|engine| engine.forget(&id.as_str().into()));
        if number % 2 == 0 {
            forget();
            bandit.remove();
        } else {
            bandit.remove();
            forget();
        }
        let save = saved(&host);
        assert!(
            !save.to_string().contains("bandit") && !save.to_string().contains("%00"),
            "{save:#}"
        );
        sizes.push(save["layers"]["social"]["characters"].as_object().unwrap().len());
    }
    assert_eq!((sizes[39], host.problems.take()), (sizes[0], vec![]));
    load(&host, &saved(&host));
}

#[test]
fn a_forgotten_actor_that_stays_starts_afresh_and_is_remembered_again() {
    let host = game(
        "name,concept,flags,applyactor,response\nHi,hi,norepeat peractor,met:++1,Hello.",
        &["Em"],
    );
    host.with_id("Em").reply("hi");
    host.engine(|engine| engine.forget(&"em".into()));
    assert_eq!(host.with_id("Em").replies("hi", 2), "Hello.-");
    end_scene(&host);
    assert_eq!(enter(&host, "Em").fact("met"), Some(Value::Int(1)));
}

#[test]
fn effects_that_need_the_party_wait_at_a_menu() {
    let sheets = "name,who,concept,flags,effects\nWin,Em,win,norepeat,autosave; share xp 4\n== verbs\nname\nautosave";
    let before = game(sheets, &["Sam", "Em"]);
    let saves = save_everywhere(&before);
    before.with_id("Em").send("win");
    let host = TestHost::new(sheets);
    enter(&host, "Narrator");
    load(&host, &saves.borrow()[0]);
    host.advance(10.0);
    host.advance(10.0);
    begin_scene(&host, &["Sam"]);
    host.advance(1.0);
    assert_eq!(
        (host.with_id("Sam").fact("xp"), host.problems.take()),
        (Some(Value::Int(4)), vec![])
    );
}
