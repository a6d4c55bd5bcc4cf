//! Asks the host, before a query is evaluated, for what only the game knows.

use scopeguard::guard;

use super::host::{distance, located};
use super::{Host, Runtime, lock};
use crate::engine::{Computed, Gathered, HostNeeds, Work};
use crate::name::supplied::{FROM_DISTANCE, SPEAKERS_NEARBY};
use crate::{Engine, Name, Query, StoreId, Value};

/// The bound facts being worked out. A binding may read other facts, or even send a query.
#[derive(Default)]
pub(super) struct Computing {
    /// The computed facts of each query being gathered, innermost last.
    queries: Vec<Computed>,
    running: Vec<(StoreId, Name)>,
}

impl Runtime {
    /// Reads a fact of one store, and computes it now if it is bound.
    pub fn read_fact(&self, host: &impl Host, store: StoreId, fact: &Name) -> Option<Value> {
        let (is_bound, stored) =
            self.with(|it| (it.is_bound(store, fact), it.stored_fact(store, fact).cloned()));
        if is_bound { self.compute(host, store, fact) } else { stored }
    }

    /// Returns the query with the bound facts that it needs turned into plain ones.
    pub(super) fn with_bindings_computed(&self, host: &impl Host, query: &Query) -> Query {
        let mut query = query.clone();
        let Some(store) = query.bindings.take() else { return query };
        for fact in self.with(|engine| engine.fact_names(store)) {
            if self.with(|engine| engine.must_supply(&query, &fact)) {
                query.facts.extend(self.read_fact(host, store, &fact).map(|value| (fact, value)));
            }
        }
        query
    }

    /// Calls a binding, at most once a query. A binding that reads itself finds the fact missing.
    fn compute(&self, host: &impl Host, store: StoreId, fact: &Name) -> Option<Value> {
        let key = (store, fact.clone());
        let mut computing = lock(&self.computing);
        if let Some(known) = computing.queries.last().and_then(|computed| computed.get(&key)) {
            return known.clone();
        }
        let mut value = None;
        if !computing.running.contains(&key) {
            computing.running.push(key.clone());
            drop(computing);
            let running = guard((), |()| lock(&self.computing).running.retain(|it| *it != key));
            value = host.compute(store, fact);
            drop(running);
            self.with(|engine| engine.spend(Work::Query, 1));
            computing = lock(&self.computing);
        }
        if let Some(computed) = computing.queries.last_mut() {
            computed.insert(key, value.clone());
        }
        value
    }

    /// Asks the host for what the query wants. Returns the bound facts, which stay uncomputed
    /// without `may_compute`.
    pub(super) fn gather(
        &self,
        host: &impl Host,
        query: &Query,
        host_needs: HostNeeds,
        actors: &mut [Gathered],
        may_compute: bool,
    ) -> Computed {
        let speakers =
            host_needs.speakers.map(|speakers| located(host, speakers).collect::<Vec<_>>());
        let sender = host_needs.sender.map(|sender| host.position(sender));
        for gathered in actors.iter_mut() {
            if let Some(speakers) = &speakers {
                let count = self.nearby(host, gathered.actor, speakers.iter().copied()).len();
                gathered.supply(&SPEAKERS_NEARBY, Value::Int(count as i64));
            }
            if let Some(sender) = sender {
                gathered.supply(
                    &FROM_DISTANCE,
                    Value::Float(distance(host.position(gathered.actor), sender)),
                );
            }
        }
        let mut computed = Computed::default();
        lock(&self.computing).queries.push(Computed::default());
        let open =
            guard((), |()| computed = lock(&self.computing).queries.pop().unwrap_or_default());
        for gathered in actors.iter().filter(|_| host_needs.bindings && may_compute) {
            self.compute_all(host, query, gathered);
        }
        for gathered in actors.iter_mut().filter(|_| host_needs.others) {
            let computed = lock(&self.computing).queries.last().cloned().unwrap_or_default();
            self.gather_others(host, query, (gathered, &computed), may_compute);
        }
        drop(open);
        computed
    }

    /// Calls the bindings that the query needs. A binding may bind or erase other facts.
    fn compute_all(&self, host: &impl Host, query: &Query, gathered: &Gathered) {
        let listed =
            || self.with_computed(|it, known| it.uncomputed_facts((query, gathered, known)));
        while let Some(facts) = listed().filter(|it| !it.is_empty()) {
            for fact in &facts {
                let next = |it: &Engine, known: &_| it.uncomputed((query, gathered, known), fact);
                while let Some(store) = self.with_computed(next).flatten() {
                    self.compute(host, store, fact);
                }
            }
        }
    }

    fn with_computed<T>(&self, look: impl FnOnce(&Engine, &Computed) -> T) -> Option<T> {
        let computing = lock(&self.computing);
        self.with(|engine| Some(look(engine, computing.queries.last()?)))
    }
}
