//! Whether an actor may take a query now, and the queries kept until it may.

use std::cmp::Reverse;

use super::actors::Actor;
use super::timeline::{NEVER_PAUSED, Timer};
use super::{Cause, Due, Engine, TALK_PRIORITY, Work};
use crate::database::{ConceptTiming, Priority};
use crate::layer::InterruptPolicy;
use crate::{ActorId, BlockingResponse, Outcome, Query, Refusal, Time, Verdict};

/// How long a follow-up that a change of scene has put off waits for its target to be free.
const LATE_FOLLOW_UP_WAIT_SECONDS: f64 = 600.0;

#[derive(Clone)]
pub(super) struct Waiting {
    pub query: Query,
    pub priority: Priority,
    /// When the query stops waiting. It is in the actor's own time, so that a query outlasts a
    /// pause.
    pub until: Time,
    /// Among queries of equal priority, the lowest serial number goes first.
    pub serial: u64,
    pub cause: Option<Cause>,
}

fn max_wait(query: &Query, timing: ConceptTiming) -> Time {
    let least = if query.debt.is_late { LATE_FOLLOW_UP_WAIT_SECONDS } else { 0.0 };
    timing.wait.max(Time::with_remainder(least).0)
}

impl Engine {
    /// Returns why the actor cannot take the query now, or `None` if it can.
    pub(crate) fn refusal(&self, id: ActorId, query: &Query) -> Option<Outcome> {
        // The usual case needs no look at the concept.
        let is_idle = |actor: &Actor| {
            actor.playing.is_empty() && actor.floor.is_none() && actor.profile.talk_group.is_empty()
        };
        let is_insistent =
            || matches!(query.policy(), InterruptPolicy::Insists | InterruptPolicy::Silent);
        let (is_paused, channel) = (self.is_paused(id), self.catalog.channel(&query.concept));
        if (self.actors.get(&id).is_some_and(is_idle)
            && !is_paused
            && channel.is_none()
            && self.talkers.is_empty()
            && !self.concepts_started.contains_key(&query.concept))
            || (is_insistent() && query.listener().is_none())
        {
            return None;
        }
        if channel.is_some_and(|channel| !self.has_channel(id, channel)) {
            return Some(Outcome::OffChannel);
        }
        let (concept, timing) = (&query.concept, self.catalog.timing(&query.concept));
        let ready = self.concepts_started.get(concept).map(|&started| started + timing.cooldown);
        if let Some(ready) = ready.filter(|&ready| ready > self.now()) {
            return Some(Outcome::CoolingDown(ready - self.now()));
        }
        // A follow-up inside a talk heeds only its concept's channel and cooldown.
        (!is_insistent()).then_some(())?;
        let priority = query.priority(timing);
        if !is_paused {
            self.who_is_in_the_way(id, (priority, query.policy()), channel, None)?;
        }
        let kept = self.waiting.get(&id).filter(|kept| kept.until >= self.time_of(id));
        let outranked = kept.is_some_and(|kept| kept.priority > priority);
        Some(
            match !max_wait(query, timing).is_zero()
                && !outranked
                && query.policy() == InterruptPolicy::Usual
            {
                true => Outcome::WouldWait,
                false if is_paused => Outcome::Paused,
                false => Outcome::Busy,
            },
        )
    }

    pub(crate) fn refusal_in_full(&self, id: ActorId, query: &Query) -> Option<Refusal> {
        let (outcome, timing) = (self.refusal(id, query)?, self.catalog.timing(&query.concept));
        if let Outcome::CoolingDown(left) = outcome {
            return Some(Refusal::CoolingDown(left));
        }
        let channel = self.catalog.channel(&query.concept);
        if outcome == Outcome::OffChannel {
            return channel.cloned().map(Refusal::OffChannel);
        }
        let wait = (outcome == Outcome::WouldWait).then(|| max_wait(query, timing));
        if self.is_paused(id) {
            return Some(Refusal::Paused { wait });
        }
        let speaker =
            self.who_is_in_the_way(id, (query.priority(timing), query.policy()), channel, None)?;
        let is_by_channel = speaker != id && !self.is_in_group_of(id, speaker);
        let actor = self.actors.get(&speaker)?;
        Some(Refusal::Busy(BlockingResponse {
            speaker: (speaker != id).then(|| actor.profile.name.clone()),
            channel: channel.filter(|_| is_by_channel).cloned(),
            rule: self.what_holds_floor(speaker)?.clone(),
            priority: self
                .priority_held(speaker)
                .max(self.is_in_talk(speaker).then_some(TALK_PRIORITY))?,
            query_priority: query.priority(timing),
            wait,
        }))
    }

