//! The game clock, and what falls due on it.

use std::collections::BTreeMap;

use super::{Engine, Errand};
use crate::{ActorId, Name, PlayId, Query, StoreId, Time};

pub(super) enum Timer {
    Expiry(StoreId, Name),
    End(ActorId, PlayId),
    FollowUp(Box<Errand>),
    /// Some waiting query may find the way free.
    Wake,
    Idle(ActorId),
    /// With the place of its layer.
    Alarm(ActorId, usize),
}

impl Timer {
    /// Within one instant, facts expire and lines end before anyone is asked to speak, and a reply
    /// goes before a waiting query.
    fn precedence(&self) -> u8 {
        match self {
            Self::Expiry(..) => 0,
            Self::End(..) => 1,
            Self::FollowUp(_) => 2,
            Self::Wake => 3,
            Self::Alarm(..) => 4,
            Self::Idle(_) => 5,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TimerKey {
    pub due: Time,
    precedence: u8,
    pub serial: u64,
}

impl TimerKey {
    /// Stands for a timer in a copy, of which only the time is read.
    pub fn unscheduled(due: Time) -> Self {
        Self { due, precedence: 0, serial: 0 }
    }
}

#[derive(Default)]
pub(super) struct Timeline {
    now: Time,
    /// How far the game clock is ahead of `now`.
    offset: Time,
    /// The part of a tick that earlier steps left over, so that short steps add up to a long one.
    pub remainder: f64,
    serial: u64,
    timers: BTreeMap<TimerKey, Timer>,
}

impl Timeline {
    pub fn now(&self) -> Time {
        self.now
    }

    pub fn clock(&self) -> Time {
        self.now + self.offset
    }

    pub fn set_clock(&mut self, clock: Time, remainder: f64) {
        (self.offset, self.remainder) = (clock - self.now, remainder);
    }

    pub fn get(&self, key: &TimerKey) -> Option<&Timer> {
        self.timers.get(key)
    }

    /// A number above 0 and above all earlier ones.
    pub fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    pub fn schedule(&mut self, due: Time, timer: Timer) -> TimerKey {
        let serial = self.next_serial();
        self.schedule_as(serial, due, timer)
    }

    /// Among timers of its kind that are due together, the lowest `serial` runs first.
    pub fn schedule_as(&mut self, serial: u64, due: Time, timer: Timer) -> TimerKey {
        let key = TimerKey { due, precedence: timer.precedence(), serial };
        self.timers.insert(key, timer);
        key
    }

    pub fn cancel(&mut self, key: Option<TimerKey>) {
        if let Some(key) = key {
            self.timers.remove(&key);
        }
    }
}

/// What a timer needs the runtime to do, because it involves the host.
pub(crate) enum Due {
    Nothing,
    Ask(ActorId, Query),
    Send(Box<Errand>),
}

impl Engine {
    /// The moment that lies `seconds` ahead.
    pub(crate) fn horizon(&mut self, seconds: f64) -> Time {
        let (step, remainder) = Time::with_remainder(seconds + self.timeline.remainder);
        self.timeline.remainder = remainder;
        self.now() + step
    }

    /// How long until a response ends, or a follow-up or a waiting query has its turn.
    pub fn time_to_next_turn(&self) -> Option<Time> {
        let is_turn =
            |timer: &Timer| matches!(timer, Timer::End(..) | Timer::FollowUp(_) | Timer::Wake);
        let next = self.timeline.timers.iter().find(|(_, timer)| is_turn(timer));
        next.map(|(key, _)| key.due - self.now())
    }

    /// Runs the next timer up to `horizon`. When there is none, moves the clock there.
    pub(crate) fn run_next_timer(&mut self, horizon: Time) -> Option<Due> {
        let next = self.timeline.timers.first_entry().filter(|next| next.key().due <= horizon);
        let Some((key, timer)) = next.map(|next| next.remove_entry()) else {
            self.timeline.now = self.timeline.now.max(horizon);
            return None;
        };
        self.timeline.now = self.timeline.now.max(key.due);
        Some(match timer {
            Timer::Expiry(store, fact) => {
                self.write_fact(store, fact, None, Time::ZERO);
                Due::Nothing
            }
            Timer::End(actor, play) => {
                self.end_one(actor, play);
                Due::Nothing
            }
            Timer::FollowUp(errand) => self.release_follow_up(key, errand),
            Timer::Wake => self.wake_next(),
            Timer::Idle(actor) => self.idle_now(actor),
            Timer::Alarm(actor, layer) => self.ring_alarm(actor, layer),
        })
    }
}
