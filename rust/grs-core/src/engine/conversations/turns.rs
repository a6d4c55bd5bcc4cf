//! Moves a conversation from row to row.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Run, RunId, State};
use crate::catalog::LinkedConversation;
use crate::database::conversation::{Conversation, Row};
use crate::database::{Line, Rule};
use crate::engine::drawn_rule::{Drawn, LineAt};
use crate::engine::firing::copies;
use crate::engine::{Cause, DrawnRule, Due, Engine, PerResponse, QueryInputs, Work, effects};
use crate::layer::Call;
use crate::{
    ActorId, Catalog, ConversationChange, Cutoff, Ending, LocalisedLine, Name, Obstacle, PlayId,
    Query, Response, Time,
};

/// A row whose turn has come.
pub(crate) struct RowTurn {
    pub run: RunId,
    version: u64,
    pub catalog: Arc<Catalog>,
    rule: usize,
    pub row: usize,
    pub query: Arc<Query>,
    /// The actor who holds each part at the moment.
    pub actors: Vec<Option<ActorId>>,
    pub is_tested: bool,
    /// Whether the run cannot go on without the row's speaker.
    pub is_needed: bool,
    /// The `resume` line that is to be said before the row's own.
    resume_line: Option<usize>,
    /// Whether the row's effects and writes have happened earlier in the run.
    pub is_repeat: bool,
}

impl RowTurn {
    pub fn conversation(&self) -> &LinkedConversation {
        self.catalog.conversation_at(self.rule)
    }

    fn definition(&self) -> &Row {
        &self.conversation().definition.rows[self.row]
    }

    pub fn part(&self) -> usize {
        self.conversation().rows[self.row].part
    }

    fn row_rule(&self) -> Option<&Rule> {
        self.conversation().rows[self.row].rule.map(|it| self.catalog.rule(it))
    }

    /// Returns the rule whose writes the turn makes.
    pub fn writing_rule(&self) -> Option<&Rule> {
        self.row_rule().filter(|_| self.has_effects())
    }

    pub fn has_effects(&self) -> bool {
        !self.is_repeat && self.resume_line.is_none()
    }

    pub fn is_resuming(&self) -> bool {
        self.resume_line.is_some()
    }

    pub fn line(&self) -> &Line {
        &self.catalog.groups[self.conversation().group].definition.lines[self.definition().line]
    }
}

impl Engine {
    /// Returns the run, unless the game's code has moved it on or changed the sheets in mid-turn.
    fn run_at(&mut self, turn: &RowTurn) -> Option<&mut Run> {
        let is_current = Arc::ptr_eq(&self.catalog, &turn.catalog);
        self.conversations
            .runs
            .get_mut(&turn.run)
            .filter(|run| is_current && run.version == turn.version)
    }

    pub(crate) fn is_still_due(&mut self, turn: &RowTurn) -> bool {
        self.run_at(turn).is_some()
    }

    pub(in crate::engine) fn run_conversation_timer(&mut self, id: RunId) -> Due {
        let Some(run) = self.conversations.runs.get_mut(&id) else { return Due::Nothing };
        run.timer = None;
        let cause = run.cause.clone().map(Cause::of_timer);
        let Some(actor) = run.holding().and_then(|it| Some(it.actors.first()?.0)) else {
            return Due::Review;
        };
        if self.resume_cause(actor, cause) {
            return Due::Converse(id);
        }
        self.end_run_as(id, ConversationChange::Lost(Cutoff::Removed));
        Due::Nothing
    }

    /// Returns the row whose turn it is now. If none's is, it sees to it that the run is looked at
    /// again in time, or ends the run.
    pub(crate) fn next_turn(&mut self, id: RunId) -> Option<RowTurn> {
        let row = self.row_in_turn(id)?;
        let (catalog, run) = (Arc::clone(&self.catalog), self.conversations.runs.get(&id)?);
        let (conversation, State::Holding(holding)) =
            (catalog.conversation_named(&run.name)?, &run.state)
        else {
            return None;
        };
        let actors = conversation.parts.iter().map(|part| {
            let member = run.cast.iter().find(|it| it.part == part.written)?;
            let actor = member.actor.pointee()?.actor;
            holding.actors.iter().any(|it| it.0 == actor).then_some(actor)
        });
        let definition = &conversation.definition;
        let turn = RowTurn {
            run: id,
            version: run.version,
            rule: conversation.rule,
            row,
            query: Arc::clone(&run.query),
            actors: actors.collect(),
            is_tested: holding.is_tested || run.progress.was_cut,
            is_needed: run.needs(&conversation.parts[conversation.rows[row].part]),
            resume_line: definition
                .resume_line(&definition.rows[row])
                .filter(|_| holding.owes_resume_line),
            is_repeat: run.progress.is_done(catalog.key_of_row(conversation, row)),
            catalog: Arc::clone(&catalog),
        };
        // A paused speaker's turn is taken up by the next review.
        let is_paused = turn.actors[turn.part()].is_some_and(|it| self.is_paused(it));
        self.spend(Work::Query, 1);
        (!is_paused).then_some(turn)
    }

