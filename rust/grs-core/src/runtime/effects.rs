//! Runs a rule's effects in order, whether they are a layer's or the game's.

use super::{Host, Runtime};
use crate::layer::{Answer, Call};
use crate::{Problem, Query};

impl Runtime {
    /// `answer` gains the responses of the queries that the effects send.
    #[cold]
    pub(super) fn perform(
        &self,
        host: &impl Host,
        calls: Vec<Call>,
        cause: &Query,
        mut answer: Option<&mut Answer>,
    ) {
        for call in calls {
            if call.is_the_games {
                if !host.perform(&call) {
                    let Call { rule, verb, .. } = call;
                    self.with(|engine| engine.report(Problem::UnregisteredVerb { rule, verb }));
                }
            } else if let Some(query) = self.with(|engine| engine.perform(&call, cause))
                && let Some(_level) = self.descend(host)
            {
                let responses = self.put(host, call.actor, &query).responses;
                answer.iter_mut().for_each(|it| it.responses.extend_from_slice(&responses));
            }
        }
    }
}
