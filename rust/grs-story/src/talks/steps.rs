//! Moves a talk on, one step at a time: its lines, then options or the next node, until it ends.

use grs_core::database::ResponseKind;
use grs_core::database::story::{Step, Way};
use grs_core::layer::{Answer, Exact, InterruptPolicy, SAYING, Work};
use grs_core::{ActorId, Ending, Engine, Name};

use super::places::{self, Due, Run};
use super::state::{Next, Talk, Turn};
use super::{LiveTalk, Visit, cast, cut_short, end_talks, has_serial, turns, update};
use crate::session::{self, Session};
use crate::{Story, StoryEvent, Text, names};

pub(super) fn start_line(engine: &mut Engine, live: &LiveTalk, line: &Text) {
    let saved = turns::saved(engine, line, line.actor, live.opener);
    update(engine, live.serial, |talk, live| {
        (talk.line, live.line) = (Some(saved), Some(line.clone()))
    });
    cast::add_speakers(engine, live.serial, &[line.actor]);
    if Session::of(engine).is_some_and(|session| session.settings.waits_for_player) {
        engine.make_duration_manual(line.actor, line.play);
    }
    session::tell(engine, StoryEvent::Line(line.clone()));
}

pub(super) fn end_line(engine: &mut Engine, live: &LiveTalk, ending: Ending) {
    let Some(line) = &live.line else { return };
    update(engine, live.serial, |talk, live| (talk.line, live.line) = (None, None));
    engine.end_talk_lines(line.actor, live.listener, ending);
}

