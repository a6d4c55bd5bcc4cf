//! The facts that the layer supplies.

use std::sync::Arc;

use grs_core::database::{Change, Write};
use grs_core::layer::{FactRequest, InterruptPolicy, QueryOptions, after};
use grs_core::{ActorId, Engine, Name, Query, Time, Value};

use crate::Mark;
use crate::layer::PerformerLayer;
use crate::names::OF_OBJECT;
use crate::state::State;

/// What one of the layer's queries is about.
#[derive(Clone)]
pub(crate) struct Subject {
    pub offer: Name,
    pub object: Option<Mark>,
    pub distance: f64,
    pub urgency: f64,
}

impl Subject {
    pub fn of(query: &Query) -> Option<&Self> {
        query.context()
    }

    pub fn options(self, policy: InterruptPolicy) -> QueryOptions {
        QueryOptions { policy, context: Some(Arc::new(self)), ..QueryOptions::default() }
    }

    pub fn query(self, concept: &Name, policy: InterruptPolicy) -> Query {
        query(concept, self.options(policy))
    }
}

pub(crate) fn query(concept: &Name, options: QueryOptions) -> Query {
    Query::new(concept.clone(), Vec::new()).on(options)
}

pub(crate) fn fact(
    FactRequest { engine, actor, query }: FactRequest,
    fact: &Name,
) -> Option<Value> {
    let state = || State::of(engine, actor);
    if fact.folded() == "goal" {
        // A loaded goal may be waiting for its database.
        let goal =
            state()?.goal().filter(|it| PerformerLayer::of(engine).behaviours.contains_key(it))?;
        return Some(Value::Text(goal.clone()));
    }
    let subject = Subject::of(query?)?;
    let thing = || subject.object?.thing();
    Some(match fact.folded() {
        "offer" => Value::Text(subject.offer.clone()),
        "object" => Value::Text(engine.actor_name(thing()?)?.clone()),
        "distance" => Value::Float(subject.object.map(|_| subject.distance)?),
        "urgency" => Value::Float(subject.urgency),
        "since" => {
            let used = state().and_then(|it| it.last_use(&subject.offer));
            Value::Float(used.map_or(f64::INFINITY, |at| (engine.clock() - at).seconds().max(0.0)))
        }
        "streak" => Value::Int(state().map_or(0, |it| it.streak_of(&subject.offer)).into()),
        _ => engine.stored_or_default(engine.actor_store(thing()?)?, &after(OF_OBJECT, fact)?)?,
    })
}

/// Converts the object's counters to their declared types before `applyobject` adds to them. The
/// facts sheet declares `object.sips`, but the write names plain `sips`.
pub(crate) fn read_counters(engine: &mut Engine, object: ActorId, writes: &[Write]) {
    let Some(store) = engine.actor_store(object) else { return };
    for Write { fact, .. } in
        writes.iter().filter(|it| matches!(it.change, Change::Add(_) | Change::AddSum(_)))
    {
        let declared = Name::new(&format!("{OF_OBJECT}{fact}"));
        let stored = engine.stored_fact(store, fact);
        if let Some(number) = stored.and_then(|it| engine.catalog().as_declared(&declared, it)) {
            engine.write_fact(store, fact.clone(), Some(number), Time::ZERO);
        }
    }
}
