//! The `grs` command. Each subcommand returns a report, which prints itself as text or as JSON.

mod build;
mod check;
mod explain;
mod explore;
mod failure;
mod lines;
mod new;
mod output;
mod sheets;
mod simulate;
mod test;
mod voice;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use output::{Format, print_result};

/// Checks, builds and tries out the sheets of the Godot Response System, without Godot.
#[derive(Parser)]
#[command(name = "grs", version, after_help = EXIT_CODES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print the result as text to read, or as JSON for another program
    #[arg(long, global = true, value_enum, default_value_t, display_order = 100)]
    format: Format,
    /// The language that the sheets are written in [default: the project setting
    /// grs/source_language, or else en]
    #[arg(long, global = true, value_name = "CODE", value_parser = sheets::locale, display_order = 99)]
    language: Option<String>,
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
    /// Show which rule a speaker would answer with, and why the other rules lose
    Explain(explain::Arguments),
    /// Simulate an hour of play, and report the lines that were heard never or too often
    Simulate(simulate::Arguments),
    /// Play every branch of the talks and quests, and find softlocks, endless rewards and unreachable rows
    Explore(explore::Arguments),
    /// Check that the rules answer as the tests sheet expects
    Test(test::Arguments),
    /// Make a recording script or a translation template, and check a release
    Lines(lines::Arguments),
    /// Report which takes are recorded, and make placeholder clips
    Voice(voice::Arguments),
}

fn main() -> ExitCode {
    let Arguments { command, format, language } = Arguments::parse();
    language.into_iter().for_each(|language| _ = sheets::LANGUAGE.set(language));
    match command {
        Command::New(arguments) => print_result(new::run(&arguments), format),
        Command::Check(arguments) => print_result(check::run(&arguments), format),
        Command::Build(arguments) => print_result(build::run(&arguments), format),
        Command::Explain(arguments) => print_result(explain::run(&arguments), format),
        Command::Simulate(arguments) => print_result(simulate::run(&arguments), format),
        Command::Explore(arguments) => print_result(explore::run(&arguments), format),
        Command::Test(arguments) => print_result(test::run(&arguments), format),
        Command::Lines(arguments) if arguments.fill_ids => {
            print_result(lines::fill_ids::run(&arguments.sheets), format)
        }
        Command::Lines(arguments) => print_result(lines::run(&arguments), format),
        Command::Voice(arguments) => print_result(voice::run(&arguments), format),
    }
}
