//! Unpacks programs from Debian testing into a private folder. It needs neither root nor fetched
//! package lists, and leaves the system's own packages alone.

use std::env::consts::ARCH;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::paths;
use crate::process::stdout;

/// Debian testing, by the name that it keeps once it is released.
const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

pub fn is_here() -> bool {
    let release = fs::read_to_string("/etc/os-release").unwrap_or_default();
    release.lines().any(|line| line == "ID=debian")
}

/// Unpacks the packages with all that they need, the C library included.
pub fn unpack(folder: &Path, packages: &[&str]) -> Result<()> {
    eprintln!("Unpacking {} from Debian {SUITE} into {}", packages.join(", "), folder.display());
    let apt = PrivateApt::new(folder.join("apt"))?;
    apt.update()?;
    let download = ["install", "--yes", "--download-only", "--no-install-recommends"];
    stdout(apt.command().args(download).args(packages))?;
    for entry in fs::read_dir(apt.folder.join("archives"))? {
        let package = entry?.path();
        if package.extension() == Some("deb".as_ref()) {
            stdout(Command::new("dpkg-deb").arg("--extract").arg(package).arg(folder))?;
        }
    }
    paths::remove_folder(&apt.folder)
}

fn libraries(folder: &Path) -> PathBuf {
    folder.join(format!("usr/lib/{ARCH}-linux-gnu"))
}

fn loader(folder: &Path) -> Result<PathBuf> {
    let is_loader = |path: &PathBuf| {
        path.file_name().is_some_and(|it| it.to_string_lossy().starts_with("ld-linux"))
    };
    let mut files = fs::read_dir(libraries(folder))?.filter_map(|entry| Some(entry.ok()?.path()));
    files.find(is_loader).context("the C library's loader was not unpacked")
}

/// Returns a command that runs an unpacked program with the unpacked libraries.
pub fn command(folder: &Path, program: &str) -> Result<Command> {
    let mut command = Command::new(loader(folder)?);
    command.arg("--library-path").arg(libraries(folder)).arg(folder.join(program));
    Ok(command)
}

/// Returns the program that a package is named for, and unpacks it into the cache if need be.
pub fn program(cache: &Path, package: &str) -> Result<PathBuf> {
    let program = format!("usr/bin/{package}");
    let folder = super::cached(cache, &format!("{package}-debian"), |folder| {
        unpack(folder, &[package, "patchelf"])?;
        relocate(folder, &program)
    })?;
    Ok(folder.join(program))
}

/// Lets an unpacked program be run directly, as Godot's editor runs itself to start a game.
fn relocate(folder: &Path, program: &str) -> Result<()> {
    let patchelf = || command(folder, "usr/bin/patchelf");
    let (libraries, program) = (libraries(folder), folder.join(program));
    let search_path = std::env::join_paths([libraries.clone(), libraries.join("pulseaudio")])?;
    stdout(patchelf()?.arg("--set-interpreter").arg(loader(folder)?).arg(&program))?;
    stdout(patchelf()?.args(["--force-rpath", "--set-rpath"]).arg(search_path).arg(&program))?;
    // This library's own search path would hide the program's.
    if let Ok(pulse) = libraries.join("libpulse.so.0").canonicalize() {
        stdout(patchelf()?.arg("--remove-rpath").arg(pulse))?;
    }
    Ok(())
}

/// An apt that believes nothing is installed.
struct PrivateApt {
    folder: PathBuf,
}

impl PrivateApt {
    fn new(folder: PathBuf) -> Result<Self> {
        fs::create_dir_all(folder.join("lists/partial"))?;
        fs::create_dir_all(folder.join("archives/partial"))?;
        paths::write(&folder.join("status"), "")?;
        // Proxy settings still apply, but the system's hooks are for the system's packages.
        paths::write(
            &folder.join("apt.conf"),
            "#clear APT::Update::Pre-Invoke;\n#clear APT::Update::Post-Invoke;\n\
             #clear APT::Update::Post-Invoke-Success;\n",
        )?;
        Ok(Self { folder })
    }

    fn command(&self) -> Command {
        let mut command = Command::new("apt-get");
        command.arg("-qq").arg("--config-file").arg(self.folder.join("apt.conf"));
        let places = [
            ("Dir::Etc::sourcelist", "sources.list"),
            ("Dir::Etc::sourceparts", "none"),
            ("Dir::Etc::preferences", "none"),
            ("Dir::Etc::preferencesparts", "none"),
            ("Dir::State", ""),
            ("Dir::State::lists", "lists"),
            ("Dir::State::status", "status"),
            ("Dir::Cache", ""),
            ("Dir::Cache::archives", "archives"),
        ];
        for (option, name) in places {
            command.arg("-o").arg(format!("{option}={}", self.folder.join(name).display()));
        }
        command.args(["-o", "APT::Default-Release=", "-o", "APT::Update::Error-Mode=any"]);
        command
    }

    fn update(&self) -> Result<()> {
        let mut failures = String::new();
        for mirror in mirrors()? {
            let source = format!("deb [signed-by={KEYRING}] {mirror} {SUITE} main\n");
            paths::write(&self.folder.join("sources.list"), source)?;
            match stdout(self.command().arg("update")) {
                Ok(_) => return Ok(()),
                Err(why) => failures += &format!("\n{why}"),
            }
        }
        bail!("none of this machine's Debian mirrors serves {SUITE}{failures}")
    }
}

/// Returns the sources from which this machine gets its own release of Debian, the likeliest first.
fn mirrors() -> Result<Vec<String>> {
    let format = ["indextargets", "--no-release-info", "--format", "$(REPO_URI) $(RELEASE)"];
    let targets = stdout(Command::new("apt-get").args(format))?;
    let release = fs::read_to_string("/etc/os-release")?;
    let codename = release.lines().find_map(|line| line.strip_prefix("VERSION_CODENAME="));
    let is_debians = |suite| {
        Some(suite) == codename || ["stable", "testing", "unstable", "sid"].contains(&suite)
    };
    let sources = targets.lines().filter_map(|line| line.split_once(' '));
    let mut mirrors: Vec<String> =
        sources.filter(|&(_, suite)| is_debians(suite)).map(|(uri, _)| uri.to_owned()).collect();
    mirrors.sort_by_key(|uri| (!uri.ends_with("/debian/"), uri.clone()));
    mirrors.dedup();
    Ok(mirrors)
}
