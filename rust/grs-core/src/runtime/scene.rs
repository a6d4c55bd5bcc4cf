//! What a layer may do while the engine is not locked.

use std::sync::Arc;

use super::{Host, Runtime, localise};
use crate::database::Write;
use crate::engine::{Circumstances, Computed, Gathered, PerResponse, Performance};
use crate::layer::{Answer, Call, Layer};
use crate::{ActorId, Engine, Explanation, Name, Query, RemoteLine, Rendition, Response};

pub struct Scene<'a> {
    runtime: &'a Runtime,
    pub host: &'a dyn Host,
    backstage: &'a dyn Backstage,
}

type Settle<'a> = &'a mut dyn FnMut(&mut Engine, &Answer);

/// The runtime's work for one host, with the host's type erased.
trait Backstage {
    fn put(&self, actor: ActorId, query: &Query, settle: Settle) -> Answer;
    fn deliver(&self);
    fn gather(&self, actor: ActorId, query: &Query, is_dry: bool) -> (Gathered, Computed);
    fn localise(&self, performance: &Performance) -> PerResponse<Rendition>;
    fn perform(&self, calls: Vec<Call>, cause: &Query);
    fn replay(&self, actor: ActorId, line: &RemoteLine) -> Option<Arc<Response>>;
}

impl<H: Host> Backstage for (&Runtime, &H) {
    fn put(&self, actor: ActorId, query: &Query, settle: Settle) -> Answer {
        self.0.put(self.1, actor, query, settle)
    }

    fn deliver(&self) {
        self.0.deliver(self.1);
    }

    fn gather(&self, actor: ActorId, query: &Query, is_dry: bool) -> (Gathered, Computed) {
        self.0.gather_for(self.1, actor, query, is_dry)
    }

    fn localise(&self, performance: &Performance) -> PerResponse<Rendition> {
        localise(self.1, performance)
    }

    fn perform(&self, calls: Vec<Call>, cause: &Query) {
        self.0.perform(self.1, calls, cause);
    }

    fn replay(&self, actor: ActorId, line: &RemoteLine) -> Option<Arc<Response>> {
        self.0.replay(self.1, actor, line).ok()?
    }
}

impl Scene<'_> {
    /// `work` must not call the host.
    pub fn with<T>(&self, work: impl FnOnce(&mut Engine) -> T) -> T {
        self.runtime.with(work)
    }

    /// With the effects of the rule that fires.
    pub fn ask(&self, actor: ActorId, query: &Query) -> Answer {
        self.ask_and_settle(actor, query, &mut |_, _| {})
    }

    /// `settle` comes before any effect runs, since those reach the game.
    pub fn ask_and_settle(&self, actor: ActorId, query: &Query, settle: Settle) -> Answer {
        self.backstage.put(actor, query, settle)
    }

    /// The game's handlers run, and may change anything. Within an effect they wait.
    pub fn deliver(&self) {
        self.backstage.deliver();
    }

    /// Says a line again, with no effects.
    pub fn replay(&self, actor: ActorId, line: &RemoteLine) -> Option<Arc<Response>> {
        self.backstage.replay(actor, line)
    }

    /// Those of the occasion's `only_rules` that could fire, in its order. Here and below, nobody
    /// speaks, nothing is used up, and the actor may be [`ActorId::NOBODY`].
    pub fn matching(&self, actor: ActorId, query: &Query) -> Vec<Name> {
        let (gathered, computed) = self.backstage.gather(actor, query, true);
        self.with(|engine| engine.matching((query, &gathered, &computed)))
    }

    pub fn explain(&self, actor: ActorId, query: &Query) -> Option<Explanation> {
        let (gathered, computed) = self.backstage.gather(actor, query, true);
        self.with(|engine| engine.explain(query, &gathered, &computed))
    }

    /// A rule's first line, translated and filled in.
    pub fn recite(&self, actor: ActorId, query: &Query, rule: &Name) -> Option<Arc<Response>> {
        let (gathered, computed) = self.backstage.gather(actor, query, true);
        let opening = self.with(|engine| engine.opening_of(rule, actor))?;
        let renditions = self.backstage.localise(&opening);
        self.with(|engine| engine.recite(&opening, renditions, (query, &gathered, &computed)))
    }

    /// For the engine's `holds`, `best_rule` and `fill`. Unless it `is_dry`, it uses up its `randomnum`.
    pub fn circumstances(&self, actor: ActorId, query: &Query, is_dry: bool) -> Circumstances {
        let (gathered, computed) = self.backstage.gather(actor, query, is_dry);
        Circumstances { gathered, computed }
    }

    /// Runs a rule's writes and effects, whether or not it matches.
    pub fn enact(&self, actor: ActorId, query: &Query, rule: &Name) {
        self.enact_on(actor, query, rule, None);
    }

    /// The same with writes to the facts of another, before the effects.
    pub fn enact_on(
        &self,
        actor: ActorId,
        query: &Query,
        rule: &Name,
        other: Option<(ActorId, &[Write])>,
    ) {
        let (gathered, computed) = self.backstage.gather(actor, query, true);
        let calls = self.with(|engine| {
            let (opening, asked) = (engine.opening_of(rule, actor)?, (query, &gathered, &computed));
            let calls = engine.effects_of(&opening, asked);
            engine.write_for(opening.definition(), asked, other);
            Some(calls)
        });
        self.backstage.perform(calls.unwrap_or_default(), query);
    }
}

impl Runtime {
    /// For a layer's own methods. `None` if calls nest too deep.
    pub fn direct<T>(&self, host: &impl Host, work: impl FnOnce(&Scene) -> T) -> Option<T> {
        self.guarded(host, || Some(self.open_scene(host, work)))
    }

    pub(super) fn open_scene<T>(&self, host: &impl Host, work: impl FnOnce(&Scene) -> T) -> T {
        work(&Scene { runtime: self, host, backstage: &(self, host) })
    }

    #[cold]
    pub(super) fn let_catch_up(&self, host: &impl Host, layer: &dyn Layer) {
        if let Some(_level) = self.descend(host) {
            self.open_scene(host, |scene| layer.catch_up(scene));
        }
    }
}
