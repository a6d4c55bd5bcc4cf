//! The facts that a concept writes for each of its queries, before any rule is tested.

use super::facts::Store;
use super::firing::{Copies, copies};
use super::{Engine, Gathered, QueryInputs};
use crate::database::{Concept, Settled, Write};
use crate::{ActorId, Name, Query, Span, StoreId, Written};

impl Engine {
    /// Returns the query's concept if it has writes to make.
    pub(crate) fn counter_of(&self, query: &Query) -> Option<&Concept> {
        self.catalog.counter(&query.concept).filter(|_| !query.debt.is_counted)
    }

    /// Returns the facts that the concept's writes copy, as the query sees them.
    pub(crate) fn copies_for(
        &self,
        concept: &Concept,
        (query, gathered, computed): QueryInputs,
    ) -> Copies {
        copies(concept.writes(), &self.scope(query, gathered, computed))
    }

    /// Returns each write with its store. `has_world` says whether the world's are among them.
    fn writes_of<'a>(
        &self,
        concept: &'a Concept,
        actor: ActorId,
        has_world: bool,
    ) -> Vec<(&'a Write, StoreId)> {
        let own = self.actor_store(actor).into_iter();
        let own =
            own.flat_map(|store| concept.actor_writes.iter().map(move |write| (write, store)));
        own.chain(
            concept.world_writes.iter().filter(|_| has_world).map(|write| (write, self.world)),
        )
        .collect()
    }

    /// Makes a concept's writes, and returns the facts as they then are.
    pub(crate) fn count(
        &mut self,
        concept: &Concept,
        (actor, has_world): (ActorId, bool),
        copies: &Copies,
    ) -> Vec<(Name, Written)> {
        let mut lifetimes = concept.actor_writes.iter().map(|write| write.lifetime);
        if lifetimes.any(|span| matches!(span, Span::Turns(_))) {
            self.expect_turns(&concept.name, actor);
        }
        let writes = self.writes_of(concept, actor, has_world);
        let write = |(write, store): (&Write, StoreId)| {
            self.apply(&concept.name, write, store, copies);
            (self.name_in_messages(actor), self.written(write, store))
        };
        writes.into_iter().map(write).collect()
    }

    /// Returns copies of the stores with the concept's writes made, for an explanation.
    pub(crate) fn preview_count(
        &self,
        concept: &Concept,
        gathered: &Gathered,
        copies: &Copies,
    ) -> Vec<(StoreId, Store)> {
        let mut previews: Vec<(StoreId, Store)> = Vec::new();
        for (Write { fact, change, .. }, id) in self.writes_of(concept, gathered.actor, true) {
            if previews.iter().all(|it| it.0 != id) {
                previews.extend(self.stores.get(&id).map(|store| (id, store.clone())));
            }
            let Some((_, store)) = previews.iter_mut().find(|it| it.0 == id) else { continue };
            let value = match change.settled(copies) {
                Ok(Settled::To(value)) => value,
                Err(_) => continue,
                Ok(Settled::By(step)) => {
                    let start = store.get(fact).or(self.catalog.default_of(fact));
                    let start = start
                        .map(|it| self.catalog.as_declared(fact, it).unwrap_or_else(|| it.clone()));
                    Some(start.and_then(|it| it.plus(&step)).unwrap_or_else(|| step.into_owned()))
                }
            };
            store.preview(fact, value);
        }
        previews
    }
}
