//! Resumes suspended plans once their actor is in play.

use std::sync::Arc;

use super::{Plans, Unclaimed, follow_ups_of};
use crate::database::{self, Extra, ResponseKind, Target};
use crate::engine::admission::Waiting;
use crate::engine::follow_ups::FollowUpContext;
use crate::engine::saves::format::{self, FollowUp, Line};
use crate::engine::speech::Utterance;
use crate::engine::timeline::{NEVER_PAUSED, Timer};
use crate::engine::{DrawnRule, Engine, PerResponse};
use crate::{ActorId, Ending, Event, LocalisedLine, Name, PlayId, RemoteLine, Response, Time};

impl Engine {
    /// Schedules a look at all suspended plans for the next step of the clock. By then, a scene
    /// that is being built is complete.
    pub(in crate::engine) fn resume_soon(&mut self) {
        let has_any = !self.plan_store.held.is_empty() || !self.plan_store.unclaimed.is_empty();
        if has_any && !std::mem::replace(&mut self.plan_store.is_resume_due, true) {
            self.timeline.schedule(NEVER_PAUSED, Time::ZERO, Timer::Resume);
        }
    }

    pub(in crate::engine) fn resume_all_plans(&mut self) {
        self.plan_store.is_resume_due = false;
        for unclaimed in std::mem::take(&mut self.plan_store.unclaimed) {
            match self.claimant(&unclaimed).and_then(|id| Some((id, self.actors.get_mut(&id)?))) {
                Some((id, actor)) => {
                    actor.suspended.append(unclaimed.plans);
                    self.plan_store.held.insert(id);
                }
                None => self.plan_store.unclaimed.push(unclaimed),
            }
        }
        std::mem::take(&mut self.plan_store.held).into_iter().for_each(|id| self.resume_plans(id));
    }

    fn claimant(&self, Unclaimed { name, place, after, .. }: &Unclaimed) -> Option<ActorId> {
        let is_later =
            |id: &&ActorId| self.actors.get(id).is_some_and(|it| it.arrival > Some(*after));
        let mut namesakes = self.actors_named(name).iter().filter(is_later);
        namesakes.clone().nth(*place).or_else(|| namesakes.next_back()).copied()
    }

    /// Whether the sheets that a saved line needs are loaded. If a patch has removed its rule, it
    /// is enough that its follow-ups can be answered, and the line ends unheard.
    fn has_sheets_of(&self, line: &Line) -> bool {
        self.catalog.place_of(&line.rule.0).is_some()
            || (!self.databases.is_empty()
                && line.follow_ups.iter().all(|it| self.is_known(&it.concept.0)))
    }

    fn can_send(&self, follow_up: &FollowUp) -> bool {
        let is_awaited =
            |name: &Name| follow_up.debt.is_late && follow_up.debt.had_target && self.is_away(name);
        self.is_known(&follow_up.concept.0)
            && !matches!(&follow_up.target, format::Target::Actor(name) if is_awaited(&name.0.0))
    }

    /// Takes up those of an actor's plans that have all that they need, if it is in play.
    pub(in crate::engine) fn resume_plans(&mut self, id: ActorId) {
        let Some(actor) =
            self.actors.get_mut(&id).filter(|it| it.is_in_play() && !it.suspended.is_empty())
        else {
            return;
        };
        let mut plans: Plans = std::mem::take(&mut actor.suspended);
        if plans.lines.iter().flatten().all(|line| self.has_sheets_of(line)) {
            let is_free = !self.is_playing(id);
            for batch in std::mem::take(&mut plans.lines) {
                match is_free {
                    true => self.resume_lines(id, batch),
                    false => batch.into_iter().for_each(|line| {
                        plans
                            .follow_ups
                            .extend(follow_ups_of(line, || self.timeline.next_serial()));
                    }),
                }
            }
        }
        for saved in Vec::from_iter(plans.follow_ups.extract_if(.., |it| self.can_send(it))) {
            let order = saved.order.0;
            let (follow_up, context) = self.loaded_follow_up(saved);
            self.schedule_follow_up(id, follow_up, order, context);
        }
        if let Some(saved) = plans.waiting.take_if(|it| self.is_known(&it.query.concept.0)) {
            let (query, until) = (self.loaded_query(saved.query), self.time_of(id) + saved.left.0);
            let (priority, serial) = (saved.priority.0, saved.order.0);
            self.waiting.entry(id).or_insert(Waiting {
                query,
                priority,
                until,
                serial,
                cause: None,
            });
            self.wake_waiting();
        }
        if let Some(actor) = self.actors.get_mut(&id).filter(|_| !plans.is_empty()) {
            actor.suspended = plans;
            self.plan_store.held.insert(id);
        }
    }

