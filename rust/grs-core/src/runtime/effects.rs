//! Runs a rule's effects in order, whether they are a layer's or the game's.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::{Host, Level, Runtime};
use crate::layer::Call;
use crate::{Problem, Query, Response};

impl Runtime {
    /// Returns the responses of the queries that they send.
    #[cold]
    pub(super) fn perform(
        &self,
        host: &impl Host,
        calls: Vec<Call>,
        cause: &Query,
    ) -> Vec<Arc<Response>> {
        self.performing.fetch_add(1, Ordering::Relaxed);
        let (mut responses, _performing) = (Vec::new(), Level(&self.performing));
        for call in calls {
            if call.is_the_games {
                if !host.perform(&call) {
                    let Call { rule, verb, .. } = call;
                    self.with(|engine| engine.report(Problem::UnregisteredVerb { rule, verb }));
                }
            } else if let Some(layer) = self.with(|engine| engine.layer_for(&call))
                && let Some(_level) = self.descend(host)
            {
                self.open_scene(host, |scene| {
                    let query = layer.perform(scene, &call, cause);
                    responses
                        .extend(query.iter().flat_map(|it| scene.ask(call.actor, it).responses));
                });
            }
        }
        responses
    }
}
