//! The platforms that GRS has libraries for.

use std::env::consts::{ARCH, OS};

use anyhow::{Context, Result};
use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum System {
    Linux,
    Windows,
    Macos,
    Web,
    /// Needs the NDK, at $ANDROID_NDK_HOME
    Android,
    /// Needs a Mac with Xcode
    Ios,
}

impl System {
    /// The systems that Linux can build for with tools that are free to fetch.
    pub const WITHOUT_SDK: [Self; 4] = [Self::Linux, Self::Windows, Self::Macos, Self::Web];

    /// Only desktop systems have an editor library and a `grs` command.
    pub fn is_desktop(self) -> bool {
        matches!(self, Self::Linux | Self::Windows | Self::Macos)
    }

    pub fn library_file(self, name: &str) -> String {
        match self {
            Self::Linux | Self::Android => format!("lib{name}.so"),
            Self::Macos | Self::Ios => format!("lib{name}.dylib"),
            Self::Windows => format!("{name}.dll"),
            Self::Web => format!("{name}.wasm"),
        }
    }

    pub fn program_file(self, name: &str) -> String {
        if self == Self::Windows { format!("{name}.exe") } else { name.to_owned() }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Platform {
    pub system: System,
    /// The platform's folder in the addon's `bin`.
    pub name: &'static str,
    /// Rust's targets for the platform. Several targets make one universal file.
    pub targets: &'static [&'static str],
}

const fn platform(system: System, name: &'static str, targets: &'static [&str]) -> Platform {
    Platform { system, name, targets }
}

pub const PLATFORMS: [Platform; 9] = [
    platform(System::Linux, "linux-x86_64", &["x86_64-unknown-linux-gnu"]),
    platform(System::Linux, "linux-aarch64", &["aarch64-unknown-linux-gnu"]),
    platform(System::Windows, "windows-x86_64", &["x86_64-pc-windows-gnullvm"]),
    platform(System::Macos, "macos", &["x86_64-apple-darwin", "aarch64-apple-darwin"]),
    platform(System::Web, "web", &["wasm32-unknown-emscripten"]),
    platform(System::Android, "android-aarch64", &["aarch64-linux-android"]),
    platform(System::Android, "android-arm", &["armv7-linux-androideabi"]),
    platform(System::Android, "android-x86_64", &["x86_64-linux-android"]),
    platform(System::Ios, "ios", &["aarch64-apple-ios"]),
];

impl Platform {
    pub fn host() -> Result<Self> {
        let is_host = |it: &Self| it.name == OS || it.name == format!("{OS}-{ARCH}");
        PLATFORMS
            .into_iter()
            .find(is_host)
            .context(format!("GRS has no library for {OS} on {ARCH}"))
    }
}