    fn way_is_free(&self, id: ActorId, Waiting { query, priority, .. }: &Waiting) -> bool {
        let channel = self.catalog.channel(&query.concept);
        !self.is_paused(id)
            && self
                .who_is_in_the_way(id, (*priority, InterruptPolicy::Usual), channel, None)
                .is_none()
    }

    /// Whether a query needs more of the host than its facts before it is admitted.
    #[inline]
    pub(crate) fn needs_preparation(&self, query: &Query) -> bool {
        self.has_talk_radius || self.counter_of(query).is_some()
    }

    pub(crate) fn waiting_actors(&self) -> Vec<ActorId> {
        self.waiting.keys().copied().take_while(|_| self.has_talk_radius).collect()
    }

    pub(crate) fn is_within_reach(&self, id: ActorId, query: &Query) -> bool {
        self.is_present(id)
            || (query.policy() == InterruptPolicy::Silent && self.actors.contains_key(&id))
    }

    pub(crate) fn could_take(&self, id: ActorId, query: &Query) -> bool {
        self.is_within_reach(id, query) && self.refusal(id, query).is_none()
    }

    /// Checks whether the actor takes the query now. A refused query is queued if its concept may
    /// wait.
    pub(crate) fn admit(&mut self, id: ActorId, query: &Query) -> Result<(), Verdict<'static>> {
        if !self.is_within_reach(id, query) {
            return Err(Verdict::Unheard);
        }
        let refusal = self.refusal(id, query);
        if refusal == Some(Outcome::WouldWait) {
            let timing = self.catalog.timing(&query.concept);
            let (priority, until) =
                (query.priority(timing), self.time_of(id) + max_wait(query, timing));
            let cause = self.budget.cause.clone().map(Cause::of_timer);
            self.spend(Work::Position, self.waiting.len());
            self.waiting.shift_remove(&id);
            let (mut query, serial) = (query.clone(), self.timeline.next_serial());
            query.debt.is_counted = self.catalog.counter(&query.concept).is_some();
            self.waiting.insert(id, Waiting { query, priority, until, serial, cause });
        }
        refusal.map_or(Ok(()), |outcome| Err(Verdict::Refused(outcome)))
    }

    /// Schedules a look at the waiting queries for the next step of the clock.
    pub(super) fn wake_waiting(&mut self) {
        if !self.waiting.is_empty() && !self.wake_is_due {
            self.wake_is_due = true;
            self.timeline.schedule(NEVER_PAUSED, Time::ZERO, Timer::Wake);
        }
    }

    /// Releases one waiting query whose actor is free. The highest priority goes first, and then
    /// the longest wait.
    pub(crate) fn wake_next(&mut self) -> Due {
        self.wake_is_due = false;
        self.spend(Work::Position, self.waiting.len());
        self.waiting.retain(|&id, kept| kept.until >= self.timeline.time_of(id));
        let mut next = None;
        for (&id, kept) in &self.waiting {
            let turn = (Reverse(kept.priority), kept.serial);
            if next.is_none_or(|(best, _)| turn < best) && self.way_is_free(id, kept) {
                next = Some((turn, id));
            }
        }
        let Some((id, kept)) = next.and_then(|(_, id)| self.waiting.shift_remove_entry(&id)) else {
            return Due::Nothing;
        };
        self.wake_waiting();
        if self.resume_cause(id, kept.cause) { Due::Ask(id, kept.query) } else { Due::Nothing }
    }
}
