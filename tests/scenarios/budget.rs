//! Tests that the budget drops loops, and lets heavy work that does not loop finish.

use std::panic::{AssertUnwindSafe, catch_unwind};

use grs_core::{ActorProfile, StoreId, Tick, Value};
use grs_tests::{Actor, TestHost, facts};

use crate::NOTHING;

const FRAME: f64 = 1.0 / 60.0;

fn crowd(host: &TestHost, count: usize) -> Vec<Actor<'_>> {
    (0..count).map(|number| host.actor(&format!("G{number}"))).collect()
}

fn named<'a>(host: &'a TestHost, name: &str) -> Actor<'a> {
    host.actor_with(ActorProfile::named(name)).at(0.0)
}

#[test]
fn a_storm_of_follow_ups_is_dropped_and_named_once_by_rule_and_cell() {
    for (count, wait) in [(10, ""), (3, " 0.01"), (300, "")] {
        let host = TestHost::new(&format!(
            "name,concept,responsetype,response,then\nPanic,alarm,anim,flinch,all alarm{wait}"
        ));
        let first = crowd(&host, count)[0];
        for _ in 0..2 {
            first.send("alarm");
            for _ in 0..30 {
                host.advance(FRAME);
                assert!(host.heard().len() < 10_000);
            }
            host.advance(1.0);
            assert_eq!(host.heard(), NOTHING);
        }
        assert!(host.dropped_loop().contains("`Panic` (rules.csv row 2, `then` cell `all alarm"));
    }
}

#[test]
fn a_loop_that_starts_again_at_once_costs_little_and_later_has_its_whole_allowance() {
    let host = TestHost::new("name,concept,response,delay,then\nA,a,a,0,self a");
    let em = host.actor("em");
    let counts = [0.5, 5.0, 0.5].map(|seconds| {
        em.send("a");
        host.advance(seconds);
        host.heard().len()
    });
    assert!(matches!(counts, [1000..5000, ..50, 1000..5000]), "{counts:?}");
    host.dropped_loop();
}

const GREETINGS: &str = "name,concept,response,delay,then
    Greet,greet,Hi all.,0,all wave\nWave,wave,Hi.,0,from nod\nNod,nod,Hm.,0,self smile\nSmile,smile,Ha.,0,
    Loop,loop,x,0,self loop";

#[test]
fn rules_that_run_many_times_in_no_loop_are_never_dropped() {
    for (count, callers) in [(60, 60), (2000, 5)] {
        let host = TestHost::new(GREETINGS);
        let actors = crowd(&host, count);
        actors[..callers].iter().for_each(|actor| _ = actor.send("greet"));
        (0..60).for_each(|_| host.advance(FRAME));
        let smiles = host.heard().iter().filter(|&it| it == "Ha.").count();
        assert_eq!((smiles, host.problems.take()), (callers * (count - 1), Vec::new()));
    }
}

#[test]
fn heavy_work_in_the_same_frame_as_a_loop_is_not_blamed_for_it() {
    let host = TestHost::new(GREETINGS);
    let actors = crowd(&host, 40);
    actors.iter().for_each(|actor| _ = actor.send("greet"));
    actors[0].send("loop");
    host.advance(1.0);
    assert_eq!(host.heard().iter().filter(|&it| it == "Ha.").count(), 40 * 39);
    assert!(host.dropped_loop().contains("the rule `Loop`"));
}

#[test]
fn a_crowd_may_witness_many_deeds_of_one_row_and_call_one_behaviour_several_times() {
    let deeds = ["deed hit Sam Al"; 20].join("; ");
    let host = TestHost::new(&format!(
        "name,concept,effects\nBlast,blast,{deeds}\nFlinch,witnessed,count
        == verbs\nname,arguments\ncount,\n== factions\nname,crowd\nG,yes\nSam,\nAl,
        == deeds\nname,impact\nhit,-40
        == behaviours\nname,responsetype,response,effects\nwork,call,bit,\n,call,bit,\n,call,bit,\nbit,,,count"
    ));
    let join = |_| host.actor("G").performing(grs_performer::Settings::default());
    let crowd = Vec::from_iter((0..500).map(join));
    host.actor("Sam").send("blast");
    assert_eq!(host.performed.take().len(), 20 * 500);
    host.runtime.direct(&host, |context| {
        crowd
            .iter()
            .for_each(|it| _ = grs_performer::set_goal(context, it.id, &"work".into(), None));
    });
    host.advance(1.0);
    assert_eq!((host.performed.take().len(), host.problems.take()), (3 * 500, Vec::new()));
}

