//! Moves the game clock.

use super::{Delivery, Host, Runtime};
use crate::Tick;
use crate::engine::Due;

impl Runtime {
    /// Runs what falls due in the next `seconds`, in time order, with the events of each step
    /// delivered before the next. Stops short, at the time it has reached, once `go_on` says no.
    pub fn advance(&self, host: &impl Host, seconds: f64, go_on: impl Fn() -> bool) {
        self.with(|engine| engine.end_transits());
        self.tick(host, seconds, Tick::Span, go_on);
    }

    /// Ends a frame and delivers its events. A host that has frames calls it whether or not the
    /// clock runs.
    pub fn end_frame(&self, host: &impl Host) {
        let has_waits = self.with(|engine| {
            engine.end_frame();
            !engine.waits().is_empty()
        });
        self.guarded(host, || has_waits.then(|| self.end_waits(host)));
    }

    /// Works like [`Self::advance`] for any kind of step, but leaves actors in transit as they are.
    pub fn tick(&self, host: &impl Host, seconds: f64, tick: Tick, go_on: impl Fn() -> bool) {
        self.guarded(host, || {
            let (mut advance, has_conversations, has_waits) = self.with(|it| {
                (it.begin_advance(seconds, tick), it.has_conversations(), !it.waits().is_empty())
            });
            if has_waits {
                self.end_waits(host);
            }
            let world_runs = tick != Tick::PausedFrame;
            if has_conversations && world_runs {
                self.review_conversations(host, true);
                self.with(|engine| engine.retry_postponed());
                self.flush(host, false);
            }
            loop {
                match self.with(|engine| engine.run_next_timer(&mut advance))? {
                    Due::Nothing => {}
                    Due::Ask(actor, query) => _ = self.ask(host, actor, &query, None),
                    Due::Converse(run) => self.take_turn(host, run, None),
                    Due::Review => {
                        if world_runs {
                            self.review_conversations(host, false);
                        }
                        self.start_postponed(host);
                    }
                    Due::Wake => {
                        self.locate(host, &self.with(|engine| engine.waiting_actors()));
                        if let Due::Ask(actor, query) = self.with(|engine| engine.wake_next()) {
                            self.ask(host, actor, &query, None);
                        }
                    }
                    Due::Send(pending) => self.send(host, &pending),
                    Due::Announce(actor, play) => {
                        if let Some(found) = self.with(|engine| engine.find_resumed(actor, play)) {
                            let localised_lines =
                                self.localise_remote(host, &found.0, &found.1, Delivery::Played);
                            self.with(|engine| engine.announce(play, &found, localised_lines));
                        }
                    }
                }
                self.flush(host, false);
                if !go_on() {
                    return Some(());
                }
            }
        });
    }
}
