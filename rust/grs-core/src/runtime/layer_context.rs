//! What a layer may do while the engine is not locked.

use std::sync::Arc;

use super::guards::Level;
use super::other_actors::Reader;
use super::{Delivery, Host, Runtime};
use crate::database::Write;
use crate::engine::{
    Computed, DrawnRule, Gathered, GatheredFacts, PerResponse, Prompt, QueryInputs, Tasks, Ticket,
    Work,
};
use crate::layer::{Answer, Call, Layer, LayerKind, Unpaid};
use crate::{
    ActorId, Engine, Explanation, LocalisedLine, Name, Query, RemoteLine, Response, Value,
};

pub struct LayerContext<'a> {
    runtime: &'a Runtime,
    pub host: &'a dyn Host,
    erased: &'a dyn ErasedRuntime,
}

type Settle<'a> = &'a mut dyn FnMut(&mut Engine, &Answer);

/// The runtime's work for one host, with the host's type erased.
trait ErasedRuntime {
    fn dispatch_for_layer(&self, actor: ActorId, query: &Query, settle: Settle) -> Answer;
    fn deliver(&self);
    fn run_prompts(&self, ticket: Ticket, is_once_each: bool);
    fn gather(&self, actor: ActorId, query: &Query, is_dry: bool) -> (Gathered, Computed);
    fn localise(&self, drawn_rule: &DrawnRule, asked: QueryInputs) -> PerResponse<LocalisedLine>;
    fn localise_remote(
        &self,
        drawn_rule: &DrawnRule,
        line: &RemoteLine,
        listener: Option<ActorId>,
    ) -> PerResponse<LocalisedLine>;
    fn perform(&self, calls: Vec<Call>, cause: &Query);
    fn check_rule(&self, rule: &Name, asked: QueryInputs) -> Result<(), Unpaid>;
    fn gather_to_explain(&self, actor: ActorId, query: &Query) -> (Gathered, Computed);
    fn replay(&self, actor: ActorId, line: &RemoteLine, listener: ActorId)
    -> Option<Arc<Response>>;
    fn ask_best(&self, actors: Vec<ActorId>, query: &Query, settle: Settle) -> Answer;
    fn audience(&self, speaker: ActorId, concept: &Name) -> Vec<ActorId>;
    fn fact_of(&self, actor: ActorId, fact: &Name) -> Option<Value>;
}

impl<H: Host> ErasedRuntime for (&Runtime, &H) {
    fn dispatch_for_layer(&self, actor: ActorId, query: &Query, settle: Settle) -> Answer {
        self.0.dispatch_for_layer(self.1, actor, query, settle)
    }

    fn deliver(&self) {
        self.0.flush(self.1, false);
    }

    fn run_prompts(&self, ticket: Ticket, is_once_each: bool) {
        self.0.run_prompts(self.1, ticket, is_once_each);
    }

    fn gather(&self, actor: ActorId, query: &Query, is_dry: bool) -> (Gathered, Computed) {
        self.0.gather_for(self.1, actor, query, is_dry)
    }

    fn localise(&self, drawn_rule: &DrawnRule, asked: QueryInputs) -> PerResponse<LocalisedLine> {
        self.0.localise(self.1, drawn_rule, asked, Delivery::Shown(asked.0.listener()))
    }

    fn localise_remote(
        &self,
        drawn_rule: &DrawnRule,
        line: &RemoteLine,
        listener: Option<ActorId>,
    ) -> PerResponse<LocalisedLine> {
        self.0.localise_remote(self.1, drawn_rule, line, Delivery::Shown(listener))
    }

    fn perform(&self, calls: Vec<Call>, cause: &Query) {
        self.0.perform(self.1, calls, cause);
    }

    fn check_rule(&self, rule: &Name, asked: QueryInputs) -> Result<(), Unpaid> {
        self.0.check_rule(self.1, rule, asked)
    }

    fn gather_to_explain(&self, actor: ActorId, query: &Query) -> (Gathered, Computed) {
        self.0.gather_to_explain(self.1, actor, query)
    }

    fn replay(
        &self,
        actor: ActorId,
        line: &RemoteLine,
        listener: ActorId,
    ) -> Option<Arc<Response>> {
        self.0.replay(self.1, actor, line, Some(listener)).ok()?
    }

    fn ask_best(&self, actors: Vec<ActorId>, query: &Query, settle: Settle) -> Answer {
        let (runtime, host) = *self;
        let trace = runtime.open_trace(host, query);
        let ask = |answer: &mut _| _ = runtime.ask_best(host, actors, query, trace, Some(answer));
        runtime.ask_for_layer(host, query, ask, settle)
    }

