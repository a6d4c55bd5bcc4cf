//! Where Godot loads and unloads the library.
#![expect(unsafe_code, reason = "gdext requires it of every entry point")]

use godot::prelude::*;

use crate::{
    debugger, departures, live_reload, loader, names, outbox, presence, runtime, signals,
    translation,
};

struct GrsExtension;

#[gdextension(entry_symbol = grs_init)]
unsafe impl ExtensionLibrary for GrsExtension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Core && !godot::sys::is_editor_binary() {
            allow_help_in_exports();
        }
        if stage == InitStage::Scene && !runtime::is_editor() {
            loader::add();
        }
        if stage == InitStage::MainLoop && !runtime::is_editor() {
            debugger::attach();
        }
    }

    fn on_main_loop_frame() {
        if !runtime::is_editor() {
            // Here, unlike in the autoload's `process`, these go on while the game is paused.
            live_reload::poll();
            departures::end_frame();
            debugger::end_frame();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::MainLoop {
            debugger::detach();
            live_reload::clear();
        }
        if stage == InitStage::Scene {
            loader::remove();
            outbox::clear();
            presence::clear();
            translation::clear();
            signals::clear();
            names::clear();
        }
    }
}

/// One library serves the editor and exports, so it holds the editor's help on purpose. gdext
/// warns every player of that, unless this variable says not to.
fn allow_help_in_exports() {
    const VARIABLE: &str = "GDRUST_SUPPRESSED_WARNINGS";
    let others = std::env::var(VARIABLE).unwrap_or_default();
    // SAFETY: Godot is still starting up on its main thread, and has run no game code.
    unsafe { std::env::set_var(VARIABLE, format!("RegisterDocsInExport,{others}")) };
}
