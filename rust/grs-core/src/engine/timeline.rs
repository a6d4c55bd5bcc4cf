//! The clocks, and the timers that are set on them.
//!
//! Steady time always passes. The world's time passes with it unless the game is paused, and each
//! actor's own time passes with it unless that actor is paused.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Cause, PendingFollowUp, RunId};
use crate::{ActorId, Name, PlayId, StoreId, Time};

/// The owner of the timers that no pause stops.
pub(super) const NEVER_PAUSED: ActorId = ActorId(u64::MAX);

#[derive(Clone)]
pub(super) enum Timer {
    /// A fact expires. This is the only timer that runs on the world's time.
    Expiry(StoreId, Name),
    /// Suspended plans may now have all that they need.
    Resume,
    /// The host is to hear of a line from a save.
    Announce(ActorId, PlayId),
    End(ActorId, PlayId),
    /// A conversation's next row may be due, or one that waits may go on or give up.
    Conversation(RunId),
    FollowUp(Box<PendingFollowUp>),
    /// The cast of some waiting conversation may now be free, or no longer.
    Review,
    /// The actor of some waiting query may now be free.
    Wake,
    Idle(ActorId),
    /// A layer's alarm goes off. It has the layer's index, and the run that set it, if one did.
    Alarm(ActorId, usize, Option<Box<Cause>>),
    /// The layer with this index is to be updated.
    WorldAlarm(usize),
}

const EXPIRY: u8 = 0;

