//! Talks that are cut short.

use crate::*;

const SHEETS: &str = "== dialog\nnpc,node,criteria,say,option,reply,effects,flags,next,ends
    Ada,start,,Yes?,,,,,,
    ,,,,Key,Hm.,,norepeat,wait,
    ,,,,Lottery,Good luck.,take coin,,prize,
    ,,,,Tale,Well.,,,tale,
    ,,,,Bye,,,,,yes
    ,wait,,One moment.,,,,,gift,
    ,gift,,Take it.,,,give key; gain xp 3 {from},,start,
    ,prize,,Pick one.,,,gain spins 1,,,
    ,,,,Gem,,give gem,,,yes
    ,tale,,Once...,,,,,moral,
    ,moral,,The end.,,,give map,,,yes
    Bo,start,,Hello.,,,,,,yes
    == items\nid,name\nkey,Key\ncoin,Coin\ngem,Gem\nmap,Map";
const CAST: [&str; 3] = ["Sam", "Ada", "Bo"];

fn chosen(option: &str) -> TestHost {
    let host = game(SHEETS, &CAST);
    host.story(|story| story.give(&"coin".into(), 1)).unwrap();
    host.talk("Ada").unwrap();
    host.choose(option);
    host
}

/// The ways to cut a talk short. Each leaves Ada in the scene, with no talk going on.
const CUTS: [fn(&TestHost); 6] = [
    |host| _ = host.story(|story| story.end_talk()),
    |host| {
        end_scene(host);
        begin_scene(host, &CAST);
    },
    |host| {
        host.with_id("Ada").remove();
        load(host, &saved(host));
        enter(host, "Ada");
        host.present();
    },
    |host| {
        let ada = host.with_id("Ada").id;
        for is_disabled in [true, false] {
            host.runtime.set_profile(
                host,
                ada,
                ActorProfile { is_disabled, ..ActorProfile::named("Ada") },
                false,
            );
            host.runtime.deliver(host);
        }
    },
    |host| {
        host.engine(|engine| engine.unload("game")).unwrap();
        host.present();
        host.load("game", SHEETS);
        host.present();
    },
    |host| {
        let save = saved(host);
        end_scene(host);
        load(host, &save);
        begin_scene(host, &["Sam", "Bo"]);
        host.talk("Bo").unwrap();
        host.advance(10.0);
        enter(host, "Ada");
    },
];

#[test]
fn a_path_that_has_spent_anything_gives_all_that_it_would_have() {
    for (place, cut) in CUTS.iter().enumerate() {
        for lines in 0..2 {
            let host = chosen("Key");
            (0..lines).for_each(|_| _ = host.story(|story| story.advance()));
            host.heard();
            cut(&host);
            assert!(host.heard().iter().all(|it| it == "Hello."), "it goes by unheard");
            assert_eq!(
                (host.items(), host.with_id("Sam").fact("xp")),
                ("coin:1 key:1".into(), Some(Value::Int(3))),
                "{place}"
            );
            host.talk("Ada").unwrap();
            assert_eq!(
                (host.options(), host.problems.take()),
                (["Lottery", "Tale", "Bye"].map(String::from).into(), vec![])
            );
        }
    }
}

#[test]
fn a_choice_that_was_paid_for_opens_the_next_talk_and_its_line_has_its_effects_once() {
    for (place, cut) in CUTS.iter().enumerate() {
        for lines in 0..2 {
            let host = chosen("Lottery");
            (0..lines).for_each(|_| _ = host.story(|story| story.advance()));
            for _ in 0..2 {
                cut(&host);
                host.told();
                host.talk("Ada").unwrap();
                assert_eq!(host.told(), ["talk Ada", "line: Pick one.", "options: Gem"], "{place}");
            }
            host.choose("Gem");
            host.talk("Ada").unwrap();
            assert_eq!((host.items(), host.options().len()), ("gem:1".into(), 4));
            assert_eq!(host.with_id("Ada").fact("spins"), Some(Value::Int(1)));
        }
    }
}

#[test]
fn a_path_that_can_be_chosen_again_just_ends_unless_its_npc_is_dead() {
    for cut in CUTS {
        let host = chosen("Tale");
        cut(&host);
        host.talk("Ada").unwrap();
        assert_eq!((host.items(), host.options().len()), ("coin:1".into(), 4));
    }
    let host = chosen("Tale");
    host.story(|story| story.kill(&"Ada".into(), &"shot".into(), true)).unwrap();
    assert_eq!(host.items(), "coin:1 map:1");
}

