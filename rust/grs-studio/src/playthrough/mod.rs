//! A game with no scene, played one step at a time. The Playground, `grs test`, `grs simulate` and
//! `grs explore` all take their steps here, so that each can replay what another has found.

mod facts;
mod options;
mod saving;
mod steps;

use std::collections::BTreeSet;
use std::fmt;

use grs_core::database::Database;
use grs_core::layer::Who;
use grs_core::{ActorId, Engine, Name, Query};
pub use grs_import::Action;
use grs_story::{Choice, Overview, Story, TalkPosition};
pub use options::{HiddenOption, is_meant, is_same_text, sheet_text};
pub use saving::{Heard, SavedTest, tests_sheet, write_tests};

use crate::headless_host::{HeadlessHost, Observer};
use crate::prompt::TYPIST;
use crate::vocabulary::{Vocabulary, unknown};
use crate::wording::sentence;

/// The seed of a new game in a test, and in the steps that `grs explore` prints.
pub const SEED: u64 = 1;
/// The most lines in one step, since lines and replies may lead round for ever.
const MOST_LINES: usize = 500;

/// A step, with the seed that decides its outcome if chance has a part in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub action: Action,
    pub seed: Option<u64>,
}

impl From<Action> for Step {
    fn from(action: Action) -> Self {
        Self { action, seed: None }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.action.fmt(f)?;
        self.seed.iter().try_for_each(|seed| write!(f, " (with the seed {seed})"))
    }
}

pub struct Playthrough<A = ()> {
    pub host: HeadlessHost<A>,
}

/// Returns the name of the player's character, for a tool that has not been told one.
pub fn player() -> Name {
    TYPIST.into()
}

/// Returns everyone whom the sheets name.
pub fn cast<'a>(databases: impl IntoIterator<Item = &'a Database>) -> BTreeSet<Name> {
    Vocabulary::of_all(databases).actors
}

impl<A: Observer> Playthrough<A> {
    /// Starts a game on a host that has its databases. Everyone whom they name is there.
    pub fn new(host: HeadlessHost<A>, seed: u64) -> Self {
        host.change_story(|settings| settings.waits_for_player = true);
        cast(host.databases()).iter().for_each(|name| _ = host.actor(name));
        let party = vec![host.actor(&player())];
        host.change_story(|settings| settings.party = party);
        host.add_casts();
        host.runtime.with(|engine| engine.set_seed(seed));
        Self { host }
    }

    /// Returns a game that goes on from this moment by itself.
    pub fn duplicate<B: Observer>(&self, observer: B) -> Playthrough<B> {
        Playthrough { host: self.host.duplicate(observer) }
    }

    pub fn with<T>(&self, work: impl FnOnce(&mut Engine) -> T) -> T {
        self.host.runtime.with(work)
    }

    pub fn look<T>(&self, look: impl FnOnce(&Story) -> T) -> T {
        self.host.runtime.with_context(&self.host, |context| Story::look(context, look))
    }

    fn direct<T>(&self, work: impl FnOnce(&Story) -> Result<T, String>) -> Result<T, String> {
        let result = self.host.runtime.direct(&self.host, |context| Story::direct(context, work));
        result.unwrap_or_else(|| Err("the effects lead round in a loop.".into()))
    }

    pub fn position(&self) -> Option<TalkPosition> {
        self.look(|story| story.position())
    }

    pub fn party(&self) -> Vec<ActorId> {
        self.host.story_settings().party
    }

    pub fn party_names(&self) -> Vec<Name> {
        let party = self.party();
        self.with(|engine| party.iter().filter_map(|&it| engine.actor_name(it).cloned()).collect())
    }

    /// Takes a step, and plays on until it is the player's turn again. The error says why the step
    /// cannot be taken.
    pub fn take(&self, step: &Step) -> Result<(), String> {
        step.seed.into_iter().for_each(|seed| self.with(|engine| engine.set_seed(seed)));
        self.begin(&step.action)?;
        self.play_on();
        Ok(())
    }

