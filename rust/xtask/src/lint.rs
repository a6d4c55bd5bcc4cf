//! Formats and lints the Rust and the GDScript.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::{cargo, run, stdout};
use crate::project::Project;
use crate::{addon, bindings, paths, setup};

/// Loads every script, since Godot reports a script's faults only when something loads it.
const CHECK_SCRIPT: &str = include_str!("../load_scripts.gd");

/// These settings make untyped declarations errors, in `addons/` too.
const STRICT_SETTINGS: &str = "[debug]\n\
    gdscript/warnings/untyped_declaration=2\n\
    gdscript/warnings/directory_rules={\"res://addons\": 1}\n";

pub fn format() -> Result<()> {
    run(cargo().args(["fmt", "--all"]))?;
    run(setup::gdtoolkit()?.formatter().args(scripts()?))
}

pub fn check() -> Result<()> {
    run(cargo().args(["fmt", "--all", "--check"]))?;
    let toolkit = setup::gdtoolkit()?;
    run(toolkit.formatter().arg("--check").args(scripts()?))?;
    run(toolkit.linter().current_dir(paths::root()).args(scripts()?))?;
    clippy(&["--workspace", "--all-targets", "--test=platforms"])?;
    // The runtime and the command are checked apart, since the whole workspace turns on the
    // editor's features.
    clippy_for("x86_64-pc-windows-gnullvm", &["-p=grs-runtime", "-p=grs-cli"])?;
    clippy_for(
        "wasm32-unknown-emscripten",
        &["-p=grs-runtime", "--no-default-features", "-F=web"],
    )?;

    let scratch = tempfile::tempdir()?;
    paths::copy_folder(&paths::root().join("demo_project"), scratch.path())?;
    addon::install(&addon::debug_library()?, scratch.path())?;
    check_types(&Project::at(scratch.path())?)
}

fn clippy(arguments: &[&str]) -> Result<()> {
    run(bindings::restrict(cargo().args(["clippy", "--locked"]).args(arguments))?
        .args(["--", "-D", "warnings"]))
}

/// Where rustup cannot add the target, the same features are checked for this machine.
fn clippy_for(target: &str, arguments: &[&str]) -> Result<()> {
    match stdout(Command::new("rustup").args(["target", "add", target])) {
        Ok(_) => clippy(&[arguments, &["--target", target]].concat()),
        Err(_) => clippy(arguments),
    }
}

/// Runs Godot's own check of every script in a scratch project.
pub fn check_types(project: &Project) -> Result<()> {
    project.import()?.clean()?;
    paths::write(&project.folder.join("override.cfg"), STRICT_SETTINGS)?;
    paths::write(&project.folder.join("load_scripts.gd"), CHECK_SCRIPT)?;
    let checked = project.headless(&["--script", "res://load_scripts.gd"])?.passed_tests();
    eprintln!("Godot checked the types of {} scripts", checked.context("a script has faults")?);
    Ok(())
}

fn scripts() -> Result<Vec<PathBuf>> {
    let installed_copy = paths::root().join("demo_project").join("addons");
    let mut scripts = Vec::new();
    for folder in ["addons", "demo_project", "rust", "tests"].map(|name| paths::root().join(name)) {
        scripts.extend(paths::files_below(&folder)?.iter().map(|file| folder.join(file)));
    }
    scripts.retain(|file| {
        file.extension() == Some("gd".as_ref()) && !file.starts_with(&installed_copy)
    });
    Ok(scripts)
}
