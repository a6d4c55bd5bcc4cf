//! The one runtime of a game. It lives outside the nodes, so that none must be borrowed to use it.

use godot::prelude::*;
use grs_core::{ActorId, Engine, Runtime, StoreId};
use once_cell::sync::Lazy;

use crate::host::GodotHost;
use crate::outbox;

pub static RUNTIME: Lazy<Runtime> = Lazy::new(|| Runtime::new(rand::random(), &grs_import::LAYERS));

pub fn on_main_thread() -> bool {
    thread_local! {
        static IS_MAIN: bool = godot::sys::is_main_thread();
    }
    IS_MAIN.with(|is_main| *is_main)
}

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

/// Reports a call that needs the scene tree but comes from another thread.
pub fn require_main_thread(method: &str) -> bool {
    let is_main = on_main_thread();
    if !is_main {
        godot_error!("GRS: {method}() must be called on the main thread. Use call_deferred().");
    }
    is_main
}

pub fn is_editor() -> bool {
    godot::init::is_editor_hint()
}

pub fn current_frame() -> u64 {
    godot::classes::Engine::singleton().get_process_frames()
}

pub fn actor_id(id: InstanceId) -> ActorId {
    ActorId(id.to_i64().cast_unsigned())
}

pub fn store_id(id: InstanceId) -> StoreId {
    StoreId(id.to_i64().cast_unsigned())
}

/// The object behind an [`ActorId`] or a [`StoreId`], if it still exists.
pub fn object<T: GodotClass>(id: u64) -> Option<Gd<T>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(id.cast_signed())?).ok()
}
