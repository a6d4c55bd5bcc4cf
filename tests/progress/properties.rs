//! One game is played straight through. Its twin does the same errands, and must end in the same
//! way although it is saved and loaded at every step, changes scene at random, or is patched.

use std::cell::Cell;
use std::sync::Arc;

use grs_core::database::Database;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::village::{ERRANDS, Edition, Errand, Save};
use crate::*;

/// The seconds in which any exchange of lines is over.
const SECONDS_TO_SETTLE: f64 = 14.0;
const TICK: f64 = 0.5;

#[derive(Clone, Copy, Default)]
struct Troubles {
    saves: bool,
    scenes: bool,
    patches: bool,
}

/// How often each kind of disruption has come at a moment that matters.
#[derive(Debug, Default)]
struct Tally {
    in_verbs: Cell<u32>,
    in_signals: Cell<u32>,
    in_lines: Cell<u32>,
    cut_lines: Cell<u32>,
    cut_talks: Cell<u32>,
    edits: Cell<u32>,
}

fn add(count: &Cell<u32>, is_one: bool) {
    count.update(|count| count + u32::from(is_one));
}

struct Player {
    host: TestHost,
    edition: Edition,
    versions: Vec<String>,
    database: Arc<Database>,
    troubles: Troubles,
    random: Rc<RefCell<Pcg32>>,
    tally: Rc<Tally>,
}

impl Player {
    fn chance(&self, chance: f64) -> bool {
        self.random.borrow_mut().random_bool(chance)
    }

    /// Makes one call. The game then goes on from a save that was made in it or after it.
    fn step<T>(&mut self, call: impl FnOnce(&Edition, &TestHost) -> T) -> T {
        let (saves, as_bytes) = (Rc::new(RefCell::new(Vec::new())), self.chance(0.5));
        let (own, edition, troubles, random) =
            (Rc::clone(&saves), self.edition.clone(), self.troubles, Rc::clone(&self.random));
        self.host.script.replace(Some(Rc::new(move |host, verb| {
            if verb == Some("travel") && troubles.scenes && random.borrow_mut().random_bool(0.5) {
                let do_overlap = random.borrow_mut().random_bool(0.5);
                edition.change_scene(host, do_overlap);
            }
            own.borrow_mut()
                .extend(troubles.saves.then(|| (Save::of(host, as_bytes), verb.is_some())));
        })));
        let result = call(&self.edition, &self.host);
        self.host.script.take();
        assert_eq!(self.host.problems.take(), NOTHING);
        if self.troubles.saves {
            let inside = saves.take();
            let is_inside = self.chance(0.7);
            let chosen = inside.choose(&mut self.random.borrow_mut()).filter(|_| is_inside);
            add(&self.tally.in_verbs, chosen.is_some_and(|it| it.1));
            add(&self.tally.in_signals, chosen.is_some_and(|it| !it.1));
            add(&self.tally.in_lines, chosen.is_none() && self.is_anyone_speaking());
            self.reload(chosen.map_or(&Save::of(&self.host, as_bytes), |it| &it.0));
        }
        if self.chance(0.5) {
            self.host.present();
        }
        let is_talking = self.troubles.scenes && self.host.story(|story| story.is_talking());
        if self.troubles.scenes && self.chance(if is_talking { 0.2 } else { 0.04 }) {
            add(&self.tally.cut_lines, self.is_anyone_speaking());
            add(&self.tally.cut_talks, is_talking);
            self.edition.change_scene(&self.host, self.chance(0.5));
        }
        self.host.present();
        result
    }

    fn is_anyone_speaking(&self) -> bool {
        self.host
            .engine(|engine| engine.present_actors().into_iter().any(|it| engine.is_playing(it)))
    }

    fn reload(&mut self, save: &Save) {
        if self.troubles.patches && self.versions.len() < 5 && self.chance(0.02) {
            self.patch();
        } else if self.chance(0.5) {
            return save.load(&self.host);
        }
        let mut order = [0, 1, 2];
        order.shuffle(&mut self.random.borrow_mut());
        self.host = self.edition.start(&self.database, Some(save), order);
    }