    fn is_held_by_verb(&self, id: RunId) -> bool {
        let name = self.conversations.runs.get(&id).map(|run| &run.name);
        self.waits().iter().any(|it| Some(&it.rule) == name && self.run_of(it.actor) == Some(id))
    }

    /// Has the actor's conversation looked at again, once a verb no longer holds it.
    pub(in crate::engine) fn wake_conversation_of(&mut self, actor: ActorId, rule: &Name) {
        let Some(id) = self.run_of(actor) else { return };
        let run = self.conversations.runs.get_mut(&id).filter(|run| run.name == *rule);
        let holding = run.and_then(Run::holding);
        if let Some(&(clock, _)) = holding.and_then(|it| it.actors.first()) {
            self.set_timer(id, clock, Time::ZERO);
        }
    }

    fn row_in_turn(&mut self, id: RunId) -> Option<usize> {
        (!self.is_held_by_verb(id)).then_some(())?;
        let run = self.conversations.runs.get_mut(&id)?;
        let State::Holding(holding) = &run.state else { return None };
        let Some(conversation) = self.catalog.conversation_named(&run.name) else {
            self.end_run_as(id, ConversationChange::Lost(Cutoff::Removed));
            return None;
        };
        let row = run.progress.due_row(&self.catalog, conversation);
        let (Some(&(speaker, play)), clock) = (holding.lines.last(), holding.actors.first()?.0)
        else {
            if row.is_none() {
                self.end_run_as(id, ConversationChange::Completed);
            }
            return row;
        };
        // A row never cuts into its own `resume` line.
        let gap = conversation.definition.rows[row?]
            .gap
            .filter(|&gap| gap < Time::ZERO && !holding.is_tested)?;
        let playing = self.actors.get(&speaker)?.playing.iter().find(|it| it.play == play)?;
        let wait = playing.end?.due - self.time_of(speaker) + gap;
        if wait > Time::ZERO {
            self.set_timer(id, clock, wait);
            return None;
        }
        row
    }

    /// Returns the first term of a row's rule that fails.
    pub(crate) fn failing_term(
        &self,
        catalog: &Catalog,
        rule: usize,
        (query, gathered, computed): QueryInputs,
    ) -> Option<String> {
        let scope = self.scope(query, gathered, computed);
        let term = &catalog.rule(rule).terms[catalog.failing_row_term(rule, &scope)?];
        Some(term.to_string())
    }

    pub(crate) fn skip_row(&mut self, turn: &RowTurn) {
        if let Some(run) = self.run_at(turn) {
            run.progress.pass(&turn.catalog, turn.conversation(), turn.row);
            run.version += 1;
            run.holding().into_iter().for_each(|it| it.is_tested = false);
        }
    }

    /// Cuts the conversation off, since a part that it needs has no actor.
    pub(crate) fn stall(&mut self, turn: &RowTurn, actor: Name, obstacle: Obstacle) {
        if self.is_still_due(turn) {
            self.cut_off(turn.run, Cutoff::Cast(actor, obstacle));
        }
    }

    /// Starts the gap before a row that has passed its criteria. Returns whether there is one.
    pub(crate) fn start_gap(&mut self, turn: &RowTurn) -> bool {
        let Some(holding) = self.run_at(turn).and_then(Run::holding) else { return false };
        let gap = match turn.definition().gap {
            _ if holding.owes_resume_line => Time::ZERO,
            Some(gap) => gap,
            None if holding.is_opening => Time::ZERO,
            None => Conversation::GAP,
        };
        let Some(&(clock, _)) = holding.actors.first().filter(|_| gap > Time::ZERO) else {
            return false;
        };
        holding.is_tested = true;
        self.set_timer(turn.run, clock, gap);
        true
    }

    /// Returns the line that the turn says, or `None` if it draws from a group that gives none.
    pub(crate) fn draw_row(&mut self, turn: &RowTurn, actor: ActorId) -> Option<DrawnRule> {
        let (catalog, group) = (Arc::clone(&turn.catalog), turn.conversation().group);
        let own = LineAt { group, index: turn.resume_line.unwrap_or(turn.definition().line) };
        let mut used_up = self.has_payments().then(Vec::new);
        let drawn = match catalog.groups[group].inner_group(own.index) {
            None => Drawn { via: SmallVec::new(), spoken: own },
            Some(inner) => {
                let mut drawn = self.draw(&catalog, inner, (actor, &[]), &mut used_up)?;
                drawn.via.insert(0, own);
                drawn
            }
        };
        Some(DrawnRule {
            catalog,
            rule: turn.rule,
            drawn: [drawn].into(),
            actor,
            used_up: used_up.unwrap_or_default(),
        })
    }

