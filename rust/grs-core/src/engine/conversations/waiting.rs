//! Conversations that wait for their cast: to go on after being cut off, or to start.

use std::sync::Arc;

use super::{Holding, Member, Requirements, Run, RunId, State};
use crate::database::conversation::Part;
use crate::engine::timeline::{NEVER_PAUSED, Timer};
use crate::engine::{Cause, Due, Engine};
use crate::layer::InterruptPolicy;
use crate::{ActorId, Catalog, ConversationChange, Cutoff, Event, Name, Obstacle, Query, Time};

/// How long the cast must have been together and free before a conversation goes on.
const SETTLING: Time = Time::from_millis(2000);

/// A conversation that the effect `converse` could not start, since one of its cast was speaking
/// or was out of reach.
#[derive(Clone)]
pub(crate) struct Postponed {
    pub name: Name,
    /// The actor whose effect it was, as a name that points to it.
    pub speaker: Option<Name>,
    pub query: Query,
    pub until: Time,
    pub cause: Option<Cause>,
}

/// The actors of one run, for the runtime to check that they are together.
pub(crate) struct Muster {
    pub run: RunId,
    pub catalog: Arc<Catalog>,
    /// The index of the conversation's rule.
    pub rule: usize,
    pub query: Arc<Query>,
    pub is_holding: bool,
    /// The actors who may be the lead.
    pub leads: Vec<ActorId>,
    /// Each part's index, whether it is required, and the actors who may be its member.
    pub members: Vec<(usize, bool, Vec<ActorId>)>,
    pub requirements: Requirements,
}

impl Engine {
    /// Schedules a look at the waiting conversations for the next step of the clock.
    #[inline]
    pub(in crate::engine) fn review_soon(&mut self) {
        if self.has_conversations()
            && !std::mem::replace(&mut self.conversations.is_review_due, true)
        {
            self.timeline.schedule(NEVER_PAUSED, Time::ZERO, Timer::Review);
        }
    }

    pub(in crate::engine) fn run_review_timer(&mut self) -> Due {
        self.conversations.is_review_due = false;
        Due::Review
    }

    pub(crate) fn is_waiting(&self, id: RunId) -> bool {
        self.conversations.runs.get(&id).is_some_and(|run| matches!(run.state, State::Waiting(_)))
    }

    /// Returns the actor who was asked if it still has the floor, or else another who has.
    pub(crate) fn lead_of(&self, id: RunId) -> Option<ActorId> {
        let Run { lead, state: State::Holding(holding), .. } = self.conversations.runs.get(&id)?
        else {
            return None;
        };
        let leads = self.actors_meant(lead);
        holding
            .actors
            .iter()
            .find(|it| leads.contains(&it.0))
            .or(holding.actors.first())
            .map(|it| it.0)
    }

    pub(crate) fn runs(&self) -> Vec<RunId> {
        self.conversations.runs.keys().copied().collect()
    }

    /// Returns the actors who may be this member now. An actor that is not remembered has only its
    /// name, so its named part passes to a namesake once it has gone, as after a change of scene.
    fn actors_for(&self, member: &Member, part: &Part) -> Vec<ActorId> {
        let has_id = member.actor.pointee().is_some_and(|it| it.memory_id.is_some());
        match (self.actors_meant(&member.actor), part) {
            (found, Part::Actor(name)) if found.is_empty() && !has_id => {
                self.actors_named(name).to_vec()
            }
            (found, _) => found,
        }
    }

    /// Returns the actor who had this part earlier in the run, if any had.
    pub(crate) fn former_actors(
        &self,
        id: RunId,
        part: &Part,
        written: &Name,
    ) -> Option<Vec<ActorId>> {
        let member =
            self.conversations.runs.get(&id)?.cast.iter().find(|it| it.part == *written)?;
        Some(self.actors_for(member, part))
    }

    pub(crate) fn requirements_of(&self, id: RunId) -> Option<Requirements> {
        let run = self.conversations.runs.get(&id)?;
        let channel = self.catalog.channel(&run.query.concept).cloned();
        Some(Requirements {
            priority: run.priority,
            policy: InterruptPolicy::Usual,
            channel,
            run: Some(id),
        })
    }

