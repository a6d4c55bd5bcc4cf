//! `cargo xtask demo` opens the demo project.

use anyhow::Result;

use crate::project::Project;
use crate::{addon, paths, process};

/// Godot's arguments for playing the demo's scripted run as fast as it can be computed.
pub const SCRIPTED_RUN: &[&str] = &["--fixed-fps", "60", "res://village/tour.tscn"];

pub fn open(in_editor: bool) -> Result<()> {
    let project = Project::at(&paths::root().join("demo_project"))?;
    addon::install(&addon::debug_library()?, &project.folder)?;
    let import = project.import()?;
    // A mistake in a sheet is worth showing, but the last good database still plays.
    if !import.faults().is_empty() {
        eprintln!("{}", import.text);
    }
    if in_editor {
        process::run(project.command().arg("--editor"))
    } else if has_display() {
        process::run(&mut project.command())
    } else {
        eprintln!("There is no display, so here is a scripted run.");
        print!("{}", project.headless(SCRIPTED_RUN)?.clean()?.text);
        Ok(())
    }
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
