//! Builds for other platforms. Each gets a standard library built from source, so that one
//! toolchain serves them all, and so that the web's can leave out the exceptions that Godot's
//! engine lacks.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fat_macho::FatWriter;

use crate::platform::{Platform, System};
use crate::process::run;
use crate::product::Product;
use crate::setup::cross::{emscripten, macos_sdk, rust, zig};
use crate::{bindings, paths};

/// The oldest glibc that Godot's own builds run on.
const GLIBC: &str = "2.28";
const ANDROID_API: u32 = 24;

fn folder() -> PathBuf {
    paths::target().join("cross")
}

/// Returns `cargo SUBCOMMAND` for a product and a target, with no linker.
pub fn cargo(system: System, subcommand: &str, product: Product, target: &str) -> Result<Command> {
    let mut command = rust()?;
    command.args([subcommand, "--locked", "--package", product.package(), "--target", target]);
    command.args(["--profile", product.profile()]);
    if product != Product::Command {
        bindings::restrict(&mut command)?;
    }
    command.env("CARGO_TARGET_DIR", folder()).env("RUSTC_BOOTSTRAP", "1");
    // The features leave out `backtrace`, which a stripped library has no use for.
    if system == System::Web {
        command.args(["-Zbuild-std=std,panic_abort", "-Zbuild-std-features=optimize_for_size"]);
        command.args(["--no-default-features", "--features=web"]);
        // Size comes before speed on the web, since a player waits for the download at every visit.
        command.arg("--config=profile.runtime.opt-level='z'");
    } else {
        command.args(["-Zbuild-std", "-Zbuild-std-features=panic-unwind"]);
    }
    Ok(command)
}

fn add_to_path(command: &mut Command, folder: &Path) -> Result<()> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    command.env("PATH", std::env::join_paths(std::env::split_paths(&path).chain([folder.into()]))?);
    Ok(())
}

/// Returns `cargo build` for a target, with its linker.
fn cargo_build(system: System, product: Product, target: &str) -> Result<Command> {
    let mut command = match system {
        System::Linux => cargo(system, "zigbuild", product, &format!("{target}.{GLIBC}"))?,
        System::Windows => cargo(system, "zigbuild", product, target)?,
        _ => cargo(system, "build", product, target)?,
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
            add(&["-Cpanic=abort", "-Zlink-native-libraries=no"]);
            // A higher level only adds wasm-opt, after which the file compresses no better.
            add(&["-Clink-arg=-O1", "-Clink-arg=-Wl,--compress-relocations"]);
        }
        System::Android => {
            let ndk =
                std::env::var("ANDROID_NDK_HOME").context("set $ANDROID_NDK_HOME to the NDK")?;
            let clang = format!("{}{ANDROID_API}-clang", target.replace("armv7", "armv7a"));
            add(&[&format!("-Clinker={ndk}/toolchains/llvm/prebuilt/linux-x86_64/bin/{clang}")]);
            // Google Play requires support for 16 KB pages.
            add(&["-Clink-arg=-Wl,-z,max-page-size=16384"]);
        }
        // Godot's export gives the library a longer name, as it makes a framework of it.
        System::Ios => {
            command.env("IPHONEOS_DEPLOYMENT_TARGET", "14.0");
            add(&["-Clink-arg=-Wl,-headerpad_max_install_names"]);
        }
    }
    command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    Ok(command)
}

/// Builds for each of the platform's targets, and returns the one file that serves them all.
pub fn build(product: Product, platform: Platform) -> Result<PathBuf> {
    let (host, needed) = match platform.system {
        System::Ios => ("macos", "a Mac"),
        _ => ("linux", "Linux"),
    };
    ensure!(std::env::consts::OS == host, "only {needed} can build for {}", platform.name);
    let mut parts = Vec::new();
    for target in platform.targets {
        run(&mut cargo_build(platform.system, product, target)?)?;
        parts.push(folder().join(target).join(product.profile()).join(product.file(platform)));
    }
    if let [only] = &parts[..] {
        return Ok(only.clone());
    }
    let (mut universal, mut bytes) = (FatWriter::new(), Vec::new());
    for part in parts {
        universal.add(paths::read(&part)?)?;
    }
    universal.write_to(&mut bytes)?;
    let path = folder().join(platform.name).join(product.file(platform));
    paths::write(&path, bytes)?;
    Ok(path)
}
