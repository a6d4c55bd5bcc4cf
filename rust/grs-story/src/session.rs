//! What the layer keeps outside saves: the game's settings, and what the game has been shown.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use grs_core::layer::ActorRef;
use grs_core::{ActorId, Engine, Name, Value};
use rustc_hash::FxHashMap;

use crate::item_counts::ItemCounts;
use crate::quest_watch::QuestWatch;
use crate::talks::Shown;
use crate::{Bag, Fate, STORY, StoryEvent, layer};

#[derive(Clone, Default)]
pub struct Settings {
    pub party: Vec<ActorId>,
    /// The name of the level that is being played, if the game has set one.
    pub place: Option<Name>,
    /// Whether a talk's line lasts until [`crate::Story::advance`].
    pub waits_for_player: bool,
    /// Whether several players share the game, so that none waits for another's talk.
    pub is_coop: bool,
    /// The game's own inventory.
    pub bag: Option<Arc<dyn Bag>>,
    /// Facts that come with every query for a row of dialog. A tool overrides other layers' with them.
    pub facts: Vec<(Name, Value)>,
}

#[derive(Clone, Default)]
pub(crate) struct Session {
    pub settings: Settings,
    /// Whether the game has ever set the layer up. `has_listener` is whether it is still listening.
    pub was_configured: bool,
    pub has_listener: bool,
    /// After a load or a change of scene, nothing moves on until the game has set itself up too.
    pub readiness: Readiness,
    pub has_asked_to_present: bool,
    pub serial: u64,

    /// What the game's own inventory held when it was last asked.
    pub bag_counts: ItemCounts,
    pub is_screen_open: bool,
    pub may_have_unread_note: bool,
    pub talks_shown: Vec<Shown>,
    /// The actors in talks, whom the layer watches.
    pub talkers: Vec<ActorId>,
    /// The dead that the game has been told of, by id.
    pub fates_shown: BTreeMap<Name, Fate>,
    /// The ids of the dead who must be shown again, after a load or because their actors have
    /// entered.
    pub arrivals: BTreeSet<Name>,
    pub has_unshown_deaths: bool,
    /// The place and the levels that the bodies were last laid for.
    pub shown_for: (Option<Name>, BTreeMap<Name, Option<bool>>),
    /// The dead that have been forgotten since the game was last shown them.
    pub forgotten: BTreeSet<Name>,
    /// The ids generated for dead actors that had none of their own.
    pub generated_ids: FxHashMap<ActorId, Name>,
    /// The members of the party that have been freed since it was set.
    pub departed: Vec<ActorRef>,
    /// The quests that test each fact, or `None` until the first check after a load.
    pub quest_watch: Option<Arc<QuestWatch>>,
    pub quests_to_check: BTreeSet<Name>,
    /// The quests that wait only until the party can pay.
    pub unpaid_quests: BTreeSet<Name>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Readiness {
    #[default]
    Waiting,
    /// The game has called the layer, so quests and talks move on.
    Called,
    /// The game has also been shown the dead, so notes may open.
    Presented,
}

impl Session {
    pub fn of(engine: &Engine) -> Option<&Self> {
        engine.workspace(&STORY)
    }

    pub fn change<T>(engine: &mut Engine, change: impl FnOnce(&mut Self) -> T) -> T {
        change(engine.workspace_mut(&STORY).unwrap_or(&mut Self::default()))
    }

    pub fn place(&self) -> Name {
        self.settings.place.clone().unwrap_or_else(|| "".into())
    }
}

pub(crate) fn tell(engine: &mut Engine, event: StoryEvent) {
    engine.tell(ActorId::NOBODY, Arc::new(event));
}

/// Asks the game to call [`crate::Story::present`] once that is safe.
pub(crate) fn ask_to_present(engine: &mut Engine) {
    let is_first = |it: &mut Session| {
        it.has_listener && !std::mem::replace(&mut it.has_asked_to_present, true)
    };
    if Session::change(engine, is_first) {
        tell(engine, StoryEvent::Stale);
    }
}

/// Applies the game's settings. `is_new` is true for a listener that has been shown nothing yet.
pub fn configure(engine: &mut Engine, settings: Settings, is_new: bool) {
    let (is_first, has_moved) = Session::change(engine, |session| {
        let has_moved = is_new || session.settings.place != settings.place;
        if !settings.party.is_empty() {
            session.departed.clear();
        }
        (session.settings, session.has_listener) = (settings, true);
        if is_new {
            (session.readiness, session.has_asked_to_present) = Default::default();
            (session.is_screen_open, session.fates_shown) = Default::default();
        }
        (!std::mem::replace(&mut session.was_configured, true), has_moved)
    });
    if is_first {
        layer::register_all_actors(engine);
    }
    if has_moved {
        ask_to_present(engine);
    }
    engine.touch_all();
}

/// Records that the game has stopped listening. The settings stay, so that a change of scene
/// changes no fact.
pub fn withdraw(engine: &mut Engine) {
    Session::change(engine, |it| (it.has_listener, it.readiness) = (false, Readiness::Waiting));
}
