//! Random upheaval leaves no slot claimed and no actor stuck.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::*;

const MORE: &str = "chat,,call,go_to,,,,,\n,,wait,1 4,shock wave 2 {who} {object},,wave,atomic,
    feast,,call,drink,,,wave,,\n,,find,sit,,,,,\n,,call,sit,,,wave,,
    jam,,anim,jam,,,jam,,99
    quit,,anim,sigh,stop,,get_up,,\n,,hold,,,,,,
    greet,,invite,wave,,,wave,atomic,\n,,invite,relay,,,wave,nowait,\n,,anim,bow,,,wave,,
    relay,,anim,nod,,,wave,,\n,,find,greet,,,,,\n,,invite,wave,,,wave,,";
const GOALS: [&str; 9] = ["sit", "drink", "wave", "chat", "feast", "jam", "quit", "go_to", "greet"];
const OFFERS: [&str; 6] = ["sit", "drink", "sit feast", "quit wave", "jam", "sit greet"];
/// The seconds in which a step and its exit can both time out.
const SETTLING: f64 = 70.0;

struct Room<'a> {
    host: &'a TestHost,
    random: Pcg32,
    actors: Vec<(String, Actor<'a>)>,
    /// Each object with its number of slots. Some are characters.
    objects: Vec<(Actor<'a>, usize)>,
    arrivals: u32,
    save: serde_json::Value,
}

impl<'a> Room<'a> {
    fn add_actor(&mut self) {
        self.arrivals += 1;
        let name = format!("P{}", self.arrivals);
        let actor = self.host.performer(&name, true).offering("chat greet", 1);
        self.actors.push((name, actor));
        self.objects.push((actor, 1));
    }

    fn add_object(&mut self) {
        self.arrivals += 1;
        let (offers, slots) = (OFFERS[self.below(OFFERS.len())], 1 + self.below(2));
        let object = self.host.object(&format!("O{}", self.arrivals), "", self.below(9) as f64);
        self.objects.push((object.offering(offers, slots).knowing(facts! { sips: 3 }), slots));
    }

    fn below(&mut self, end: usize) -> usize {
        self.random.random_range(0..end)
    }

    fn upset(&mut self) {
        let (actor, object) = (self.below(self.actors.len()), self.below(self.objects.len()));
        let (actor, object, goal) =
            (self.actors[actor].1, self.objects[object].0, GOALS[self.below(GOALS.len())]);
        match self.below(14) {
            0 => self.add_actor(),
            1 | 2 => self.add_object(),
            3 | 4 if self.actors.len() > 1 => {
                object.remove();
                self.objects.retain(|it| it.0.id != object.id);
                self.actors.retain(|it| it.1.id != object.id);
            }
            5 => _ = actor.try_goal(goal, None).unwrap(),
            6 => _ = actor.try_goal(goal, Some(Mark::Thing(object.id))).unwrap(),
            7 => _ = actor.stop_acting(),
            8 => actor.shock(object, 3.0, goal, 1.0 + self.below(99) as f64).unwrap(),
            9 => {
                _ = actor.report().cue.map(|cue| {
                    self.host.engine(|it| grs_performer::finish(it, actor.id, cue.token, false))
                })
            }
            10 => self.save = saved(self.host),
            11 => load(self.host, &self.save),
            _ => self.host.play(self.below(40) as f64 / 10.0),
        }
    }

    fn check(&self) {
        for (object, slots) in &self.objects {
            assert!(object.users().len() <= *slots, "{:?}", object.users());
            for user in object.users() {
                let user =
                    self.actors.iter().find(|it| it.0 == user).expect("a user is in the room");
                assert_ne!(user.1.doing(), "idle");
            }
        }
        for report in self.actors.iter().map(|it| it.1.report()) {
            assert_eq!(report.goal.is_some(), report.cue.is_some(), "{report}");
            let object = report.goal.and_then(|it| it.1?.thing());
            assert!(object.is_none_or(|id| self.objects.iter().any(|it| it.0.id == id)));
        }
    }
}

#[test]
fn whatever_is_removed_or_changed_no_slot_stays_claimed_and_no_actor_is_stuck() {
    let mut outcomes = std::collections::BTreeSet::new();
    for seed in 0..60 {
        let host = TestHost::seeded(&sheets(MORE), seed);
        let (random, save) = (Pcg32::seed_from_u64(seed), saved(&host));
        let mut room = Room {
            host: &host,
            random,
            actors: Vec::new(),
            objects: Vec::new(),
            arrivals: 0,
            save,
        };
        for _ in 0..3 {
            room.add_actor();
            room.add_object();
        }
        for _ in 0..200 {
            room.upset();
            room.check();
        }
        let actors = || room.actors.iter().map(|it| it.1);
        actors().for_each(|it| {
            _ = it.performing(Settings { is_autonomous: false, ..Settings::default() })
        });
        for _ in 0..2 {
            actors().for_each(|it| _ = it.stop_acting());
            host.play(SETTLING);
        }
        assert!(actors().all(|it| it.doing() == "idle"), "seed {seed}");
        assert!(room.objects.iter().all(|it| it.0.users().is_empty()), "seed {seed}");
        outcomes
            .extend(host.acts().iter().filter_map(|it| Some(it.split_once(": ")?.1.to_owned())));
    }
    for outcome in [
        "sit stopped",
        "sit failed",
        "drink done",
        "chat done",
        "feast stopped",
        "greet done",
        "greet stopped",
        "relay stopped",
        "jam failed",
        "quit stopped",
    ] {
        assert!(outcomes.contains(outcome), "{outcome} never happened");
    }
}

#[test]
fn a_save_at_any_moment_neither_repeats_nor_loses_a_sip() {
    for ticks in 0..60 {
        let before = room("");
        at_table(&before)[0].set_goal("drink");
        before.play(f64::from(ticks) / 10.0);
        let host = room("");
        let [ann, _, _, full] = at_table(&host);
        load(&host, &saved(&before));
        host.play(6.0);
        assert_eq!((number(full, "sips"), ann.doing()), (2, "idle".into()), "{ticks}");
    }
}
