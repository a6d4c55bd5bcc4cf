//! Fills in a [`Trace`] as its query goes through the engine. Nothing here changes the game.

use super::{Choice, Computed, Engine, Gathered, Performance};
use crate::database::Write;
use crate::{
    ActorId, Ending, Event, Excuse, Fate, Firing, Played, Query, Sample, StoreId, Trace, Written,
};

impl Engine {
    /// Of a query that nobody has heard so far.
    pub(crate) fn open_trace(&self, query: &Query) -> Box<Trace> {
        Box::new(Trace {
            at: self.clock(),
            concept: query.concept.clone(),
            sender: query.sender.as_ref().map(|sender| sender.name.clone()),
            fate: Fate::Unheard,
            asked: Sample::default(),
            excused: Sample::default(),
        })
    }

    /// Notes an actor that cannot take the query.
    pub(crate) fn trace_excuse(&self, trace: &mut Trace, id: ActorId) {
        let refusal = || self.refusal_in_full(id, &trace.concept).filter(|_| self.is_present(id));
        let excuse = || refusal().map_or(Excuse::Absent, Excuse::Refused);
        trace.excused.add(|| Some((self.actor_name(id)?.clone(), excuse())));
    }

    /// Call before the winner's responses are drawn, which uses them up. Until they are, it counts
    /// as having lost its odds.
    pub(crate) fn trace_choice(
        &self,
        trace: &mut Trace,
        query: &Query,
        (asked, computed): (&[Gathered], &Computed),
        choice: Option<Choice>,
    ) {
        let winner = choice.map(|choice| choice.winner);
        let losers = asked.iter().filter(|it| winner.is_none_or(|winner| winner.actor != it.actor));
        for gathered in winner.into_iter().chain(losers) {
            trace.asked.add(|| self.snapshot(query, gathered, computed));
        }
        trace.fate = match choice {
            Some(choice) => Fate::LostOdds { rule: self.catalog.rule(choice.rule).name.clone() },
            None if asked.is_empty() => Fate::Unheard,
            None => Fate::NoMatch,
        };
    }

    /// Runs `fire`, and notes what it has done.
    pub(crate) fn trace_firing(
        &mut self,
        performance: &Performance,
        fire: impl FnOnce(&mut Self),
    ) -> Firing {
        let earlier_events = self.events.len();
        fire(self);
        let rule = performance.definition();
        let (mut played, mut cut_short) = (Vec::new(), Vec::new());
        for event in &self.events[earlier_events..] {
            match event {
                Event::Started(response) => played.push(Played {
                    play: response.play,
                    id: response.id.clone(),
                    kind: response.kind.as_str().to_owned(),
                    text: response.text.clone(),
                }),
                Event::Finished { play, ending: Ending::Interrupted } => cut_short.push(*play),
                _ => {}
            }
        }
        let own = self.actor_store(performance.actor).into_iter();
        let own = own.flat_map(|store| rule.actor_writes.iter().map(move |it| (it, store)));
        let writes = own.chain(rule.world_writes.iter().map(|write| (write, self.world)));
        let written = writes.map(|(write, store)| self.written(write, store)).collect();
        Firing { rule: rule.name.clone(), played, written, cut_short }
    }

    fn written(&self, write: &Write, store: StoreId) -> Written {
        Written {
            is_of_world: store == self.world,
            fact: write.fact.clone(),
            value: self.stored_fact(store, &write.fact).cloned(),
            lifetime: write.lifetime,
        }
    }
}
