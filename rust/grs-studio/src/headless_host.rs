//! Runs the engine with no game around it. Every actor is near every other, there is no audio, and
//! the game's verbs do nothing.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;

use grs_core::database::Database;
use grs_core::layer::{Call, LayerKind};
use grs_core::{
    ActorId, ActorProfile, Event, Explanation, Host, LinkError, Name, Position, Query, Runtime,
    Space, StoreId, Time, Trace, Value, Verdict,
};
use grs_import::LAYERS;
use grs_story::{STORY, Settings, Story};

use crate::casts::{facts_naming_actors, filler_actors, open_parts};

/// How many seconds a `manual` response plays before a tool ends it.
const MANUAL_SECONDS: f64 = 2.0;

/// Receives the events, queries and traces of a [`HeadlessHost`].
pub trait Observer {
    const WANTS_TRACES: bool = false;

    fn on_event(&mut self, _now: Time, _event: Event) {}

    fn observe(&mut self, _query: &Query, _asked: &[ActorId], _verdict: Verdict) {}

    fn trace(&mut self, _trace: Trace) {}

    /// Called for each effect whose verb is the game's own.
    fn on_verb(&mut self, _call: &Call) {}

    /// Called when a playthrough has cut off lines that would have gone on for ever.
    fn on_endless(&mut self) {}
}

impl Observer for () {}

