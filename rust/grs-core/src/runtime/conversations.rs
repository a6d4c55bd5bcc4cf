//! Starts conversations, and says their rows.

use std::sync::Arc;

use super::asking::{Tracing, close_trace};
use super::casting::Casting;
use super::other_actors::Reader;
use super::{Delivery, Host, Runtime, Verdict};
use crate::catalog::LinkedConversation;
use crate::database::conversation::Part;
use crate::engine::{Casts, Computed, Gathered, Postponed, QueryInputs, RowTurn, RunId};
use crate::layer::{Answer, Call};
use crate::name::supplied::WHO;
use crate::{ActorId, Block, Engine, Miscast, Name, Query, QueryOutcome, Value};

/// Why a conversation that was asked for by its name did not start.
#[derive(PartialEq)]
pub(super) enum NotStarted {
    /// It can start once someone has finished speaking, or has come within reach.
    Yet,
    AtAll,
}

impl Runtime {
    /// Starts a conversation whatever its concept, if its criteria hold and its cast is there.
    /// Returns whether it started.
    pub fn start_conversation(
        &self,
        host: &impl Host,
        name: &Name,
        facts: Vec<(Name, Value)>,
    ) -> bool {
        let query = Query::new(name.clone(), facts);
        self.guarded(host, || self.start_by_name(host, name, None, &query).ok()).is_some()
    }

    /// Runs the effect `converse`. A speaker is busy with the very line that has the effect, so the
    /// conversation waits for a busy cast.
    pub(super) fn converse(&self, host: &impl Host, call: &Call, cause: &Query) {
        let Some(name) = call.name(0) else { return };
        let (speaker, patience, is_dropped) = self.with(|engine| {
            let patience =
                engine.catalog().conversation_named(&name).map(|it| it.definition.patience);
            let speaker = engine.is_present(call.actor).then(|| engine.pointer_to(call.actor));
            (speaker, patience.unwrap_or_default(), self.is_in_dropped_effect(engine))
        });
        let query = Query { options: None, ..self.with_bindings_computed(host, cause) };
        if !is_dropped
            && self.start_by_name(host, &name, speaker.as_ref(), &query) == Err(NotStarted::Yet)
        {
            self.with(|engine| {
                let (until, cause) = (engine.now() + patience, engine.budget.cause.clone());
                engine.postpone(Postponed { name, speaker, query, until, cause });
            });
        }
    }

    /// Starts a conversation with the facts of `cause`. Each actor who could have been asked is
    /// tried in turn, `speaker` first.
    pub(super) fn start_by_name(
        &self,
        host: &impl Host,
        name: &Name,
        speaker: Option<&Name>,
        cause: &Query,
    ) -> Result<(), NotStarted> {
        let catalog = self.with(|engine| {
            engine.check_conversation(name);
            Arc::clone(engine.catalog())
        });
        let conversation = catalog.conversation_named(name).ok_or(NotStarted::AtAll)?;
        let mut query = Query { concept: conversation.concept.clone(), ..cause.clone() };
        query.inherited_priority = Default::default();
        let leads = self.with(|engine| leads(engine, conversation, speaker, &query));
        // Each line has its own speaker as `who`.
        query.facts.retain(|(fact, _)| *fact != *WHO);
        let mut result = NotStarted::AtAll;
        for lead in leads {
            let (gathered, computed) = self.gather_for(host, lead, &query, false);
            let inputs = (&query, &gathered, &computed);
            if !self.with(|it| {
                Arc::ptr_eq(it.catalog(), &catalog) && it.could_start(conversation.rule, inputs)
            }) {
                continue;
            }
            if self.try_cast(host, (&catalog, conversation), inputs, true).is_some() {
                let would_cut = |casts: &mut Casts| {
                    let cast = casts.tried.get(&conversation.rule)?.as_ref().ok()?;
                    self.with(|engine| engine.would_cut_off(cast, &query, speaker?).then_some(()))
                };
                if gathered.with_casts(would_cut).is_some() {
                    return Err(NotStarted::Yet);
                }
                let mut trace = self.open_trace(host, &query);
                trace.iter_mut().for_each(|it| {
                    it.asked
                        .add(|| self.with(|engine| engine.snapshot(&query, &gathered, &computed)))
                });
                return self
                    .begin(host, conversation, inputs, (trace, None))
                    .ok_or(NotStarted::AtAll);
            }
            let is_passing =
                gathered.with_casts(|casts| match casts.tried.get(&conversation.rule) {
                    Some(Err(Block::Uncast(miscast))) => miscast.obstacle.is_passing(),
                    other => matches!(other, Some(Err(Block::UnderWay))),
                });
            result = if is_passing { NotStarted::Yet } else { result };
        }
        Err(result)
    }

