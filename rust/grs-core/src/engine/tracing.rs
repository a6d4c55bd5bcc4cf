//! Fills in a [`Trace`] as its query goes through the engine. Nothing here changes the game.

use std::sync::Arc;

use super::{Choice, Computed, Engine, Gathered};
use crate::database::{Rule, Write};
use crate::layer::Call;
use crate::{
    ActorId, Ending, Event, Firing, Name, Played, Query, QueryOutcome, Response, Sample,
    SkipReason, StoreId, Trace, Written,
};

impl Engine {
    /// Starts the trace of a query, with the outcome `Unheard`.
    pub(crate) fn open_trace(&self, query: &Query) -> Box<Trace> {
        Box::new(Trace {
            at: self.clock(),
            concept: query.concept.clone(),
            sender: query.sender.as_ref().map(|sender| sender.name.clone()),
            conversation: None,
            counted: Vec::new(),
            outcome: QueryOutcome::Unheard,
            asked: Sample::default(),
            skipped: Sample::default(),
        })
    }

    /// Notes an actor that cannot take the query.
    pub(crate) fn trace_excuse(&self, trace: &mut Trace, id: ActorId, query: &Query) {
        let refusal = || self.refusal_in_full(id, query).filter(|_| self.is_present(id));
        let skip_reason = || refusal().map_or(SkipReason::Absent, SkipReason::Refused);
        trace.skipped.add(|| Some((self.actor_name(id)?.clone(), skip_reason())));
    }

    /// Notes who was asked and which rule won. Call it before the winner's responses are drawn,
    /// which uses them up. The outcome is `LostOdds` until the rule fires.
    pub(crate) fn trace_choice(
        &self,
        trace: &mut Trace,
        query: &Query,
        (asked, computed): (&[Gathered], &Computed),
        choice: Option<Choice>,
    ) {
        // The choice is made again if its winner cannot pay.
        trace.asked = Sample::default();
        let winner = choice.map(|choice| choice.winner);
        let losers = asked.iter().filter(|it| winner.is_none_or(|winner| winner.actor != it.actor));
        for gathered in winner.into_iter().chain(losers) {
            trace.asked.add(|| self.snapshot(query, gathered, computed));
        }
        trace.outcome = match choice {
            Some(choice) => {
                QueryOutcome::LostOdds { rule: self.catalog.rule(choice.rule).name.clone() }
            }
            None if asked.is_empty() => QueryOutcome::Unheard,
            None => QueryOutcome::NoMatch,
        };
    }

    /// Runs `fire`, which adds its responses to the list that it is given, and notes what it has
    /// done. `writer` is the rule whose writes it makes.
    pub(crate) fn trace_firing(
        &mut self,
        trace: &mut Trace,
        (actor, name, writer): (ActorId, &Name, Option<&Rule>),
        said: &mut Vec<Arc<Response>>,
        fire: impl FnOnce(&mut Self, &mut Vec<Arc<Response>>) -> Vec<Call>,
    ) -> Vec<Call> {
        let (earlier_events, said_earlier) = (self.events.len(), said.len());
        let calls = fire(self, said);
        let played = said[said_earlier..].iter().map(|response| Played {
            play: response.play,
            id: response.id.clone(),
            kind: response.kind.as_str().to_owned(),
            text: response.text.clone(),
        });
        let cut_short = self.events[earlier_events..].iter().filter_map(|event| match event {
            Event::Finished { play, ending: Ending::Interrupted } => Some(*play),
            _ => None,
        });
        let own = self.actor_store(actor).zip(writer).into_iter();
        let own = own.flat_map(|(store, rule)| rule.actor_writes.iter().map(move |it| (it, store)));
        let shared = writer.into_iter().flat_map(|rule| &rule.world_writes);
        let writes = own.chain(shared.map(|write| (write, self.world)));
        trace.outcome = QueryOutcome::Fired(Firing {
            rule: name.clone(),
            cast: Vec::new(),
            played: played.collect(),
            written: writes.map(|(write, store)| self.written(write, store)).collect(),
            effects: calls.iter().map(|it| (it.verb.clone(), it.arguments.clone())).collect(),
            cut_short: cut_short.collect(),
        });
        calls
    }

    pub(super) fn written(&self, write: &Write, store: StoreId) -> Written {
        Written {
            is_of_world: store == self.world,
            fact: write.fact.clone(),
            value: self.stored_fact(store, &write.fact).cloned(),
            lifetime: write.lifetime,
        }
    }
}