    /// Patches the sheets in one or two builds, with only the latest former name in each `was`
    /// cell.
    fn patch(&mut self) {
        for _ in 0..1 + u32::from(self.chance(0.3)) {
            let round = self.versions.len();
            let names = Edition::names().map(|name| (name, format!("{name}_{round}")));
            let texts = Edition::texts().map(|text| {
                (text, format!("{} {}", self.edition.of(text), ["Eh?", "Hm."][round % 2]))
            });
            for (first, now) in Vec::from_iter(names.chain(texts).filter(|_| self.chance(0.4))) {
                self.edition.edits.insert(first.into(), (now, self.edition.of(first).into()));
                add(&self.tally.edits, true);
            }
            self.versions.push(self.edition.sheets());
        }
        let (database, warnings) =
            patches::build(&Vec::from_iter(self.versions.iter().map(String::as_str)));
        assert_eq!(warnings, NOTHING);
        self.database = database;
    }

    fn wait(&mut self, seconds: f64) {
        let end = self.host.engine(|engine| engine.clock()).seconds() + seconds;
        while self.host.engine(|engine| engine.clock()).seconds() < end {
            self.step(|_, host| host.play(TICK));
        }
    }

    fn run(&mut self, errand: Errand) {
        let bakes = count(&self.host, "bakes") + 1;
        if let Errand::Late = errand {
            self.step(|edition, host| edition.begin(host, Errand::Bark("Bo", "hum")));
        }
        self.step(|edition, host| edition.begin(host, errand));
        for moves in 0.. {
            assert!(moves < 500, "{errand:?} never ends");
            if !self.step(|edition, host| edition.go_on(host, errand, bakes)) {
                break;
            }
            self.wait(TICK);
        }
        self.wait(SECONDS_TO_SETTLE);
        self.host.story(|story| story.end_talk());
    }
}

fn compare(seeds: std::ops::Range<u64>, troubles: Troubles) -> Rc<Tally> {
    let (edition, tally) = (Edition::default(), Rc::new(Tally::default()));
    let (database, _) = patches::build(&[&edition.sheets()]);
    for seed in seeds {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut errands =
            [&ERRANDS[..], &Vec::from_iter(ERRANDS.sample(&mut random, 5).copied())].concat();
        errands.shuffle(&mut random);
        let [mut straight, mut twin] = [Troubles::default(), troubles].map(|troubles| Player {
            host: edition.start(&database, None, [0, 1, 2]),
            edition: edition.clone(),
            versions: vec![edition.sheets()],
            database: Arc::clone(&database),
            troubles,
            random: Rc::new(RefCell::new(random.clone())),
            tally: Rc::clone(&tally),
        });
        for errand in errands {
            let [expected, outcome] = [&mut straight, &mut twin].map(|player| {
                player.host.present();
                player.run(errand);
                player.edition.outcome(&player.host)
            });
            assert_eq!(outcome, expected, "seed {seed}, after {errand:?}");
        }
        let end = straight.edition.outcome(&straight.host);
        assert!(
            ["gate done", "crushed", "opened = 1", "bread", "seen", "lates", "geese = 1"]
                .iter()
                .all(|it| end.contains(it)),
            "{end}"
        );
    }
    tally
}

#[test]
fn saving_at_every_step_and_changing_scene_at_random_ends_in_the_same_way() {
    let tally = compare(0..12, Troubles { saves: true, scenes: true, patches: false });
    let counts =
        [&tally.in_verbs, &tally.in_signals, &tally.in_lines, &tally.cut_lines, &tally.cut_talks];
    assert!(counts.iter().all(|count| count.get() >= 10), "{tally:?}");
}

#[test]
fn changing_scene_at_random_with_no_saves_ends_in_the_same_way() {
    let tally = compare(100..160, Troubles { scenes: true, ..Troubles::default() });
    assert!(tally.cut_lines.get() > 100 && tally.cut_talks.get() > 30, "{tally:?}");
}

#[test]
fn renaming_and_rewording_between_a_save_and_its_load_ends_in_the_same_way() {
    let tally = compare(200..212, Troubles { saves: true, scenes: false, patches: true });
    assert!(tally.edits.get() > 300, "{tally:?}");
}
