//! Makes a move in the real engine, and notes what ran.

use std::any::Any;
use std::sync::Arc;

use grs_core::database::Database;
use grs_core::layer::{InterruptPolicy, LayerKind, QueryOptions};
use grs_core::{ActorId, Event, Name, Query, ScriptedDraws, Time, Value, Verdict};
use grs_story::{Status, Story, StoryEvent};
use grs_studio::headless_host::{HeadlessHost, Observer};
use grs_studio::playthrough::{Action, Playthrough, SEED};

use super::{Move, World};
use crate::model::{Kind, Model, RowId, Variable, VariableId};

#[derive(Default)]
pub struct Log {
    ran: Vec<Ran>,
    pub stages: Vec<(Name, Name)>,
    pub ended: Vec<Name>,
}

enum Ran {
    Rule(Name),
    Note(Name),
}

impl Log {
    pub fn rows<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = RowId> {
        self.ran.iter().filter_map(|it| match it {
            Ran::Rule(rule) => model.row_of_rule.get(rule).copied(),
            Ran::Note(item) => model.row_of_note.get(item).copied(),
        })
    }
}

impl Observer for Log {
    fn observe(&mut self, _: &Query, _: &[ActorId], verdict: Verdict) {
        if let Verdict::Fired { rule, .. } = verdict {
            self.ran.push(Ran::Rule(rule.clone()));
        }
    }

    fn on_event(&mut self, _: Time, event: Event) {
        let Event::LayerEvent(_, event) = event else { return };
        match (&*event as &dyn Any).downcast_ref() {
            Some(StoryEvent::NoteOpened(item, _)) => self.ran.push(Ran::Note(item.clone())),
            Some(StoryEvent::Quest { name, status, stage, exit }) => {
                self.ran.extend(exit.clone().map(Ran::Rule));
                match status {
                    Status::Open => self.stages.push((name.clone(), stage.clone())),
                    Status::Done | Status::Failed => self.ended.push(name.clone()),
                }
            }
            _ => {}
        }
    }
}

pub fn new_game(
    database: &Arc<Database>,
    layers: &[&'static LayerKind],
) -> Result<Playthrough<Log>, String> {
    let mut host = HeadlessHost::with_layers(SEED, Log::default(), layers);
    host.load("", database.clone()).map_err(|error| error.to_string())?;
    Ok(Playthrough::new(host, SEED))
}

impl World<'_> {
    pub(super) fn action_in(&self, play: &Playthrough<Log>, made: &Move) -> Option<Action> {
        let row = match *made {
            Move::Row(row) => &self.model.rows[row],
            Move::Wait(time) => return Some(Action::Wait(time)),
            Move::Assume(_) => return None,
        };
        match (&row.kind, &row.rule) {
            (Kind::Player(action) | Kind::Game(action) | Kind::Opening(action, _), _) => {
                Some(action.clone())
            }
            (Kind::Event { concept, who, .. }, _) => {
                Some(Action::Send { concept: concept.clone(), who: who.clone() })
            }
            (Kind::Option(_), Some(rule)) => play.choice_of(rule),
            (Kind::Option(_), None) => Some(Action::Leave),
            (Kind::Line(_) | Kind::Automatic | Kind::Wait, _) => None,
        }
    }

    /// Makes a move in a copy of the game. Returns that, how many outcomes each draw had, and
    /// whether the engine took the move.
    pub(super) fn run(
        &self,
        before: &Playthrough<Log>,
        made: &Move,
        draws: Vec<usize>,
    ) -> (Playthrough<Log>, Vec<usize>, bool) {
        let play = before.duplicate(Log::default());
        let script = ScriptedDraws {
            outcomes: draws,
            counts: Vec::new(),
            thresholds: self.thresholds.clone(),
        };
        play.with(|engine| engine.script_draws(Some(script)));
        let kind = if let Move::Row(row) = made { Some(&self.model.rows[*row].kind) } else { None };
        let is_done = match (made, kind) {
            (Move::Assume(counts), _) => {
                counts.iter().all(|&(variable, count)| self.assume(&play, variable, count))
            }
            (_, Some(Kind::Event { concept, who, rules })) => {
                // The game can wait until the actor is free and the concept has cooled down.
                let (policy, only_rules) = (InterruptPolicy::Insists, Some(rules.clone()));
                let query = Query::new(concept.clone(), play.host.story_settings().facts);
                let query =
                    query.on(QueryOptions { policy, only_rules, ..QueryOptions::default() });
                play.host.runtime.dispatch(&play.host, play.host.actor(who), &query);
                true
            }
            _ => self.action_in(&play, made).is_some_and(|action| play.begin(&action).is_ok()),
        };
        if is_done {
            play.play_on();
        }
        let script = play.with(|engine| engine.script_draws(None));
        (play, script.map(|it| it.counts).unwrap_or_default(), is_done)
    }

    fn assume(&self, play: &Playthrough<Log>, variable: VariableId, count: i64) -> bool {
        let action = match self.model.variables.all[variable].0.clone() {
            Variable::Item(item) => {
                Action::Hold { item, count: count.try_into().unwrap_or_default() }
            }
            Variable::Fact { owner, fact } => {
                Action::Set { fact, owner, value: Some(Value::Int(count)) }
            }
            Variable::Contents { container, item } => {
                let stock =
                    |story: &Story| story.stock(Some(&container.as_str().into()), &item, count);
                return play.look(stock).is_ok();
            }
            _ => return false,
        };
        play.begin(&action).is_ok()
    }
}
