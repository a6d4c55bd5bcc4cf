//! Keeps calls that come back in from nesting without end, or from disturbing the call around them.
//! Each guard undoes its mark as it is dropped, so a panic leaves none behind.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use scopeguard::guard;

use super::{Host, LayerContext, Runtime, lock};
use crate::engine::Pending;
use crate::{Engine, Name, Problem, limits};

const POLLING_INTERVAL: Duration = Duration::from_micros(50);

/// One level of calls into the runtime.
pub(super) struct Level<'a>(&'a AtomicU32);

impl<'a> Level<'a> {
    /// Enters one level. Returns its guard, and how many levels lie around it.
    pub fn enter(count: &'a AtomicU32) -> (Self, u32) {
        (Self(count), count.fetch_add(1, Ordering::Relaxed))
    }
}

impl Drop for Level<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Runtime {
    /// Works on the engine, then delivers the events.
    pub fn update<T>(&self, host: &impl Host, work: impl FnOnce(&mut Engine) -> T) -> Option<T> {
        self.call(host, || Some(self.with(work)))
    }

    /// Runs `work` and delivers, unless handlers already nest so deep that the stack is at risk.
    pub fn guarded<T>(&self, host: &impl Host, work: impl FnOnce() -> Option<T>) -> Option<T> {
        self.call(host, || {
            if self.depth.load(Ordering::Relaxed) == 1
                && let count @ 1.. = self.with(|engine| engine.count_loaded_tasks())
            {
                self.finish_loaded_tasks(host, count);
            }
            (!self.is_unwinding.load(Ordering::Relaxed)).then(work)?
        })
    }

    /// Works on the engine from a thread other than the one that plays. It waits until no rule is
    /// half done.
    pub fn between_steps<T>(&self, work: impl FnOnce(&mut Engine) -> T) -> T {
        loop {
            // The playing thread sets the flag before it takes this lock to change anything.
            let mut engine = lock(&self.engine);
            if !self.is_mid_step.load(Ordering::Acquire) {
                return work(&mut engine);
            }
            drop(engine);
            std::thread::sleep(POLLING_INTERVAL);
        }
    }

    fn mark_step(&self, is_mid_step: bool) -> impl Drop {
        let outer = self.is_mid_step.load(Ordering::Relaxed);
        self.is_mid_step.store(is_mid_step, Ordering::Release);
        guard((), move |()| self.is_mid_step.store(outer, Ordering::Release))
    }

    /// Runs the game's code at a point where the engine is fit to be saved. That code may itself
    /// wait for a thread that saves.
    pub fn at_save_point<T>(&self, work: impl FnOnce() -> T) -> T {
        let _at_rest = self.mark_step(false);
        work()
    }

    /// Delivers the queued events to the host.
    pub fn deliver(&self, host: &impl Host) {
        let (_level, outer) = Level::enter(&self.depth);
        self.in_own_window(host, outer == 0, || ());
    }

    fn call<T>(&self, host: &impl Host, work: impl FnOnce() -> Option<T>) -> Option<T> {
        let (_level, outer) = Level::enter(&self.depth);
        match outer.max(host.handler_depth()) {
            0 | 1 => self.is_unwinding.store(false, Ordering::Relaxed),
            limits::NESTED_CALLS.. => {
                // Handlers that each call twice would otherwise come back here 2^64 times.
                self.is_unwinding.store(true, Ordering::Relaxed);
                self.with(|engine| match engine.budget.is_in_effect() {
                    true => engine.drop_nested_effects(),
                    false => engine.report(Problem::NestedTooDeep),
                });
                return None;
            }
            _ => {}
        }
        self.in_own_window(host, outer == 0, work)
    }

    /// Gives one call from the game a window of the budget to itself, and then delivers.
    fn in_own_window<T>(
        &self,
        host: &impl Host,
        is_outermost: bool,
        work: impl FnOnce() -> T,
    ) -> T {
        let _mid_step = self.mark_step(true);
        // A call from one of the game's verbs is charged to the rule that names the verb.
        let is_handlers = !is_outermost && self.performing.load(Ordering::Relaxed) == 0;
        let _outer = is_handlers.then(|| {
            let outer = Box::new(self.with(|engine| engine.budget.suspend()));
            guard(outer, |outer| self.with(|engine| engine.resume_budget(*outer)))
        });
        let result = work();
        self.flush(host, is_outermost);
        result
    }

    /// Delivers the queued events and updates dirty layers. It does nothing between a rule's
    /// effects, since a handler that saved there would lose the rest.
    pub(super) fn flush(&self, host: &impl Host, ends_window: bool) {
        if self.performing.load(Ordering::Relaxed) > 0 {
            return;
        }
        let next = |engine: &mut Engine| {
            let pending = engine.take_pending(|| !self.is_too_deep() && !host.is_removing_scene());
            if pending.is_none() && ends_window {
                engine.budget.start_window();
                engine.remove_stand_ins();
            }
            pending
        };
        // Handlers can leave events of their own behind.
        while let Some(pending) = self.with(next) {
            match pending {
                Pending::Events(events) => self.at_save_point(|| host.deliver(events)),
                Pending::DirtyLayer(kind, layer) => self.update_layer(host, kind, &*layer),
            }
        }
    }

    fn is_too_deep(&self) -> bool {
        self.depth.load(Ordering::Relaxed) > limits::NESTED_CALLS
    }

    /// Whether the present work is an effect of a rule that the budget has dropped, and so must not
    /// go on.
    pub(super) fn is_in_dropped_effect(&self, engine: &mut Engine) -> bool {
        if !engine.budget.is_in_effect() {
            return false;
        }
        if self.is_too_deep() && !engine.budget.is_cause_dropped() {
            engine.drop_nested_effects();
        }
        engine.budget.is_cause_dropped()
    }

    /// Returns a guard that restores the run which work is being charged to now.
    pub(super) fn keep_cause(&self) -> impl Drop {
        let outer = self.with(|engine| engine.budget.cause.clone());
        guard(outer, |outer| self.with(|engine| engine.budget.cause = outer))
    }
}

impl LayerContext<'_> {
    /// Marks an activity as under way until the guard is dropped, since the game's code may call
    /// back in the middle of it. A layer is not updated during an activity that has the layer's own
    /// name.
    #[must_use]
    pub fn enter(&self, activity: &'static str, subject: Option<Name>) -> impl Drop {
        self.with(|engine| engine.underway.push((activity, subject)));
        guard((), |()| _ = self.with(|engine| engine.underway.pop()))
    }

    /// Returns the subject of an activity, if that activity is under way.
    pub fn subject_of(&self, activity: &str) -> Option<Name> {
        self.with(|engine| engine.underway.iter().rfind(|it| it.0 == activity)?.1.clone())
    }
}
