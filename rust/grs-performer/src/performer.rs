//! What is kept for each actor that performs.

use grs_core::layer::Exact;
use grs_core::{ActorId, Engine, Name, Time};

use crate::act::Act;
use crate::state::{SavedAct, SavedShock};
use crate::{GazeReason, Mark};

const SHORTEST_SECONDS: f64 = 0.01;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Whether the performer chooses among offers by itself.
    pub is_autonomous: bool,
    /// How far the performer looks for offers. With 0, it uses the actor's nearby radius.
    pub radius: f64,
    pub think_interval: Time,
    /// The average time between idles of the pose, the body and the face. In this field and the
    /// next two, zero means never.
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

#[derive(Clone)]
pub(crate) struct Shock {
    /// The behaviour that the shock offers. It becomes `None` once the offer is taken.
    pub offer: Option<Name>,
    pub source: Option<Mark>,
    pub urge: Urge,
    /// Whether the performer has yet to think about this shock.
    pub is_new: bool,
    /// Whether the performer's own talk has caused the shock.
    pub is_directed: bool,
}

/// When a performer's next thought, idles and glance are due.
#[derive(Clone)]
pub(crate) struct Timers {
    pub think: Time,
    pub idles: [Option<Time>; 3],
    pub glance: Option<Time>,
}

#[derive(Clone, Default)]
pub(crate) struct Performer {
    pub settings: Settings,
    /// The serial number that this performer writes into its section as
    /// [`State::author`](crate::state::State::author). A section with another number came from a
    /// save or from another actor.
    pub section: u64,
    pub act: Option<Box<Act>>,
    /// The act as a save had it, kept until the act gets any further.
    pub loaded: Option<Box<SavedAct>>,
    pub loaded_shocks: Vec<SavedShock>,
    /// The key of the act's exits in the world section, if the performer is not remembered.
    pub owed: Option<Exact<u64>>,
    /// Why the latest goal has failed, if GRS knows.
    pub failure: Option<String>,
    pub claims: Vec<ActorId>,
    /// Those whom the act was tied to at its last change.
    pub partners: Vec<ActorId>,
    /// Whether the performer's talk has itself set or stopped the goal, which then goes ahead.
    pub is_directed: bool,
    /// The timers are drawn as the performer first wakes, so that a seed set in the same frame
    /// counts.
    pub timers: Option<Timers>,
    pub shocks: Vec<Shock>,
    /// The objects that the performer has failed with, each with the time until which it is
    /// avoided.
    pub shunned: Vec<(ActorId, Time)>,
    /// The target of a `look`, and the time at which that ends, if it does.
    pub look: Option<(Mark, Option<Time>)>,
    pub glance: Option<Mark>,
    /// The gaze that the game was last told of.
    pub gaze: Option<(Mark, GazeReason)>,
    pub is_queued: bool,
}

impl Shock {
    /// Whether the shock's offer must wait, as any from outside does during a talk.
    pub fn must_wait(&self, is_in_talk: bool) -> bool {
        is_in_talk && !self.is_directed
    }
}

impl Urge {
    pub fn at(self, now: Time) -> f64 {
        let left = (self.end - now).seconds() / (self.end - self.start).seconds();
        grs_core::layer::round_to_millionths(self.urgency * left.clamp(0.0, 1.0))
    }
}

/// Returns the time `seconds` from now, but never so soon that the clock would stall.
pub(crate) fn due_in(now: Time, seconds: f64) -> Time {
    now + Time::from_seconds(seconds.clamp(SHORTEST_SECONDS, grs_core::limits::SECONDS))
        .unwrap_or_default()
}

/// Returns a random time from 0.5 to 1.5 intervals from now, or `None` if the interval is zero.
pub(crate) fn due_with_jitter(engine: &mut Engine, now: Time, interval: Time) -> Option<Time> {
    let factor = (!interval.is_zero()).then(|| 0.5 + engine.roll())?;
    Some(due_in(now, interval.seconds() * factor))
}

impl Timers {
    /// Starts the timers. The first thought comes at a random time, to spread a crowd's over the
    /// frames.
    pub fn new(engine: &mut Engine, now: Time, settings: &Settings) -> Self {
        let first_thought = settings.think_interval.seconds() * engine.roll();
        Self {
            think: due_in(now, first_thought),
            idles: settings.idle_intervals.map(|interval| due_with_jitter(engine, now, interval)),
            glance: due_with_jitter(engine, now, settings.glance_interval),
        }
    }
}

impl Performer {
    pub fn has_to_think(&self, is_in_talk: bool) -> bool {
        (self.act.is_none() && self.settings.is_autonomous && !is_in_talk)
            || self.shocks.iter().any(|it| it.offer.is_some() && !it.must_wait(is_in_talk))
    }

    pub fn next_due(&self, is_in_talk: bool) -> Option<Time> {
        let timers = self.timers.as_ref()?;
        let deadline = self.act.as_ref().and_then(|act| act.running.as_ref()?.deadline);
        let deadline = deadline.filter(|_| self.is_directed || !is_in_talk);
        let deadline = self.act.as_ref().and_then(|act| act.expects_talk).or(deadline);
        let think = self.has_to_think(is_in_talk).then_some(timers.think);
        let fixed = [deadline, think, timers.glance, self.look.and_then(|(_, end)| end)];
        fixed
            .into_iter()
            .chain(timers.idles)
            .flatten()
            .chain(self.shocks.iter().map(|it| it.urge.end))
            .min()
    }
}
