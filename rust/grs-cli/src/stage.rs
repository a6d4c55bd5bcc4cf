//! The engine with no game around it: every actor is near every other, and there is no audio.

use std::cell::RefCell;
use std::sync::Arc;

use grs_core::database::Database;
use grs_core::{
    ActorId, ActorProfile, Cue, Event, Explanation, Host, Name, Position, Query, Rendition,
    Runtime, Space, StoreId, Time, Value, Verdict,
};

use crate::failure::Failure;

/// Hears what happens on a stage.
pub trait Audience {
    fn hear(&mut self, _now: Time, _event: Event) {}

    fn observe(&mut self, _query: &Query, _asked: &[ActorId], _verdict: Verdict) {}
}

impl Audience for () {}

pub struct Stage<A = ()> {
    pub runtime: Runtime,
    pub audience: RefCell<A>,
}

impl<A: Audience> Stage<A> {
    pub fn new(database: Arc<Database>, seed: u64, audience: A) -> Result<Self, Failure> {
        let runtime = Runtime::new(seed);
        let loaded = runtime.with(|engine| engine.load("", database));
        loaded.map_err(|error| Failure::Usage(error.to_string()))?;
        Ok(Self { runtime, audience: RefCell::new(audience) })
    }

    /// Brings the actor on at the first call. Ids count from 1, in order of arrival.
    pub fn actor(&self, name: &Name) -> ActorId {
        self.runtime.find_actor(self, name).unwrap_or_else(|| {
            let id = self.runtime.with(|engine| {
                let number = engine.present_actors().len() as u64 + 1;
                engine.add_store(StoreId(number));
                engine.add_actor(ActorId(number), StoreId(number));
                ActorId(number)
            });
            self.runtime.enter(self, id, ActorProfile::named(name.clone()));
            id
        })
    }

    pub fn explain(&self, who: &Name, query: &Query) -> Result<Explanation, Failure> {
        let explanation = self.runtime.explain(self, self.actor(who), query);
        explanation.ok_or_else(|| Failure::Usage(format!("`{who}` cannot be asked")))
    }
}

impl<A: Audience> Host for Stage<A> {
    fn deliver(&self, events: Vec<Event>) {
        let now = self.runtime.with(|engine| engine.clock());
        events.into_iter().for_each(|event| self.audience.borrow_mut().hear(now, event));
    }

    fn observe(&self, query: &Query, asked: &[ActorId], verdict: Verdict) {
        self.audience.borrow_mut().observe(query, asked, verdict);
    }

    fn compute(&self, _: StoreId, _: &Name) -> Option<Value> {
        None
    }

    fn localise(&self, _: ActorId, _: &Cue) -> Rendition {
        Rendition::default()
    }

    fn extra_stores(&self, _: ActorId) -> Vec<StoreId> {
        Vec::new()
    }

    fn position(&self, _: ActorId) -> Option<Position> {
        None
    }

    fn default_radius(&self, _: Space) -> f64 {
        f64::INFINITY
    }

    fn is_leaving(&self, _: ActorId) -> bool {
        false
    }
}
