//! The effects and queries that the current call has yet to run.
//!
//! They are kept here and not on the stack, since the game's code runs between them. A save from
//! that code then holds them, and a load drops them along with the game that they belong to.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::saves::format::{self, Unfinished};
use super::{ActorRef, Engine, Exact, Wait};
use crate::database::{NameKind, Renames};
use crate::layer::{Call, Parameter};
use crate::{ActorId, Name, Query, Value};

/// Queries for one actor, which are tried until one fires a rule or is refused.
pub type Prompt = (ActorId, Arc<[Query]>);

#[derive(Clone)]
pub(crate) enum Tasks {
    Effects {
        speaker: Option<ActorRef>,
        sender: Option<ActorRef>,
        cause: Arc<Query>,
        calls: VecDeque<Call>,
    },
    /// Queries to ask in turn. `answered` lists who has answered, if each actor may do so only
    /// once.
    Prompts { prompts: VecDeque<Prompt>, answered: Option<FxHashSet<ActorId>> },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Ticket(u64);

#[derive(Clone, Default)]
pub(super) struct Agenda {
    /// The tasks that are running, innermost last.
    under_way: Vec<(Ticket, Tasks)>,
    /// The verbs that the game is taking time over, each with the effects that follow it.
    pub waits: Vec<Wait>,
    /// The tasks from a loaded save, in the order that they are to run.
    pub loaded: Vec<Unfinished>,
}

impl Engine {
    pub(crate) fn begin_tasks(&mut self, tasks: Tasks) -> Ticket {
        let ticket = Ticket(self.timeline.next_serial());
        self.agenda.under_way.push((ticket, tasks));
        ticket
    }

    pub(crate) fn end_tasks(&mut self, ticket: Ticket) {
        self.agenda.under_way.retain(|it| it.0 != ticket);
    }

    pub(super) fn take_tasks(&mut self, ticket: Ticket) -> Option<Tasks> {
        self.agenda.under_way.extract_if(.., |it| it.0 == ticket).next().map(|it| it.1)
    }

    /// Returns the tasks that are under way or wait for a verb, in the order that they will run.
    fn tasks_to_come(&self) -> impl Iterator<Item = &Tasks> {
        let under_way = self.agenda.under_way.iter().rev().map(|it| &it.1);
        under_way.chain(self.agenda.waits.iter().map(|it| &it.rest))
    }

    fn tasks(&mut self, ticket: Ticket) -> Option<&mut Tasks> {
        self.agenda.under_way.iter_mut().rfind(|it| it.0 == ticket).map(|it| &mut it.1)
    }

    pub(crate) fn tasks_for(&self, calls: Vec<Call>, cause: &Query) -> Tasks {
        Tasks::Effects {
            speaker: calls.first().and_then(|call| self.refer_to(call.actor)),
            sender: cause.sender_id().and_then(|sender| self.refer_to(sender)),
            cause: Arc::new(cause.clone()),
            calls: calls.into(),
        }
    }

    /// Takes the next effect, with the query that caused it. If an earlier effect has freed the
    /// speaker or the sender, a stand-in acts for it.
    pub(crate) fn next_effect(&mut self, ticket: Ticket) -> Option<(Call, Arc<Query>)> {
        let Tasks::Effects { speaker, sender, cause, calls } = self.tasks(ticket)? else {
            return None;
        };
        let (mut call, mut cause) = (calls.pop_front()?, Arc::clone(cause));
        let [speaker, sender] =
            [speaker.clone(), sender.clone()].map(|it| it.map(|who| self.stand_in(&who)));
        call.actor = speaker.unwrap_or(call.actor);
        if let Some(actor) = sender.filter(|&it| Some(it) != cause.sender_id()) {
            Arc::make_mut(&mut cause).sender.iter_mut().for_each(|sender| sender.actor = actor);
        }
        Some((call, cause))
    }

    pub(crate) fn effects_left(&mut self, ticket: Ticket) -> Vec<Call> {
        match self.tasks(ticket) {
            Some(Tasks::Effects { calls, .. }) => calls.iter().cloned().collect(),
            _ => Vec::new(),
        }
    }

    /// Returns the remaining effects of all rows that are under way, in the order that they will
    /// run.
    pub(crate) fn effects_to_come(&self) -> impl Iterator<Item = &Call> {
        self.tasks_to_come()
            .flat_map(|tasks| match tasks {
                Tasks::Effects { calls, .. } => Some(calls),
                Tasks::Prompts { .. } => None,
            })
            .flatten()
    }

    pub(crate) fn next_prompt(&mut self, ticket: Ticket) -> Option<Prompt> {
        let Tasks::Prompts { prompts, answered } = self.tasks(ticket)? else { return None };
        std::iter::from_fn(|| prompts.pop_front()).find(|it| is_unanswered(it, answered))
    }

    pub(crate) fn note_answer(&mut self, ticket: Ticket, actor: ActorId) {
        if let Some(Tasks::Prompts { answered: Some(answered), .. }) = self.tasks(ticket) {
            answered.insert(actor);
        }
    }

    /// Returns the tasks for a save: those under way, and those from the last load that have yet to
    /// run.
    pub(super) fn unfinished(&self) -> Vec<Unfinished> {
        let saved = self.tasks_to_come().filter_map(|tasks| match tasks {
            Tasks::Effects { speaker, cause, calls, .. } => Some(Unfinished::Effects {
                speaker: speaker.clone(),
                cause: self.saved_query(calls.front()?.actor, cause),
                effects: calls.iter().map(saved_effect).collect(),
            }),
            Tasks::Prompts { prompts, answered } => {
                let saved = |(actor, queries): &Prompt| {
                    let queries = queries.iter().map(|query| self.saved_query(*actor, query));
                    Some((self.refer_to(*actor)?, queries.collect()))
                };
                let left = prompts.iter().filter(|it| is_unanswered(it, answered));
                let prompts = Vec::from_iter(left.filter_map(saved));
                let is_once_each = answered.is_some();
                (!prompts.is_empty()).then_some(Unfinished::Prompts { prompts, is_once_each })
            }
        });
        saved.chain(self.agenda.loaded.iter().cloned()).collect()
    }

