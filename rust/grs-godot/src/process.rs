//! Tells where the code is running: on which thread, in which frame, and whether in the editor.

use godot::prelude::*;

pub fn on_main_thread() -> bool {
    thread_local! {
        static IS_MAIN: bool = godot::sys::is_main_thread();
    }
    IS_MAIN.with(|is_main| *is_main)
}

/// Returns whether this is the main thread, and reports an error that names `method` if it is not.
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