    /// Lists a run's actors. Returns `None` if there is nothing to check, and ends a run whose
    /// conversation is gone.
    pub(crate) fn muster(&mut self, id: RunId) -> Option<Muster> {
        let (catalog, run) = (Arc::clone(&self.catalog), self.conversations.runs.get(&id)?);
        let Some(conversation) = catalog.conversation_named(&run.name) else {
            match run.is_announced {
                true => self.end_run_as(id, ConversationChange::Lost(Cutoff::Removed)),
                false => self.note_muster(id, None),
            }
            return None;
        };
        let holding = if let State::Holding(holding) = &run.state { Some(holding) } else { None };
        let members = conversation.parts.iter().enumerate().filter_map(|(place, part)| {
            let member = run.cast.iter().find(|it| it.part == part.written);
            let actors = match (member, holding) {
                (Some(member), None) => self.actors_for(member, &part.part),
                (Some(member), Some(holding)) => {
                    let actor = member.actor.pointee()?.actor;
                    vec![holding.actors.iter().find(|it| it.0 == actor)?.0]
                }
                // An edit has added the part since the run began.
                (None, None) if run.needs(part) => self.actors_named(part.part.actor()?).to_vec(),
                (None, _) => return None,
            };
            Some((place, run.needs(part), actors))
        });
        Some(Muster {
            run: id,
            rule: conversation.rule,
            query: Arc::clone(&run.query),
            is_holding: holding.is_some(),
            leads: self.actors_meant(&run.lead),
            members: members.collect(),
            requirements: self.requirements_of(id)?,
            catalog: Arc::clone(&catalog),
        })
    }

    /// Checks all but reach for a run that holds the floor. Returns whether reach matters now.
    pub(crate) fn review_holders(&mut self, muster: &Muster) -> bool {
        let actors = Vec::from_iter(muster.members.iter().flat_map(|it| &it.2).copied());
        // A whole cast that is paused stands still with its game, and one in transit will be back.
        if actors.iter().all(|&it| self.is_paused(it))
            || actors.iter().any(|&it| self.is_in_transit(it))
        {
            return false;
        }
        for actor in actors {
            let lost =
                muster.requirements.channel.clone().filter(|it| !self.has_channel(actor, it));
            if let Some(obstacle) =
                lost.map(Obstacle::OffChannel).or(self.is_paused(actor).then_some(Obstacle::Paused))
            {
                self.leave_conversation(actor, obstacle);
            }
        }
        if let Some(Run { timer: None, state: State::Holding(holding), .. }) =
            self.conversations.runs.get(&muster.run)
            && holding.lines.is_empty()
        {
            self.set_timer(muster.run, holding.actors[0].0, Time::ZERO);
        }
        muster.requirements.channel.is_none()
    }

    /// Stops a waiting run's patience for as long as its whole cast is paused. Returns whether it is.
    pub(crate) fn hold_if_paused(&mut self, muster: &Muster) -> bool {
        let mut actors = muster.members.iter().flat_map(|it| &it.2).peekable();
        let is_paused = actors.peek().is_some() && actors.all(|&it| self.is_paused(it));
        if let Some(Run { state: State::Waiting(waiting), timer, .. }) =
            self.conversations.runs.get_mut(&muster.run).filter(|_| is_paused)
        {
            let waited = waiting.since.take().map_or(Time::ZERO, |it| self.timeline.now() - it);
            (waiting.patience, waiting.free_since) = (waiting.patience - waited, None);
            self.timeline.cancel(timer.take());
        }
        is_paused
    }