    fn loaded_follow_up(&self, saved: FollowUp) -> (database::FollowUp, FollowUpContext) {
        let answered = saved.answered.map(|who| self.loaded_sender(who));
        let target = match saved.target {
            format::Target::Speaker => Target::Speaker,
            format::Target::Any => Target::Any,
            format::Target::All => Target::All,
            format::Target::Actor(_)
                if answered.as_ref().is_some_and(|it| it.actor != ActorId::NOBODY) =>
            {
                Target::Sender
            }
            format::Target::Actor(name) => Target::Actor(name.0.0),
        };
        let facts = saved.facts.into_iter().map(|(name, value)| (name.0, value.0)).collect();
        let follow_up = database::FollowUp {
            target,
            concept: saved.concept.0,
            delay: saved.due_in.0,
            facts,
            copies: Vec::new(),
        };
        (
            follow_up,
            FollowUpContext {
                answered,
                priority: saved.priority.unwrap_or_default().0,
                debt: saved.debt,
                cause: None,
            },
        )
    }

    /// Restarts a batch of saved lines. The actor is busy at once, and the host hears of the lines
    /// as the clock next advances.
    fn resume_lines(&mut self, id: ActorId, batch: Vec<Line>) {
        let priority = batch.first().map(|line| line.priority.0).unwrap_or_default();
        let (mut utterances, mut answered) = (PerResponse::new(), None);
        for line in batch {
            let (follow_ups, contexts): (Vec<_>, Vec<_>) =
                line.follow_ups.into_iter().map(|it| self.loaded_follow_up(it)).unzip();
            answered = answered.or(contexts.iter().find_map(|context| context.answered.clone()));
            let response = Response {
                listener: None,
                paced: None,
                speaker: None,
                line: None,
                edition: 0,
                play: PlayId::UNSTARTED,
                actor: id,
                channel: self.catalog.channel(&line.concept.0).cloned(),
                is_of_conversation: false,
                concept: line.concept.0,
                rule: line.rule.0,
                id: line.id.0,
                via: line.via.into_iter().map(|key| key.0).collect(),
                part: line.part.0 as usize,
                facts: line.facts.into_iter().map(|(name, value)| (name.0, value.0)).collect(),
                kind: ResponseKind::Say,
                text: String::new(),
                bbcode: String::new(),
                duration: line.left.map(|left| left.0),
                audio: String::new(),
                take: None,
                extra: Extra::default(),
                resumed_at: Some(line.played.0),
            };
            utterances.push(Utterance {
                response: Arc::new(response),
                follow_ups: follow_ups.into_iter().map(Arc::new).collect(),
                cause: None,
                clock: id,
                debt: contexts.first().map(|context| context.debt).unwrap_or_default(),
                order: line.order.map(|order| order.0),
            });
        }
        self.assign_play_ids(&mut utterances);
        if self.is_playing(id) {
            return self.speak_next(id, utterances);
        }
        self.actors.get_mut(&id).into_iter().for_each(|actor| actor.priority = priority);
        self.speak(id, utterances, answered.as_ref());
    }

    /// Finds a resumed line in the loaded sheets. If they no longer have it, the line plays out
    /// unheard, or ends at once if only the game could have ended it.
    pub(crate) fn find_resumed(
        &mut self,
        id: ActorId,
        play: PlayId,
    ) -> Option<(DrawnRule, RemoteLine)> {
        let playing = self.actors.get(&id)?.playing.iter().find(|it| it.play == play)?;
        let Response { concept, rule, via, id: key, part, facts, duration, .. } =
            Response::clone(&playing.response);
        let line =
            RemoteLine { concept, rule, via, id: key, part, facts: facts.into_iter().collect() };
        let found = self.find_saved(id, &line);
        if found.is_none() && duration.is_none() {
            self.end(id, Ending::Completed, |it| it.play == play);
        }
        Some((found?, line))
    }

    pub(crate) fn announce(
        &mut self,
        play: PlayId,
        (drawn_rule, line): &(DrawnRule, RemoteLine),
        localised_lines: PerResponse<LocalisedLine>,
    ) -> Option<()> {
        let (mut utterances, _) = drawn_rule.compose(localised_lines, &line.concept, &line.facts);
        let said = Arc::unwrap_or_clone(utterances.pop()?.response);
        let playing = self
            .actors
            .get_mut(&drawn_rule.actor)?
            .playing
            .iter_mut()
            .find(|it| it.play == play)?;
        let Response { part, duration, resumed_at, .. } = *playing.response;
        playing.response = Arc::new(Response { play, part, duration, resumed_at, ..said });
        playing.announcement = None;
        self.events.push(Event::Started(Arc::clone(&playing.response)));
        Some(())
    }
}
