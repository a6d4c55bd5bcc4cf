//! Everything that changes during play. Nothing here calls out: what the host must hear is queued
//! as events, and what must be asked of the host is gathered beforehand by the runtime.

mod actors;
mod admission;
mod advancing;
mod agenda;
mod alarms;
mod asides;
mod budget;
mod causes;
mod chance;
mod choosing;
mod conversations;
mod countdown;
mod counters;
mod drawn_rule;
mod effects;
mod explain;
mod facts;
mod firing;
mod floor;
mod follow_ups;
mod history;
mod layers;
mod loading;
mod memory;
mod other_actors;
mod pausing;
mod payments;
mod plans;
mod remote;
mod renaming;
mod rounds;
mod rule_evaluation;
mod saves;
mod scope;
mod shared;
mod shared_ids;
mod speech;
mod stand_ins;
mod talks;
mod timeline;
mod tracing;
mod transit;
mod type_mismatches;
mod upcoming;
mod waits;
mod watching;
mod wording;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub use actors::{ActorProfile, Idle};
pub(crate) use advancing::Due;
pub use advancing::Tick;
pub use agenda::Prompt;
pub(crate) use agenda::{Tasks, Ticket};
pub use budget::Work;
pub(crate) use causes::Cause;
pub use chance::ScriptedDraws;
pub(crate) use choosing::Choice;
pub(crate) use conversations::{
    Audition, Cast, Casts, Muster, Postponed, Requirements, RowTurn, RunId,
};
pub use countdown::Turn;
pub(crate) use drawn_rule::{DrawnRule, PerResponse};
pub(crate) use firing::Copies;
pub(crate) use follow_ups::PendingFollowUp;
pub use remote::{RemoteError, RemoteLine};
pub use rule_evaluation::GatheredFacts;
pub(crate) use rule_evaluation::QueryInputs;
pub use saves::{AsText, Compact, Exact, Packed, SAVE_VERSION, SaveCopy, SaveError, Stored};
pub(crate) use scope::{Computed, Gathered, HostNeeds};
pub use stand_ins::ActorRef;
pub use talks::{SAYING, TALK_PRIORITY, Talker};
pub use waits::Wait;
pub(crate) use watching::Pending;
pub use watching::Touched;

use crate::catalog::Ranges;
use crate::database::{FollowUp, Renames, Titles};
use crate::layer::LayerKind;
use crate::{ActorId, Catalog, Event, Name, Problem, Query, Search, StoreId, Time};

/// The most problems that are reported. It bounds the memory of a game that makes up a new bad name
/// every frame.
const PROBLEMS_REPORTED: usize = 1000;

/// A clone goes on from the same moment by itself, which lets a tool try several ways on.
#[derive(Clone)]
pub struct Engine {
    /// The loaded databases by folder, in the order they were loaded.
    databases: IndexMap<String, loading::Loaded>,
    catalog: Arc<Catalog>,
    renames: Renames,
    /// The titles are made at the first message that needs them, and clones share them.
    titles: Arc<OnceLock<Titles>>,
    absent_wordings: renaming::Wordings,
    search: Search,
    chance: chance::Chance,
    timeline: timeline::Timeline,
    pub(crate) budget: budget::Budget,
    backlog: Option<advancing::Backlog>,

    stores: FxHashMap<StoreId, facts::Store>,
    world: StoreId,
    /// The history that all actors share, and the world's sections.
    history: history::History,
    concepts_started: FxHashMap<Name, Time>,

    actors: FxHashMap<ActorId, actors::Actor>,
    /// Actors in play, in order of arrival.
    present: BTreeMap<u64, ActorId>,
    /// The characters that are in the scene but not in play, in the same order.
    disabled: BTreeMap<u64, ActorId>,
    by_name: actors::Directory,
    /// The actors in transit, each with whether it was paused before.
    in_transit: IndexMap<ActorId, bool, FxBuildHasher>,
    /// How many frames the host has ended.
    frame: u64,
    memories: FxHashMap<Name, memory::Memory>,
    /// The actors that wait for an id which a namesake holds, by that id.
    heirs: actors::Directory,
    newly_shared_ids: BTreeSet<Name>,
    stand_ins: Vec<ActorId>,
    plan_store: plans::PlanStore,
    /// The busy actors, in no particular order.
    busy: IndexSet<ActorId, FxBuildHasher>,
    /// The actors that are playing anything, by talk group.
    speakers: actors::Directory,
    /// The actors that are in a conversation, by talk group.
    cast_by_group: actors::Directory,
    /// The actors that have taken each channel. Some may have finished since.
    on_air: FxHashMap<Name, Vec<ActorId>>,
    /// Whether any actor has ever had a `talk_radius`.
    has_talk_radius: bool,
    conversations: conversations::Conversations,
    talkers: Vec<Talker>,
    /// The follow-ups of the talk's row that has just fired, each after the response with that index.
    pub(crate) withheld: Vec<(usize, FollowUp)>,
    waiting: IndexMap<ActorId, admission::Waiting, FxBuildHasher>,
    wake_is_due: bool,
    /// The speaker whose follow-up is being sent now, until it is cancelled.
    pub(crate) follow_up_speaker: Option<ActorId>,