    /// Makes the call that a game would make for a step.
    pub fn begin(&self, action: &Action) -> Result<(), String> {
        let (runtime, host) = (&self.host.runtime, &self.host);
        let named = |name: &Name| Who::Named(name.clone());
        let needs_no_talk = matches!(
            action,
            Action::Talk { .. }
                | Action::Open(_)
                | Action::Take { .. }
                | Action::Use(_)
                | Action::Read(_)
        );
        if let Some(position) = needs_no_talk.then(|| self.position()).flatten() {
            let npc = position.npc;
            return Err(format!(
                "The talk with {npc} is still going on. Choose an option, or leave."
            ));
        }
        let result = match action {
            Action::Talk { npc, node, listener } => {
                let stranger =
                    listener.as_ref().filter(|it| runtime.find_actor(host, it).is_none());
                if let Some(why) =
                    stranger.and_then(|it| unknown("actor", it, &cast(host.databases())))
                {
                    return Err(sentence(&why));
                }
                let listener = listener.as_ref().map(|it| Who::Actor(host.actor(it)));
                self.direct(|story| story.talk(&named(npc), node.as_ref(), listener.as_ref()))
            }
            Action::Choose { text, nth } => self.find_option(text, *nth).and_then(|option| {
                self.direct(|story| story.choose(Choice::Labelled(option.label)))
            }),
            Action::Leave => self.direct(|story| {
                story.end_talk().then_some(()).ok_or_else(|| "no talk is going on.".into())
            }),
            Action::Open(container) => self.direct(|story| story.open(&named(container))),
            Action::Take { item, container } => {
                let container = named(container);
                self.direct(|story| story.open(&container))
                    .and_then(|()| self.direct(|story| story.take(&container, item, None)))
                    .inspect_err(|_| self.play_on())
            }
            Action::Use(item) => self.direct(|story| story.use_item(item, None)),
            Action::Read(item) => self.direct(|story| story.read(item, None)),
            Action::Wait(time) => {
                self.wait(time.seconds());
                Ok(())
            }
            Action::Set { fact, owner, value } => self.set(fact, owner.as_ref(), value.as_ref()),
            Action::Send { concept, who } => self.send(concept, who),
            Action::Converse(name) => {
                let has_started = runtime.start_conversation(host, name, Vec::new());
                let why = || format!("the conversation `{name}` cannot start now.");
                has_started.then_some(()).ok_or_else(why)
            }
            Action::Kill { npc, how } => self.direct(|story| story.kill(&named(npc), how, true)),
            Action::Quest { quest, to } => self.direct(|story| {
                let why = || format!("the quest `{quest}` cannot move there now.");
                story.move_quest(quest, to.as_ref())?.then_some(()).ok_or_else(why)
            }),
            Action::Put { quest, at } => self.direct(|story| story.place_quest(quest, at.as_ref())),
            Action::Hold { item, count } => self.hold(item, *count),
            Action::Feel { judge, subject, value } => {
                let feel = |it: &mut Engine| {
                    grs_social::set_affinity(it, &named(judge), &named(subject), *value)
                };
                runtime.update(host, feel).unwrap_or(Ok(()))
            }
            Action::Party(members) => {
                self.set_party(members);
                Ok(())
            }
        };
        // A game's menu would keep its options until the next choice, but a tool's user wants to see the result.
        let is_edit = matches!(
            action,
            Action::Set { .. } | Action::Hold { .. } | Action::Put { .. } | Action::Feel { .. }
        );
        if is_edit && self.position().is_some() {
            _ = self.direct(|story| Ok(story.offer_again()));
        }
        result.map_err(|why| sentence(&why))
    }

    fn set_party(&self, members: &[Name]) {
        let (host, earlier) = (&self.host, self.party());
        let party = Vec::from_iter(members.iter().map(|name| host.actor(name)));
        let stand_in = host.runtime.find_actor(host, &player());
        host.change_story(|settings| settings.party.clone_from(&party));
        // The made-up player must not answer a follow-up once the real party is known.
        let is_unneeded = |it: &ActorId| earlier.contains(it) && !party.contains(it);
        if let Some(actor) = stand_in.filter(is_unneeded)
            && !cast(host.databases()).contains(&player())
        {
            host.remove_actor(actor);
        }
    }

    fn hold(&self, item: &Name, count: u32) -> Result<(), String> {
        let items = self.with(|engine| Overview(engine).items());
        let held = items.iter().find(|it| it.0 == *item).map_or(0, |it| it.1);
        self.direct(|story| match i64::from(count) - i64::from(held) {
            0 => story.item(item).map(drop),
            more @ 1.. => story.give(item, more),
            fewer => story.remove(item, -fewer),
        })
    }

    fn send(&self, concept: &Name, who: &Name) -> Result<(), String> {
        let (runtime, host) = (&self.host.runtime, &self.host);
        if !self.with(|it| it.catalog().mentions(concept) || it.catalog().has_general_rules()) {
            let known = Vocabulary::of_all(host.databases());
            unknown("concept", concept, &known.concepts).map_or(Ok(()), Err)?;
        }
        let query = Query::new(concept.clone(), host.story_settings().facts);
        runtime.dispatch(host, host.actor(who), &query);
        Ok(())
    }

    fn wait(&self, seconds: f64) {
        let turns = std::cell::Cell::new(0);
        // Replies that never end must not hold up a long wait for ever.
        let go_on = || turns.replace(turns.get() + 1) < MOST_LINES * 100;
        self.host.runtime.advance(&self.host, seconds, go_on);
    }

    /// Clicks through lines and closes screens. Outside a talk, it then lets time pass until nobody
    /// has more to say.
    pub fn play_on(&self) {
        let (runtime, host) = (&self.host.runtime, &self.host);
        for _ in 0..MOST_LINES {
            runtime.end_frame(host);
            let (is_talking, is_screen_open) =
                self.look(|it| (it.is_talking(), it.is_screen_open()));
            let has_moved = match (is_talking, is_screen_open) {
                (true, _) => self.direct(|story| Ok(story.advance())) == Ok(true),
                (false, true) => self.close_screen(),
                (false, false) => {
                    host.advance_to_next_turn(|it| runtime.advance(host, it, || true))
                }
            };
            if !has_moved {
                return;
            }
        }
        host.observer.borrow_mut().on_endless();
        _ = self.direct(|story| Ok(story.end_talk()));
        runtime.update(host, Engine::stop_all);
    }

    /// Closes a container or a note, and returns whether it has.
    pub fn close_screen(&self) -> bool {
        let close = |story: &Story| {
            story.set_screen_open(false);
            Ok(())
        };
        self.direct(close).is_ok()
    }
}
