//! Talks, one for each listener. The game starts one and chooses in it; `steps` moves it on in between.

mod bookmarks;
mod cast;
mod cut_short;
mod explaining;
mod offers;
mod opening;
mod places;
mod renaming;
mod resuming;
mod state;
mod steps;
mod turns;

use grs_core::database::story::{Dialog, Node, Step};
use grs_core::layer::{InterruptPolicy, QueryOptions, Who};
use grs_core::{ActorId, Ending, Engine, Name, Query, Time, Value, supplied};

pub(crate) use cast::Shown;
pub(crate) use cut_short::end_talks;
pub use explaining::TalkPosition;
pub use offers::{Choice, Offered};
pub(crate) use resuming::{after_load, is_awaited};
pub(crate) use state::Talk;

use crate::state::State;
use crate::{Story, Text, names};

/// The part of a talk that no save holds.
#[derive(Clone)]
pub(crate) struct LiveTalk {
    /// The serial number tells this talk from one that the game has started in its place.
    serial: u64,
    /// The npc whom the talk opened with, or nobody if it was away when the talk was resumed.
    opener: ActorId,
    /// The npc whose node the talk is at, and its name.
    actor: ActorId,
    npc: Name,
    listener: ActorId,
    /// All who have had lines, or have some in a node that the talk has come to.
    speakers: Vec<ActorId>,
    /// The line that has yet to end.
    line: Option<Text>,
    offer: Option<Vec<Offered>>,
    /// The countdown to a `timeout` or a follow-up.
    timer: Option<Timer>,
    /// Whether the talk came from a save, and has not moved on since.
    is_resumed: bool,
    /// Whether a row has just fired, and the quests have not been checked since.
    has_just_moved: bool,
}

#[derive(Clone, Copy)]
enum Timer {
    /// The timer ends at this time on the clock of talks.
    Until(Time),
    /// The timer is held, with this much left.
    Held(Time),
}

/// One visit to a node of a talk, with the two who are talking.
#[derive(Clone, Copy)]
struct Visit<'a> {
    dialog: &'a Dialog,
    node: &'a Node,
    actor: ActorId,
    listener: ActorId,
    /// The `randomnum` of this visit, if any row of dialog uses one.
    roll: Option<f64>,
}

/// Changes the talk with this serial number, unless the game has ended it in the meantime.
fn update(engine: &mut Engine, serial: u64, change: impl FnOnce(&mut Talk, &mut LiveTalk)) {
    State::change(engine, |state| {
        for talk in state.talks_mut() {
            if let Some(mut live) = talk.live.take_if(|live| live.serial == serial) {
                change(talk, &mut live);
                talk.live = Some(live);
                return;
            }
        }
    });
}

fn has_serial(talk: &Talk, serial: u64) -> bool {
    talk.live.as_ref().is_some_and(|live| live.serial == serial)
}

fn now(engine: &Engine) -> Time {
    engine.time_of(ActorId::NOBODY)
}

impl<'a> Story<'a> {
    /// Returns the story as one listener has it, so that the methods for talks mean that listener's
    /// talk. With `None`, they mean the leader's talk, or else the oldest.
    pub fn of(&self, listener: Option<&Who>) -> Result<Self, String> {
        let actor = |who: &Who| match who {
            Who::Actor(actor) => Ok(*actor),
            _ => self.actor(who).map(|it| it.unwrap_or(ActorId::NOBODY)),
        };
        let listener = listener.map(actor).transpose()?;
        Ok(Self { context: self.context, layer: self.layer.clone(), listener })
    }

    fn find_live(&self, is_wanted: impl Fn(&LiveTalk) -> bool) -> Option<(Talk, LiveTalk)> {
        let found = |state: &State| {
            state.talks().find(|it| it.live.as_ref().is_some_and(&is_wanted)).cloned()
        };
        self.state(found).and_then(|mut it| it.live.take().map(|live| (it, live)))
    }

    fn live(&self) -> Option<(Talk, LiveTalk)> {
        self.is_talking().then_some(())?;
        let listener = self.listener.unwrap_or_else(|| self.leader());
        let own = self.find_live(|live| live.listener == listener);
        own.or_else(|| self.find_live(|_| self.listener.is_none()))
    }

    fn serials(&self) -> Vec<u64> {
        self.state(|state| state.talks().filter_map(|it| Some(it.live.as_ref()?.serial)).collect())
    }