#[test]
fn a_greeting_that_writes_does_not_make_the_next_talk_skip_its_opening() {
    let sheets = "== dialog\nnpc,node,criteria,say,option,applyactor,next,ends
        Ada,start,,Who are you?,,met:1,hub,\n,,met=1,You again.,,,hub,
        ,hub,,,Buy,sold:++1,,\n,,,,Bye,,,yes";
    let host = game(sheets, &["Sam", "Ada"]);
    for _ in 0..2 {
        host.talk("Ada").unwrap();
        host.listen();
        host.choose("Buy");
        host.story(|story| story.end_talk());
    }
    assert_eq!(host.heard(), ["Who are you?", "Buy", "You again.", "Buy"]);
}

#[test]
fn a_circle_of_lines_is_gone_round_once() {
    let sheets = "== dialog\nnpc,node,say,applyworld,next\nAda,start,One.,,a\n,a,Two.,n:++1,b\n,b,Three.,n:++1,a";
    let host = game(sheets, &["Sam", "Ada"]);
    host.talk("Ada").unwrap();
    host.story(|story| story.advance());
    host.story(|story| story.end_talk());
    assert_eq!(count(&host, "n"), 3);
}

/// Each row is `node,criteria,say,option,effects,applyworld,flags,next,ends`.
fn ada_with(rows: &str) -> TestHost {
    let rows = rows.lines().map(|row| format!("Ada,{}\n", row.trim())).collect::<String>();
    let sheets = format!(
        "== dialog\nnpc,node,criteria,say,option,effects,applyworld,flags,next,ends\n{rows}\
        == items\nid,name\ngem,Gem\ncoin,Coin\nkey,Key\n== verbs\nname\npay
        == quests\nquest,title,stage,journal,done,effects,awaits\nq,Q,find,Find it.,has.key>0,gain xp 2,the game"
    );
    let host = game(&sheets, &CAST);
    host.story(|story| story.give(&"coin".into(), 1)).unwrap();
    host
}

const PRIZE: &str = "prize,,Pick.,,,,,,\nprize,,,Gem,give gem,,,,yes";

#[test]
fn whatever_paid_for_a_choice_it_opens_the_next_talk() {
    for rows in [
        format!("start,,Hi.,,,,,,\nstart,,,Play,,,,fee,\nfee,,Ten.,,,gold:--10,,prize,\n{PRIZE}"),
        format!("start,,Hi.,,,,,,\nstart,,,Play,,,,fee,\nfee,,Ten.,,pay,,,prize,\n{PRIZE}"),
        format!("start,,Ten.,,,gold:--10,,,\nstart,,,Play,,,,prize,\n{PRIZE}"),
        format!(
            "start,,Hi.,,,,,,\nstart,,,Play,take coin,,,prize,\nstart,,,Free,,,norepeat,prize,\n{PRIZE}"
        ),
        "start,,Hi.,,,,,,\nstart,,,Play,,,norepeat,prize,\nprize,,Pick.,,,,,,
        prize,picked=missing,,Gem,give gem,picked:1,,,"
            .into(),
    ] {
        for (place, cut) in CUTS[..2].iter().enumerate() {
            let host = ada_with(&rows);
            host.talk("Ada").unwrap();
            host.choose("Play");
            host.listen();
            cut(&host);
            host.talk("Ada").unwrap();
            assert_eq!(host.options(), ["Gem"], "{place}\n{rows}");
        }
    }
}

#[test]
fn a_prize_that_is_not_on_offer_for_a_while_is_kept() {
    let host = ada_with(
        "start,,Hi.,,,,,,\nstart,,,Play,take coin,,,prize,\nstart,,,Open,,open:1,,,yes
        prize,,Pick.,,,,,,\nprize,open=1,,Gem,give gem,,,,yes\nprize,,,Later,,,,,yes",
    );
    for option in ["Play", "Open"] {
        host.talk("Ada").unwrap();
        host.choose(option);
        host.story(|story| story.end_talk());
    }
    host.talk("Ada").unwrap();
    assert_eq!(host.options(), ["Gem", "Later"]);
}

