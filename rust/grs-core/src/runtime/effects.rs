//! Runs a rule's effects in order, whether they are a layer's or the game's.

use std::sync::Arc;

use super::guards::Level;
use super::{Host, Runtime};
use crate::engine::{Cause, Work};
use crate::layer::Call;
use crate::{Problem, Query, Response};

impl Runtime {
    /// Returns the responses of the queries that they send.
    #[cold]
    pub(super) fn perform(
        &self,
        host: &impl Host,
        calls: Vec<Call>,
        query: &Query,
    ) -> Vec<Arc<Response>> {
        let (_performing, _cause) = (Level::enter(&self.performing), self.keep_cause());
        let mut responses = Vec::new();
        for (place, call) in calls.iter().enumerate() {
            let layer = self.with(|engine| {
                engine.budget.cause = call.cause.clone().map(Cause::of_effects);
                engine.spend(Work::Effect, 1);
                (!call.is_the_games).then(|| engine.layer_for(call))?
            });
            let _reserved = self.reserve(&calls[place + 1..]);
            if call.is_the_games && !host.perform(call) {
                let (rule, verb) = (call.rule.clone(), call.verb.clone());
                self.with(|engine| engine.report(Problem::UnregisteredVerb { rule, verb }));
            }
            let Some(layer) = layer else { continue };
            let _level = Level::enter(&self.depth);
            // The row could pay as it began, but a verb of the game's may have spent the goods since.
            if place > 0
                && layer.is_payment(&call.verb)
                && let Err(unpaid) =
                    self.open_scene(host, |it| layer.check_trade(it, &calls[place..]))
            {
                let why = format!(
                    "the effects from `{}` on were left out, since {}",
                    call.verb, unpaid.lasting_why
                );
                self.with(|engine| {
                    engine.report(call.problem(&why));
                    unpaid.tell(engine);
                });
                break;
            }
            self.open_scene(host, |scene| {
                let next = layer.perform(scene, call, query);
                responses.extend(next.iter().flat_map(|it| scene.ask(call.actor, it).responses));
            });
        }
        responses
    }
}