pub struct HeadlessHost<A = ()> {
    pub runtime: Runtime,
    pub observer: RefCell<A>,
    actor_count: Cell<u64>,
    /// The layers that the loaded databases use. Every actor joins them.
    layers: Vec<&'static LayerKind>,
    databases: Vec<Arc<Database>>,
    /// The story's settings, once a tool has chosen any. Until then, every actor is in the party.
    story: RefCell<Option<Settings>>,
    /// The talk groups and the channels that the game would give actors, each with its members.
    pub talk_groups: Vec<(Name, Vec<Name>)>,
    pub channels: Vec<(Name, Vec<Name>)>,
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
        self.databases.push(database.clone());
        self.runtime.with(|engine| engine.load(folder, database))
    }

    pub fn uses(&self, layer: &LayerKind) -> bool {
        self.layers.iter().any(|used| used.name == layer.name)
    }

    /// Whether a layer supplies the fact, so that only a query's own facts can override it.
    pub fn supplies(&self, fact: &Name) -> bool {
        self.layers.iter().any(|layer| layer.family(fact).is_some())
    }

    pub fn databases(&self) -> impl DoubleEndedIterator<Item = &Database> + Clone {
        self.databases.iter().map(Arc::as_ref)
    }

    pub fn duplicate<B>(&self, observer: B) -> HeadlessHost<B> {
        HeadlessHost {
            runtime: self.runtime.duplicate(),
            observer: RefCell::new(observer),
            actor_count: self.actor_count.clone(),
            layers: self.layers.clone(),
            databases: self.databases.clone(),
            story: self.story.clone(),
            talk_groups: self.talk_groups.clone(),
            channels: self.channels.clone(),
        }
    }

    pub fn empty(seed: u64, observer: A) -> Self {
        Self::with_layers(seed, observer, &LAYERS)
    }

    /// Makes a host that runs only these layers. The others' verbs do nothing.
    pub fn with_layers(seed: u64, observer: A, layers: &[&'static LayerKind]) -> Self {
        Self {
            runtime: Runtime::new(seed, layers),
            story: RefCell::default(),
            talk_groups: Vec::new(),
            channels: Vec::new(),
            layers: Vec::new(),
            databases: Vec::new(),
            observer: RefCell::new(observer),
            actor_count: Cell::new(0),
        }
    }

    /// Returns the actor with this name, and adds it at the first call. Ids count up from 1.
    pub fn actor(&self, name: &Name) -> ActorId {
        self.runtime.find_actor(self, name).unwrap_or_else(|| {
            let id = self.register();
            self.runtime
                .with(|it| self.layers.iter().for_each(|layer| it.set_member(id, layer, true)));
            let mut profile = ActorProfile::named(name.clone());
            let group = self.talk_groups.iter().rfind(|it| it.1.contains(name));
            group.iter().for_each(|it| profile.talk_group = it.0.clone());
            self.runtime.enter(
                self,
                id,
                ActorProfile { channels: self.channels_of(name), ..profile },
            );
            if self.uses(&STORY) && self.story.borrow().is_none() {
                let party = (1..=id.0).map(ActorId).collect();
                self.configure_story(Settings { party, ..Settings::default() });
            }
            id
        })
    }

    fn register(&self) -> ActorId {
        self.actor_count.update(|count| count + 1);
        let (id, store) = (ActorId(self.actor_count.get()), StoreId(self.actor_count.get()));
        self.runtime.with(|engine| {
            engine.add_store(store);
            engine.add_actor(id, store);
        });
        id
    }

    /// Adds a thing that has a name and facts, and never speaks.
    pub fn add_object(&self, name: &Name) -> ActorId {
        let id = self.register();
        self.runtime.enter(self, id, ActorProfile::object(name.clone()));
        id
    }

    /// Returns an actor's channels, besides those of the actors sheets. If nobody is known to have a
    /// channel, only the game can know who does, and so everyone gets it.
    fn channels_of(&self, name: &Name) -> Vec<Name> {
        let has_holders = |channel: &Name| {
            self.channels.iter().any(|it| it.0 == *channel)
                || self
                    .databases()
                    .flat_map(|it| &it.actors)
                    .any(|it| it.channels.contains(channel))
        };
        let used =
            self.databases().flat_map(|it| &it.concepts).filter_map(|it| it.channel.as_ref());
        let given = self.channels.iter().filter(|it| it.1.contains(name)).map(|it| &it.0);
        used.filter(|it| !has_holders(it)).chain(given).cloned().collect()
    }

    /// Adds the actors that the conversations need.
    pub fn add_casts(&self) {
        let conversations = || self.databases.iter().flat_map(|it| &it.conversations);
        let named = conversations().flat_map(|it| &it.rows).filter_map(|row| row.speaker.actor());
        BTreeSet::from_iter(named).into_iter().for_each(|name| _ = self.actor(name));
        let open = self.databases.iter().map(|it| open_parts(it)).max().unwrap_or_default();
        filler_actors().take(open).for_each(|name| _ = self.actor(&name));
    }

    /// Adds the actors that these facts name, if the sheets go from such a fact to an actor.
    pub fn add_actors_named_by(&self, facts: &[(Name, Value)]) {
        for (fact, value) in facts {
            if self.databases.iter().any(|it| facts_naming_actors(it).contains(fact)) {
                self.actor(&value.to_name());
            }
        }
    }

    /// Advances until the next actor can speak, and ends a `manual` response as a game would. Returns
    /// false if nothing was left to happen.
    pub fn advance_to_next_turn(&self, advance: impl Fn(f64)) -> bool {
        let (next, playing) = self.runtime.with(|engine| {
            let playing = engine.present_actors().into_iter().filter(|&it| engine.is_playing(it));
            (engine.time_to_next_turn(), playing.collect::<Vec<_>>())
        });
        match next {
            Some(span) => advance(span.seconds().min(grs_core::limits::SECONDS)),
            None if playing.is_empty() => return false,
            None => {
                advance(MANUAL_SECONDS);
                self.runtime
                    .update(self, |engine| playing.iter().for_each(|&it| engine.finish(it)));
            }
        }
        true
    }

    pub fn story_settings(&self) -> Settings {
        self.story.borrow().clone().unwrap_or_default()
    }

    pub fn change_story(&self, change: impl FnOnce(&mut Settings)) {
        change(self.story.borrow_mut().get_or_insert_default());
        self.configure_story(self.story_settings());
    }

    fn configure_story(&self, settings: Settings) {
        self.runtime.with(|engine| grs_story::configure(engine, settings, false));
        self.runtime.direct(self, |context| Story::look(context, |story| story.present()));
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

    fn perform(&self, call: &Call) -> bool {
        self.observer.borrow_mut().on_verb(call);
        true
    }

    fn source_language(&self) -> String {
        crate::source_language::get()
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
