//! Saves and loads a query, in a form that outlives its actors, its dictionaries and its layer's
//! options.

use super::exact::Exact;
use super::format;
use crate::database::{NameKind, Renames};
use crate::engine::{ActorRef, Computed, Engine, Gathered};
use crate::layer::QueryOptions;
use crate::query::Sender;
use crate::{ActorId, Facts, Query};

impl Engine {
    /// Converts a query for a save. Whatever the query brings that a rule could use becomes a plain
    /// fact of the query.
    pub(in crate::engine) fn saved_query(&self, actor: ActorId, query: &Query) -> format::Query {
        let (gathered, computed) = (Gathered::new(actor, Vec::new()), Computed::default());
        let bare = Query::new(query.concept.clone(), Vec::new());
        let [with, without] = [query, &bare].map(|it| self.scope(it, &gathered, &computed));
        let indirect = self.catalog.facts_used(&query.concept).iter().filter_map(|fact| {
            let value = with.get(fact).filter(|&value| without.get(fact) != Some(value))?;
            Some((fact.clone(), value.clone()))
        });
        let direct = query.layer_facts().into_iter().filter(|it| self.catalog.is_used(&it.0));
        let facts = indirect.chain(direct).chain(query.facts.iter().cloned());
        let options = query.options.as_deref();
        format::Query {
            concept: Exact(query.concept.clone()),
            facts: facts.map(|(fact, value)| (Exact(fact), Exact(value))).collect(),
            from: query.sender.as_ref().map(|sender| self.refer_to_sender(sender)),
            priority: Exact(query.inherited_priority),
            debt: query.debt,
            options: options.map(|it| (it.policy, it.selection)),
        }
    }

    pub(in crate::engine) fn refer_to_sender(&self, sender: &Sender) -> ActorRef {
        self.refer_to(sender.actor).unwrap_or_else(|| ActorRef::new(None, sender.name.clone()))
    }

    pub(in crate::engine) fn loaded_sender(&self, who: ActorRef) -> Sender {
        Sender { actor: self.find(&who).unwrap_or(ActorId::NOBODY), name: who.name.0 }
    }

    pub(in crate::engine) fn loaded_query(&self, saved: format::Query) -> Query {
        let facts = saved.facts.into_iter().map(|(fact, value)| (fact.0, value.0));
        let query = Query {
            sender: saved.from.map(|who| self.loaded_sender(who)),
            inherited_priority: saved.priority.0,
            debt: saved.debt,
            ..Query::new(saved.concept.0, facts.collect())
        };
        match saved.options {
            Some((policy, selection)) => {
                query.on(QueryOptions { policy, selection, ..QueryOptions::default() })
            }
            None => query,
        }
    }
}

impl format::Query {
    pub(in crate::engine) fn rename(&mut self, renames: &Renames) {
        renames.update(NameKind::Concept, &mut self.concept);
        renames.update_facts(&mut self.facts);
        self.from.iter_mut().for_each(|who| who.rename(renames));
    }
}
