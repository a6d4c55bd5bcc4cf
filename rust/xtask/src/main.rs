use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use clap::Parser;
use xtask::process::{cargo, run};
use xtask::{demo, lint, package, setup};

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
    Test,
    /// Check format, lint and GDScript types only
    Lint,
    /// Format all Rust and GDScript
    Format,
    /// Build dist/grs-VERSION.zip and target/release/grs
    Package,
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
    /// Find or fetch Godot, and print its path
    Godot,
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Demo { editor } => demo::open(editor)?,
        Task::Test => {
            lint::check()?;
            run(cargo().args(["test", "--workspace", "--locked", "--no-fail-fast"]))?;
        }
        Task::Lint => lint::check()?,
        Task::Format => lint::format()?,
        Task::Package => {
            println!(
                "{}\n{}",
                package::build()?.display(),
                package::program("grs-cli", "grs")?.display()
            )
        }
        Task::Bench { arguments } => {
            package::program("grs-cli", "grs")?;
            run(Command::new(package::program("grs-bench", "grs-bench")?).args(arguments))?;
        }
        Task::Merge { zips } => {
            package::merge(&zips, &package::zip_path())?;
            println!("{}", package::zip_path().display());
        }
        Task::Godot => println!("{}", setup::godot()?.display()),
    }
    Ok(())
}
