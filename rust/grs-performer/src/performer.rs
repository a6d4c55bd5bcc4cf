//! What is kept for each actor that performs.

use grs_core::layer::Exact;
use grs_core::{ActorId, Engine, Name, Time};

use crate::act::Act;
use crate::state::{SavedAct, SavedShock};
use crate::{GazeReason, Mark};

const SHORTEST_SECONDS: f64 = 0.01;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Whether it chooses among offers by itself.
    pub is_autonomous: bool,
    /// How far it looks for them. 0 takes the actor's.
    pub radius: f64,
    pub think_interval: Time,
    /// On average, for pose, body and face. Here and below, zero is never.
    pub idle_intervals: [Time; 3],
    pub glance_interval: Time,
    pub step_timeout: Time,
}

impl Default for Settings {
    fn default() -> Self {
        let seconds = |seconds| Time::from_seconds(seconds).unwrap_or_default();
        Self {
            is_autonomous: true,
            radius: 0.0,
            think_interval: seconds(1.0),
            idle_intervals: [12.0, 7.0, 4.0].map(seconds),
            glance_interval: seconds(3.0),
            step_timeout: seconds(30.0),
        }
    }
}

/// An urgency that fades to nothing.
#[derive(Clone, Copy)]
pub(crate) struct Urge {
    pub urgency: f64,
    pub start: Time,
    pub end: Time,
}

pub(crate) struct Shock {
    /// `None` once it has been taken up.
    pub offer: Option<Name>,
    pub source: Option<Mark>,
    pub urge: Urge,
    /// It has yet to be thought about.
    pub is_new: bool,
}

/// When each next falls due.
pub(crate) struct Timers {
    pub think: Time,
    pub idles: [Option<Time>; 3],
    pub glance: Option<Time>,
}

#[derive(Default)]
pub(crate) struct Performer {
    pub settings: Settings,
    /// That of the section which it has written. Any other has come from elsewhere.
    pub section: u64,
    pub act: Option<Box<Act>>,
    /// As a save had it, until it has got any further.
    pub loaded: Option<Box<SavedAct>>,
    pub loaded_shocks: Vec<SavedShock>,
    /// The key under which the world's section has its exits, if it is not remembered.
    pub owed: Option<Exact<u64>>,
    pub claims: Vec<ActorId>,
    /// Drawn as it first wakes, so that a seed set in the same frame counts.
    pub timers: Option<Timers>,
    pub shocks: Vec<Shock>,
    /// Objects that it has failed with, each until when.
    pub shunned: Vec<(ActorId, Time)>,
    /// With when it ends, if it does.
    pub look: Option<(Mark, Option<Time>)>,
    pub glance: Option<Mark>,
    /// As the game was last told.
    pub gaze: Option<(Mark, GazeReason)>,
    pub is_queued: bool,
}

impl Urge {
    pub fn at(self, now: Time) -> f64 {
        let left = (self.end - now).seconds() / (self.end - self.start).seconds();
        grs_core::layer::tidy(self.urgency * left.clamp(0.0, 1.0))
    }
}

/// Never so short that the clock would stall.
pub(crate) fn due_in(now: Time, seconds: f64) -> Time {
    now + Time::from_seconds(seconds.clamp(SHORTEST_SECONDS, grs_core::limits::SECONDS))
        .unwrap_or_default()
}

/// From half the interval to one and a half.
pub(crate) fn roughly(engine: &mut Engine, now: Time, interval: Time) -> Option<Time> {
    let factor = (!interval.is_zero()).then(|| 0.5 + engine.roll())?;
    Some(due_in(now, interval.seconds() * factor))
}

impl Timers {
    /// Its first thought comes at random, so that a crowd's are spread over the frames.
    pub fn new(engine: &mut Engine, now: Time, settings: &Settings) -> Self {
        let first_thought = settings.think_interval.seconds() * engine.roll();
        Self {
            think: due_in(now, first_thought),
            idles: settings.idle_intervals.map(|interval| roughly(engine, now, interval)),
            glance: roughly(engine, now, settings.glance_interval),
        }
    }
}

impl Performer {
    pub fn has_to_think(&self) -> bool {
        (self.act.is_none() && self.settings.is_autonomous)
            || self.shocks.iter().any(|it| it.offer.is_some())
    }

    pub fn next_due(&self) -> Option<Time> {
        let timers = self.timers.as_ref()?;
        let deadline = self.act.as_ref().and_then(|act| act.running.as_ref()?.deadline);
        let think = self.has_to_think().then_some(timers.think);
        let fixed = [deadline, think, timers.glance, self.look.and_then(|(_, end)| end)];
        fixed
            .into_iter()
            .chain(timers.idles)
            .flatten()
            .chain(self.shocks.iter().map(|it| it.urge.end))
            .min()
    }
}
