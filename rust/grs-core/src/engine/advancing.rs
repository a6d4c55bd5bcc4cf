//! Runs the timers that fall due in one step of the clock, as far as the budget goes.

use super::budget::Window;
use super::timeline::{Timer, TimerKey};
use super::{Engine, PendingFollowUp, RunId, Work};
use crate::{ActorId, PlayId, Query, Time};

const FRAME_SECONDS: f64 = 1.0 / 60.0;
/// The length that one real frame is budgeted as. Godot's slowest frames are shorter, and must not
/// get more work for being slow.
const LONGEST_FRAME_SECONDS: f64 = 0.15;

/// What kind of step the clock takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Tick {
    /// The step stands for any number of frames, and has the budget of them all.
    Span,
    Frame,
    /// The world's time stands still, and only the actors that are not paused go on.
    PausedFrame,
}

/// A step of the clock that is under way.
pub(crate) struct Advance {
    world_runs: bool,
    /// When the step ends, in steady time. `window_ends` is in steady time too.
    horizon: Time,
    window_ends: Time,
    frames: f64,
    spent_earlier: u64,
}

/// The part of an earlier step that the budget did not cover.
#[derive(Clone)]
pub(super) struct Backlog {
    horizon: Time,
    /// The budget window stays open, so that a loop which keeps the clock behind is detected.
    window: Window,
}

/// What a timer needs the runtime to do, because it involves the host.
pub(crate) enum Due {
    Nothing,
    Ask(ActorId, Query),
    Send(Box<PendingFollowUp>),
    Announce(ActorId, PlayId),
    Converse(RunId),
    Review,
    Wake,
}

impl Engine {
    pub(crate) fn begin_advance(&mut self, seconds: f64, tick: Tick) -> Advance {
        let world_runs = tick != Tick::PausedFrame;
        let (step, remainder) = Time::with_remainder(seconds + self.timeline.remainder);
        if world_runs {
            self.timeline.remainder = remainder;
        }
        let mut start = self.timeline.steady();
        if let Some(backlog) = self.backlog.take() {
            start = start.max(backlog.horizon);
            self.budget.window = backlog.window;
        }
        self.budget.window.spent = 0;
        let frame = if tick == Tick::Span { FRAME_SECONDS } else { LONGEST_FRAME_SECONDS };
        Advance {
            world_runs,
            horizon: start + step,
            window_ends: start + Time::with_remainder(FRAME_SECONDS).0,
            frames: (seconds / frame).max(1.0),
            spent_earlier: 0,
        }
    }

    /// Returns how long it is until a response ends, or a follow-up, a conversation or a waiting
    /// query has its turn.
    pub fn time_to_next_turn(&self) -> Option<Time> {
        self.timeline.time_to(|it| {
            matches!(
                it,
                Timer::End(..)
                    | Timer::FollowUp(_)
                    | Timer::Wake
                    | Timer::Conversation(_)
                    | Timer::Review
            )
        })
    }

    /// Runs the next timer that is due, or returns `None` when the step is over. If no timer is
    /// left, the clock moves to the end of the step. If the budget has run out, the clock stays
    /// where it is, and later steps make up the rest.
    pub(crate) fn run_next_timer(&mut self, advance: &mut Advance) -> Option<Due> {
        self.budget.cause = None;
        let Some(next) = self.timeline.peek(advance.horizon, advance.world_runs) else {
            self.timeline.move_to(advance.horizon, advance.world_runs);
            return None;
        };
        let spent = advance.spent_earlier + self.budget.window.spent;
        if spent as f64 > advance.frames * self.frame_allowance() as f64 {
            let window = std::mem::take(&mut self.budget.window);
            self.backlog = Some(Backlog { horizon: advance.horizon, window });
            return None;
        }
        if next.due > advance.window_ends {
            advance.window_ends = next.due + Time::with_remainder(FRAME_SECONDS).0;
            advance.spent_earlier = spent;
            self.budget.start_window();
        }
        let (key, timer) = self.timeline.pop(next)?;
        self.timeline.move_to(next.due, advance.world_runs);
        self.spend(Work::Timer, 1);
        Some(self.run_timer(key, timer))
    }

    fn run_timer(&mut self, key: TimerKey, timer: Timer) -> Due {
        match timer {
            Timer::Expiry(store, fact) => {
                self.write_fact(store, fact, None, Time::ZERO);
                Due::Nothing
            }
            Timer::Resume => {
                self.resume_all_plans();
                Due::Nothing
            }
            Timer::Announce(actor, play) => Due::Announce(actor, play),
            Timer::End(actor, play) => {
                self.end_one(actor, play);
                Due::Nothing
            }
            Timer::FollowUp(pending) => self.release_follow_up(key, pending),
            Timer::Conversation(run) => self.run_conversation_timer(run),
            Timer::Review => self.run_review_timer(),
            Timer::Wake if self.has_talk_radius => Due::Wake,
            Timer::Wake => self.wake_next(),
            Timer::WorldAlarm(layer) => self.run_world_alarm(layer),
            Timer::Idle(actor) => self.idle_now(actor),
            Timer::Alarm(actor, layer, cause) => self.run_alarm(actor, layer, cause.map(|it| *it)),
        }
    }
}