    /// Takes note of a waiting run's cast, which is `None` unless they are together. The run then
    /// goes on, gives up or waits some more.
    pub(crate) fn note_muster(&mut self, id: RunId, cast: Option<Vec<(usize, ActorId)>>) {
        let (now, has_sheets) = (self.now(), !self.databases.is_empty());
        let requirements = self.requirements_of(id);
        let is_free = |&(_, actor): &(usize, ActorId)| {
            !self.is_busy(actor)
                && requirements.as_ref().is_some_and(|it| self.obstacle(actor, it).is_none())
        };
        let cast = cast.filter(|cast| !cast.is_empty() && cast.iter().all(is_free));
        let Some(Run { state: State::Waiting(waiting), timer, .. }) =
            self.conversations.runs.get_mut(&id).filter(|_| has_sheets)
        else {
            return;
        };
        waiting.free_since = cast.as_ref().map(|_| waiting.free_since.unwrap_or(now));
        let (goes_on, gives_up) = (
            waiting.free_since.map(|it| it + SETTLING),
            *waiting.since.get_or_insert(now) + waiting.patience,
        );
        let next = goes_on.map_or(gives_up, |it| it.min(gives_up));
        match cast {
            _ if next > now => {
                if timer.is_none_or(|it| self.timeline.due(it) != next) {
                    self.set_timer(id, NEVER_PAUSED, next - now);
                }
            }
            Some(cast) if goes_on == Some(next) => self.resume_run(id, cast),
            _ => self.end_run_as(id, ConversationChange::Lost(Cutoff::OutOfPatience)),
        }
    }

    fn resume_run(&mut self, id: RunId, cast: Vec<(usize, ActorId)>) {
        let (catalog, Some(run)) =
            (Arc::clone(&self.catalog), self.conversations.runs.get_mut(&id))
        else {
            return;
        };
        let Some(conversation) = catalog.conversation_named(&run.name) else { return };
        let owes_resume_line = run.progress.has_spoken;
        run.state =
            State::Holding(Holding { is_opening: true, owes_resume_line, ..Holding::default() });
        let (name, was_announced) =
            (run.name.clone(), std::mem::replace(&mut run.is_announced, true));
        cast.iter().for_each(|&(part, actor)| self.give_floor(id, conversation, part, actor));
        let changes = (!was_announced).then_some(ConversationChange::Started).into_iter();
        self.events.extend(
            changes
                .chain([ConversationChange::Resumed])
                .map(|it| Event::Conversation(name.clone(), it)),
        );
        self.set_timer(id, cast[0].1, Time::ZERO);
    }

    /// Returns a waiting conversation that keeps the actor out of one with these requirements.
    pub(super) fn reservation(&self, actor: ActorId, requirements: &Requirements) -> Option<&Name> {
        let name = self.actor_name(actor)?;
        let outranks = |(id, run): &(&RunId, &Run)| {
            matches!(run.state, State::Waiting(_))
                // Of two runs that wait for one actor, the earlier goes on first.
                && (run.priority > requirements.priority
                    || (run.priority == requirements.priority && requirements.run.is_none_or(|own| **id < own)))
        };
        let is_in = |run: &&Run| {
            let mut namesakes = run.cast.iter().filter(|it| it.actor == *name);
            namesakes.any(|member| {
                let part = self.part_of(run, member);
                part.is_some_and(|it| self.actors_for(member, &it.part).contains(&actor))
            })
        };
        self.conversations
            .runs
            .iter()
            .filter(outranks)
            .map(|it| it.1)
            .find(is_in)
            .map(|run| &run.name)
    }

    /// Gives the postponed conversations another try, since their casts may have moved.
    pub(crate) fn retry_postponed(&mut self) {
        if !self.conversations.postponed.is_empty() {
            self.review_soon();
        }
    }

    pub(crate) fn postpone(&mut self, postponed: Postponed) {
        self.conversations.postponed.retain(|it| it.name != postponed.name);
        self.conversations.postponed.push(postponed);
    }

    /// Returns the names of the postponed conversations that are worth a try now.
    pub(crate) fn postponed_names(&mut self) -> Vec<Name> {
        let (now, has_scene) = (self.now(), !self.databases.is_empty() && !self.present.is_empty());
        self.conversations.postponed.retain(|it| it.until >= now);
        self.conversations
            .postponed
            .iter()
            .filter(|_| has_scene)
            .map(|it| it.name.clone())
            .collect()
    }

    /// Takes a postponed conversation out, and charges the work from here on to its cause.
    pub(crate) fn take_postponed(&mut self, name: &Name) -> Option<Postponed> {
        let postponed =
            self.conversations.postponed.extract_if(.., |it| it.name == *name).next()?;
        self.resume_cause(ActorId::NOBODY, postponed.cause.clone().map(Cause::of_timer))
            .then_some(postponed)
    }
}