#[test]
fn replies_that_multiply_in_no_loop_hold_the_clock_for_a_while_and_are_then_dropped() {
    let rows = (0..9).map(|it| format!("R{it},c{it},x,0,all c{}\n", it + 1));
    let host =
        TestHost::new(&format!("name,concept,response,delay,then\n{}", String::from_iter(rows)));
    crowd(&host, 10)[0].send("c0");
    for _ in 0..120 {
        host.runtime.tick(&host, FRAME, Tick::Frame, || true);
        assert!(host.heard().len() < 10_000);
    }
    assert_eq!(host.engine(|engine| engine.clock()).seconds(), 2.0);
    assert!(host.problems.take()[0].contains("a loop was dropped"));
}

#[test]
fn a_dropped_loop_takes_no_honest_line_with_it() {
    let host = TestHost::new(
        "name,concept,response,delay,then
        Loop,a,a,0,self a\nAsk,ask,Well?,0,Cy answer\nAnswer,answer,Yes.,1,self add\nAdd,add,Truly.,1,",
    );
    host.actor("Cy");
    host.actor("Em").send("a");
    host.actor("Bo").send("ask");
    host.advance(3.0);
    let lines = Vec::from_iter(host.log().into_iter().filter(|it| it.contains("Cy:")));
    assert_eq!(lines, ["0 Cy: Yes.", "1 Cy: Truly."]);
    assert!(!host.dropped_loop().contains("Answer"));
}

#[test]
fn a_chain_that_ends_or_takes_time_is_no_loop() {
    let host = TestHost::new(
        "name,concept,criteria,applyactor,response,delay,then
        Count,count,n<500,n:++1,n,0,self count\nTick,tick,,,t,0,self tick 0.01",
    );
    let em = host.actor("em").knowing(facts! { n: 0 });
    em.send("count");
    host.advance(FRAME);
    assert_eq!(host.heard().len(), 500);
    em.send("tick");
    host.advance(100.0);
    assert_eq!((host.heard().len(), host.problems.take().len()), (1 + 10_000, 0));
}

#[test]
fn all_of_two_thousand_actors_answer_in_one_frame() {
    let host = TestHost::new(
        "name,concept,response,delay,applyactor,then
        Cry,cry,Run!,0,,all flee\nFlee,flee,Aah!,0,fled:1,self pant\nPant,pant,Phew.,1,,",
    );
    crowd(&host, 2001)[0].send("cry");
    host.runtime.tick(&host, FRAME, Tick::Frame, || true);
    assert_eq!((host.heard().len(), host.problems.take().len()), (1 + 2 * 2000, 0));
}

#[test]
fn an_hour_in_one_step_plays_what_it_plays_frame_by_frame() {
    let play = |steps: u32| {
        let host = TestHost::new(
            "name,concept,response,delay,then\nA,a,Tick.,1,any b 0.5\nB,b,Tock.,0.25,self a 2",
        );
        crowd(&host, 20).iter().for_each(|actor| _ = actor.send("a"));
        (0..steps).for_each(|_| host.advance(3600.0 / f64::from(steps)));
        assert_eq!(host.problems.take(), NOTHING);
        host.log()
    };
    let at_once = play(1);
    assert!(at_once.len() > 10_000 && at_once == play(14_400));
}

#[test]
fn timers_beyond_the_budget_are_put_off_and_none_is_lost() {
    let host = TestHost::new(
        "name,concept,response,delay,then\nCry,cry,Run!,0,all flee\nFlee,flee,Aah!,0,",
    );
    let actors = crowd(&host, 200);
    actors.iter().for_each(|actor| _ = actor.send("cry"));
    host.heard();
    let frames = Vec::from_iter((0..60).map(|_| {
        host.runtime.tick(&host, FRAME, Tick::Frame, || true);
        host.heard().len()
    }));
    assert!(frames.iter().all(|&count| count < 10_000), "{frames:?}");
    assert_eq!((frames.iter().sum::<usize>(), host.problems.take().len()), (200 * 199, 0));
    assert_eq!(host.engine(|engine| engine.clock()).seconds(), 1.0);
}