    pub(crate) fn count_loaded_tasks(&self) -> usize {
        self.agenda.loaded.len()
    }

    /// Takes the first loaded task that is ready. A task needs its sheets, and waits for its actors
    /// until the scene is up.
    pub(crate) fn take_loaded_tasks(&mut self) -> Option<Tasks> {
        let is_scene_up = !self.present.is_empty() && !self.has_just_loaded();
        let is_here = |who: &ActorRef| is_scene_up || self.find(who).is_some();
        let is_ready = |unfinished: &Unfinished| match unfinished {
            _ if self.databases.is_empty() => false,
            Unfinished::Effects { speaker, effects, .. } => {
                speaker.iter().all(is_here) && effects.iter().all(|it| self.can_run(&call(it)))
            }
            Unfinished::Prompts { prompts, .. } => prompts.iter().all(|(who, _)| is_here(who)),
        };
        let place = self.agenda.loaded.iter().position(is_ready)?;
        let unfinished = self.agenda.loaded.remove(place);
        let in_scene =
            |who: ActorRef| self.find(&who).and_then(|it| self.refer_to(it)).unwrap_or(who);
        Some(match unfinished {
            Unfinished::Effects { speaker, cause, effects } => Tasks::Effects {
                speaker: speaker.map(in_scene),
                sender: cause.from.clone().map(in_scene),
                cause: Arc::new(self.loaded_query(cause)),
                calls: effects.iter().map(call).collect(),
            },
            Unfinished::Prompts { prompts, is_once_each } => {
                let loaded = |(who, queries): (ActorRef, Vec<format::Query>)| {
                    Some((
                        self.find(&who)?,
                        queries.into_iter().map(|it| self.loaded_query(it)).collect(),
                    ))
                };
                let prompts = prompts.into_iter().filter_map(loaded).collect();
                Tasks::Prompts { prompts, answered: is_once_each.then(FxHashSet::default) }
            }
        })
    }

    fn can_run(&self, call: &Call) -> bool {
        let mut owners = self
            .layers
            .iter()
            .filter(|it| !call.is_the_games && it.kind.verb(&call.verb).is_some());
        let is_known = self.catalog.place_of(&call.rule).is_some();
        owners.all(|it| (is_known || it.layer.knows(call)) && it.layer.is_set_up_for(self, call))
    }

    pub(super) fn rename_unfinished(&mut self, renames: &Renames) {
        for unfinished in &mut self.agenda.loaded {
            match unfinished {
                Unfinished::Effects { speaker, cause, effects } => {
                    speaker.iter_mut().for_each(|who| who.rename(renames));
                    cause.rename(renames);
                    for effect in effects {
                        renames.update(NameKind::Rule, &mut effect.rule);
                        let verb = self.layers.iter().find_map(|it| it.kind.verb(&effect.verb.0));
                        let parameters =
                            verb.filter(|_| !effect.is_the_games).map(|it| it.parameters);
                        rename_arguments(
                            &mut effect.arguments,
                            parameters.unwrap_or_default(),
                            renames,
                        );
                    }
                }
                Unfinished::Prompts { prompts, .. } => {
                    for (who, queries) in prompts {
                        who.rename(renames);
                        queries.iter_mut().for_each(|query| query.rename(renames));
                    }
                }
            }
        }
    }
}

fn is_unanswered((actor, _): &Prompt, answered: &Option<FxHashSet<ActorId>>) -> bool {
    answered.as_ref().is_none_or(|answered| !answered.contains(actor))
}

/// Renames a saved effect's arguments by the titles of the verb's parameters. A stage belongs to
/// the quest named before it, and a name of no known kind is taken for a stock or a character.
fn rename_arguments(arguments: &mut [Exact<Value>], parameters: &[Parameter], renames: &Renames) {
    let mut previous = Name::new("");
    for (Exact(argument), parameter) in arguments.iter_mut().zip(parameters) {
        let (Value::Text(name), Parameter::Named(title) | Parameter::Optional(title)) =
            (argument, parameter)
        else {
            continue;
        };
        *name = match NameKind::ALL.into_iter().find(|kind| kind.as_str() == *title) {
            Some(NameKind::Stage) => renames.within(NameKind::Stage, &previous, name),
            Some(kind) => renames.of(kind, name),
            None if matches!(*title, "how" | "value") => continue,
            None => renames.of(NameKind::Character, &renames.of(NameKind::Stock, name)),
        };
        previous = name.clone();
    }
}

fn saved_effect(call: &Call) -> format::Effect {
    format::Effect {
        rule: Exact(call.rule.clone()),
        verb: Exact(call.verb.clone()),
        arguments: call.arguments.iter().cloned().map(Exact).collect(),
        origins: call.origins.iter().map(|it| it.clone().map(Exact)).collect(),
        is_the_games: call.is_the_games,
    }
}

fn call(effect: &format::Effect) -> Call {
    let origin = |place: usize| Some(effect.origins.get(place)?.as_ref()?.0.clone());
    Call {
        actor: ActorId::NOBODY,
        rule: effect.rule.0.clone(),
        verb: effect.verb.0.clone(),
        arguments: effect.arguments.iter().map(|it| it.0.clone()).collect(),
        origins: (0..effect.arguments.len()).map(origin).collect(),
        is_the_games: effect.is_the_games,
        cause: None,
    }
}
