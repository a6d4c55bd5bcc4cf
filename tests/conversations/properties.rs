//! Seeded games in which conversations are interrupted, saved, reloaded and robbed of their casts
//! at random, also from inside the game's own verbs and signal handlers.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use grs_core::{ActorId, Query};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;

const NAMES: [&str; 5] = ["A", "B", "C", "D", "E"];
const GAMES: u64 = 150;
const STEPS: usize = 250;

/// Returns a sheet of conversations whose every line has an effect and a counter of its own.
fn random_sheet(random: &mut Pcg32) -> String {
    let mut sheet = "conversation,concept,interrupt,patience,flags,speaker,say,delay,gap,resume,effects,applyworld".to_owned();
    for number in 0..6 {
        let mut pick = |choices: &[&'static str]| *choices.choose(random).unwrap();
        let mut head = format!(
            "C{number},{},{},{}",
            pick(&["banter", "look", "sigh", "hit"]),
            pick(&["", "", "restart", "drop"]),
            pick(&["", "5"])
        );
        for row in 0..5 {
            let (flags, speaker) =
                (pick(&["", "", "optional"]), pick(&["A", "B", "C", "self", "any", "any2"]));
            let timing = [
                pick(&["0", "0.5", "1", "1", "manual"]),
                pick(&["", "", "0", "-0.3", "1"]),
                pick(&["", "So."]),
            ]
            .join(",");
            sheet += &format!(
                "\n{head},{flags},{speaker},Line {row},{timing},mark C{number}_{row} {{run}},C{number}_{row}:++1"
            );
            head = ",,,".into();
        }
    }
    sheets(&sheet).replace("mark,what", "mark,what run")
}

struct Game {
    random: RefCell<Pcg32>,
    sheet: String,
    /// Each query has a number of its own, which tells the runs of one conversation apart.
    queries: Cell<i64>,
    is_meddling: Cell<bool>,
}

impl Game {
    fn roll(&self, sides: usize) -> usize {
        self.random.borrow_mut().random_range(0..sides)
    }

    fn enter(&self, host: &TestHost, name: &str) {
        let talk_group = ["", "squad"][self.roll(2)].into();
        host.actor_with(ActorProfile { talk_group, ..ActorProfile::named(name) }).at(0.0);
    }

    fn meddle(&self, host: &TestHost) {
        let name = NAMES[self.roll(NAMES.len())];
        let Some(id) = host.runtime.find_actor(host, &name.into()) else {
            return self.enter(host, name);
        };
        let actor = host.with_id(name);
        self.queries.update(|count| count + 1);
        let facts = grs_tests::facts! { run: self.queries.get() };
        match self.roll(20) {
            0..=6 => {
                _ = host.runtime.dispatch(
                    host,
                    id,
                    &Query::new(["banter", "look", "sigh", "hit"][self.roll(4)], facts),
                )
            }
            7 => {
                _ = host.runtime.start_conversation(
                    host,
                    &format!("C{}", self.roll(6)).as_str().into(),
                    facts,
                )
            }
            8 => host.engine(|engine| {
                engine.stop_conversation(&format!("C{}", self.roll(6)).as_str().into())
            }),
            9 => actor.stop(),
            10..=12 => actor.finish(),
            13 => actor.remove(),
            14 => _ = actor.at([0.0, 0.0, 50.0][self.roll(3)]),
            15 => actor.set_paused(self.roll(3) == 0),
            16 => host.load("game", &self.sheet),
            17 => load(host, &saved(host)),
            18 => {
                let save = saved(host);
                host.engine(|engine| {
                    engine.actors_in_scene().into_iter().for_each(|it| engine.remove_actor(it))
                });
                load(host, &save);
                NAMES.into_iter().for_each(|name| self.enter(host, name));
            }
            _ => host.engine(|engine| {
                engine.begin_transit(id);
                engine.end_transit(id);
            }),
        }
    }
}

fn play(seed: u64) -> (TestHost, Vec<String>) {
    let mut random = Pcg32::seed_from_u64(seed);
    let sheet = random_sheet(&mut random);
    let host = TestHost::seeded(&sheet, seed);
    let game = Rc::new(Game {
        random: random.into(),
        sheet,
        queries: Cell::new(0),
        is_meddling: Cell::new(false),
    });
    NAMES.into_iter().for_each(|name| game.enter(&host, name));
    let own = Rc::clone(&game);
    host.script.replace(Some(Rc::new(move |host, _| {
        if own.roll(6) == 0 && !own.is_meddling.replace(true) {
            own.meddle(host);
            own.is_meddling.set(false);
        }
    })));
    for _ in 0..STEPS {
        game.is_meddling.set(game.roll(2) == 0);
        match game.is_meddling.get() {
            true => game.meddle(&host),
            false => host.advance([0.05, 0.3, 1.0, 3.0][game.roll(4)]),
        }
    }
    host.script.take();
    let everyone = || host.engine(|engine| engine.actors_in_scene());
    everyone().into_iter().for_each(|it| host.engine(|engine| engine.set_paused(it, false)));
    for _ in 0..400 {
        host.advance(1.0);
        everyone().into_iter().for_each(|it: ActorId| host.engine(|engine| engine.finish(it)));
    }
    assert!(
        everyone().into_iter().all(|it| !host.engine(|engine| engine.is_busy(it))),
        "seed {seed}: someone is left busy"
    );
    assert!(!host.engine(|engine| engine.has_conversations()), "seed {seed}");
    let log = host.log();
    (host, log)
}

#[test]
fn no_effect_runs_twice_nobody_is_left_busy_and_every_start_has_one_end() {
    let mut totals: BTreeMap<String, usize> = BTreeMap::new();
    for seed in 0..GAMES {
        let (host, log) = play(seed);
        let mut effects = host.performed.take();
        effects.sort();
        assert_eq!(effects.windows(2).find(|pair| pair[0] == pair[1]), None, "seed {seed}");
        for line in (0..6).flat_map(|number| (0..5).map(move |row| format!("C{number}_{row}"))) {
            let times = effects.iter().filter(|it| it.contains(&line)).count();
            assert_eq!(count(&host, &line), times as i64, "seed {seed}: the writes of {line}");
        }
        let mut states: BTreeMap<&str, &str> = BTreeMap::new();
        for (name, change) in log
            .iter()
            .filter_map(|it| it.split_once(" C")?.1.split_once(' '))
            .filter(|it| it.0.len() == 1 && it.0 != ":")
        {
            let state =
                match (states.get(name).copied().unwrap_or("over"), change) {
                    ("over", "starts") | ("paused" | "started", "resumes") => {
                        if change == "starts" { "started" } else { "running" }
                    }
                    ("started" | "running", "pauses") => "paused",
                    ("started" | "running" | "paused", "completes" | "is lost") => "over",
                    (state, _) => panic!("seed {seed}: C{name} {change} while it is {state}"),
                };
            states.insert(name, state);
            *totals.entry(change.to_owned()).or_default() += 1;
        }
        assert!(states.values().all(|it| *it == "over"), "seed {seed}: {states:?}");
        assert_eq!(host.responses.borrow().len(), host.finished.borrow().len(), "seed {seed}");
        assert_eq!(host.problems.take(), NOTHING, "seed {seed}");
    }
    assert!(totals.len() == 5 && totals.values().all(|&count| count > 300), "{totals:?}");
}