    layers: Vec<layers::Slot>,
    /// The layers that [`ActorId::NOBODY`] has joined, for queries that have no actor.
    nobodys_layers: layers::Membership,
    /// The layers that watch any fact.
    fact_watchers: layers::Membership,
    /// The layers whose `update` has yet to be called.
    dirty_layers: layers::Membership,
    /// The layers' activities that are under way, innermost last, each with its subject.
    pub(crate) underway: Vec<(&'static str, Option<Name>)>,
    has_payments: bool,
    agenda: agenda::Agenda,
    /// A cache of the facts that each concept's rules test for a range.
    ranges: FxHashMap<Name, Ranges>,

    events: Vec<Event>,
    reported: FxHashSet<Problem>,
    /// The unknown concepts that have been reported. They are kept apart from `reported`, so that
    /// the nearest name is looked for only once.
    unknown_concepts: FxHashSet<Name>,
}

impl Engine {
    pub fn new(seed: u64, layers: &[&'static LayerKind]) -> Self {
        Self {
            databases: IndexMap::default(),
            catalog: Arc::default(),
            renames: Renames::default(),
            absent_wordings: BTreeMap::new(),
            search: Search::default(),
            chance: chance::Chance::new(seed),
            titles: Arc::default(),
            timeline: timeline::Timeline::default(),
            budget: budget::Budget::default(),
            backlog: None,
            stores: [(StoreId::DEFAULT_WORLD, facts::Store::default())].into_iter().collect(),
            world: StoreId::DEFAULT_WORLD,
            history: history::History::default(),
            concepts_started: FxHashMap::default(),
            actors: FxHashMap::default(),
            present: BTreeMap::new(),
            disabled: BTreeMap::new(),
            by_name: actors::Directory::default(),
            in_transit: IndexMap::default(),
            frame: 0,
            memories: FxHashMap::default(),
            heirs: actors::Directory::default(),
            newly_shared_ids: BTreeSet::new(),
            stand_ins: Vec::new(),
            plan_store: plans::PlanStore::default(),
            busy: IndexSet::default(),
            speakers: actors::Directory::default(),
            cast_by_group: actors::Directory::default(),
            on_air: FxHashMap::default(),
            has_talk_radius: false,
            conversations: conversations::Conversations::default(),
            waiting: IndexMap::default(),
            wake_is_due: false,
            follow_up_speaker: None,
            layers: layers.iter().map(|kind| layers::Slot::new(kind)).collect(),
            nobodys_layers: layers::Membership::default(),
            fact_watchers: layers::Membership::default(),
            dirty_layers: layers::Membership::default(),
            underway: Vec::new(),
            has_payments: false,
            agenda: agenda::Agenda::default(),
            talkers: Vec::new(),
            withheld: Vec::new(),
            ranges: FxHashMap::default(),
            events: Vec::new(),
            reported: FxHashSet::default(),
            unknown_concepts: FxHashSet::default(),
        }
    }

    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    /// Reseeds the generator. Idle timers restart, since their jitter came from the old seed.
    pub fn set_seed(&mut self, seed: u64) {
        self.chance = chance::Chance::new(seed);
        for actor in self.present_actors() {
            self.restart_idle(actor);
        }
    }

    /// Stops everything and forgets all that was said and written.
    pub fn reset(&mut self) {
        self.stop_all();
        self.drop_suspended_plans(false);
        self.history = history::History::default();
        self.concepts_started.clear();
        (self.plan_store.last_load, self.agenda.loaded, self.absent_wordings) = Default::default();
        self.agenda.waits.clear();
        self.forget_memories();
        self.restore_initial_facts();
        self.reported.clear();
        self.budget.forget_runaways();
        self.unknown_concepts.clear();
        self.refresh_layers();
    }

    /// Returns the game clock, which loading a save sets.
    pub fn clock(&self) -> Time {
        self.timeline.clock()
    }

    /// Returns the world's time, in which lifetimes and cooldowns count. It never jumps.
    pub fn now(&self) -> Time {
        self.timeline.now()
    }

    /// Returns the titles by which messages call the story's rows.
    pub fn titles(&self) -> &Titles {
        self.titles.get_or_init(|| Titles::of(self.databases().map(|it| &**it.1)))
    }

    /// Queues a problem for the host, unless the same problem was reported before.
    pub fn report(&mut self, mut problem: Problem) {
        if self.reported.len() < PROBLEMS_REPORTED && self.reported.insert(problem.clone()) {
            self.titles().put_in_problem(&mut problem);
            self.events.push(Event::Problem(problem));
        }
    }

    /// Warns once of a concept that nothing could answer.
    pub(crate) fn check_concept(&mut self, query: &Query) {
        let is_new = !self.catalog.mentions(&query.concept)
            && self.unknown_concepts.len() < PROBLEMS_REPORTED
            && self.unknown_concepts.insert(query.concept.clone());
        if is_new {
            self.events.extend(self.concept_problem(query).map(Event::Problem));
        }
    }

    fn concept_problem(&self, query: &Query) -> Option<Problem> {
        let concept = &query.concept;
        if self.databases.is_empty() {
            return Some(Problem::NoDatabase { concept: concept.clone() });
        }
        // Rules can tell a layer's queries by its facts, and need not name their concepts.
        // A talk may have options and no line.
        if query.options.is_some()
            && (self.catalog.has_general_rules() || crate::database::story::is_of_talks(concept))
        {
            return None;
        }
        (!self.catalog.mentions(concept)).then(|| {
            let nearest =
                crate::nearest(concept.as_str(), self.catalog.concepts().map(Name::as_str));
            Problem::UnknownConcept {
                concept: concept.clone(),
                nearest: nearest.map(str::to_owned),
            }
        })
    }
}
