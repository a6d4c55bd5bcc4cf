//! The compilers and linkers for other platforms.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use anyhow::{Context, Result};

use super::cached;
use super::python::Python;
use crate::paths;
use crate::process::{cargo_at, stdout};

/// The Rust version is fixed, since the flags that build a standard library change between
/// versions.
const RUST: &str = "1.95.0";
const EMSCRIPTEN: &str = "4.0.9";

/// Installs conda-forge packages into the cache, and returns the folder of their programs.
fn from_conda_forge(packages: &[&str], version: &str) -> Result<PathBuf> {
    let install = |folder: &Path| {
        eprintln!("Installing {} {version} into {}", packages[0], folder.display());
        let mut command = Command::new("micromamba");
        command.args(["create", "--yes", "--override-channels", "--channel", "conda-forge"]);
        command.arg("--prefix").arg(folder.join("env"));
        stdout(command.args(packages.iter().map(|it| format!("{it}={version}")))).map(drop)
    };
    Ok(cached(&paths::cache(), &format!("{}-{version}", packages[0]), install)?.join("env/bin"))
}

/// Returns a cargo command whose toolchain has the standard library's source.
pub fn rust() -> Result<Command> {
    // Two runs of rustup at once would undo each other's work.
    static INSTALLING: Mutex<()> = Mutex::new(());
    let _installing = INSTALLING.lock();
    let rustup = |arguments: &[&str]| stdout(Command::new("rustup").args(arguments));
    let from_rustup = || {
        rustup(&["run", "--install", RUST, "rustup", "component", "add", "rust-src"])?;
        let cargo = rustup(&["which", "--toolchain", RUST, "cargo"])?;
        Ok(Path::new(cargo.trim()).with_file_name(""))
    };
    let folder = from_rustup().or_else(|why: anyhow::Error| {
        let failure = format!("neither rustup nor micromamba can install Rust {RUST}: {why:#}");
        from_conda_forge(&["rust", "rust-src"], RUST).context(failure)
    })?;
    let mut command = cargo_at(folder.join("cargo"));
    // Without its libraries, the tool that strips a Mac's files fails with only a warning.
    command.env("RUSTC", folder.join("rustc")).env("LD_LIBRARY_PATH", folder.join("../lib"));
    Ok(command)
}

/// Returns the folder with Zig and `cargo-zigbuild`, which link for any glibc and for Windows.
pub fn zig() -> Result<PathBuf> {
    let packages = Python::with_pip()?.install(&["cargo-zigbuild==0.24.1", "ziglang==0.15.2"]);
    packages.context("cannot install Zig")
}

/// Zig's list of the symbols in macOS's system library is all that the linker needs of an SDK.
pub fn macos_sdk() -> Result<PathBuf> {
    cached(&paths::cache(), "macos-sdk", |sdk| {
        let symbols = paths::read(&zig()?.join("ziglang/lib/libc/darwin/libSystem.tbd"))?;
        let write = |name| paths::write(&sdk.join(format!("usr/lib/lib{name}.tbd")), &symbols);
        ["System", "c", "m", "iconv"].into_iter().try_for_each(write)
    })
}

/// Returns the folder with `emcc`, or `None` if `emcc` is on PATH already.
pub fn emscripten() -> Result<Option<PathBuf>> {
    if stdout(Command::new("emcc").arg("--version")).is_ok() {
        return Ok(None);
    }
    let advice = format!("put Emscripten {EMSCRIPTEN}'s emcc on PATH, or micromamba to fetch it");
    from_conda_forge(&["emscripten"], EMSCRIPTEN).context(advice).map(Some)
}
