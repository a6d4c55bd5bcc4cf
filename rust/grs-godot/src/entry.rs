//! Where Godot loads and unloads the library.
#![expect(unsafe_code, reason = "gdext requires it of every entry point")]

use godot::prelude::*;

struct GrsExtension;

#[gdextension(entry_symbol = grs_init)]
unsafe impl ExtensionLibrary for GrsExtension {
    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            crate::outbox::clear();
        }
    }
}
