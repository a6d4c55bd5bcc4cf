//! Starts and stops GRS as Godot loads and unloads the library.
#![expect(unsafe_code, reason = "gdext requires it of every entry point")]

use godot::prelude::*;
use godot::sys;

use crate::classes::database::{live_reload, loader};
use crate::{
    actor_cache, arguments, classes, clips, debugger, hooks, method_binds, names, outbox, process,
    settings, signals, translation, tree_exit,
};

/// The entry symbol of `grs.gdextension`.
#[unsafe(no_mangle)]
unsafe extern "C" fn grs_init(
    get_proc_address: sys::GDExtensionInterfaceGetProcAddress,
    library: sys::GDExtensionClassLibraryPtr,
    initialization: *mut sys::GDExtensionInitialization,
) -> sys::GDExtensionBool {
    hooks::install(classes::HOOKS);
    // SAFETY: these are Godot's own arguments, and the lazy interface keeps the contract of Godot's.
    unsafe { grs_gdext_init(method_binds::lazy(get_proc_address), library, initialization) }
}

struct GrsExtension;

#[gdextension(entry_symbol = grs_gdext_init)]
unsafe impl ExtensionLibrary for GrsExtension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene && !process::is_editor() {
            loader::add();
        }
        if stage == InitStage::MainLoop && !process::is_editor() {
            debugger::attach();
        }
    }

    fn on_main_loop_frame() {
        if !process::is_editor() {
            // These run here, and not in the autoload's `process`, so that they go on while the
            // game is paused.
            live_reload::poll();
            tree_exit::end_frame();
            debugger::end_frame();
            settings::forget();
            clips::end_frame();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::MainLoop {
            debugger::detach();
            live_reload::clear();
            clips::clear();
        }
        if stage == InitStage::Scene {
            loader::remove();
            outbox::clear();
            clips::clear();
            actor_cache::clear();
            translation::clear();
            signals::clear();
            names::clear();
            arguments::clear();
        }
    }
}
