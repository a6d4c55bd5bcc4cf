//! Runs a rule's effects in order, whether they are a layer's or the game's.

use std::sync::Arc;

use super::{Host, Runtime};
use crate::layer::{Answer, Call};
use crate::{Engine, Problem, Query, Response};

impl Runtime {
    /// Returns the responses of the queries that they send.
    #[cold]
    pub(super) fn perform(
        &self,
        host: &impl Host,
        calls: Vec<Call>,
        cause: &Query,
    ) -> Vec<Arc<Response>> {
        let mut responses = Vec::new();
        for call in calls {
            if call.is_the_games {
                if !host.perform(&call) {
                    let Call { rule, verb, .. } = call;
                    self.with(|engine| engine.report(Problem::UnregisteredVerb { rule, verb }));
                }
            } else if let Some(query) = self.with(|engine| engine.perform(&call, cause))
                && let Some(_level) = self.descend(host)
            {
                responses.extend(self.put(host, call.actor, &query, nothing_to_settle).responses);
            }
        }
        responses
    }
}

fn nothing_to_settle(_: &mut Engine, _: &Answer) {}
