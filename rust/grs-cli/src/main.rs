//! The `grs` command. Each subcommand returns a report, which prints itself as text or as JSON.

mod build;
mod check;
mod explain;
mod failure;
mod files;
mod lines;
mod new;
mod output;
mod sheets;
mod simulate;
mod test;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use output::{Format, conclude};

/// Checks, builds and tries out the sheets of the Godot Response System, without Godot.
#[derive(Parser)]
#[command(name = "grs", version, after_help = EXIT_CODES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// How to print the result
    #[arg(long, global = true, value_enum, default_value_t, display_order = 100)]
    format: Format,
}

const EXIT_CODES: &str =
    "Exits with 0 if all is well, 1 on errors or failed checks, and 2 on wrong usage.";

#[derive(Subcommand)]
enum Command {
    /// Start a folder of sheets, with a working example
    New(new::Arguments),
    /// List the mistakes in the sheets
    Check(check::Arguments),
    /// Write the folder's .tres database, as the editor does
    Build(build::Arguments),
    /// Show which rule answers a query, and why the others do not
    Explain(explain::Arguments),
    /// Play an hour in a moment, and report what was heard too little or too much
    Simulate(simulate::Arguments),
    /// Hold the rules to the expectations in the tests sheet
    Test(test::Arguments),
    /// Make a recording script, and find missing audio and stale translations
    Lines(lines::Arguments),
}

fn main() -> ExitCode {
    let Arguments { command, format } = Arguments::parse();
    match command {
        Command::New(arguments) => conclude(new::run(&arguments), format),
        Command::Check(arguments) => conclude(check::run(&arguments), format),
        Command::Build(arguments) => conclude(build::run(&arguments), format),
        Command::Explain(arguments) => conclude(explain::run(&arguments), format),
        Command::Simulate(arguments) => conclude(simulate::run(&arguments), format),
        Command::Test(arguments) => conclude(test::run(&arguments), format),
        Command::Lines(arguments) if arguments.fill_ids => {
            conclude(lines::fill_ids::run(&arguments.sheets), format)
        }
        Command::Lines(arguments) => conclude(lines::run(&arguments), format),
    }
}