    fn audience(&self, speaker: ActorId, concept: &Name) -> Vec<ActorId> {
        self.0.audience(self.1, speaker, concept)
    }

    fn fact_of(&self, actor: ActorId, fact: &Name) -> Option<Value> {
        self.0.fact_of(self.1, Reader { actor, may_compute: true }, actor, fact)
    }
}

impl LayerContext<'_> {
    /// Works on the engine under its lock. `work` must not call the host.
    pub fn with<T>(&self, work: impl FnOnce(&mut Engine) -> T) -> T {
        self.runtime.with(work)
    }

    /// Charges work of the layer's own to the budget.
    pub fn spend(&self, work: Work, count: usize) {
        self.with(|engine| engine.spend(work, count));
    }

    /// Whether a rule must not run now, since it is part of a loop that the budget has dropped. A
    /// layer asks this before it takes a step of its own accord.
    pub fn is_runaway(&self, rule: &Name) -> bool {
        self.with(|engine| {
            self.runtime.is_in_dropped_effect(engine) || engine.budget.has_dropped(rule)
        })
    }

    /// Asks the actor, and runs the effects of the rule that fires.
    pub fn ask(&self, actor: ActorId, query: &Query) -> Answer {
        self.ask_and_settle(actor, query, &mut |_, _| {})
    }

    /// Works like [`Self::ask`], and calls `settle` with the answer before any effect runs, since
    /// effects reach the game.
    pub fn ask_and_settle(&self, actor: ActorId, query: &Query, settle: Settle) -> Answer {
        self.erased.dispatch_for_layer(actor, query, settle)
    }

    /// Runs `first`, and then asks each actor in turn. A save from the game's code in the meantime
    /// holds the queries that are left, and a load drops them.
    pub fn ask_in_turn(&self, prompts: impl IntoIterator<Item = Prompt>, first: impl FnOnce()) {
        let tasks = Tasks::Prompts { prompts: prompts.into_iter().collect(), answered: None };
        self.runtime.with_tasks(tasks, |ticket| {
            first();
            self.erased.run_prompts(ticket, false);
        });
    }

    /// Works like [`Self::ask_in_turn`], except that no actor answers twice, and that the game gets
    /// all events so far before each actor is asked.
    pub fn ask_for_one_answer_each(&self, prompts: impl IntoIterator<Item = Prompt>) {
        let tasks = Tasks::Prompts {
            prompts: prompts.into_iter().collect(),
            answered: Some(Default::default()),
        };
        self.runtime.with_tasks(tasks, |ticket| {
            self.deliver();
            self.erased.run_prompts(ticket, true);
        });
    }

    /// Delivers the queued events. The game's handlers run, and may change anything. Inside an
    /// effect, this does nothing.
    pub fn deliver(&self) {
        self.erased.deliver();
    }

    /// Says a line in the listener's talk, with no effects and no follow-up.
    pub fn replay(
        &self,
        actor: ActorId,
        line: &RemoteLine,
        listener: ActorId,
    ) -> Option<Arc<Response>> {
        self.erased.replay(actor, line, listener)
    }

    /// Returns a line that another machine chose, in this machine's language.
    pub fn render_remote(
        &self,
        actor: ActorId,
        line: &RemoteLine,
        listener: Option<ActorId>,
    ) -> Option<Arc<Response>> {
        let drawn_rule = self.with(|engine| engine.find_remote(actor, line)).ok()?;
        let localised_lines = self.erased.localise_remote(&drawn_rule, line, listener);
        self.with(|engine| engine.render_remote(&drawn_rule, localised_lines, line))
    }

    /// Works like [`Self::ask_and_settle`], and plays only the best answer among the actors.
    pub fn ask_best(&self, actors: Vec<ActorId>, query: &Query, settle: Settle) -> Answer {
        self.erased.ask_best(actors, query, settle)
    }

    /// Returns the other actors who hear what this one says of a concept, nearest first.
    pub fn audience(&self, speaker: ActorId, concept: &Name) -> Vec<ActorId> {
        self.erased.audience(speaker, concept)
    }

    /// Returns one of an actor's own facts.
    pub fn fact_of(&self, actor: ActorId, fact: &Name) -> Option<Value> {
        self.erased.fact_of(actor, fact)
    }

    /// Returns those of the query's `only_rules` that could fire, in the same order. In this method
    /// and the ones below, nobody speaks, no line is used up, and the actor may be
    /// [`ActorId::NOBODY`].
    pub fn matching(&self, actor: ActorId, query: &Query) -> Vec<Name> {
        let (gathered, computed) = self.erased.gather(actor, query, false);
        self.with(|engine| engine.matching((query, &gathered, &computed)))
    }

    pub fn explain(&self, actor: ActorId, query: &Query) -> Option<Explanation> {
        let (gathered, computed) = self.erased.gather_to_explain(actor, query);
        self.with(|engine| engine.explain(query, &gathered, &computed))
    }

    /// Returns a rule's first line, translated and filled in.
    pub fn render_line(&self, actor: ActorId, query: &Query, rule: &Name) -> Option<Arc<Response>> {
        let (gathered, computed) = self.erased.gather(actor, query, true);
        let drawn_rule = self.with(|engine| engine.with_first_line(rule, actor))?;
        let localised_lines = self.erased.localise(&drawn_rule, (query, &gathered, &computed));
        self.with(|engine| {
            engine.render_line(&drawn_rule, localised_lines, (query, &gathered, &computed))
        })
    }

    /// Gathers the facts for [`Engine::holds`], [`Engine::best_rule`] and [`Engine::fill`]. Unless
    /// `is_dry` is set, drawing `randomnum` advances the generator.
    pub fn gather_facts(&self, actor: ActorId, query: &Query, is_dry: bool) -> GatheredFacts {
        let (gathered, computed) = self.erased.gather(actor, query, is_dry);
        GatheredFacts { gathered, computed }
    }

    /// Checks that a rule could make its payments now. It changes nothing.
    pub fn check_trade(&self, actor: ActorId, query: &Query, rule: &Name) -> Result<(), Unpaid> {
        let has_payment = |engine: &mut Engine| {
            engine.has_payments()
                && engine
                    .with_first_line(rule, actor)
                    .is_some_and(|it| engine.payment_layer(&it).is_some())
        };
        if !self.with(has_payment) {
            return Ok(());
        }
        let (gathered, computed) = self.erased.gather(actor, query, true);
        self.erased.check_rule(rule, (query, &gathered, &computed))
    }

    /// Returns the effects that [`Self::run_effects`] would run. It changes nothing.
    pub fn effects_of(&self, actor: ActorId, query: &Query, rule: &Name) -> Vec<Call> {
        let (gathered, computed) = self.erased.gather(actor, query, true);
        self.with(|engine| {
            engine.spend(Work::Query, 1);
            let drawn_rule = engine.with_first_line(rule, actor);
            let calls =
                drawn_rule.map(|it| engine.effects_of(&it, (query, &gathered, &computed)).0);
            calls.unwrap_or_default()
        })
    }

    /// Runs a rule's writes and effects, whether or not it matches. The layer must first have asked
    /// [`Self::check_trade`]. The work that follows is charged to the rule.
    pub fn run_effects(&self, actor: ActorId, query: &Query, rule: &Name) {
        self.run_effects_on(actor, query, rule, None);
    }

    /// Works like [`Self::run_effects`], and also applies the writes in `other` to another actor's
    /// facts before the effects run.
    pub fn run_effects_on(
        &self,
        actor: ActorId,
        query: &Query,
        rule: &Name,
        other: Option<(ActorId, &[Write])>,
    ) {
        let (gathered, computed) = self.erased.gather(actor, query, false);
        let calls = self.with(|engine| {
            let (drawn_rule, asked) =
                (engine.with_first_line(rule, actor)?, (query, &gathered, &computed));
            let (mut calls, problems) = engine.effects_of(&drawn_rule, asked);
            problems.into_iter().for_each(|problem| engine.report(problem));
            engine.count_run(actor, rule);
            calls.iter_mut().for_each(|call| call.cause = engine.budget.cause.clone());
            engine.write_for(drawn_rule.definition(), asked, other);
            Some(calls)
        });
        self.erased.perform(calls.unwrap_or_default(), query);
    }
}

impl Runtime {
    /// Runs one of a layer's own methods inside [`Self::guarded`]. Returns `None` if calls nest too
    /// deep.
    pub fn direct<T>(&self, host: &impl Host, work: impl FnOnce(&LayerContext) -> T) -> Option<T> {
        self.guarded(host, || Some(self.with_context(host, work)))
    }

    /// Gives `work` a context with no guard. Use it only to read, or from inside [`Self::guarded`].
    pub fn with_context<T>(&self, host: &impl Host, work: impl FnOnce(&LayerContext) -> T) -> T {
        work(&LayerContext { runtime: self, host, erased: &(self, host) })
    }

    #[cold]
    pub(super) fn update_layer(&self, host: &impl Host, kind: &LayerKind, layer: &dyn Layer) {
        let (_level, _cause) = (Level::enter(&self.depth), self.keep_cause());
        self.with_context(host, |context| {
            let _inside = context.enter(kind.name, None);
            layer.update(context);
        });
    }
}
