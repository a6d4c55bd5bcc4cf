//! Moves the game clock.

use super::{Host, Runtime};
use crate::engine::Due;

impl Runtime {
    /// Runs what falls due in the next `seconds`, in time order, with the events of each step
    /// delivered before the next. Stops short, at the time it has reached, once `go_on` says no.
    pub fn advance(&self, host: &impl Host, seconds: f64, go_on: impl Fn() -> bool) {
        self.guarded(host, || {
            let horizon = self.with(|engine| engine.horizon(seconds));
            loop {
                match self.with(|engine| engine.run_next_timer(horizon))? {
                    Due::Nothing => {}
                    Due::Ask(actor, query) => _ = self.ask(host, actor, &query, None),
                    Due::Send(errand) => {
                        let outer = self.with(|it| std::mem::replace(&mut it.chain, errand.chain));
                        self.send(host, &errand);
                        self.with(|engine| engine.chain = outer);
                    }
                }
                self.deliver(host);
                if !go_on() {
                    return Some(());
                }
            }
        });
    }
}