#[test]
fn thoughts_that_answer_each_other_with_blows_are_dropped() {
    let host = TestHost::new(
        "name,who,concept,criteria,effects
        EmHits,Em,think,affinity.Bo<-10,deed punch Em Bo\nBoHits,Bo,think,affinity.Em<-10,deed punch Bo Em
        == factions\nname,parents\nEm,\nBo,\n== deeds\nname,impact\npunch,-40",
    );
    _ = ["Em", "Bo"].map(|name| named(&host, name));
    host.begin_thinking();
    host.open_deed("punch Em Bo");
    host.advance(1.0);
    assert!(host.queries.get() < 10_000);
    assert!(host.dropped_loop().contains("`effects` cell `deed punch Em Bo`"));
}

#[test]
fn quest_effects_that_move_their_own_quest_are_dropped() {
    let host = TestHost::new(
        "name,concept,response\nA,a,x\n== quests\nquest,stage,done,effects,next,awaits
        q,a,,quest q a; quest q a,b,game\n,b,,quest q b; quest q b,a,game",
    );
    host.begin_story_with(&[]);
    for stage_name in [None, Some("b".into())] {
        _ = host.story(|story| story.move_quest(&"q".into(), stage_name.as_ref()));
    }
    assert!(host.told().len() < 10_000);
    assert!(
        host.dropped_loop().contains("quests.csv row 2, `effects` cell `quest q a; quest q a`")
    );
}

#[test]
fn performers_who_shock_each_other_are_dropped() {
    let host = TestHost::new(
        "name,concept\nA,a\n== behaviours\nname,responsetype,response,effects
        jump,,,shock jump 5 {who} Ann; shock jump 5 {who} Bo\n,wait,5,",
    );
    let [ann, bo] = ["Ann", "Bo"].map(|name| host.performer(name, true));
    ann.shock(bo, 5.0, "jump", 10.0).unwrap();
    for _ in 0..10 {
        host.advance(FRAME);
        assert!(host.acts().len() < 10_000);
    }
    assert!(host.dropped_loop().contains("behaviours.csv row 2, `effects` cell `shock jump"));
}

#[test]
fn every_layer_goes_on_after_a_panic_in_the_middle_of_its_work() {
    let host = TestHost::new(
        "name,concept,criteria,response,effects
        Trip,witnessed,trip=true,,panic {trip}\nSaw,witnessed,,Hey!,
        == verbs\nname,arguments\npanic,if\n== factions\nname,parents\nEm,\nBo,
        == deeds\nname,impact\npunch,-40
        == quests\nquest,stage,done,effects\nbad,one,yes,panic {trip}\ngood,one,yes,flag won
        == dialog\nnpc,node,criteria,say,effects,ends\nBo,start,trip=true,Oops.,panic {trip},yes\n,,,Hello.,,yes
        == behaviours\nname,responsetype,response,effects\nbad,,,panic {trip}\ngood,anim,y,",
    );
    let (em, _) = (host.performer("Em", false), named(&host, "Bo"));
    host.begin_story_with(&[em.id]);
    let start = |quest: &str| host.story(|story| story.move_quest(&quest.into(), None));
    host.set(StoreId::DEFAULT_WORLD, facts! { trip: true });
    let attempts: [&dyn Fn(); 4] = [
        &|| _ = host.deed("punch Em Bo", &["Bo"]),
        &|| _ = start("bad"),
        &|| {
            _ = em.try_goal("bad", None);
            host.play(0.1);
        },
        &|| _ = host.talk("Bo"),
    ];
    for attempt in attempts {
        assert!(catch_unwind(AssertUnwindSafe(attempt)).is_err());
    }

    host.set(StoreId::DEFAULT_WORLD, facts! { trip: false });
    host.story(|story| story.end_talk());
    host.advance(5.0);
    host.heard();
    host.deed("punch Em Bo", &["Bo"]);
    em.set_goal("good");
    assert_eq!((start("good"), host.talk("Bo")), (Ok(true), Ok(())));
    host.play(0.1);
    assert_eq!(host.heard(), ["Hey!", "Hello."]);
    assert_eq!(
        (host.world_fact("won"), em.doing()),
        (Some(Value::Bool(true)), "good: anim y".into())
    );
}
