//! Drives the engine for a host that may call back in.
//!
//! Every operation has the same shape: ask the host for what is needed, change the engine under
//! its lock, release the lock, and deliver the events.

mod asking;
mod casting;
mod clock;
mod conversations;
mod effects;
mod follow_ups;
mod gather;
mod guards;
mod host;
mod layer_context;
mod localising;
mod other_actors;
mod payments;
mod preparing;
mod reviewing;

use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) use host::nearest;
pub use host::{
    Clip, Cue, Host, LocalisedLine, Message, Performed, Position, RunningVerb, Space, Verdict,
    distance,
};
pub use layer_context::LayerContext;
use localising::Delivery;

use crate::engine::{Computed, Gathered};
use crate::layer::{Answer, LayerKind};
use crate::{
    ActorId, ActorProfile, Engine, Explanation, Query, RemoteError, RemoteLine, Response, Snapshot,
};

pub struct Runtime {
    engine: Mutex<Engine>,
    computing: Mutex<gather::Computing>,
    depth: AtomicU32,
    /// Whether calls have nested too deep, so that the calls around them may start nothing new.
    is_unwinding: AtomicBool,
    /// How many lists of effects are under way.
    performing: AtomicU32,
    /// Whether the engine may hold half of a change, so that another thread must neither save nor
    /// load.
    is_mid_step: AtomicBool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    // A game that goes on with one odd line is better than one in which nobody speaks again.
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Runtime {
    pub fn new(seed: u64, layers: &[&'static LayerKind]) -> Self {
        Self::of(Engine::new(seed, layers))
    }

    /// Returns a runtime that goes on from this moment by itself. No call may be under way.
    pub fn duplicate(&self) -> Self {
        Self::of(self.with(|engine| engine.clone()))
    }

    fn of(engine: Engine) -> Self {
        Self {
            engine: Mutex::new(engine),
            computing: Mutex::default(),
            depth: AtomicU32::new(0),
            is_unwinding: AtomicBool::new(false),
            performing: AtomicU32::new(0),
            is_mid_step: AtomicBool::new(false),
        }
    }

    /// Works on the engine and leaves any events queued. `work` must not call the host.
    pub fn with<T>(&self, work: impl FnOnce(&mut Engine) -> T) -> T {
        work(&mut lock(&self.engine))
    }

    /// Sets up an actor and brings it into play, with the memory kept under its id.
    pub fn enter(&self, host: &impl Host, actor: ActorId, profile: ActorProfile) {
        self.with(|engine| {
            engine.set_profile(actor, profile);
            engine.enter(actor);
        });
        self.claim_memory(host, actor);
        self.with(|engine| engine.start_timers(actor));
    }

    /// Changes an actor's profile. With `is_new`, a change of id corrects a default, and leaves no
    /// memory behind under the old id.
    pub fn set_profile(
        &self,
        host: &impl Host,
        actor: ActorId,
        profile: ActorProfile,
        is_new: bool,
    ) {
        self.with(|engine| {
            engine.set_profile(actor, profile);
            if is_new {
                engine.undo_claim(actor);
            }
        });
        self.claim_memory(host, actor);
    }

    fn claim_memory(&self, host: &impl Host, actor: ActorId) {
        let rival = self.with(|engine| engine.rival_for_memory(actor));
        let rival_stays = rival.is_some_and(|rival| !host.is_leaving(rival));
        let double = self.with(|engine| {
            engine.claim_memory(actor, rival_stays);
            engine.id_sharer_of(actor).filter(|_| rival_stays)
        });
        let is_next_levels = double.is_some_and(|it| host.are_in_separate_levels(actor, it));
        self.with(|engine| {
            is_next_levels.then(|| engine.copy_memory_to(actor));
            engine.notify_actor_entered(actor);
        });
    }

    /// Asks one actor, and delivers the events. Returns whether a rule fired.
    pub fn dispatch(&self, host: &impl Host, actor: ActorId, query: &Query) -> bool {
        self.guarded(host, || self.ask(host, actor, query, None)).is_some()
    }

    /// Dispatches a layer's query. Call it inside [`Self::guarded`], so that no event goes out
    /// before the layer has finished. `settle` gets the answer before any effect runs, since
    /// effects reach the game.
    pub fn dispatch_for_layer(
        &self,
        host: &impl Host,
        actor: ActorId,
        query: &Query,
        settle: impl FnOnce(&mut Engine, &Answer),
    ) -> Answer {
        self.ask_for_layer(
            host,
            query,
            |answer| _ = self.ask(host, actor, query, Some(answer)),
            settle,
        )
    }

    fn ask_for_layer(
        &self,
        host: &impl Host,
        query: &Query,
        ask: impl FnOnce(&mut Answer),
        settle: impl FnOnce(&mut Engine, &Answer),
    ) -> Answer {
        let mut answer = Answer::default();
        ask(&mut answer);
        self.with(|engine| {
            answer.follow_ups = std::mem::take(&mut engine.withheld);
            settle(engine, &answer);
        });
        if !answer.calls.is_empty() {
            let calls = std::mem::take(&mut answer.calls);
            answer.responses.extend(self.perform(host, calls, query));
        }
        answer
    }

    /// Plays only the best answer among the actors, and returns who gave it.
    pub fn dispatch_any(
        &self,
        host: &impl Host,
        actors: &[ActorId],
        query: &Query,
    ) -> Option<ActorId> {
        self.guarded(host, || {
            self.ask_best(host, actors.to_vec(), query, self.open_trace(host, query), None)
        })
    }

    pub fn explain(&self, host: &impl Host, actor: ActorId, query: &Query) -> Option<Explanation> {
        self.dry_run(host, actor, query, Engine::explain)
    }

    /// Returns the data that an explanation is made from.
    pub fn snapshot(&self, host: &impl Host, actor: ActorId, query: &Query) -> Option<Snapshot> {
        self.dry_run(host, actor, query, Engine::snapshot)
    }

    fn dry_run<T>(
        &self,
        host: &impl Host,
        actor: ActorId,
        query: &Query,
        look: fn(&Engine, &Query, &Gathered, &Computed) -> Option<T>,
    ) -> Option<T> {
        self.guarded(host, || {
            let (gathered, computed) = self.gather_to_explain(host, actor, query);
            self.with(|engine| look(engine, query, &gathered, &computed))
        })
    }

    /// Gathers all that an explanation rests on, and changes nothing.
    fn gather_to_explain(
        &self,
        host: &impl Host,
        actor: ActorId,
        query: &Query,
    ) -> (Gathered, Computed) {
        let mut gathered = Gathered::new(actor, host.extra_stores(actor));
        self.preview(host, query, &mut gathered);
        let (mut gathered, computed) = self.complete(host, gathered, query, true);
        self.try_all_casts(host, (query, &gathered, &computed), true);
        self.find_unpaid(host, query, &mut gathered, &computed);
        (gathered, computed)
    }

    /// Gathers one actor's facts for a query. With `is_dry`, the generator stays as it is.
    fn gather_for(
        &self,
        host: &impl Host,
        actor: ActorId,
        query: &Query,
        is_dry: bool,
    ) -> (Gathered, Computed) {
        self.complete(host, Gathered::new(actor, host.extra_stores(actor)), query, is_dry)
    }

    fn complete(
        &self,
        host: &impl Host,
        gathered: Gathered,
        query: &Query,
        is_dry: bool,
    ) -> (Gathered, Computed) {
        let mut gathered = [gathered];
        let host_needs = self.with(|engine| {
            engine.prepare_for_strictness(query);
            engine.supply_facts(query, &mut gathered, is_dry)
        });
        let computed = self.gather(host, query, host_needs, &mut gathered, true);
        let [gathered] = gathered;
        (gathered, computed)
    }

    /// Plays what another machine chose. Nothing is used up, written or followed up. A paused actor
    /// skips the line.
    pub fn play_remote(
        &self,
        host: &impl Host,
        actor: ActorId,
        line: &RemoteLine,
    ) -> Result<(), RemoteError> {
        let played = self.guarded(host, || Some(self.replay(host, actor, line, None).map(drop)));
        played.unwrap_or(Err(RemoteError::Absent))
    }

    fn replay(
        &self,
        host: &impl Host,
        actor: ActorId,
        line: &RemoteLine,
        listener: Option<ActorId>,
    ) -> Result<Option<Arc<Response>>, RemoteError> {
        let drawn_rule = self.with(|engine| match listener {
            Some(_) => engine.find_saved(actor, line).ok_or(RemoteError::UnknownRule),
            None => engine.find_remote(actor, line),
        })?;
        if listener.is_none() && self.with(|engine| engine.is_paused(actor)) {
            return Ok(None);
        }
        let localised_lines = self.localise_remote(host, &drawn_rule, line, Delivery::Played);
        Ok(self.with(|engine| engine.play_remote(&drawn_rule, localised_lines, line, listener)))
    }
}
