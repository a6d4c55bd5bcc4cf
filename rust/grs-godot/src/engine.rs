//! Changes the engine from any thread, and emits the signals that follow.

use grs_core::Engine;

use crate::host::GodotHost;
use crate::outbox;
use crate::process::on_main_thread;
use crate::runtime::RUNTIME;

/// Changes the engine and emits the signals. After a call from another thread, the signals wait for
/// the main one.
pub fn update<T>(work: impl FnOnce(&mut Engine) -> T) -> Option<T> {
    if on_main_thread() { RUNTIME.update(&GodotHost, work) } else { Some(RUNTIME.with(work)) }
}

/// Works like [`update`], but another thread first waits until the main one is not in the middle of
/// a rule.
pub fn update_between_steps<T>(work: impl FnOnce(&mut Engine) -> T) -> Option<T> {
    if on_main_thread() { update(work) } else { Some(RUNTIME.between_steps(work)) }
}

/// Reads the engine. Another thread first waits until the main one is not in the middle of a rule.
pub fn read_between_steps<T>(read: impl FnOnce(&Engine) -> T) -> T {
    let read = |engine: &mut Engine| read(engine);
    if on_main_thread() { RUNTIME.with(read) } else { RUNTIME.between_steps(read) }
}

/// Emits the signals that a change to the scene tree has caused. Inside a handler, which may be
/// freeing the very nodes concerned, they wait until the handler returns.
pub fn flush_signals() {
    if on_main_thread() {
        outbox::without_nesting(|| RUNTIME.deliver(&GodotHost));
    }
}
