//! Responses in progress: starting, ending and interrupting them.

use std::sync::Arc;

use smallvec::SmallVec;

use super::timeline::{Timer, TimerKey};
use super::{Cause, Engine, PerResponse};
use crate::database::{FollowUp, Priority, Target};
use crate::query::{Debt, Sender};
use crate::{ActorId, Ending, Event, PlayId, Response, Time};

const MOST_WAITING: usize = 8;

type FollowUps = SmallVec<[Arc<FollowUp>; 1]>;

/// A response that is about to start.
#[derive(Clone)]
pub(super) struct Utterance {
    pub response: Arc<Response>,
    pub follow_ups: FollowUps,
    /// The run of the response's rule, which its follow-ups are charged to.
    pub cause: Option<Cause>,
    /// The actor whose pause stops this response.
    pub clock: ActorId,
    /// The debt that the response's follow-ups inherit.
    pub debt: Debt,
    /// For a response from a save, this orders it among the lines that end at the same moment.
    pub order: Option<u64>,
}

#[derive(Clone)]
pub(super) struct Playing {
    pub play: PlayId,
    pub end: Option<TimerKey>,
    pub response: Arc<Response>,
    /// For a response from a save, this timer tells the host of it. The response has no words until
    /// then.
    pub announcement: Option<TimerKey>,
    pub follow_ups: FollowUps,
    /// The actor whose follow-up this answers.
    pub answers: Option<Sender>,
    /// The response's priority. Its follow-ups inherit it, unless their concepts state one.
    pub priority: Priority,
    pub cause: Option<Cause>,
    pub clock: ActorId,
    pub debt: Debt,
}

impl Utterance {
    /// Turns the utterance into a playing response. The caller must schedule its end.
    pub fn start(self, priority: Priority, answers: Option<Sender>) -> (Arc<Response>, Playing) {
        let Self { response, follow_ups, cause, clock, debt, .. } = self;
        let (play, end, announcement) = (response.play, None, None);
        let started = Arc::clone(&response);
        (
            started,
            Playing {
                play,
                end,
                response,
                announcement,
                follow_ups,
                answers,
                priority,
                cause,
                clock,
                debt,
            },
        )
    }
}

impl Engine {
    /// Whether the actor is playing a response or is in a conversation, unless that has no priority.
    pub fn is_busy(&self, id: ActorId) -> bool {
        self.priority_held(id).is_some_and(|it| it != Priority::Background)
    }

    /// Whether the actor is playing a response. Unlike [`Self::is_busy`], this counts a response to
    /// a `nopriority` concept.
    pub fn is_playing(&self, id: ActorId) -> bool {
        self.actors.get(&id).is_some_and(|actor| !actor.playing.is_empty())
    }

    pub(crate) fn busy_actors(&self) -> Vec<ActorId> {
        self.busy.iter().copied().filter(|&id| self.is_speaking(id)).collect()
    }

    /// Whether the actor is playing a response that is not paused.
    pub(super) fn is_speaking(&self, id: ActorId) -> bool {
        let mut playing = self.actors.get(&id).into_iter().flat_map(|actor| &actor.playing);
        playing.any(|it| !self.is_paused(it.clock))
    }

    /// Ends what the actor is playing, and lets its follow-ups run.
    pub fn finish(&mut self, id: ActorId) {
        self.end(id, Ending::Skipped, |_| true);
    }

    /// Interrupts what the actor is playing.
    pub fn stop(&mut self, id: ActorId) {
        self.end(id, Ending::Interrupted, |_| true);
    }

    pub fn stop_all(&mut self) {
        self.waiting.clear();
        self.stop_conversations(|_| true);
        self.drop_suspended_plans(true);
        for id in self.present_actors().into_iter().chain(self.actors_in_transit()) {
            self.cancel_follow_ups(id);
            self.stop(id);
            self.end_asides(id, Ending::Interrupted, |_, _| true);
        }
    }

    pub(super) fn end_one(&mut self, id: ActorId, play: PlayId) {
        self.end_asides(id, Ending::Completed, |_, playing| playing.play == play);
        self.end(id, Ending::Completed, |playing| playing.play == play);
    }