impl Timer {
    /// Orders timers that are due together: facts expire and lines end before anyone is asked to
    /// speak, and a reply goes before a waiting query.
    fn precedence(&self) -> u8 {
        match self {
            Self::Expiry(..) => EXPIRY,
            Self::Resume => 1,
            Self::Announce(..) => 2,
            Self::End(..) => 3,
            Self::Conversation(_) => 4,
            Self::FollowUp(_) => 5,
            Self::Wake => 6,
            Self::Review => 7,
            Self::Alarm(..) | Self::WorldAlarm(_) => 8,
            Self::Idle(_) => 9,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TimerKey {
    /// When the timer is due. An expiry counts in the world's time, and any other timer in its
    /// owner's.
    pub due: Time,
    precedence: u8,
    pub serial: u64,
    owner: u64,
}

impl TimerKey {
    /// Makes a key with no timer behind it. It carries the expiry time of a fact that is in no
    /// store.
    pub fn unscheduled(due: Time) -> Self {
        Self { due, precedence: EXPIRY, serial: 0, owner: NEVER_PAUSED.0 }
    }

    fn at(self, due: Time) -> Self {
        Self { due, ..self }
    }
}

/// The clock of an actor that has been paused at some time.
#[derive(Clone, Default)]
struct OwnClock {
    /// How far the actor's time is behind steady time, not counting the present pause.
    behind: Time,
    /// The steady time at which the present pause began.
    paused_at: Option<Time>,
    held: BTreeMap<TimerKey, Timer>,
}

#[derive(Clone, Default)]
pub(super) struct Timeline {
    steady: Time,
    /// How long the world has been paused in all.
    world_behind: Time,
    /// How far the game clock is ahead of the world's time.
    offset: Time,
    /// The part of a tick that earlier steps left over, so that short steps add up to a long one.
    pub remainder: f64,
    serial: u64,
    expiries: BTreeMap<TimerKey, Timer>,
    /// The running timers. Their keys are in steady time, so that one queue orders the timers of
    /// all actors.
    timers: BTreeMap<TimerKey, Timer>,
    own_clocks: FxHashMap<u64, OwnClock>,
}

impl Timeline {
    /// Returns the world's time.
    pub fn now(&self) -> Time {
        self.steady - self.world_behind
    }

    pub fn steady(&self) -> Time {
        self.steady
    }

    pub fn time_of(&self, owner: ActorId) -> Time {
        let clock = self.own_clocks.get(&owner.0);
        clock.map_or(self.steady, |it| it.paused_at.unwrap_or(self.steady) - it.behind)
    }

    pub fn clock(&self) -> Time {
        self.now() + self.offset
    }

    pub fn set_clock(&mut self, clock: Time, remainder: f64) {
        (self.offset, self.remainder) = (clock - self.now(), remainder);
    }

    /// Returns a number above 0 and above all earlier ones.
    pub fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    /// Returns the queue that holds the timer, and the timer's key in that queue.
    fn queue_for(&mut self, key: TimerKey) -> (&mut BTreeMap<TimerKey, Timer>, TimerKey) {
        match self.own_clocks.get_mut(&key.owner) {
            _ if key.precedence == EXPIRY => (&mut self.expiries, key),
            None => (&mut self.timers, key),
            Some(OwnClock { paused_at: Some(_), held, .. }) => (held, key),
            Some(clock) => (&mut self.timers, key.at(key.due + clock.behind)),
        }
    }

    /// Looks up an actor's timer, running or paused. It does not find expiries.
    pub fn get(&self, key: &TimerKey) -> Option<&Timer> {
        match self.own_clocks.get(&key.owner) {
            None => self.timers.get(key),
            Some(OwnClock { paused_at: Some(_), held, .. }) => held.get(key),
            Some(clock) => self.timers.get(&key.at(key.due + clock.behind)),
        }
    }

    /// Returns the world's time at which an actor's timer falls due, if neither the world nor the
    /// actor is paused until then.
    pub fn due(&self, key: TimerKey) -> Time {
        self.now() + (key.due - self.time_of(ActorId(key.owner)))
    }

    pub fn expire(&mut self, due: Time, store: StoreId, fact: Name) -> TimerKey {
        let key = TimerKey { serial: self.next_serial(), ..TimerKey::unscheduled(due) };
        self.expiries.insert(key, Timer::Expiry(store, fact));
        key
    }

    pub fn schedule(&mut self, owner: ActorId, wait: Time, timer: Timer) -> TimerKey {
        let serial = self.next_serial();
        self.schedule_as(serial, owner, wait, timer)
    }

    /// Schedules a timer with a given `serial`. Among timers of one kind that are due together, the
    /// lowest runs first.
    pub fn schedule_as(
        &mut self,
        serial: u64,
        owner: ActorId,
        wait: Time,
        timer: Timer,
    ) -> TimerKey {
        let due = self.time_of(owner) + wait;
        let key = TimerKey { due, precedence: timer.precedence(), serial, owner: owner.0 };
        let (queue, place) = self.queue_for(key);
        queue.insert(place, timer);
        key
    }

    pub fn cancel(&mut self, key: Option<TimerKey>) {
        if let Some((queue, place)) = key.map(|key| self.queue_for(key)) {
            queue.remove(&place);
        }
    }

    pub fn is_paused(&self, owner: ActorId) -> bool {
        self.own_clocks.get(&owner.0).is_some_and(|clock| clock.paused_at.is_some())
    }

    /// Pauses the owner's clock, which must be running. `keys` must include all the owner's timers.
    pub fn pause(&mut self, owner: ActorId, keys: impl IntoIterator<Item = TimerKey>) {
        let clock = self.own_clocks.entry(owner.0).or_default();
        clock.paused_at = Some(self.steady);
        for key in keys.into_iter().filter(|key| key.owner == owner.0) {
            let timer = self.timers.remove(&key.at(key.due + clock.behind));
            clock.held.extend(timer.map(|timer| (key, timer)));
        }
    }

    pub fn resume(&mut self, owner: ActorId) {
        let Some(clock) = self.own_clocks.get_mut(&owner.0) else { return };
        clock.behind = clock.behind + (self.steady - clock.paused_at.take().unwrap_or(self.steady));
        let held = std::mem::take(&mut clock.held).into_iter();
        self.timers.extend(held.map(|(key, timer)| (key.at(key.due + clock.behind), timer)));
    }

    pub fn forget(&mut self, owner: ActorId) {
        self.own_clocks.remove(&owner.0);
    }

    /// Returns how long it is until the first running timer of a wanted kind.
    pub fn time_to(&self, is_wanted: impl Fn(&Timer) -> bool) -> Option<Time> {
        self.timers.iter().find(|(_, timer)| is_wanted(timer)).map(|(key, _)| key.due - self.steady)
    }

    /// Returns the key, in steady time, of the first running timer that is due by the steady time
    /// `horizon`.
    pub fn peek(&self, horizon: Time, world_runs: bool) -> Option<TimerKey> {
        let expiry = self.expiries.first_key_value().filter(|_| world_runs);
        let expiry = expiry.map(|(key, _)| key.at(key.due + self.world_behind));
        let other = self.timers.first_key_value().map(|(&key, _)| key);
        expiry.into_iter().chain(other).min().filter(|key| key.due <= horizon)
    }

    /// Takes the timer that [`Self::peek`] has just given, with the key that its owner has.
    pub fn pop(&mut self, next: TimerKey) -> Option<(TimerKey, Timer)> {
        if next.precedence == EXPIRY {
            return self.expiries.pop_first();
        }
        let behind = self.own_clocks.get(&next.owner).map_or(Time::ZERO, |clock| clock.behind);
        Some((next.at(next.due - behind), self.timers.pop_first()?.1))
    }

    pub fn move_to(&mut self, steady: Time, world_runs: bool) {
        let step = (steady - self.steady).max(Time::ZERO);
        self.steady = self.steady + step;
        if !world_runs {
            self.world_behind = self.world_behind + step;
        }
    }
}