    fn update(&self, serial: u64, change: impl FnOnce(&mut Talk, &mut LiveTalk)) {
        self.with(|engine| update(engine, serial, change));
    }

    /// Whether anyone is in a talk.
    pub fn is_talking(&self) -> bool {
        self.state(|state| state.talks().any(|talk| talk.live.is_some()))
    }

    pub(crate) fn is_talked_to(&self, actor: ActorId) -> bool {
        self.state(|state| state.talks().flat_map(|it| &it.live).any(|live| live.actor == actor))
    }

    /// Returns the listener of each talk, oldest first.
    pub fn listeners(&self) -> Vec<ActorId> {
        self.state(|state| {
            state.talks().filter_map(|it| Some(it.live.as_ref()?.listener)).collect()
        })
    }

    pub fn talking_to(&self) -> Option<ActorId> {
        Some(self.live()?.1.actor)
    }

    /// Returns the line that has yet to end.
    pub fn line(&self) -> Option<Text> {
        self.live()?.1.line
    }

    /// Whether the talk is held up by a verb that has yet to finish.
    pub fn awaits_verb(&self) -> bool {
        self.live().is_some_and(|(talk, _)| self.with(|it| cast::awaited_verb(it, &talk).is_some()))
    }

    /// Whether the npc is within the listener's reach.
    pub fn is_within_reach(&self, npc: ActorId, listener: ActorId) -> bool {
        self.context.audience(listener, &names::SAY).contains(&npc)
    }

    /// Ends the present line, or the wait for a follow-up, unless options are waiting. Returns whether
    /// it ended either.
    pub fn advance(&self) -> bool {
        let Some((_, live)) = self.live().filter(|(_, live)| !live.has_choice()) else {
            return false;
        };
        self.with(|engine| {
            let timer =
                live.timer.filter(|_| live.line.is_none()).map(|_| Timer::Until(now(engine)));
            update(engine, live.serial, |_, live| live.timer = timer);
            steps::end_line(engine, &live, Ending::Skipped);
        });
        live.line.is_some() || live.timer.is_some()
    }

    /// Ends the talk, or one from a save that is waiting for its npc. Returns whether there was
    /// one.
    pub fn end_talk(&self) -> bool {
        let serial = self.live().map(|(_, live)| live.serial);
        self.with(|engine| match serial {
            Some(serial) => end_talks(engine, |talk| has_serial(talk, serial)),
            None => {
                let id = self.listener.map(|it| engine.identity(it).cloned());
                let is_theirs =
                    |talk: &Talk| id.iter().all(|id| id.as_ref() == Some(&talk.listener.0));
                end_talks(engine, |talk| talk.live.is_none() && is_theirs(talk))
            }
        })
    }

    fn draw_roll(&self, node: &Node, dry_run: bool) -> Option<f64> {
        let concepts = [&*names::SAY, &names::SPEECH, &names::OPTION];
        let rules = node.steps().map(|step| &step.rule);
        self.with(|engine| engine.draw_randomnum(&concepts, rules, dry_run))
    }

    fn query<'s>(
        &self,
        visit: &Visit,
        concept: &Name,
        steps: impl IntoIterator<Item = &'s Step>,
    ) -> Query {
        self.query_as(InterruptPolicy::Insists, visit, concept, steps)
    }

    fn query_as<'s>(
        &self,
        policy: InterruptPolicy,
        visit: &Visit,
        concept: &Name,
        steps: impl IntoIterator<Item = &'s Step>,
    ) -> Query {
        let mut facts = vec![(names::NODE.clone(), Value::Text(visit.node.name.clone()))];
        facts.extend(visit.roll.map(|roll| (supplied::RANDOMNUM.clone(), Value::Float(roll))));
        self.session(|session| facts.extend_from_slice(&session.settings.facts));
        let only_rules = Some(steps.into_iter().map(|step| step.rule.clone()).collect());
        let options = QueryOptions {
            policy,
            only_rules,
            listener: Some(visit.listener),
            ..QueryOptions::default()
        };
        let query = Query::new(concept.clone(), facts).on(options);
        match self.with(|engine| engine.actor_name(visit.listener).cloned()) {
            Some(name) => query.sent_by(visit.listener, name),
            None => query,
        }
    }

    fn matching(&self, visit: &Visit, concept: &Name, steps: &[Step]) -> Vec<Name> {
        self.context.matching(visit.actor, &self.query(visit, concept, steps))
    }
}