    /// Starts a conversation that has been cast, and says its first line.
    pub(super) fn begin(
        &self,
        host: &impl Host,
        conversation: &LinkedConversation,
        (query, winner, _): QueryInputs,
        (mut trace, mut answer): (Tracing, Option<&mut Answer>),
    ) -> Option<()> {
        let cast = winner.with_casts(|it| it.tried.remove(&conversation.rule))?.ok()?;
        // The query's own store may be gone before the last line.
        let (name, kept) =
            (&conversation.definition.name, self.with_bindings_computed(host, query));
        let run = self.with(|engine| {
            // A bound fact's code may have changed the sheets, or made one of the cast busy.
            let (requirements, is_current) =
                (engine.requirements_for(query), engine.catalog().conversation_named(name));
            is_current.filter(|&it| {
                std::ptr::eq(it, conversation) && engine.block_on_conversation(it, query).is_none()
            })?;
            cast.members()
                .all(|(_, actor)| engine.obstacle(actor, &requirements).is_none())
                .then_some(())?;
            let begin = |engine: &mut Engine| {
                engine.begin_conversation(conversation, (kept, winner.actor), &cast)
            };
            let Some(trace) = trace.as_deref_mut() else { return Some(begin(engine)) };
            let mut run = None;
            engine.trace_firing(trace, (winner.actor, name, None), &mut Vec::new(), |engine, _| {
                run = Some(begin(engine));
                Vec::new()
            });
            if let QueryOutcome::Fired(firing) = &mut trace.outcome {
                firing.cast = engine.names_of_cast(conversation, &cast);
            }
            run
        })?;
        host.observe(query, &[winner.actor], Verdict::Fired { actor: winner.actor, rule: name });
        close_trace(host, trace);
        answer.iter_mut().for_each(|answer| answer.rule = Some(name.clone()));
        self.take_turn(host, run, answer);
        Some(())
    }

    /// Says the run's next row that can be said, if its time has come.
    pub(super) fn take_turn(&self, host: &impl Host, run: RunId, mut answer: Option<&mut Answer>) {
        while let Some(mut turn) = self.with(|engine| engine.next_turn(run)) {
            match self.try_row(host, &mut turn, answer.as_deref_mut()) {
                Ok(()) => return,
                Err(why) => {
                    let mut trace = self.trace_turn(host, &turn);
                    let skipped =
                        |why| QueryOutcome::Skipped { text: turn.line().text.clone(), why };
                    trace.iter_mut().for_each(|it| it.outcome = skipped(why.clone()));
                    close_trace(host, trace);
                    self.with(|engine| engine.skip_row(&turn));
                }
            }
        }
    }

    fn trace_turn(&self, host: &impl Host, turn: &RowTurn) -> Tracing {
        let mut trace = self.open_trace(host, &turn.query)?;
        (trace.conversation, trace.sender) =
            (Some(turn.conversation().definition.name.clone()), None);
        Some(trace)
    }

    /// Says a row, or starts its gap. The error says why the row is skipped.
    fn try_row(
        &self,
        host: &impl Host,
        turn: &mut RowTurn,
        answer: Option<&mut Answer>,
    ) -> Result<(), String> {
        let (part, query) = (turn.part(), Arc::clone(&turn.query));
        let speaker = match turn.actors[part].map_or_else(|| self.cast_late(host, turn), Ok) {
            Ok(speaker) => speaker,
            Err(miscast) if !turn.is_needed => {
                return Err(miscast.obstacle.of(miscast.actor.as_ref().unwrap_or(&miscast.part)));
            }
            Err(Miscast { part, actor, obstacle }) => {
                self.with(|engine| engine.stall(turn, actor.unwrap_or(part), obstacle));
                return Ok(());
            }
        };
        turn.actors[part] = Some(speaker);
        let (gathered, computed) =
            self.gather_in_cast(host, (turn.conversation(), &turn.actors), speaker, &query, false);
        let inputs = (&*query, &gathered, &computed);
        if !turn.is_tested {
            // A row's own writes may have spoilt its criteria since it was first said.
            let rule = turn.conversation().rows[turn.row].rule.filter(|_| !turn.is_repeat);
            if let Some(term) =
                rule.and_then(|rule| self.with(|it| it.failing_term(&turn.catalog, rule, inputs)))
            {
                return Err(format!("it needs {term}"));
            }
            if self.with(|engine| engine.start_gap(turn)) {
                return Ok(());
            }
        }
        let drawn =
            self.with(|engine| engine.is_still_due(turn).then(|| engine.draw_row(turn, speaker)));
        let Some(drawn) = drawn else { return Ok(()) };
        let drawn_rule = drawn.ok_or("its group gave no response")?;
        if let Some(Err(unpaid)) =
            turn.has_effects().then(|| self.check_trade(host, &drawn_rule, inputs))
        {
            let (why, name) =
                (unpaid.why.trim_end_matches('.').to_owned(), &turn.conversation().definition.name);
            self.with(|engine| {
                engine.give_back(drawn_rule);
                engine.refuse_payment(name, unpaid);
            });
            return Err(why);
        }
        let lines = self.localise(host, &drawn_rule, inputs, Delivery::Played);
        let (mut trace, mut said) = (self.trace_turn(host, turn), Vec::new());
        let calls = self.with(|engine| {
            let say = |engine: &mut Engine, said: &mut _| {
                engine.say_row((turn, &drawn_rule), lines, inputs, said)
            };
            let Some(trace) = trace.as_deref_mut() else { return say(engine, &mut said) };
            trace.asked.add(|| engine.snapshot(&query, &gathered, &computed));
            engine.trace_firing(
                trace,
                (speaker, &drawn_rule.definition().name, turn.writing_rule()),
                &mut said,
                say,
            )
        });
        close_trace(host, trace);
        match answer {
            Some(answer) => {
                answer.responses.extend(said);
                answer.calls = calls;
            }
            None => _ = self.perform(host, calls, &query),
        }
        Ok(())
    }