    /// Says the turn's line, which is also added to `said`. Returns the effects, which the caller
    /// must run.
    pub(crate) fn say_row(
        &mut self,
        (turn, drawn_rule): (&RowTurn, &DrawnRule),
        localised_lines: PerResponse<LocalisedLine>,
        (query, gathered, computed): QueryInputs,
        said: &mut Vec<Arc<Response>>,
    ) -> Vec<Call> {
        let (actor, conversation) = (drawn_rule.actor, turn.conversation());
        let Some((priority, cause)) =
            self.run_at(turn).map(|run| (run.priority, run.cause.clone()))
        else {
            return Vec::new();
        };
        let scope = self.scope(query, gathered, computed);
        let (mut utterances, mut problems) =
            drawn_rule.compose(localised_lines, &query.concept, &scope);
        drawn_rule.address_follow_ups(&mut utterances, &scope, &mut problems);
        let calls = turn.has_effects().then(|| effects::calls(drawn_rule, &scope, &mut problems));
        let copies = copies(turn.writing_rule().into_iter().flat_map(Rule::writes), &scope);
        drop(scope);
        problems.into_iter().for_each(|problem| self.report(problem));
        let mut calls = calls.unwrap_or_default();
        calls.iter_mut().for_each(|call| call.cause = cause.clone());
        if let (Some(_), Some(response)) =
            (turn.resume_line, Arc::get_mut(&mut utterances[0].response))
        {
            // The words may be the named row's, but the `x_` cells must be this speaker's.
            response.extra = turn.line().extra.clone();
        }
        let is_owed = drawn_rule.is_once_only();
        utterances.iter_mut().for_each(|it| (it.cause, it.debt.is_owed) = (cause.clone(), is_owed));
        turn.writing_rule().into_iter().for_each(|rule| self.write_memory(rule, actor, &copies));
        self.assign_play_ids(&mut utterances);
        said.extend(utterances.iter().map(|it| Arc::clone(&it.response)));
        let substance = turn.catalog.substance_of_row(conversation, turn.row);
        let substance =
            substance.or((!calls.is_empty()).then_some(0)).filter(|_| turn.has_effects());
        let (key, play) =
            (turn.catalog.key_of_row(conversation, turn.row), utterances[0].response.play);
        let Some(Run { progress, state: State::Holding(holding), version, .. }) = self.run_at(turn)
        else {
            return calls;
        };
        substance.into_iter().for_each(|substance| progress.note_done(key, substance));
        if !turn.is_resuming() {
            progress.pass(&turn.catalog, conversation, turn.row);
            holding.unfinished.push((play, key.clone()));
        }
        holding.lines.push((actor, play));
        if holding.speakers[0] != Some(actor) {
            holding.speakers = [Some(actor), holding.speakers[0]];
        }
        (holding.is_tested, holding.is_opening, holding.owes_resume_line) =
            (turn.is_resuming(), false, false);
        (progress.has_spoken, *version) = (true, *version + 1);
        let clock = holding.actors[0].0;
        self.notify_cast(turn.run);
        // Nobody says two lines at once, so one who cuts in on itself ends its earlier line.
        self.end(actor, Ending::Skipped, |_| true);
        self.actors.get_mut(&actor).into_iter().for_each(|it| it.priority = priority);
        self.speak(actor, utterances, query.sender.as_ref());
        self.spend(Work::Firing, 1);
        let next = conversation.definition.rows.get(turn.row + 1).and_then(|row| row.gap);
        if next.is_some_and(|gap| gap < Time::ZERO) && self.is_playing(actor) {
            self.set_timer(turn.run, clock, Time::ZERO);
        }
        calls
    }

    /// Whether the response is one of the lines of the conversation that the actor is busy with.
    pub(in crate::engine) fn is_line_of_run(&self, actor: ActorId, play: PlayId) -> bool {
        let state = self
            .run_of(actor)
            .and_then(|run| self.conversations.runs.get(&run))
            .map(|it| &it.state);
        matches!(state, Some(State::Holding(holding)) if holding.lines.contains(&(actor, play)))
    }

    /// Moves a conversation on, or cuts it off, as one of its lines ends.
    pub(in crate::engine) fn on_line_ended(
        &mut self,
        actor: ActorId,
        play: PlayId,
        ending: Ending,
    ) {
        let Some(id) = self.run_of(actor).filter(|_| self.is_line_of_run(actor, play)) else {
            return;
        };
        if ending == Ending::Interrupted {
            return self.cut_off(id, Cutoff::Game);
        }
        let Some(Run { progress, state: State::Holding(holding), .. }) =
            self.conversations.runs.get_mut(&id)
        else {
            return;
        };
        holding.lines.retain(|it| it.1 != play);
        let was_row = holding.unfinished.iter().any(|it| it.0 == play);
        let is_over = |row: &&(PlayId, Name)| holding.lines.iter().all(|it| it.1 != row.0);
        let over = holding.unfinished.iter().take_while(is_over).count();
        holding.unfinished.drain(..over);
        // A line that takes no time ends before its effects have run, and one of them may wait.
        if holding.lines.is_empty() && progress.due.is_none() && !self.catalog.has_waiting_verbs() {
            return self.end_run_as(id, ConversationChange::Completed);
        }
        let (clock, was_resume_line) = (holding.actors[0].0, !was_row && holding.is_tested);
        self.set_timer(id, clock, if was_resume_line { Conversation::GAP } else { Time::ZERO });
    }
}
