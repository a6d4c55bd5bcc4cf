//! Moves the game clock.

use super::{Host, Runtime};
use crate::Tick;
use crate::engine::Due;

impl Runtime {
    /// Runs what falls due in the next `seconds`, in time order, with the events of each step
    /// delivered before the next. Stops short, at the time it has reached, once `go_on` says no.
    pub fn advance(&self, host: &impl Host, seconds: f64, go_on: impl Fn() -> bool) {
        self.tick(host, seconds, Tick::Span, go_on);
    }

    /// The same for any kind of step.
    pub fn tick(&self, host: &impl Host, seconds: f64, tick: Tick, go_on: impl Fn() -> bool) {
        self.guarded(host, || {
            let mut advance = self.with(|engine| engine.begin_advance(seconds, tick));
            loop {
                match self.with(|engine| engine.run_next_timer(&mut advance))? {
                    Due::Nothing => {}
                    Due::Ask(actor, query) => _ = self.ask(host, actor, &query, None),
                    Due::Send(errand) => self.send(host, &errand),
                }
                self.pass_on(host, false);
                if !go_on() {
                    return Some(());
                }
            }
        });
    }
}
