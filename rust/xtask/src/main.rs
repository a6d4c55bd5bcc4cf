use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use clap::Parser;
use xtask::platform::System;
use xtask::process::{cargo, run};
use xtask::{csharp, demo, lint, package, paths, setup};

/// The folders of `tests` whose programs start Godot.
const WITH_GODOT: [&str; 2] = ["real_godot", "platforms"];

/// Builds, checks and packages GRS. Godot and the GDScript linter are fetched as needed.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Open the demo. Without a display, play a scripted run and print its transcript
    Demo {
        /// Open it in the Godot editor
        #[arg(long)]
        editor: bool,
    },
    /// Run every check: format, lint, Rust tests, real Godot and the packaged addon
    Test {
        /// Run only the Rust tests that need no Godot, and no lint
        #[arg(long)]
        quick: bool,
    },
    /// Check format, lint and GDScript types only
    Lint,
    /// Format all Rust and GDScript
    Format,
    /// Build dist/grs-VERSION.zip and target/release/grs, for this machine
    Package {
        /// Build for Linux, Windows, macOS and the web instead, with the commands in dist/command
        #[arg(long, conflicts_with = "systems")]
        all: bool,
        /// Build for these systems instead
        #[arg(long = "for", value_delimiter = ',')]
        systems: Vec<System>,
    },
    /// Run the benchmarks, on generated data or on a folder of sheets with a queries.jsonl
    #[command(disable_help_flag = true)]
    Bench {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Combine the zips of several platforms into dist/grs-VERSION.zip
    Merge {
        #[arg(required = true)]
        zips: Vec<PathBuf>,
    },
    /// Write the C# wrappers again, after a change to a class
    Csharp,
    /// Find or fetch Godot, and print its path
    Godot,
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Demo { editor } => demo::open(editor)?,
        Task::Test { quick: true } => {
            let files = paths::files_below(&paths::root().join("tests"))?;
            let programs = files.iter().filter(|file| file.ends_with("main.rs"));
            let names = programs.filter_map(|file| file.parent()?.to_str());
            let targets =
                names.filter(|it| !WITH_GODOT.contains(it)).map(|it| format!("--test={it}"));
            run(cargo().args(["test", "--workspace", "--locked", "--no-fail-fast"]).args(targets))?;
        }
        Task::Test { quick: false } => {
            lint::check()?;
            run(cargo().args(["test", "--workspace", "--locked", "--no-fail-fast"]))?;
        }
        Task::Lint => lint::check()?,
        Task::Format => lint::format()?,
        Task::Package { all, systems } => {
            let made = match (all, &systems[..]) {
                (true, _) => package::for_systems(&System::WITHOUT_SDK, &package::zip_path())?,
                (false, [_, ..]) => {
                    // The zip gets a name of its own, so as not to replace the one that it is to be
                    // merged with.
                    let names =
                        Vec::from_iter(systems.iter().map(|it| format!("{it:?}").to_lowercase()));
                    let name = format!("grs-{}-{}.zip", package::VERSION, names.join("-"));
                    package::for_systems(&systems, &package::zip_path().with_file_name(name))?
                }
                (false, []) => {
                    package::for_host(&package::zip_path())?;
                    vec![package::zip_path(), package::program("grs-cli", "grs")?]
                }
            };
            made.iter().for_each(|path| println!("{}", path.display()));
        }
        Task::Bench { arguments } => {
            package::program("grs-cli", "grs")?;
            run(Command::new(package::program("grs-bench", "grs-bench")?).args(arguments))?;
        }
        Task::Merge { zips } => {
            package::merge(&zips, &package::zip_path())?;
            println!("{}", package::zip_path().display());
        }
        Task::Csharp => paths::write(&paths::root().join(csharp::FILE), csharp::wrappers()?)?,
        Task::Godot => println!("{}", setup::godot()?.display()),
    }
    Ok(())
}
