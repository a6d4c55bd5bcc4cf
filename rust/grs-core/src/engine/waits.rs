//! Verbs that the game takes time over. The rest of their rows' effects wait on the agenda.

use std::sync::Arc;

use super::{ActorRef, Engine, Tasks, Ticket};
use crate::layer::Call;
use crate::{ActorId, Name, Query, RunningVerb};

/// A verb that has `waits` in its verbs sheet, and that has yet to finish.
#[derive(Clone)]
pub struct Wait {
    /// Orders the wait among [marks](Engine::mark_for_waits). The waits of one row have one number.
    pub serial: u64,
    pub verb: Name,
    /// The concept and the sender of the query that the verb's rule answered.
    pub concept: Name,
    pub sender: Option<ActorRef>,
    pub(super) rule: Name,
    pub(super) actor: ActorId,
    pub(super) rest: Tasks,
    running: Arc<dyn RunningVerb>,
}

impl Engine {
    pub fn waits(&self) -> &[Wait] {
        &self.agenda.waits
    }

    /// Returns a number that lies below the serial of every wait that is yet to begin.
    pub fn mark_for_waits(&mut self) -> u64 {
        self.timeline.next_serial()
    }

    /// Holds the rest of the ticket's effects until the verb has finished. If the verb has loaded a
    /// save, they are gone, and nothing waits.
    pub(crate) fn begin_wait(
        &mut self,
        (ticket, serial): (Ticket, u64),
        (call, cause): (&Call, &Query),
        running: Arc<dyn RunningVerb>,
    ) {
        let Some(rest) = self.take_tasks(ticket) else { return };
        let sender = if let Tasks::Effects { sender, .. } = &rest { sender.clone() } else { None };
        let (verb, rule, concept) = (call.verb.clone(), call.rule.clone(), cause.concept.clone());
        let wait = Wait { serial, verb, concept, sender, rule, actor: call.actor, rest, running };
        self.agenda.waits.push(wait);
    }

    pub(crate) fn running_verbs(&self) -> Vec<(u64, Arc<dyn RunningVerb>)> {
        self.waits().iter().map(|it| (it.serial, Arc::clone(&it.running))).collect()
    }

    /// Returns the effects that were held, and has whatever waited looked at again once they have run.
    pub(crate) fn end_wait(&mut self, serial: u64) -> Option<Tasks> {
        let wait = self.agenda.waits.extract_if(.., |it| it.serial == serial).next()?;
        self.dirty_layers.include(self.nobodys_layers);
        self.wake_conversation_of(wait.actor, &wait.rule);
        Some(wait.rest)
    }
}
