//! Takes a query from those who are asked to the rule that fires.

use std::sync::Arc;

use super::{Delivery, Host, Runtime, Verdict, lock};
use crate::engine::{Casts, Choice, Computed, Gathered, Work};
use crate::layer::{Answer, Failure};
use crate::{ActorId, Engine, Outcome, Query, QueryOutcome, Sample, Trace};

/// The trace of the current query, or `None` unless the host is tracing.
pub(super) type Tracing = Option<Box<Trace>>;

pub(super) fn close_trace(host: &impl Host, trace: Tracing) {
    if let Some(trace) = trace {
        host.trace(*trace);
    }
}

impl Runtime {
    pub(super) fn open_trace(&self, host: &impl Host, query: &Query) -> Tracing {
        host.is_tracing().then(|| self.with(|engine| engine.open_trace(query)))
    }

    /// Asks one actor, and returns it if a rule fired. If `answer` is given, the details go there,
    /// and the caller must run the effects.
    pub(super) fn ask(
        &self,
        host: &impl Host,
        actor: ActorId,
        query: &Query,
        answer: Option<&mut Answer>,
    ) -> Option<ActorId> {
        // The query's own store may be gone by the time the way is free.
        let would_wait = || {
            self.locate(host, &[actor]);
            self.with(|it| it.refusal(actor, query)) == Some(Outcome::WouldWait)
        };
        if query.bindings.is_some() && would_wait() {
            return self.ask(host, actor, &self.with_bindings_computed(host, query), answer);
        }
        let admit = |engine: &mut Engine| {
            engine.check_concept(query);
            let admitted = match self.is_in_dropped_effect(engine) {
                true => Err(Verdict::Unheard),
                false => engine.admit(actor, query),
            };
            admitted.inspect_err(|_| engine.spend(Work::Query, 1))
        };
        let mut counted = Vec::new();
        let admitted =
            self.with(|engine| (!engine.needs_preparation(query)).then(|| admit(engine)));
        let admitted = admitted.unwrap_or_else(|| {
            counted = self.prepare(host, &[actor], query);
            self.with(admit)
        });
        let mut trace = self.open_trace(host, query);
        if let Some(trace) = &mut trace {
            trace.counted = counted;
        }
        let Err(verdict) = admitted else {
            return self.answer(host, &[actor], query, trace, answer);
        };
        if let Some(answer) = answer {
            let refusal = self.with(|engine| engine.refusal_in_full(actor, query));
            let refusal = refusal.filter(|_| verdict != Verdict::Unheard);
            answer.failure = Some(refusal.map_or(Failure::Absent, Failure::Refused));
        }
        host.observe(query, &[actor], verdict);
        match trace.as_deref_mut() {
            Some(trace) if verdict == Verdict::Unheard => {
                self.with(|engine| engine.trace_excuse(trace, actor, query));
            }
            Some(trace) => self.trace_refusal(host, trace, actor, query),
            None => {}
        }
        close_trace(host, trace);
        None
    }

    /// Traces a refused query. Bound facts stay uncomputed, since being watched must not make a
    /// game run more of its code.
    fn trace_refusal(&self, host: &impl Host, trace: &mut Trace, actor: ActorId, query: &Query) {
        let mut gathered = [Gathered::new(actor, host.extra_stores(actor))];
        let host_needs = self.with(|engine| engine.supply_facts(query, &mut gathered, true));
        let computed = self.gather(host, query, host_needs, &mut gathered, false);
        trace.asked.add(|| self.with(|engine| engine.snapshot(query, &gathered[0], &computed)));
        trace.outcome = QueryOutcome::Refused;
    }

    /// Traces a choice among conversations. Those that lost are cast too, without the game's code, so
    /// that the debugger shows which of them could have started.
    fn trace_casts(
        &self,
        host: &impl Host,
        trace: &mut Trace,
        (query, asked, computed): (&Query, &[Gathered], &Computed),
        choice: Option<Choice>,
    ) {
        let shown =
            choice.map(|it| it.winner).into_iter().chain(asked.iter().take(Sample::<()>::KEPT));
        let before = Vec::from_iter(
            shown.map(|it| (it, it.casts.borrow().as_ref().map(|it| it.tried.clone()))),
        );
        before.iter().for_each(|&(gathered, _)| {
            self.try_all_casts(host, (query, gathered, computed), false)
        });
        self.with(|engine| engine.trace_choice(trace, query, (asked, computed), choice));
        // Being watched must not change what a later round chooses.
        for (gathered, tried) in before {
            *gathered.casts.borrow_mut() =
                tried.map(|tried| Box::new(Casts { tried, ..Casts::default() }));
        }
    }

    pub(super) fn ask_best(
        &self,
        host: &impl Host,
        mut actors: Vec<ActorId>,
        query: &Query,
        mut trace: Tracing,
        answer: Option<&mut Answer>,
    ) -> Option<ActorId> {
        if self.with(|engine| engine.needs_preparation(query)) {
            let counted = self.prepare(host, &actors, query);
            trace.iter_mut().for_each(|trace| trace.counted.clone_from(&counted));
        }
        self.with(|engine| {
            engine.check_concept(query);
            engine.spend(Work::Position, actors.len());
            actors.retain(|&actor| {
                let is_free = engine.could_take(actor, query);
                if let Some(trace) = trace.as_deref_mut().filter(|_| !is_free) {
                    engine.trace_excuse(trace, actor, query);
                }
                is_free
            });
        });
        self.answer(host, &actors, query, trace, answer)
    }