    pub(super) fn assign_play_ids(&mut self, utterances: &mut PerResponse<Utterance>) {
        for utterance in utterances {
            Arc::make_mut(&mut utterance.response).play = PlayId(self.timeline.next_serial());
        }
    }

    /// Queues responses to start once the actor has finished. If the queue is full, the oldest are
    /// dropped.
    pub(super) fn speak_next(&mut self, id: ActorId, utterances: PerResponse<Utterance>) {
        if let Some(actor) = self.actors.get_mut(&id) {
            actor.next.push(utterances);
            actor.next.drain(..actor.next.len().saturating_sub(MOST_WAITING));
        }
    }

    /// Starts the responses. `answers` is the actor whose follow-up they answer.
    pub(super) fn speak(
        &mut self,
        id: ActorId,
        utterances: PerResponse<Utterance>,
        answers: Option<&Sender>,
    ) {
        if self.run_of(id).is_some()
            && utterances.iter().any(|it| !self.is_line_of_run(id, it.response.play))
        {
            self.silence(id, id);
        }
        let channel = utterances.first().and_then(|it| it.response.channel.clone());
        let Some(actor) = self.actors.get_mut(&id).filter(|it| it.is_in_play()) else {
            return;
        };
        let was_silent = actor.playing.is_empty();
        let mut instant = PerResponse::new();
        for utterance in utterances {
            let order = utterance.order;
            let (response, mut playing) = utterance.start(actor.priority, answers.cloned());
            let (play, clock, is_resumed) =
                (playing.play, playing.clock, response.resumed_at.is_some());
            playing.debt.had_target |= playing.follow_ups.iter().any(|it| match &it.target {
                Target::Actor(name) => !self.by_name.get(name).is_empty(),
                Target::Any | Target::All => self.present.len() > 1,
                target => *target == Target::Sender,
            });
            match response.duration {
                Some(Time::ZERO) if !is_resumed => instant.push(play),
                Some(time) => {
                    let order = order.unwrap_or_else(|| self.timeline.next_serial());
                    playing.end =
                        Some(self.timeline.schedule_as(order, clock, time, Timer::End(id, play)));
                }
                None => {}
            }
            if is_resumed {
                playing.announcement =
                    Some(self.timeline.schedule(clock, Time::ZERO, Timer::Announce(id, play)));
            } else {
                self.events.push(Event::Started(response));
            }
            actor.playing.push(playing);
        }
        if was_silent && !actor.playing.is_empty() {
            self.busy.extend(actor.is_busy().then_some(id));
            self.speakers.add(&actor.profile.talk_group, id);
        }
        channel.into_iter().for_each(|channel| self.go_on_air(id, channel));
        self.review_soon();
        if !instant.is_empty() {
            self.end(id, Ending::Completed, |playing| instant.contains(&playing.play));
        }
    }

    pub(super) fn close(&mut self, id: ActorId, playing: Playing, ending: Ending) {
        self.timeline.cancel(playing.end);
        match playing.announcement {
            None => self.events.push(Event::Finished { play: playing.play, ending }),
            unheard => self.timeline.cancel(unheard),
        }
        if playing.response.is_of_conversation {
            self.on_line_ended(id, playing.play, ending);
        }
        if ending != Ending::Interrupted {
            self.schedule_follow_ups(id, playing);
        }
    }

    pub(super) fn end(&mut self, id: ActorId, ending: Ending, which: impl Fn(&Playing) -> bool) {
        let Some(actor) = self.actors.get_mut(&id) else { return };
        let ended: PerResponse<Playing> =
            actor.playing.extract_if(.., |playing| which(playing)).collect();
        if ended.is_empty() {
            return;
        }
        actor.history.silent_since = Some(self.timeline.now());
        self.dirty_layers.include(actor.watchers);
        if ending == Ending::Interrupted {
            actor.next.clear();
        }
        let next =
            (actor.playing.is_empty() && !actor.next.is_empty()).then(|| actor.next.remove(0));
        if actor.playing.is_empty() {
            self.busy.swap_remove(&id);
            self.speakers.remove(&actor.profile.talk_group, id);
            self.wake_waiting();
            self.review_soon();
        }
        ended.into_iter().for_each(|playing| self.close(id, playing, ending));
        if let Some(next) = next {
            self.speak(id, next, None);
        }
    }
}