impl Story<'_> {
    /// Moves one talk on by one step, and returns whether any moved.
    pub(crate) fn step_talks(&self) -> bool {
        self.serials().into_iter().any(|serial| {
            let found = self.find_live(|live| live.serial == serial);
            found.is_some_and(|(talk, live)| self.step(&talk, live))
        })
    }

    pub(super) fn end(&self, live: &LiveTalk) -> bool {
        self.with(|engine| end_talks(engine, |talk| has_serial(talk, live.serial)))
    }

    fn step(&self, talk: &Talk, mut live: LiveTalk) -> bool {
        if self.with(|engine| engine.is_in_transit(live.actor)) {
            return false;
        }
        self.context.spend(Work::Update, 1);
        if self.layer.place(talk.npc_name(), &talk.node.0).is_none() {
            return self.end(&live);
        }
        let is_held = self.with(|engine| cast::awaited_verb(engine, talk).is_some());
        self.update(live.serial, |_, live| live.has_just_moved &= is_held);
        if live.has_choice() {
            return !is_held
                && (self.take_timed_option(talk, &live) || self.refresh_offer(talk, &live));
        }
        let is_over = |line: &mut Text| {
            !self.session(|session| session.settings.waits_for_player)
                && !self.with(|engine| engine.is_still_playing(line.actor, line.play))
        };
        if live.line.take_if(is_over).is_some() {
            self.update(live.serial, |talk, live| (talk.line, live.line) = (None, None));
        }
        let is_speaking = live.line.is_some();
        // Options come along with the line that leads to them, and all else waits for its end.
        let needs_silence = talk.path.is_last_line
            || live.offer.is_some()
            || !talk.turns.is_empty()
            || talk.is_at_end()
            || matches!(talk.next, Next::Line | Next::Best);
        // A row's own lines play while its verb runs.
        let is_held = is_held && !matches!(talk.turns.first(), Some(Turn::Say(_)));
        if is_held || (is_speaking && needs_silence) {
            return false;
        }
        self.update(live.serial, |_, live| live.offer = None);
        match talk.turns.first() {
            _ if talk.path.is_last_line => self.end(&live),
            Some(turn) => self.take_turn(&live, turn),
            None if talk.next == Next::End => self.come_back(&live) || self.end(&live),
            None => match self.arrive(talk, &live) {
                Some(visit) => self.step_in_node(talk, &live, &visit),
                None => {
                    !is_speaking && (self.come_back(&live) || self.end_for_absence(talk, &live))
                }
            },
        }
    }

    fn come_back(&self, live: &LiveTalk) -> bool {
        let mut has_come = false;
        self.update(live.serial, |talk, _| has_come = talk.come_back());
        has_come
    }

    fn end_for_absence(&self, talk: &Talk, live: &LiveTalk) -> bool {
        let npc = talk.present_npc();
        if self.character(&grs_core::layer::Who::Named(npc.clone())).is_ok_and(|it| {
            npc != live.npc && self.with(|engine| self.layer.fate_of(engine, &it).is_none())
        }) {
            self.report(format!(
                "a talk with {} has ended early, since it goes on with {npc}, who is not in the scene.",
                live.npc
            ));
        }
        self.end(live)
    }

    pub(super) fn visit(&self, talk: &Talk, live: &LiveTalk) -> Option<Visit<'_>> {
        let (dialog, node) = self.layer.place(talk.npc_name(), &talk.node.0)?;
        let (actor, roll) = (self.npc_of((talk, live), &dialog.npc)?, talk.roll.map(|roll| roll.0));
        Some(Visit { dialog, node, actor, listener: live.listener, roll })
    }

    /// Returns the visit to the talk's node, whose npc is from now on the talk's.
    fn arrive(&self, talk: &Talk, live: &LiveTalk) -> Option<Visit<'_>> {
        let visit = self.visit(talk, live)?;
        let visit =
            Visit { roll: visit.roll.or_else(|| self.draw_roll(visit.node, false)), ..visit };
        self.update(live.serial, |talk, live| {
            (talk.roll, live.actor, live.npc) =
                (visit.roll.map(Exact), visit.actor, visit.dialog.npc.clone());
        });
        if talk.next == Next::Line || live.is_resumed || visit.actor != live.actor {
            self.gather_speakers(&visit, live.serial);
        }
        Some(visit)
    }

    fn step_in_node(&self, talk: &Talk, live: &LiveTalk, visit: &Visit) -> bool {
        match talk.due(visit.node) {
            None => self.offer(visit, live),
            Some(Due::Row(run)) if live.line.is_some() => {
                return self.skip_to_options(visit, live, run);
            }
            Some(due @ Due::Row(run)) => {
                match run.rest().first().map(|row| self.speaker_of(visit, row)) {
                    Some(Some(actor)) => _ = self.fire(&Visit { actor, ..*visit }, live, due),
                    _ => self.skip_absent(visit, live, run),
                }
            }
            Some(due) => _ = self.fire(visit, live, due),
        }
        true
    }

    pub(super) fn would_be_said(&self, visit: &Visit, row: &Step) -> bool {
        self.speaker_of(visit, row).is_some_and(|actor| {
            !self
                .matching(&Visit { actor, ..*visit }, &names::SPEECH, std::slice::from_ref(row))
                .is_empty()
        })
    }

    pub(super) fn is_only_way_on(&self, row: &Step) -> bool {
        matches!(row.way, Way::Next(_)) && !self.with(|engine| cut_short::has_criteria(engine, row))
    }

    /// Goes on to the options at once if all the rows before them would be skipped.
    fn skip_to_options(&self, visit: &Visit, live: &LiveTalk, run: Run) -> bool {
        let is_last = run.comes_to_options(visit.node)
            && !visit.node.options.is_empty()
            && !run.rest().iter().any(|row| self.would_be_said(visit, row));
        if is_last {
            self.update(live.serial, |talk, _| talk.go_to(visit, run.at_end()));
        }
        is_last
    }

    fn skip_absent(&self, visit: &Visit, live: &LiveTalk, run: Run) {
        // Rows that nobody is there to say can lead in a circle too.
        let is_circling = run.rest().first().is_some_and(|row| self.count_run(&row.rule));
        self.with(|engine| {
            let is_unconditional = places::is_unconditional(engine, &run) && !is_circling;
            update(engine, live.serial, |talk, _| talk.pass_absent(visit, run, is_unconditional));
        });
    }

    /// Charges a row to the budget, and returns whether it has been dropped as a loop. The runtime
    /// itself counts only rows that have effects.
    pub(super) fn count_run(&self, rule: &Name) -> bool {
        self.with(|engine| engine.count_run(ActorId::NOBODY, rule));
        self.context.is_runaway(rule)
    }

    /// Fires the best of the rows that are due, and returns whether one fired. The talk is past it
    /// before any of its effects runs.
    pub(super) fn fire(&self, visit: &Visit, live: &LiveTalk, due: Due) -> bool {
        let (steps, is_option) = (due.steps(visit.node), matches!(due, Due::Option(_)));
        // An option whose words are not all the npc's fires in silence, and they are said in turn.
        let speakers = match due {
            Due::Option(step) if step.is_spoken || step.speaker.is_some() => Some([
                Some(visit.listener).filter(|&it| self.is_alive(it)),
                self.speaker_of(visit, step),
            ]),
            _ => None,
        };
        let settle = &mut |engine: &mut Engine, answer: &Answer| {
            let step = steps.iter().find(|it| Some(&it.rule) == answer.rule.as_ref());
            if step.is_none() && is_option {
                return;
            }
            let is_free = step.is_none_or(|step| cut_short::is_free(engine, step));
            let (turns, mut problem) =
                (turns::of_row(engine, answer, (visit, live), speakers), None);
            update(engine, live.serial, |talk, live| {
                (talk.turns, live.offer, live.timer) = (turns, None, None);
                (live.is_resumed, live.has_just_moved) =
                    (live.is_resumed && step.is_none(), step.is_some());
                talk.path.can_start_over &= is_free;
                talk.path.has_chosen |= is_option;
                let is_new_hub = is_option && !talk.path.hubs.contains(&talk.node);
                talk.path.hubs.extend(is_new_hub.then(|| talk.node.clone()));
                problem = talk.pass(visit, due, step);
            });
            problem.into_iter().for_each(|problem| engine.report(problem));
            let spoken = answer.responses.iter().find(|it| it.kind == ResponseKind::Say);
            spoken
                .filter(|_| speakers.is_none())
                .into_iter()
                .for_each(|it| start_line(engine, live, it));
        };
        let policy = speakers.map_or(InterruptPolicy::Insists, |_| InterruptPolicy::Silent);
        let query = self.query_as(policy, visit, due.concept(), steps);
        // The subject lets a death by the row's effects be told from one by the game.
        let saying = self.context.enter(SAYING, Some(Name::new(&live.serial.to_string())));
        let rule = self.context.ask_and_settle(visit.actor, &query, settle).rule;
        drop(saying);
        rule.iter().filter(|_| !is_option).for_each(|rule| _ = self.count_run(rule));
        rule.is_some()
    }
}
