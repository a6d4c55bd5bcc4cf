//! Plays seeded sheets that loop across the layers, and counts that each frame's work stays within
//! the budget.

use grs_core::{ActorProfile, Tick};
use grs_performer::Settings;
use grs_tests::TestHost;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;

use crate::seeded;

const MOST_DISPATCHES: usize = 10_000;
/// How many silent queries or layer signals count as one dispatch.
const SMALL_WORK_IN_A_DISPATCH: usize = 2;
const CASES: u32 = 150;
/// The game's own concepts, and those that the layers ask.
const CONCEPTS: [&str; 7] = ["a", "b", "think", "witnessed", "told", "heard", "say"];

/// Generates effects that each cause more work.
fn effects() -> impl Strategy<Value = String> {
    let effect = select(
        &[
            "deed hit {who} G0",
            "deed hit G1 {who}",
            "deed help {who} G1",
            "quest q one",
            "quest q two",
            "quest r",
            "shock jump 5 {who} G0",
            "shock duck 5 {who} G1",
            "shock jump",
            "flag spin true",
            "flag spin false",
            "give coin",
            "take coin",
            "mood -1",
            "ask Why",
        ][..],
    );
    vec(effect, 0..3).prop_map(|effects| effects.join("; "))
}

fn then() -> impl Strategy<Value = String> {
    let target = select(&["self", "any", "all", "all", "from", "G0"][..]);
    let wait = select(&["", "", " 0.001", " 0.02"][..]);
    (target, select(&CONCEPTS[..2]), wait)
        .prop_map(|(to, concept, wait)| format!("{to} {concept}{wait}"))
}

fn rules() -> impl Strategy<Value = String> {
    let rule = (effects(), then(), select(&["0", "0", "0.001"][..]));
    vec(rule, CONCEPTS.len()).prop_map(|rules| {
        let rows = rules.iter().zip(CONCEPTS).map(|((effects, then, delay), concept)| {
            format!("On_{concept},{concept},x,{delay},{effects},{then}\n")
        });
        format!("name,concept,response,delay,effects,then\n{}", String::from_iter(rows))
    })
}

fn sheets() -> impl Strategy<Value = String> {
    let done = || select(&["yes", "spin=true", "spin=false", "has.coin>0", ""][..]);
    let step = || select(&["wait,0", ",", "dispatch,a", "dispatch,b", "wait,0.001"][..]);
    (rules(), vec(effects(), 7), [done(), done()], [step(), step()]).prop_map(
        |(rules, effects, [first_done, second_done], [jump, duck])| {
            let [a, b, c, d, e, f, g] = &effects[..] else { unreachable!() };
            format!(
                "{rules}== factions\nname,parents\ntown,\nG0,town\nG1,town\nG2,town
                == deeds\nname,impact\nhit,-40\nhelp,40\n== items\nid,name\ncoin,Coin
                == questions\nname,response,turns\nWhy,Why?,2
                == quests\nquest,stage,done,effects,next,awaits
                q,one,{first_done},{a},two,game\n,two,{second_done},{b},one,game\nr,one,yes,{c},,
                == dialog\nnpc,node,criteria,say,option,effects,next,delay
                G1,start,,Hi.,,{d},again,0\n,again,spin=true,,,{e},start,\n,,,So.,,,start,0
                == behaviours\nname,responsetype,response,effects\njump,{jump},{f}\nduck,{duck},{g}"
            )
        },
    )
}

/// Plays the sheets, and returns whether a loop was dropped.
fn play(sheets: &str, count: usize) -> Result<bool, TestCaseError> {
    let host = TestHost::new(sheets);
    let actors = Vec::from_iter((0..count).map(|number| {
        let actor = host.actor_with(ActorProfile::named(format!("G{number}").as_str()));
        actor.at(number as f64 / 10.0).with_mind().performing(Settings::default())
    }));
    host.begin_story(grs_story::Settings { party: vec![actors[0].id], ..Default::default() });
    host.begin_thinking();
    let sparks: [&dyn Fn(); 6] = [
        &|| _ = actors[0].send("a"),
        &|| _ = host.open_deed("hit G0 G1"),
        &|| _ = host.story(|story| story.move_quest(&"q".into(), None)),
        &|| _ = actors[0].try_goal("jump", None),
        &|| _ = actors[1].hears("hello"),
        &|| _ = host.talk("G1"),
    ];
    for frame in 0..24 {
        sparks.get(frame / 2).filter(|_| frame % 2 == 0).into_iter().for_each(|spark| spark());
        host.runtime.tick(&host, 1.0 / 60.0, Tick::Frame, || true);
        let lines = host.heard().len();
        let others = host.story_events.take().len() + host.acts().len() + host.changes.take().len();
        let queries = host.queries.take();
        prop_assert!(
            lines + (queries - lines.min(queries) + others) / SMALL_WORK_IN_A_DISPATCH
                <= MOST_DISPATCHES,
            "frame {frame}: {lines} lines, {queries} queries and {others} other signals"
        );
    }
    let mut drops = host.problems.take();
    drops.retain(|problem| problem.contains("a loop was dropped"));
    let count = drops.len();
    drops.sort();
    drops.dedup();
    prop_assert_eq!(drops.len(), count);
    Ok(count > 0)
}

#[test]
fn no_loop_costs_a_frame_more_than_the_budget() {
    let drops = std::cell::Cell::new(0);
    let cases = (sheets(), select(&[2, 3, 10, 60][..]));
    let outcome = TestRunner::new(seeded(CASES)).run(&cases, |(sheets, count)| {
        play(&sheets, count).map(|was_dropped| drops.update(|it| it + u32::from(was_dropped)))
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(drops.get() > CASES / 2, "only {} of the sheets looped", drops.get());
}
