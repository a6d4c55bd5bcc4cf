//! What holds however deeds, meetings, broadcasts and time are mixed.

use std::collections::HashSet;

use grs_social::{Change, SCALE, Settings};
use grs_tests::TestHost;
use proptest::prelude::*;

use crate::{RULES, configure, saved};

const PEOPLE: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
const GROUPS: [&str; 3] = ["north", "south", "land"];
/// The number of kinds of deed. Each is done only once, so that its name identifies the deed.
const KINDS: usize = 400;

#[derive(Clone, Debug)]
enum Step {
    Deeds { count: usize, doer: usize, target: usize, witness: usize },
    Meet(usize, usize),
    Broadcast(usize, usize),
    Join(usize, usize),
    Leave(usize, usize),
    Feel(usize, f64),
    Nudge(usize, usize, f64),
    Wait(f64),
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let (one, group) = (|| 0..PEOPLE.len(), || 0..GROUPS.len());
    let count = prop_oneof![12 => Just(1), 1 => Just(150)];
    let step = prop_oneof![
        5 => (count, one(), one(), one()).prop_map(|(count, doer, target, witness)| Step::Deeds { count, doer, target, witness }),
        12 => (one(), one()).prop_map(|(a, b)| Step::Meet(a, b)),
        2 => (one(), group()).prop_map(|(a, b)| Step::Broadcast(a, b)),
        1 => (one(), group()).prop_map(|(a, b)| Step::Join(a, b)),
        1 => (one(), group()).prop_map(|(a, b)| Step::Leave(a, b)),
        1 => (one(), prop_oneof![-500.0..500.0, Just(f64::INFINITY)]).prop_map(|(a, it)| Step::Feel(a, it)),
        2 => (one(), one(), -50.0..300.0).prop_map(|(a, b, it)| Step::Nudge(a, b, it)),
        1 => (0.0..80.0).prop_map(Step::Wait),
    ];
    prop::collection::vec(step, 1..70)
}

fn database() -> std::sync::Arc<grs_core::database::Database> {
    static DATABASE: std::sync::OnceLock<std::sync::Arc<grs_core::database::Database>> =
        std::sync::OnceLock::new();
    let kind = |it: usize| {
        let (impact, reach) = (
            [-30, 100, 8, 45, -100, 0, 70][it % 7],
            ["sight", "sight", "radio", "victim", "sight"][it % 5],
        );
        format!(
            "\nk{it},{impact},order:{},{reach},{},{}",
            [0, 100, -5][it % 3],
            [0, 50, 900, 0][it % 4],
            [0.0, 0.5][it % 2]
        )
    };
    let sheets = || {
        format!(
        "{RULES}\n== factions\nname,parents,motivations,power,knows\nland,,,,\nnorth,land,order:1,,\nsouth,land,,9,
        a,north,,5,old f b\nb,north,,,\nc,north south,,,old f b\nd,south,,,\ne,south,order:0.2,,\nf,,,70,
        == affinities\nfrom,to,value\nland,land,100\n,f,60\nf,land,80\na,b,100
        == deeds\nname,impact,bearings,reach,lasts,blame\nold,-20,,,,{}",
        (0..KINDS).map(kind).collect::<String>()
    )
    };
    DATABASE.get_or_init(|| grs_tests::database(&sheets()).into()).clone()
}

fn host(most_deeds: usize) -> TestHost {
    let host = TestHost::with_layers(1, &grs_import::LAYERS);
    configure(&host, Settings { most_deeds, most_feelings: 4, ..Settings::default() });
    host.engine(|engine| engine.load("game", database())).unwrap();
    host
}

