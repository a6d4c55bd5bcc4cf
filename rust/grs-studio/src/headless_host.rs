//! Runs the engine with no game around it. Every actor is near every other and is in the party,
//! there is no audio, and the game's verbs do nothing.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use grs_core::database::Database;
use grs_core::layer::{Call, LayerKind};
use grs_core::{
    ActorId, ActorProfile, Cue, Event, Explanation, Host, LinkError, LocalisedLine, Name, Position,
    Query, Runtime, Space, StoreId, Time, Trace, Value, Verdict,
};
use grs_import::LAYERS;
use grs_story::{STORY, Settings, Story};

/// Receives the events, queries and traces of a [`HeadlessHost`].
pub trait Observer {
    const WANTS_TRACES: bool = false;

    fn on_event(&mut self, _now: Time, _event: Event) {}

    fn observe(&mut self, _query: &Query, _asked: &[ActorId], _verdict: Verdict) {}

    fn trace(&mut self, _trace: Trace) {}
}

impl Observer for () {}

pub struct HeadlessHost<A = ()> {
    pub runtime: Runtime,
    pub observer: RefCell<A>,
    actor_count: Cell<u64>,
    /// The layers that the loaded databases use. Every actor joins them.
    layers: Vec<&'static LayerKind>,
}

impl<A: Observer> HeadlessHost<A> {
    pub fn new(database: Arc<Database>, seed: u64, observer: A) -> Result<Self, LinkError> {
        let mut host = Self::empty(seed, observer);
        host.load("", database)?;
        Ok(host)
    }

    /// Loads a database. Call it before adding any actor, since actors join the layers as they are
    /// added.
    pub fn load(&mut self, folder: &str, database: Arc<Database>) -> Result<(), LinkError> {
        self.layers.extend(LAYERS.iter().copied().filter(|layer| layer.is_used_by(&database)));
        self.runtime.with(|engine| engine.load(folder, database))
    }

    pub fn uses(&self, layer: &LayerKind) -> bool {
        self.layers.iter().any(|used| used.name == layer.name)
    }

    /// Whether a layer supplies the fact, so that only a query's own facts can override it.
    pub fn supplies(&self, fact: &Name) -> bool {
        self.layers.iter().any(|layer| layer.family(fact).is_some())
    }

    pub fn empty(seed: u64, observer: A) -> Self {
        Self {
            runtime: Runtime::new(seed, &LAYERS),
            layers: Vec::new(),
            observer: RefCell::new(observer),
            actor_count: Cell::new(0),
        }
    }

    /// Returns the actor with this name, and adds it at the first call. Ids count up from 1.
    pub fn actor(&self, name: &Name) -> ActorId {
        self.runtime.find_actor(self, name).unwrap_or_else(|| {
            self.actor_count.update(|count| count + 1);
            let (id, store) = (ActorId(self.actor_count.get()), StoreId(self.actor_count.get()));
            self.runtime.with(|engine| {
                engine.add_store(store);
                engine.add_actor(id, store);
                self.layers.iter().for_each(|layer| engine.set_member(id, layer, true));
            });
            self.runtime.enter(self, id, ActorProfile::named(name.clone()));
            self.gather_party();
            id
        })
    }

    fn gather_party(&self) {
        if self.uses(&STORY) {
            let party = (1..=self.actor_count.get()).map(ActorId).collect();
            self.runtime.with(|it| {
                grs_story::configure(it, Settings { party, ..Settings::default() }, false)
            });
            self.runtime.direct(self, |context| Story::look(context, |story| story.present()));
        }
    }

    /// Removes an actor. It keeps its memory if it is added again.
    pub fn remove_actor(&self, id: ActorId) {
        self.runtime.with(|engine| {
            engine.remove_actor(id);
            engine.remove_store(StoreId(id.0));
        });
    }

    pub fn explain(&self, who: &Name, query: &Query) -> Option<Explanation> {
        self.runtime.explain(self, self.actor(who), query)
    }
}

impl<A: Observer> Host for HeadlessHost<A> {
    fn deliver(&self, events: Vec<Event>) {
        let now = self.runtime.with(|engine| engine.clock());
        events.into_iter().for_each(|event| self.observer.borrow_mut().on_event(now, event));
    }

    fn observe(&self, query: &Query, asked: &[ActorId], verdict: Verdict) {
        self.observer.borrow_mut().observe(query, asked, verdict);
    }

    fn is_tracing(&self) -> bool {
        A::WANTS_TRACES
    }

    fn trace(&self, trace: Trace) {
        self.observer.borrow_mut().trace(trace);
    }

    fn compute(&self, _: StoreId, _: &Name) -> Option<Value> {
        None
    }

    fn perform(&self, _: &Call) -> bool {
        true
    }

    fn localise(&self, _: ActorId, _: &Cue) -> LocalisedLine {
        LocalisedLine::default()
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
