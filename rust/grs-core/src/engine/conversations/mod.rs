//! Conversations that are under way.
//!
//! A run is either holding the floor or waiting to go on. It knows its sheet by names and line keys
//! alone, so it outlasts a save, a change of scene and an edit of the sheet.

mod casts;
mod leaving;
mod progress;
mod saving;
mod turns;
mod waiting;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use casts::{Audition, Cast, Casts, Requirements};
pub(super) use progress::Progress;
use smallvec::SmallVec;
pub(crate) use turns::RowTurn;
pub(crate) use waiting::{Muster, Postponed};

use super::timeline::{Timer, TimerKey};
use super::{Cause, Engine, Work};
use crate::catalog::{LinkedConversation, LinkedPart};
use crate::database::Priority;
use crate::database::conversation::Interrupt;
use crate::{ActorId, ConversationChange, Cutoff, Ending, Event, Name, PlayId, Query, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RunId(u64);

#[derive(Clone, Default)]
pub(super) struct Conversations {
    /// The runs in the order in which they began.
    runs: BTreeMap<RunId, Run>,
    postponed: Vec<Postponed>,
    is_review_due: bool,
}

/// One holding of a conversation, from its first line to its end.
#[derive(Clone)]
struct Run {
    name: Name,
    /// The query that started the run. Every line sees its facts.
    query: Arc<Query>,
    priority: Priority,
    /// The actor who was asked, from whom reach is measured.
    lead: Name,
    cast: Vec<Member>,
    progress: Progress,
    state: State,
    timer: Option<TimerKey>,
    /// This goes up whenever the run moves on, so that a turn which the game's code has overtaken
    /// is dropped.
    version: u64,
    /// Whether the game has been told that the run started. One from a save is told of as it
    /// resumes.
    is_announced: bool,
    cause: Option<Cause>,
}

#[derive(Clone)]
struct Member {
    /// The part as the sheet writes it.
    part: Name,
    /// The actor's name, which points to that one actor.
    actor: Name,
}

#[derive(Clone)]
enum State {
    Holding(Holding),
    Waiting(Waiting),
}

#[derive(Clone, Default)]
struct Holding {
    /// The actors who are busy with the run, each with whether the run needs it.
    actors: SmallVec<[(ActorId, bool); 4]>,
    /// The run's lines that are playing. A line that cuts in overlaps the one before it.
    lines: SmallVec<[(ActorId, PlayId); 2]>,
    /// The rows that have started, each with its line's key, from the earliest that is still playing.
    unfinished: Vec<(PlayId, Name)>,
    /// The last two actors who have had lines, the latest first.
    speakers: [Option<ActorId>; 2],
    /// Whether the due row has passed its criteria, and only its gap is left.
    is_tested: bool,
    /// Whether nothing has been said since the run started or resumed.
    is_opening: bool,
    owes_resume_line: bool,
}

#[derive(Clone)]
struct Waiting {
    patience: Time,
    /// When the patience began to run. It is `None` while no sheets are loaded, or the cast is paused.
    since: Option<Time>,
    free_since: Option<Time>,
}

/// An actor's hold on the floor, which lasts through the gaps of its conversation.
#[derive(Clone, Copy)]
pub(super) struct Floor {
    pub run: RunId,
    pub priority: Priority,
}

impl Run {
    /// Whether the run cannot go on without this part.
    fn needs(&self, part: &LinkedPart) -> bool {
        part.is_required && !self.progress.is_excused(&part.written)
    }

    fn holding(&mut self) -> Option<&mut Holding> {
        if let State::Holding(holding) = &mut self.state { Some(holding) } else { None }
    }
}

impl Engine {
    /// Whether any conversation is being held or is waiting.
    pub fn has_conversations(&self) -> bool {
        !self.conversations.runs.is_empty() || !self.conversations.postponed.is_empty()
    }

    /// Starts a run, and gives its cast the floor. The runtime must then take its first turn.
    pub(crate) fn begin_conversation(
        &mut self,
        conversation: &LinkedConversation,
        (query, lead): (Query, ActorId),
        cast: &Cast,
    ) -> RunId {
        let (name, timing) =
            (conversation.definition.name.clone(), self.catalog.timing(&query.concept));
        if !timing.cooldown.is_zero() {
            self.concepts_started.insert(query.concept.clone(), self.now());
        }
        let (id, cause) =
            (RunId(self.timeline.next_serial()), self.count_firing(lead, &name, false));
        let run = Run {
            name: name.clone(),
            priority: query.priority(timing),
            query: Arc::new(query),
            lead: self.pointer_to(lead),
            cast: Vec::new(),
            progress: Progress::at(self.catalog.key_of_row(conversation, 0)),
            state: State::Holding(Holding { is_opening: true, ..Holding::default() }),
            timer: None,
            version: 0,
            is_announced: true,
            cause: Some(cause),
        };
        self.conversations.runs.insert(id, run);
        for (part, actor) in cast.members() {
            self.give_floor(id, conversation, part, actor);
        }
        self.events.push(Event::Conversation(name, ConversationChange::Started));
        id
    }

    /// Gives an actor a part, and interrupts whatever stands in its way.
    pub(crate) fn give_floor(
        &mut self,
        id: RunId,
        conversation: &LinkedConversation,
        part: usize,
        actor: ActorId,
    ) {
        let Some(run) = self.conversations.runs.get(&id) else { return };
        let (priority, channel) = (run.priority, self.catalog.channel(&run.query.concept).cloned());
        self.clear_the_way(actor, channel.as_ref(), Some(id));
        let part = &conversation.parts[part];
        let member = Member { part: part.written.clone(), actor: self.pointer_to(actor) };
        let (Some(run), Some(holder)) =
            (self.conversations.runs.get_mut(&id), self.actors.get_mut(&actor))
        else {
            return;
        };
        run.cast.retain(|it| it.part != member.part);
        run.cast.push(member);
        let is_needed = run.needs(part);
        run.holding().into_iter().for_each(|it| it.actors.push((actor, is_needed)));
        holder.floor = Some(Floor { run: id, priority });
        self.cast_by_group.add(&holder.profile.talk_group, actor);
        channel.into_iter().for_each(|channel| self.go_on_air(actor, channel));
        self.notify_cast(id);
    }

    fn release_floor(&mut self, id: ActorId) {
        if let Some(actor) = self.actors.get_mut(&id) {
            actor.floor = None;
            self.cast_by_group.remove(&actor.profile.talk_group, id);
        }
        self.notify_company_changed(id);
        self.wake_waiting();
    }

    /// Frees the cast of a run, and interrupts its lines.
    fn release_cast(&mut self, holding: Holding) {
        holding.actors.iter().for_each(|&(actor, _)| self.release_floor(actor));
        for (actor, play) in holding.lines {
            self.end(actor, Ending::Interrupted, |playing| playing.play == play);
        }
    }

    /// Returns a member's part, unless an edit has taken it out of the sheet.
    fn part_of(&self, run: &Run, member: &Member) -> Option<&LinkedPart> {
        self.catalog
            .conversation_named(&run.name)?
            .parts
            .iter()
            .find(|it| it.written == member.part)
    }

    pub(super) fn run_of(&self, actor: ActorId) -> Option<RunId> {
        Some(self.actors.get(&actor)?.floor?.run)
    }

    /// Returns the name and the concept of the conversation that the actor is busy with.
    pub(super) fn conversation_of(&self, actor: ActorId) -> Option<(&Name, &Name)> {
        self.conversations.runs.get(&self.run_of(actor)?).map(|run| (&run.name, &run.query.concept))
    }

    pub fn is_in_conversation(&self, actor: ActorId) -> bool {
        !self.conversations.runs.is_empty() && self.run_of(actor).is_some()
    }

    /// Returns whom the actor faces in its conversation: the speaker, or for the speaker itself the
    /// one who spoke before. Those who talk on a channel are not face to face.
    pub fn partner_in_conversation(&self, actor: ActorId) -> Option<ActorId> {
        let run = self.conversations.runs.get(&self.run_of(actor)?)?;
        let State::Holding(holding) = &run.state else { return None };
        let mut cast = holding.actors.iter().map(|it| it.0).filter(|&it| it != actor);
        let mut speakers = holding.speakers.into_iter().flatten();
        let partner = speakers.find(|&speaker| cast.clone().any(|it| it == speaker));
        partner
            .or_else(|| cast.next())
            .filter(|_| self.catalog.channel(&run.query.concept).is_none())
    }

    /// Tells the layers that the members of a run may have another to face.
    fn notify_cast(&mut self, id: RunId) {
        let holding = self.conversations.runs.get_mut(&id).and_then(Run::holding);
        for (actor, _) in holding.map(|it| it.actors.clone()).unwrap_or_default() {
            self.notify_company_changed(actor);
        }
    }

    pub(super) fn timer_of_run(&self, actor: ActorId) -> Option<TimerKey> {
        self.conversations.runs.get(&self.run_of(actor)?)?.timer
    }

    fn set_timer(&mut self, id: RunId, owner: ActorId, wait: Time) {
        if let Some(run) = self.conversations.runs.get_mut(&id) {
            self.timeline.cancel(run.timer.take());
            run.timer = Some(self.timeline.schedule(owner, wait, Timer::Conversation(id)));
        }
    }

    /// Cuts a conversation off. What follows is up to its `interrupt` cell.
    pub(crate) fn cut_off(&mut self, id: RunId, why: Cutoff) {
        let Some(run) = self.conversations.runs.get_mut(&id) else { return };
        let State::Holding(holding) = &run.state else { return };
        run.progress.take_back(holding);
        let conversation = self.catalog.conversation_named(&run.name);
        let conversation = conversation.filter(|it| it.definition.interrupt != Interrupt::Drop);
        let Some(conversation) = conversation.filter(|_| run.progress.due.is_some()) else {
            let is_over = run.progress.due.is_none();
            return self.end_run_as(
                id,
                if is_over { ConversationChange::Completed } else { ConversationChange::Lost(why) },
            );
        };
        if conversation.definition.interrupt == Interrupt::Restart {
            run.progress.restart(self.catalog.key_of_row(conversation, 0));
        }
        let (patience, since) = (conversation.definition.patience, Some(self.timeline.now()));
        let state = std::mem::replace(
            &mut run.state,
            State::Waiting(Waiting { patience, since, free_since: None }),
        );
        let (name, timer) = (run.name.clone(), run.timer.take());
        run.version += 1;
        self.timeline.cancel(timer);
        if let State::Holding(holding) = state {
            self.release_cast(holding);
        }
        self.events.push(Event::Conversation(name, ConversationChange::Paused(why)));
        self.review_soon();
    }

    /// Takes a run out, and frees its cast. The game is told nothing of the run itself.
    fn remove_run(&mut self, id: RunId) -> Option<Run> {
        let mut run = self.conversations.runs.remove(&id)?;
        self.timeline.cancel(run.timer.take());
        if let Some(holding) = run.holding().map(std::mem::take) {
            self.release_cast(holding);
        }
        self.review_soon();
        Some(run)
    }

    fn end_run_as(&mut self, id: RunId, change: ConversationChange) {
        let Some(run) = self.remove_run(id) else { return };
        // A reward on the last line must not come twice, though that line is cut off.
        let has_paid = self
            .catalog
            .conversation_named(&run.name)
            .is_some_and(|it| run.progress.is_done(self.catalog.key_of_row(it, it.rows.len() - 1)));
        if (change == ConversationChange::Completed || has_paid)
            && let Some(place) = self.catalog.place_of(&run.name)
        {
            let (catalog, lead) =
                (Arc::clone(&self.catalog), self.actors_meant(&run.lead).first().copied());
            self.write_memory(
                catalog.rule(place),
                lead.unwrap_or(ActorId::NOBODY),
                &Default::default(),
            );
        }
        self.spend(Work::Timer, 1);
        self.events.extend(run.is_announced.then_some(Event::Conversation(run.name, change)));
    }

    /// Ends the conversation, whether it is being held or is waiting.
    pub fn stop_conversation(&mut self, name: &Name) {
        self.check_conversation(name);
        self.stop_conversations(|it| it == name);
    }

    pub(super) fn stop_conversations(&mut self, which: impl Fn(&Name) -> bool) {
        self.conversations.postponed.retain(|it| !which(&it.name));
        let runs = self.conversations.runs.iter().filter(|(_, run)| which(&run.name));
        for id in Vec::from_iter(runs.map(|(&id, _)| id)) {
            self.end_run_as(id, ConversationChange::Lost(Cutoff::Game));
        }
    }

    /// Warns of a conversation that no loaded sheet has.
    pub(crate) fn check_conversation(&mut self, name: &Name) {
        if self.catalog.conversation_named(name).is_none() {
            let known = self.catalog.conversations().map(|it| it.name.as_str());
            let nearest = crate::nearest(name.as_str(), known).map(str::to_owned);
            self.report(crate::Problem::UnknownConversation { name: name.clone(), nearest });
        }
    }
}