fn play(host: &TestHost, step: &Step, kinds: &mut std::ops::Range<usize>) {
    let (one, group) = (|it: usize| PEOPLE[it].into(), |it: usize| GROUPS[it].into());
    match *step {
        Step::Deeds { count, doer, target, witness } => kinds.take(count).for_each(|kind| {
            host.deed(&format!("k{kind} {} {}", PEOPLE[doer], PEOPLE[target]), &[PEOPLE[witness]]);
        }),
        Step::Meet(a, b) => _ = host.meet(PEOPLE[a], PEOPLE[b]),
        Step::Broadcast(a, b) => _ = host.broadcast(PEOPLE[a], GROUPS[b]),
        Step::Join(a, b) => _ = host.engine(|it| grs_social::join(it, &one(a), &group(b))),
        Step::Leave(a, b) => _ = host.engine(|it| grs_social::leave(it, &one(a), &group(b))),
        Step::Feel(a, it) => {
            host.engine(|engine| grs_social::feel(engine, &one(a), [it, -it, it])).unwrap()
        }
        Step::Nudge(a, b, by) => {
            host.engine(|it| grs_social::move_affinity(it, &one(a), &one(b), by)).unwrap()
        }
        Step::Wait(seconds) => host.advance(seconds),
    }
}

fn config(cases: u32) -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(8);
    ProptestConfig { cases, failure_persistence: None, rng_seed, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn however_gossip_goes_round_nobody_judges_a_deed_twice(steps in steps(), most in 1..40_usize) {
        let (host, mut kinds) = (host(most), 0..KINDS);
        steps.iter().for_each(|step| play(&host, step, &mut kinds));
        for round in 0..3 * PEOPLE.len() {
            host.meet(PEOPLE[round % PEOPLE.len()], PEOPLE[(round + 1) % PEOPLE.len()]);
        }
        let mut seen = HashSet::from([("a".into(), "old".into()), ("c".into(), "old".into())]);
        for change in host.changes.take() {
            if let Change::Judged { judge, deed, .. } = change {
                prop_assert_ne!(&judge, &deed.doer);
                prop_assert!(seen.insert((judge.clone(), deed.kind.clone())), "{judge} judged {deed} again");
            }
        }
    }

    #[test]
    fn every_value_stays_in_range_and_why_adds_up(steps in steps(), most in 1..40_usize) {
        let (host, mut kinds) = (host(most), 0..KINDS);
        for (count, step) in steps.iter().enumerate() {
            play(&host, step, &mut kinds);
            let everyone = || PEOPLE.into_iter().chain(GROUPS);
            for judge in everyone().filter(|_| count % 8 == 0 || count + 1 == steps.len()) {
                prop_assert!(host.emotion(judge).iter().all(|it| SCALE.contains(it)));
                prop_assert!(host.memories(judge) <= most);
                for why in everyone().map(|subject| host.why(judge, subject)) {
                    prop_assert!(SCALE.contains(&why.affinity) && (0.0..=100.0).contains(&why.certainty));
                    prop_assert!(why.causes.iter().all(|it| (0.0..=1.0).contains(&it.belief)));
                    let sum: f64 = why.parts().iter().map(|(amount, _)| amount).sum();
                    prop_assert!((sum - why.affinity).abs() < 1e-4, "{why}");
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn saving_and_loading_at_any_step_changes_nothing_that_follows(steps in steps(), at in 0..70_usize) {
        let (straight, mut kinds) = (host(6), 0..KINDS);
        let (before, after) = steps.split_at(at % steps.len());
        before.iter().for_each(|step| play(&straight, step, &mut kinds));
        let (state, bytes) = (saved(&straight), straight.save_bytes());
        let (from_json, from_bytes) = (host(6), host(6));
        from_json.engine(|engine| engine.load_state(state.clone())).unwrap();
        from_bytes.load_bytes(&bytes).unwrap();
        prop_assert_eq!(saved(&from_bytes), state);
        straight.changes.take();
        for host in [&straight, &from_json, &from_bytes] {
            prop_assert_eq!(&host.save_bytes(), &bytes);
            let mut kinds = kinds.clone();
            after.iter().for_each(|step| play(host, step, &mut kinds));
        }
        let changes = straight.changes.take();
        for loaded in [from_json, from_bytes] {
            prop_assert_eq!(&loaded.changes.take(), &changes);
            prop_assert_eq!(saved(&loaded), saved(&straight));
            prop_assert_eq!(loaded.save_bytes(), straight.save_bytes());
        }
    }
}
