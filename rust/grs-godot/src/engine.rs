//! Changes the engine from any thread, and emits the signals that follow.

use grs_core::Engine;

use crate::host::GodotHost;
use crate::outbox;
use crate::process::on_main_thread;
use crate::runtime::RUNTIME;

/// Changes the engine and emits the signals. From another thread, they wait for the main one.
pub fn update<T>(work: impl FnOnce(&mut Engine) -> T) -> Option<T> {
    if on_main_thread() { RUNTIME.update(&GodotHost, work) } else { Some(RUNTIME.with(work)) }
}

/// As [`update`], but another thread waits until the main one is not in the middle of a rule.
pub fn update_whole<T>(work: impl FnOnce(&mut Engine) -> T) -> Option<T> {
    if on_main_thread() { update(work) } else { Some(RUNTIME.between_steps(work)) }
}

/// The same for a look that changes nothing.
pub fn read_whole<T>(look: impl FnOnce(&Engine) -> T) -> T {
    let look = |engine: &mut Engine| look(engine);
    if on_main_thread() { RUNTIME.with(look) } else { RUNTIME.between_steps(look) }
}

/// Emits what a change to the scene tree has caused. Inside a handler, which may be freeing the
/// very nodes concerned, that waits until the handler returns.
pub fn settle() {
    if on_main_thread() {
        outbox::without_nesting(|| RUNTIME.deliver(&GodotHost));
    }
}
