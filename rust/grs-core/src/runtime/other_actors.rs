//! Reads the facts of an actor whom a query names, as in `attacker.health`.

use std::sync::Arc;

use super::host::{distance, nearest};
use super::{Host, Runtime};
use crate::engine::{Computed, Gathered, Work};
use crate::{ActorId, Name, Query, Value};

crate::names! {
    DISTANCE "distance",
}

/// The actor who reads another's facts.
#[derive(Clone, Copy)]
pub(super) struct Reader {
    pub actor: ActorId,
    /// Whether bound facts may be computed, which runs the game's code.
    pub may_compute: bool,
}

impl Runtime {
    /// Adds the other actors' facts that the query's concept needs.
    pub(super) fn gather_others(
        &self,
        host: &impl Host,
        query: &Query,
        (gathered, computed): (&mut Gathered, &Computed),
        may_compute: bool,
    ) {
        let (catalog, reader) = (
            self.with(|it| Arc::clone(it.catalog())),
            Reader { actor: gathered.actor, may_compute },
        );
        let mut owners: Vec<(&Name, Option<ActorId>)> = Vec::new();
        let mut others = Vec::new();
        for other in catalog.other_facts_used(&query.concept) {
            let known = owners.iter().find(|it| *it.0 == other.owner).map(|it| it.1);
            let owner = known.unwrap_or_else(|| {
                let value = match catalog
                    .character_called(&other.owner)
                    .filter(|_| other.is_by_name)
                {
                    Some(name) => Some(Value::Text(name)),
                    None => self.with(|it| it.fact_seen((query, gathered, computed), &other.owner)),
                };
                self.actor_named_by(host, reader.actor, &other.owner, value)
            });
            owners.extend(known.is_none().then_some((&other.owner, owner)));
            // A fact of the type `actor` needs a value from here only if it has no default.
            if other.fact != other.owner || catalog.default_of(&other.fact).is_none() {
                others.push((
                    other.fact.clone(),
                    owner.and_then(|it| self.fact_of(host, reader, it, &other.field)),
                ));
            }
        }
        gathered.others = others;
    }

    /// Returns the actor that a fact with this value names. A fact of the type `actor` that has no
    /// value stands for the actor of its own name.
    pub(super) fn actor_named_by(
        &self,
        host: &impl Host,
        near: ActorId,
        fact: &Name,
        value: Option<Value>,
    ) -> Option<ActorId> {
        let namesakes = self.with(|engine| {
            let own = || engine.catalog().is_actor_fact(fact).then(|| fact.clone());
            Some(engine.actors_called_in_scene(&value.as_ref().map(Value::to_name).or_else(own)?))
        })?;
        match namesakes[..] {
            [only] => Some(only),
            _ => nearest(host, near, namesakes, |actor| (host.is_leaving(actor), actor == near)),
        }
    }

    /// Returns an actor's own fact: one that GRS supplies of it, one in its dictionaries, or else
    /// the fact's default. The world's facts are no actor's.
    pub(super) fn fact_of(
        &self,
        host: &impl Host,
        reader: Reader,
        actor: ActorId,
        fact: &Name,
    ) -> Option<Value> {
        let (catalog, supplied, own) = self.with(|engine| {
            engine.spend(Work::Position, 1);
            (
                Arc::clone(engine.catalog()),
                engine.supplied_fact_of(actor, fact),
                engine.actor_store(actor),
            )
        });
        let read = |store| match reader.may_compute {
            true => self.read_fact(host, store, fact),
            false => self.with(|engine| engine.stored_fact(store, fact).cloned()),
        };
        let stored =
            || own.and_then(read).or_else(|| host.extra_stores(actor).into_iter().find_map(read));
        let apart = || Value::Float(distance(host.position(reader.actor), host.position(actor)));
        let of_a_third = || {
            let (owner, field) = catalog.owner_and_field(fact)?;
            let third = self.actor_named_by(
                host,
                actor,
                &owner,
                self.fact_of(host, reader, actor, &owner),
            )?;
            self.fact_of(host, reader, third, &field)
        };
        let value = supplied
            .or_else(stored)
            .or_else(|| (*fact == *DISTANCE).then(apart))
            .or_else(of_a_third);
        let value = value.or_else(|| catalog.default_of(fact).cloned())?;
        Some(catalog.as_declared(fact, &value).unwrap_or(value))
    }
}
