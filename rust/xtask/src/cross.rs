//! Builds for other platforms. Each gets a standard library built from source, so that one toolchain
//! serves them all, and so that the web's can leave out the exceptions that Godot's engine lacks.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fat_macho::FatWriter;

use crate::addon::{self, Binary};
use crate::platform::{Platform, System};
use crate::process::run;
use crate::setup::cross::{emscripten, macos_sdk, rust, zig};
use crate::{bindings, paths};

/// The oldest that Godot's own builds run on.
const GLIBC: &str = "2.28";
const ANDROID_API: u32 = 24;
const COMMAND: &str = "grs-cli";

fn folder() -> PathBuf {
    paths::target().join("cross")
}

/// `cargo SUBCOMMAND` for a package and a target, with no linker.
pub fn cargo(system: System, subcommand: &str, package: &str, target: &str) -> Result<Command> {
    let mut command = rust()?;
    command.args([subcommand, "--locked", "--release", "--package", package, "--target", target]);
    if package != COMMAND {
        bindings::restrict(&mut command)?;
    }
    command.env("CARGO_TARGET_DIR", folder()).env("RUSTC_BOOTSTRAP", "1");
    // Without `backtrace`, which stripped libraries have no use for.
    command.args(match system {
        System::Web => ["-Zbuild-std=std,panic_abort", "-Zbuild-std-features="],
        _ => ["-Zbuild-std", "-Zbuild-std-features=panic-unwind"],
    });
    if system == System::Web {
        command.args(["--no-default-features", "--features=web"]);
    }
    Ok(command)
}

fn add_to_path(command: &mut Command, folder: &Path) -> Result<()> {
    let set = command.get_envs().find_map(|(name, value)| value.filter(|_| name == "PATH"));
    let path = set.map(ToOwned::to_owned).or_else(|| std::env::var_os("PATH")).unwrap_or_default();
    command.env("PATH", std::env::join_paths(std::env::split_paths(&path).chain([folder.into()]))?);
    Ok(())
}

/// `cargo build` for a target, with its linker.
fn cargo_build(system: System, package: &str, target: &str) -> Result<Command> {
    let mut command = match system {
        System::Linux => cargo(system, "zigbuild", package, &format!("{target}.{GLIBC}"))?,
        System::Windows => cargo(system, "zigbuild", package, target)?,
        _ => cargo(system, "build", package, target)?,
    };
    let mut flags = Vec::new();
    let mut add = |more: &[&str]| flags.extend(more.iter().map(|&it| it.to_owned()));
    match system {
        System::Linux | System::Windows => {
            add_to_path(&mut command, &zig()?.join("bin"))?;
            command.env("CARGO_ZIGBUILD_ZIG_PATH", zig()?.join("ziglang/zig"));
        }
        // Zig's own linker would demand macOS 13, and leave the Intel half unsigned.
        System::Macos => {
            command.env("SDKROOT", macos_sdk()?);
            add(&["-Clinker=rust-lld", "-Clink-arg=-adhoc_codesign", "-Zosx-rpath-install-name"]);
        }
        System::Web => {
            emscripten()?.map(|folder| add_to_path(&mut command, &folder)).transpose()?;
            add(&["-Clink-arg=-sSIDE_MODULE=2", "-Zlink-native-libraries=no"]);
            add(&["-Cpanic=abort", "-Zemscripten-wasm-eh=false"]);
        }
        System::Android => {
            let ndk = std::env::var("ANDROID_NDK_HOME").context("set $ANDROID_NDK_HOME to the NDK")?;
            let clang = format!("{}{ANDROID_API}-clang", target.replace("armv7", "armv7a"));
            add(&[&format!("-Clinker={ndk}/toolchains/llvm/prebuilt/linux-x86_64/bin/{clang}")]);
            // Google Play requires it.
            add(&["-Clink-arg=-Wl,-z,max-page-size=16384"]);
        }
        System::Ios => add(&["-Zosx-rpath-install-name"]),
    }
    command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    Ok(command)
}

/// Builds a package for each of the platform's targets, and returns the one file that serves them all.
fn build(platform: Platform, package: &str, file: &str) -> Result<Binary> {
    let mut parts = Vec::new();
    for target in platform.targets {
        run(&mut cargo_build(platform.system, package, target)?)?;
        parts.push(folder().join(target).join("release").join(file));
    }
    if let [path] = &parts[..] {
        return Ok(Binary { platform, path: path.clone() });
    }
    let (mut universal, mut bytes) = (FatWriter::new(), Vec::new());
    for part in parts {
        universal.add(paths::read(&part)?)?;
    }
    universal.write_to(&mut bytes)?;
    let path = folder().join(platform.name).join(file);
    paths::write(&path, bytes)?;
    Ok(Binary { platform, path })
}

pub fn libraries(platform: Platform) -> Result<Vec<Binary>> {
    let (host, needed) = match platform.system {
        System::Ios => ("macos", "a Mac"),
        _ => ("linux", "Linux"),
    };
    ensure!(std::env::consts::OS == host, "only {needed} can build for {}", platform.name);
    let editor = platform.system.is_desktop().then_some(addon::EDITOR);
    let packages = [addon::RUNTIME].into_iter().chain(editor);
    packages.map(|it| build(platform, it, &addon::library_file(platform, it))).collect()
}

pub fn command(platform: Platform) -> Result<Binary> {
    build(platform, COMMAND, &platform.system.program_file("grs"))
}