    fn answer(
        &self,
        host: &impl Host,
        actors: &[ActorId],
        query: &Query,
        mut trace: Tracing,
        mut answer: Option<&mut Answer>,
    ) -> Option<ActorId> {
        let start = |&actor: &ActorId| Gathered::new(actor, host.extra_stores(actor));
        // Most queries have one actor, whose facts are then neither allocated nor moved.
        let gathered: &mut [Gathered] = match actors {
            [only] => &mut [start(only)],
            _ => &mut Vec::from_iter(actors.iter().map(start)),
        };
        let mut computed = Computed::default();
        let mut engine = lock(&self.engine);
        let host_needs = engine.supply_facts(query, gathered, false);
        if !host_needs.nothing() {
            drop(engine);
            computed = self.gather(host, query, host_needs, gathered, true);
            engine = lock(&self.engine);
        }
        let mut is_mistyped = false;
        if let (Some(answer), [only]) = (&mut answer, &*gathered) {
            engine.prepare_for_strictness(query);
            answer.failure = engine.find_mistype(query, only, &computed).map(Failure::Mistyped);
            is_mistyped = answer.failure.is_some();
        }
        // A line that cannot pay gives way to the others of its group, and a rule to the next best.
        let mut unpaid_lines = Vec::new();
        let drawn = loop {
            let mut choice = match is_mistyped {
                true => Err(Verdict::Refused(Outcome::Mistyped)),
                false => engine.choose(query, gathered, &computed),
            };
            if engine.catalog().has_conversations() && !is_mistyped {
                let catalog = Arc::clone(engine.catalog());
                drop(engine);
                // A cast from an earlier round may outrank this choice.
                let is_retry = gathered.iter().any(|it| it.casts.borrow().is_some());
                if is_retry || choice.is_ok_and(|it| catalog.conversation(it.rule).is_some()) {
                    choice = self.choose_with_casts(
                        host,
                        (query, gathered, &computed),
                        choice.ok().filter(|_| !is_retry),
                        &catalog,
                    );
                }
                if let Some(trace) = &mut trace {
                    self.trace_casts(host, trace, (query, gathered, &computed), choice.ok());
                }
                if let Ok(Choice { winner, rule }) = choice
                    && let Some(conversation) = catalog.conversation(rule)
                {
                    return self
                        .begin(host, conversation, (query, winner, &computed), (trace, answer))
                        .map(|()| winner.actor);
                }
                engine = lock(&self.engine);
            } else if let Some(trace) = &mut trace {
                engine.trace_choice(trace, query, (gathered, &computed), choice.ok());
            }
            let drawn = choice.and_then(|Choice { winner, rule }| {
                Ok((
                    winner,
                    engine
                        .draw_responses(rule, winner.actor, &unpaid_lines)
                        .ok_or(Verdict::LostOdds)?,
                ))
            });
            let may_pay = engine.has_payments();
            drop(engine);
            let (drawn_rule, unpaid) = match drawn {
                Ok((winner, drawn_rule)) if may_pay => {
                    match self.check_trade(host, &drawn_rule, (query, winner, &computed)) {
                        Ok(()) => break Ok((winner, drawn_rule)),
                        Err(unpaid) => (drawn_rule, unpaid),
                    }
                }
                other => break other,
            };
            let rule = drawn_rule.definition().name.clone();
            engine = lock(&self.engine);
            if !engine.reject_unpaid_draw(drawn_rule, &mut unpaid_lines) {
                gathered
                    .iter_mut()
                    .for_each(|it| it.unpaid.push((rule.clone(), unpaid.why.clone())));
            }
            engine.refuse_payment(&rule, unpaid);
        };
        let (winner, drawn_rule) = match drawn {
            Ok(drawn) => drawn,
            Err(verdict) => {
                host.observe(query, actors, verdict);
                close_trace(host, trace);
                return None;
            }
        };
        let rule = &drawn_rule.definition().name;
        host.observe(query, actors, Verdict::Fired { actor: winner.actor, rule });
        let localised_lines =
            self.localise(host, &drawn_rule, (query, winner, &computed), Delivery::Played);
        let fire = |engine: &mut Engine, said: Option<&mut _>| {
            engine.fire(&drawn_rule, localised_lines, (query, winner, &computed), said)
        };
        let said = answer.as_deref_mut().map(|answer| {
            answer.rule = Some(rule.clone());
            &mut answer.responses
        });
        let calls = self.with(|engine| match &mut trace {
            Some(trace) => {
                let fire = |engine: &mut Engine, said: &mut _| fire(engine, Some(said));
                engine.trace_firing(
                    trace,
                    (winner.actor, rule, Some(drawn_rule.definition())),
                    said.unwrap_or(&mut Vec::new()),
                    fire,
                )
            }
            None => fire(engine, said),
        });
        close_trace(host, trace);
        match answer {
            Some(answer) => answer.calls = calls,
            None if calls.is_empty() => {}
            None => _ = self.perform(host, calls, query),
        }
        Some(winner.actor)
    }
}