    /// Gathers the facts of one of the cast, and those of the `actors` in all parts.
    pub(super) fn gather_in_cast(
        &self,
        host: &impl Host,
        (conversation, actors): (&LinkedConversation, &[Option<ActorId>]),
        speaker: ActorId,
        query: &Query,
        is_dry: bool,
    ) -> (Gathered, Computed) {
        let (mut gathered, computed) = self.gather_for(host, speaker, query, is_dry);
        let reader = Reader { actor: speaker, may_compute: true };
        for fact in &conversation.facts {
            let value =
                actors[fact.part].and_then(|actor| self.fact_of(host, reader, actor, &fact.field));
            gathered.others.push((fact.fact.clone(), value));
        }
        (gathered, computed)
    }

    /// Finds an actor for a part that has none as its turn comes, and gives it the floor.
    fn cast_late(&self, host: &impl Host, turn: &RowTurn) -> Result<ActorId, Miscast> {
        let (conversation, part) = (turn.conversation(), turn.part());
        let linked = &conversation.parts[part];
        let gone = || Miscast {
            part: linked.written.clone(),
            actor: None,
            obstacle: crate::Obstacle::Absent,
        };
        let (requirements, former, lead) = self.with(|engine| {
            let former = engine.former_actors(turn.run, &linked.part, &linked.written);
            (engine.requirements_of(turn.run), former, engine.lead_of(turn.run))
        });
        let (requirements, lead) = requirements.zip(lead).ok_or_else(gone)?;
        let (gathered, computed) = self.gather_for(host, lead, &turn.query, true);
        let casting = Casting {
            runtime: self,
            host,
            catalog: &turn.catalog,
            conversation,
            inputs: (&turn.query, &gathered, &computed),
            requirements: &requirements,
            may_compute: true,
            actors: turn.actors.clone(),
        };
        let actor = casting.one_part(part, former)?;
        let join = |engine: &mut Engine| {
            let is_free =
                engine.is_still_due(turn) && engine.obstacle(actor, &requirements).is_none();
            is_free.then(|| engine.give_floor(turn.run, conversation, part, actor))
        };
        self.with(join).map(|()| actor).ok_or_else(gone)
    }
}

/// Returns the actors who could have been asked for a conversation. A fact `who` names the only one.
fn leads(
    engine: &Engine,
    conversation: &LinkedConversation,
    speaker: Option<&Name>,
    query: &Query,
) -> Vec<ActorId> {
    let parts = || conversation.parts.iter().map(|it| &it.part);
    let has_self = parts().any(|part| *part == Part::Asked);
    if let Some(who) = query.own_fact(&WHO).filter(|_| has_self) {
        return engine.actors_meant(&who.to_name());
    }
    let mut leads = speaker.map(|it| engine.actors_meant(it)).unwrap_or_default();
    let named =
        conversation.parts.iter().filter(|it| it.is_required).find_map(|it| it.part.actor());
    match named.filter(|_| !has_self) {
        Some(name) => leads.extend(engine.actors_named(name)),
        // The effect's speaker is `self`, and nobody takes its place while it is busy.
        None if has_self && !leads.is_empty() => {}
        None => leads.extend(engine.present_actors()),
    }
    leads
}
