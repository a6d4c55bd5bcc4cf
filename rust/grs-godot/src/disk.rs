//! Writes the files of the game and of the editor plugin, each whole or not at all.

use std::io;
use std::path::PathBuf;

use godot::classes::ProjectSettings;
use godot::prelude::*;

pub fn on_disk(path: &GString) -> PathBuf {
    ProjectSettings::singleton().globalize_path(path).to_string().into()
}

/// Replaces the file at a Godot path, such as `user://game.save`. After an error, any earlier file is unchanged.
pub fn write_file(path: &GString, bytes: &[u8]) -> io::Result<()> {
    grs_import::write_file(&on_disk(path), bytes)?;
    // A browser's files are in memory, and Godot stores them only after writes of its own.
    #[cfg(feature = "web")]
    if let Some(mut bridge) = godot::classes::Engine::singleton().get_singleton("JavaScriptBridge")
    {
        bridge.call("force_fs_sync", &[]);
    }
    Ok(())
}
