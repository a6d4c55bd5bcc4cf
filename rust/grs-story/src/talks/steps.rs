//! Moves a talk on, one step at a time: a line, then options or the next node, until it ends.

use grs_core::database::story::{Step, Way};
use grs_core::database::{Priority, ResponseKind};
use grs_core::layer::{Answer, Exact, Work};
use grs_core::{ActorId, Engine, Name, Response};

use super::{LiveTalk, Visit, cut_short};
use crate::session::{self, Session};
use crate::state::{Line, Next, State, Talk, key};
use crate::{Story, StoryEvent, Text, names};

/// The priority of a talk's lines, which is high so that no ordinary bark cuts one off.
const PRIORITY: Priority = Priority::Level(1000);

/// The [activity](grs_core::layer::LayerContext::enter) of firing a talk's row, with its effects.
pub(super) const SAYING: &str = "story.saying";

impl Talk {
    pub(super) fn take(&mut self, way: &Way) {
        self.next = match way {
            Way::Stays => Next::Options,
            Way::Ends => Next::End,
            Way::Next(node) => {
                (self.node, self.roll) = (key(node), None);
                Next::Line
            }
        };
    }
}

/// Changes the talk with this serial number, unless the game has ended it in the meantime.
fn update(engine: &mut Engine, serial: u64, change: impl FnOnce(&mut Talk, &mut LiveTalk)) {
    State::change(engine, |state| {
        if let Some(talk) = &mut state.talk
            && let Some(mut live) = talk.live.take_if(|live| live.serial == serial)
        {
            change(talk, &mut live);
            talk.live = Some(live);
        }
    });
}

pub(super) fn saved(line: &Response) -> Line {
    Line {
        concept: key(&line.concept),
        rule: key(&line.rule),
        id: key(&line.id),
        facts: line.facts.iter().map(|(fact, value)| (key(fact), Exact(value.clone()))).collect(),
    }
}

pub(super) fn start_line(engine: &mut Engine, serial: u64, actor: ActorId, line: &Text) {
    update(engine, serial, |talk, live| (talk.line, live.is_speaking) = (Some(saved(line)), true));
    engine.raise_priority(actor, PRIORITY);
    if Session::of(engine).is_some_and(|session| session.settings.waits_for_player) {
        engine.make_duration_manual(actor);
    }
    session::tell(engine, StoryEvent::Line(line.clone()));
}

impl Story<'_> {
    pub(super) fn update(&self, serial: u64, change: impl FnOnce(&mut Talk, &mut LiveTalk)) {
        self.with(|engine| update(engine, serial, change));
    }

    /// Moves the talk on by one step, and returns whether it moved.
    pub(crate) fn step_talk(&self) -> bool {
        let live = self.live().filter(|(_, live)| !self.with(|it| it.is_in_transit(live.actor)));
        let Some((talk, live)) = live else { return false };
        let visit = self.visit(&talk, &live).filter(|_| self.with(|it| it.is_present(live.actor)));
        let Some(mut visit) = visit else { return self.end_talk() };
        if visit.roll.is_none() {
            visit.roll = self.draw_roll(false);
            self.update(live.serial, |talk, _| talk.roll = visit.roll.map(Exact));
        }
        let is_over = || {
            !self.session(|session| session.settings.waits_for_player)
                && !self.with(|engine| engine.is_playing(live.actor))
        };
        self.context.spend(Work::Update, 1);
        self.update(live.serial, |_, live| live.has_just_moved = false);
        match talk.next {
            Next::Options if live.offer.is_some() => return false,
            Next::Options if !talk.path.is_last_line => self.offer(&visit, live.serial),
            _ if live.is_speaking && !is_over() => return false,
            _ if talk.path.is_last_line => _ = self.end_talk(),
            Next::Line => match self.say(&visit, live.serial, &names::SAY, &visit.node.lines) {
                // Rows with no effects can lead in a circle too, and the runtime does not count
                // those.
                Some(rule) => self.with(|engine| engine.count_run(ActorId::NOBODY, &rule)),
                None => self.update(live.serial, |talk, live| {
                    (talk.next, talk.line, live.is_speaking) = (Next::Options, None, false);
                }),
            },
            Next::Options | Next::End => _ = self.end_talk(),
        }
        true
    }

    /// Fires the best of the steps, and returns its rule. The talk is past it before any of its
    /// effects runs.
    pub(super) fn say(
        &self,
        visit: &Visit,
        serial: u64,
        concept: &Name,
        steps: &[Step],
    ) -> Option<Name> {
        let settle = &mut |engine: &mut Engine, answer: &Answer| {
            let Some(step) = steps.iter().find(|it| Some(&it.rule) == answer.rule.as_ref()) else {
                return;
            };
            let is_free = cut_short::is_free(engine, step);
            update(engine, serial, |talk, live| {
                (talk.line, live.offer) = (None, None);
                (live.is_speaking, live.is_resumed, live.has_just_moved) = (false, false, true);
                talk.path.can_start_over &= is_free;
                if *concept == *names::OPTION {
                    talk.path.has_chosen = true;
                    talk.path
                        .hubs
                        .extend((!talk.path.hubs.contains(&talk.node)).then(|| talk.node.clone()));
                }
                talk.take(&step.way);
            });
            let spoken = answer.responses.iter().find(|it| it.kind == ResponseKind::Say);
            spoken.into_iter().for_each(|line| start_line(engine, serial, visit.actor, line));
        };
        let query = self.query(visit, concept, steps);
        let _saying = self.context.enter(SAYING, Some(visit.node.name.clone()));
        self.context.ask_and_settle(visit.actor, &query, settle).rule
    }

    fn offer(&self, visit: &Visit, serial: u64) {
        let query = self.query(visit, &names::OPTION, &visit.node.options);
        let matching = self.context.matching(visit.actor, &query);
        let offer = Vec::from_iter(
            matching.iter().filter_map(|rule| self.context.render_line(visit.actor, &query, rule)),
        );
        if offer.is_empty() {
            return self.update(serial, |talk, _| talk.next = Next::End);
        }
        self.update(serial, |_, live| live.offer = Some(offer.clone()));
        self.with(|engine| engine.make_duration_manual(visit.actor));
        self.tell(StoryEvent::Options(offer));
    }
}