#[test]
fn quests_move_on_along_a_path_that_a_change_of_scene_has_cut() {
    let host = ada_with(
        "start,,Hi.,,quest q,,,,\nstart,,,Play,take coin,,,wait,\nwait,,Hm.,,,,,key,
        key,,Here.,,give key,,,thanks,\nthanks,quest.q=\"done\",And this.,,give gem,,,,yes",
    );
    host.talk("Ada").unwrap();
    host.choose("Play");
    CUTS[1](&host);
    assert_eq!((host.items(), host.problems.take()), ("key:1 gem:1".into(), vec![]));
    assert_eq!(host.with_id("Sam").fact("xp"), Some(Value::Int(2)));
}

#[test]
fn the_path_of_the_dead_goes_back_through_its_opening_and_round_its_circles() {
    for rows in [
        "start,,Hi.,,,,,,\nstart,last=1,Take it.,,give gem,,,,yes\nstart,,,Play,fate slain,last:1,,wait,
        wait,,Argh.,,,,,start,",
        "start,,Hi.,,,,,,\nstart,,,Play,fate slain,n:0,,work,\nwork,n<3,Clang.,,,n:++1,,rest,
        work,n>=3,Done.,,give gem,,,,yes\nrest,,Phew.,,,,,work,",
        "start,,Hi.,,,,,,\nstart,,,Play,fate slain,,,wait,\nwait,,Hm.,,,,,give,\ngive,,Here.,,give gem,,,rest,
        rest,,Phew.,,,,,give,",
    ] {
        let host = ada_with(rows);
        host.talk("Ada").unwrap();
        host.choose("Play");
        host.story(|story| story.end_talk());
        assert_eq!(host.items(), "coin:1 gem:1", "{rows}");
    }
}

const RUMOUR: &str = "== dialog\nnpc,node,speaker,say,option,effects,flags,call,next,ends
    Ada,start,,Psst.,,,,,,\n,,,,Tell me.,,norepeat spoken,Bo:rumour,thanks,\n,,,,Bye,,,,,yes
    ,thanks,from,Thanks.,,give gem,,,,yes
    Bo,rumour,,Haunted.,,give gem,,,,\n,,Ada,By a goose.,,give gem,,,,\n,,Bo,A big one.,,give gem,,,,
    == items\nid,name\ngem,Gem\n== verbs\nname\ntravel";

#[test]
fn a_path_with_a_cast_and_a_call_gives_all_that_it_would_have() {
    for (place, cut) in CUTS[..2].iter().enumerate() {
        for lines in 0..5 {
            let host = game(RUMOUR, &CAST);
            host.talk("Ada").unwrap();
            host.choose("Tell me.");
            (0..lines).for_each(|_| _ = host.story(|story| story.advance()));
            cut(&host);
            assert_eq!(host.items(), "gem:4", "{place}, after {lines} lines");
        }
    }
}

#[test]
fn a_speakers_verb_may_change_the_scene_in_the_middle_of_a_call() {
    let host = game(&RUMOUR.replace("goose.,,", "goose.,,travel; "), &CAST);
    on_verb(&host, CUTS[1]);
    host.talk("Ada").unwrap();
    host.choose("Tell me.");
    host.listen();
    assert_eq!(host.items(), "gem:4");
}

#[test]
fn what_a_follow_up_gives_on_a_paid_path_is_given_once_however_the_talk_is_cut() {
    let kill: fn(&TestHost) =
        |host| host.story(|story| story.kill(&"Ada".into(), &"shot".into(), true)).unwrap();
    for target in ["Bo", "any", "all"] {
        let sheets = format!(
            "who,concept,response,effects\nBo,sold,Here.,give gem\nBo,done,And here.,give gem
            == dialog\nnpc,node,say,option,reply,flags,then,next
            Ada,start,Hi.,,,,,\n,,,Buy,Good.,norepeat,{target} sold,last\n,last,Bye.,,,,{target} done,
            == items\nid,name\ngem,Gem"
        );
        for (place, cut) in [CUTS[0], CUTS[1], kill].iter().enumerate() {
            for lines in 0..4 {
                let host = game(&sheets, &CAST);
                host.talk("Ada").unwrap();
                host.choose("Buy");
                (0..lines).for_each(|_| _ = host.story(|story| story.advance()));
                cut(&host);
                // Of two late follow-ups to `any`, the second finds Bo busy, and waits for a new scene.
                for _ in 0..2 {
                    host.advance(30.0);
                    (place == 1).then(|| cut(&host));
                }
                host.advance(30.0);
                assert_eq!(host.items(), "gem:2", "{target}, cut {place}, after {lines} lines");
            }
        }
    }
}
