//! Runs a rule's effects in order, whether they are a layer's or the game's.

use std::sync::Arc;

use scopeguard::guard;

use super::guards::Level;
use super::{Host, Performed, Runtime};
use crate::database::conversation::CONVERSE;
use crate::engine::{Cause, Tasks, Ticket, Work};
use crate::layer::{Call, Layer};
use crate::{Problem, Query, Response};

impl Runtime {
    /// Keeps the tasks on the engine's agenda while `work` runs.
    pub(super) fn with_tasks<T>(&self, tasks: Tasks, work: impl FnOnce(Ticket) -> T) -> T {
        let ticket = self.with(|engine| engine.begin_tasks(tasks));
        let _end = guard((), |()| self.with(|engine| engine.end_tasks(ticket)));
        work(ticket)
    }

    /// Runs the effects, and returns the responses of the queries that they send.
    #[cold]
    pub(super) fn perform(
        &self,
        host: &impl Host,
        calls: Vec<Call>,
        query: &Query,
    ) -> Vec<Arc<Response>> {
        if calls.is_empty() {
            return Vec::new();
        }
        let tasks = self.with(|engine| engine.tasks_for(calls, query));
        self.with_tasks(tasks, |ticket| self.run_effects(host, (ticket, None), true))
    }

    /// Runs the effects that the ticket has left. `is_paid` says that the whole row has just been
    /// found able to pay, and `serial` is that of the wait which has held the effects.
    fn run_effects(
        &self,
        host: &impl Host,
        (ticket, serial): (Ticket, Option<u64>),
        mut is_paid: bool,
    ) -> Vec<Arc<Response>> {
        let (_performing, _cause) = (Level::enter(&self.performing), self.keep_cause());
        let mut responses = Vec::new();
        while let Some((call, query)) = self.with(|engine| engine.next_effect(ticket)) {
            let is_first = std::mem::take(&mut is_paid);
            let layer = self.with(|engine| {
                engine.budget.cause = call.cause.clone().map(Cause::of_effects);
                engine.spend(Work::Effect, 1);
                (!call.is_the_games && call.verb != *CONVERSE).then(|| engine.layer_for(&call))?
            });
            if !call.is_the_games && call.verb == *CONVERSE {
                let _level = Level::enter(&self.depth);
                self.converse(host, &call, &query);
            }
            if call.is_the_games {
                self.run_games_verb(host, (&call, &query), (ticket, serial));
            }
            let Some(layer) = layer else { continue };
            let _level = Level::enter(&self.depth);
            if !is_first
                && layer.is_payment(&call.verb)
                && !self.can_still_pay(host, &*layer, &call, ticket)
            {
                break;
            }
            self.with_context(host, |context| {
                let next = layer.perform(context, &call, &query);
                responses.extend(next.iter().flat_map(|it| context.ask(call.actor, it).responses));
            });
        }
        responses
    }

    /// Runs one of the game's verbs. If that goes on, the ticket's other effects wait for it.
    fn run_games_verb(
        &self,
        host: &impl Host,
        (call, cause): (&Call, &Query),
        (ticket, serial): (Ticket, Option<u64>),
    ) {
        let serial = self.with(|engine| {
            let waits = engine.catalog().waits_for(&call.verb);
            waits.then(|| serial.unwrap_or_else(|| engine.mark_for_waits()))
        });
        let performed = self.at_save_point(|| match serial {
            Some(_) => host.start(call),
            None if host.perform(call) => Performed::Done,
            None => Performed::Unknown,
        });
        self.with(|engine| match (performed, serial) {
            (Performed::Unknown, _) => {
                let (rule, verb) = (call.rule.clone(), call.verb.clone());
                engine.report(Problem::UnregisteredVerb { rule, verb });
            }
            (Performed::Running(running), Some(serial)) => {
                engine.begin_wait((ticket, serial), (call, cause), running);
            }
            _ => {}
        });
    }

    /// Runs the effects that were waiting for verbs which are now over.
    #[cold]
    pub(super) fn end_waits(&self, host: &impl Host) {
        for (serial, running) in self.with(|engine| engine.running_verbs()) {
            let rest = running.is_over().then(|| self.with(|engine| engine.end_wait(serial)));
            if let Some(rest) = rest.flatten() {
                self.with_tasks(rest, |ticket| {
                    self.run_effects(host, (ticket, Some(serial)), false)
                });
                self.flush(host, false);
            }
        }
    }

    /// Checks the rest of a row's payments again. The row could pay as it began, but one of the
    /// game's verbs may have spent the goods since.
    fn can_still_pay(
        &self,
        host: &impl Host,
        layer: &dyn Layer,
        call: &Call,
        ticket: Ticket,
    ) -> bool {
        let rest = [vec![call.clone()], self.with(|engine| engine.effects_left(ticket))].concat();
        let Err(unpaid) = self.with_context(host, |context| layer.check_trade(context, &rest))
        else {
            return true;
        };
        let why = format!(
            "`{}` and the effects after it did not run, since {}",
            call.verb, unpaid.reason_without_counts
        );
        self.with(|engine| {
            engine.report(call.problem(&why));
            unpaid.tell(engine);
        });
        false
    }

    /// Asks each of the ticket's actors in turn. With `is_once_each`, the game hears of each answer
    /// before the next actor is asked.
    pub(super) fn run_prompts(&self, host: &impl Host, ticket: Ticket, is_once_each: bool) {
        while let Some((actor, queries)) = self.with(|engine| engine.next_prompt(ticket)) {
            for query in queries.iter() {
                let answer = self.dispatch_for_layer(host, actor, query, |engine, answer| {
                    answer.rule.iter().for_each(|_| engine.note_answer(ticket, actor));
                });
                if answer.rule.is_some() || answer.failure.is_some() {
                    break;
                }
            }
            if is_once_each {
                self.flush(host, false);
            }
        }
    }

    /// Runs the tasks that were unfinished when the loaded save was made. This is put off until the
    /// game's next call or frame, since a game restores its own state after it has loaded the save.
    #[cold]
    pub(super) fn finish_loaded_tasks(&self, host: &impl Host, count: usize) {
        // The count is fixed beforehand, since an effect may load the very same save again.
        for _ in 0..count {
            let Some(tasks) = self.with(|engine| engine.take_loaded_tasks()) else { break };
            match &tasks {
                Tasks::Effects { .. } => {
                    _ = self
                        .with_tasks(tasks, |ticket| self.run_effects(host, (ticket, None), false))
                }
                Tasks::Prompts { answered, .. } => {
                    let is_once_each = answered.is_some();
                    self.with_tasks(tasks, |ticket| self.run_prompts(host, ticket, is_once_each));
                }
            }
        }
    }
}
