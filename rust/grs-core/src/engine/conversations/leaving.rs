//! What becomes of a conversation when one of its cast can no longer take part.

use super::{Run, RunId};
use crate::engine::Engine;
use crate::{ActorId, ConversationChange, Cutoff, Name, Obstacle};

impl Engine {
    /// Takes an actor out of its conversation. The others go on if they can do without it.
    pub(crate) fn leave_conversation(&mut self, actor: ActorId, obstacle: Obstacle) {
        let Some(id) = self.run_of(actor) else { return };
        let Some(holding) = self.conversations.runs.get_mut(&id).and_then(Run::holding) else {
            return;
        };
        let is_needed = holding.actors.contains(&(actor, true))
            || holding.actors.len() == 1
            || holding.lines.iter().any(|it| it.0 == actor);
        if is_needed {
            return self.cut_off(id, Cutoff::Cast(self.name_in_messages(actor), obstacle));
        }
        let clock = holding.actors[0].0;
        holding.actors.retain(|it| it.0 != actor);
        let (next_clock, timer) = (holding.actors[0].0, self.timer_of_run(actor));
        self.release_floor(actor);
        self.notify_cast(id);
        // The run's timer goes by the clock of its first actor.
        if let Some(timer) = timer.filter(|_| clock == actor) {
            self.set_timer(id, next_clock, timer.due - self.time_of(actor));
        }
    }

    /// Lets the actor's conversation go on without it, if that is the conversation `rule`. A layer
    /// calls this when a line's own effect is about to take the actor out of play.
    pub fn excuse_from_conversation(&mut self, actor: ActorId, rule: &Name) {
        let run = self.run_of(actor).and_then(|id| self.conversations.runs.get_mut(&id));
        let Some(run) = run.filter(|it| it.name == *rule) else { return };
        for member in &run.cast {
            if member.actor.pointee().is_some_and(|it| it.actor == actor) {
                run.progress.excuse(&member.part);
            }
        }
        let holders = run.holding().into_iter().flat_map(|it| &mut it.actors);
        holders.filter(|it| it.0 == actor).for_each(|it| it.1 = false);
    }

    /// Ends the conversations that need an actor who will not be back, so that the others are free.
    pub(in crate::engine) fn end_conversations_needing(&mut self, actor: ActorId) {
        let needs = |run: &Run| {
            run.cast.iter().any(|member| {
                self.part_of(run, member).is_some_and(|part| run.needs(part))
                    && self.pointee_of(&member.actor) == Some(actor)
            })
        };
        let runs = self.conversations.runs.iter().filter(|(_, run)| needs(run));
        for id in runs.map(|(&id, _)| id).collect::<Vec<RunId>>() {
            let why = Cutoff::Cast(self.name_in_messages(actor), Obstacle::Absent);
            self.end_run_as(id, ConversationChange::Lost(why));
        }
    }
}
