//! Sends a follow-up to its targets.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::asking::{Tracing, close_trace};
use super::host::{distance, nearest};
use super::{Host, Position, Runtime, Verdict};
use crate::database::Target;
use crate::engine::{PendingFollowUp, Tasks, Work};
use crate::{ActorId, Engine, Name, Query, Refusal, Response, SkipReason};

impl Runtime {
    /// Finds an actor by name. Among namesakes, it prefers the first to arrive that is not about to
    /// be removed.
    pub fn find_actor(&self, host: &impl Host, name: &Name) -> Option<ActorId> {
        let namesakes = self.with(|engine| engine.actors_named(name).to_vec());
        namesakes.iter().find(|&&actor| !host.is_leaving(actor)).or(namesakes.first()).copied()
    }

    pub(super) fn send(&self, host: &impl Host, pending: &PendingFollowUp) {
        if !self.ask_targets(host, pending) && pending.query.debt.is_late {
            self.with(|engine| engine.hold_unanswered(pending));
        }
    }

    /// Asks the follow-up's targets. Returns whether anyone has answered, or may yet.
    fn ask_targets(&self, host: &impl Host, pending: &PendingFollowUp) -> bool {
        let (speaker, query) = (pending.speaker, &pending.query);
        let listeners = || self.audience(host, speaker, &query.concept);
        let audience = match &pending.target {
            Target::Speaker => vec![speaker],
            Target::Sender => pending.answered.iter().map(|it| it.actor).collect(),
            Target::Actor(name) => self.nearest_named(host, speaker, name).into_iter().collect(),
            Target::Fact(_) => Vec::new(),
            Target::All => listeners(),
            Target::Any => {
                let listeners = listeners();
                let trace = self.trace_audience(host, pending, &listeners);
                return self.ask_best(host, listeners, query, trace, None).is_some();
            }
        };
        if audience.is_empty() {
            host.observe(query, &[], Verdict::Unheard);
        }
        let trace = self.trace_audience(host, pending, &audience);
        close_trace(host, trace.filter(|it| audience.is_empty() || it.skipped.count > 0));
        if let [only] = audience[..] {
            return self.ask(host, only, query, None).is_some() || self.has_late_query(only);
        }
        self.with(|engine| engine.follow_up_speaker = Some(speaker));
        let queries: Arc<[Query]> = [query.clone()].into();
        let prompts = audience.into_iter().map(|actor| (actor, Arc::clone(&queries))).collect();
        self.with_tasks(
            Tasks::Prompts { prompts, answered: Some(FxHashSet::default()) },
            |ticket| {
                let next = |engine: &mut Engine| {
                    let is_cancelled =
                        engine.follow_up_speaker.is_none() || engine.budget.is_cause_dropped();
                    engine.next_prompt(ticket).filter(|_| !is_cancelled)
                };
                let mut is_answered = false;
                while let Some((actor, _)) = self.with(next) {
                    is_answered |=
                        self.ask(host, actor, query, None).is_some() || self.has_late_query(actor);
                    self.flush(host, false);
                }
                is_answered
            },
        )
    }

    fn has_late_query(&self, actor: ActorId) -> bool {
        self.with(|engine| engine.has_late_query(actor))
    }

    /// Opens a trace that lists the actors whom a follow-up was meant for but does not reach.
    fn trace_audience(
        &self,
        host: &impl Host,
        pending: &PendingFollowUp,
        reached: &[ActorId],
    ) -> Tracing {
        let mut trace = self.open_trace(host, &pending.query)?;
        match &pending.target {
            Target::Actor(name) if reached.is_empty() => {
                trace.skipped.add(|| Some((name.clone(), SkipReason::Absent)));
            }
            Target::Any | Target::All => self.with(|engine| {
                let off_channel = engine
                    .catalog()
                    .channel(&pending.query.concept)
                    .cloned()
                    .map(Refusal::OffChannel);
                let why = off_channel.map_or(SkipReason::OutOfReach, SkipReason::Refused);
                let near: FxHashSet<&ActorId> = reached.iter().chain([&pending.speaker]).collect();
                for far in engine.present_actors().into_iter().filter(|it| !near.contains(it)) {
                    trace.skipped.add(|| Some((engine.actor_name(far)?.clone(), why.clone())));
                }
            }),
            _ => {}
        }
        Some(trace)
    }

    /// Returns the other actors who hear what this one says of a concept, nearest first: those who
    /// have the concept's channel, or those within reach if it has none.
    pub(super) fn audience(
        &self,
        host: &impl Host,
        speaker: ActorId,
        concept: &Name,
    ) -> Vec<ActorId> {
        let here = host.position(speaker);
        let (among, radius) = match self.with(|it| it.audience_on_channel(speaker, concept)) {
            Some(listeners) => (listeners, f64::INFINITY),
            None => (self.with(|it| it.present_actors()), self.reach_of(host, speaker, here)),
        };
        let measured = host.distances(here, &among).into_iter().zip(among);
        self.within(speaker, measured, radius)
    }

    /// Whether the listener can hear a response: on its channel, or from within `radius`. A `radius`
    /// of `None` stands for the listener's own reach.
    pub fn can_hear(
        &self,
        host: &impl Host,
        listener: ActorId,
        response: &Response,
        radius: Option<f64>,
    ) -> bool {
        let here = host.position(listener);
        response
            .channel
            .as_ref()
            .is_some_and(|channel| self.with(|it| it.has_channel(listener, channel)))
            || distance(here, host.position(response.actor))
                <= radius.unwrap_or_else(|| self.reach_of(host, listener, here))
    }

    /// Returns how far "nearby" reaches for an actor who is `here`.
    pub(super) fn reach_of(&self, host: &impl Host, actor: ActorId, here: Option<Position>) -> f64 {
        match (self.with(|engine| engine.nearby_radius(actor)), here) {
            (own, _) if own > 0.0 => own,
            (_, Some(here)) => host.default_radius(here.space).max(0.0),
            (_, None) => f64::INFINITY,
        }
    }

    /// Returns the other actors within the actor's radius, nearest first.
    pub(super) fn nearby(
        &self,
        host: &impl Host,
        actor: ActorId,
        among: impl Iterator<Item = (ActorId, Option<Position>)>,
    ) -> Vec<ActorId> {
        let here = host.position(actor);
        let measured = among.map(|(other, there)| (distance(here, there), other));
        self.within(actor, measured, self.reach_of(host, actor, here))
    }

    fn within(
        &self,
        actor: ActorId,
        measured: impl Iterator<Item = (f64, ActorId)>,
        radius: f64,
    ) -> Vec<ActorId> {
        self.with(|engine| engine.spend(Work::Position, measured.size_hint().0));
        let mut near =
            Vec::from_iter(measured.filter(|&(apart, it)| apart <= radius && it != actor));
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        near.into_iter().map(|(_, other)| other).collect()
    }

    /// Returns the nearest actor with the name. A guard who calls for `guard` means another one, if
    /// there is another.
    fn nearest_named(&self, host: &impl Host, speaker: ActorId, name: &Name) -> Option<ActorId> {
        let namesakes = self.with(|engine| {
            engine.spend(Work::Query, engine.actors_named(name).len());
            match name.pointee() {
                Some(_) => engine.actors_meant(name),
                None => engine.actors_named(name).to_vec(),
            }
        });
        nearest(host, speaker, namesakes, |actor| {
            (host.is_leaving(actor), actor == speaker, self.with(|it| it.is_paused(actor)))
        })
    }
}
