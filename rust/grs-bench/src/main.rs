//! Runs the benchmarks. Each prints a Markdown table, which `docs/performance.md` explains.

mod baseline;
mod checking;
mod child;
mod exploring;
mod generate;
mod godot;
mod matching;
mod mind;
mod oversized;
mod scale;
mod table;
mod workload;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use workload::Workload;

/// Runs the benchmarks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Arguments {
    /// A folder of sheets with a `queries.jsonl`. Without it, seeded data in the shape of a large
    /// game is generated
    folder: Option<PathBuf>,
    /// Run only these benchmarks
    #[arg(long, value_enum, value_delimiter = ',')]
    only: Vec<Suite>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Suite {
    /// Choosing a rule, against a plain scan
    Match,
    /// Calls from GDScript, crowds, loading and reimporting
    Godot,
    /// Loading a level's database on top of the game's
    Levels,
    /// One town with everything on, as a share of a frame
    Town,
    /// Each kind of call from GDScript, at ten times the usual size
    Growth,
    /// Choosing and casting a conversation, from GDScript
    Conversations,
    /// Typed text, as the lexicon grows
    Mind,
    /// Deeds and gossip from GDScript, as the town grows
    Social,
    /// Characters who meet by themselves, as the crowd grows
    Meetings,
    /// Frames and facts from GDScript, as more quests are open
    Story,
    /// A crowd of performers among objects, from GDScript
    Performer,
    /// `grs check`, as the sheets grow
    Check,
    /// `grs explore`, on 50 quests and 2,000 rows of dialog
    Explore,
    /// `grs check`, on files past each limit
    Limits,
}

fn main() -> Result<()> {
    if child::is_measuring() {
        return child::measure_and_print();
    }
    let arguments = Arguments::parse();
    let workload = match &arguments.folder {
        Some(folder) => Workload::read(folder)?,
        None => generate::workload()?,
    };
    let is_wanted = |suite: &&Suite| arguments.only.is_empty() || arguments.only.contains(suite);
    for suite in Suite::value_variants().iter().filter(is_wanted) {
        match suite {
            Suite::Match => matching::run(&workload)?,
            Suite::Godot => godot::run(&workload)?,
            Suite::Levels => godot::run_levels(&workload)?,
            Suite::Town => godot::run_town(&workload)?,
            Suite::Growth => godot::run_growth()?,
            Suite::Conversations => godot::run_conversations()?,
            Suite::Mind => mind::run()?,
            Suite::Social => godot::run_social()?,
            Suite::Meetings => godot::run_meetings()?,
            Suite::Story => godot::run_story()?,
            Suite::Performer => godot::run_performers()?,
            Suite::Check => checking::run(&workload)?,
            Suite::Explore => exploring::run()?,
            Suite::Limits => oversized::run()?,
        }
    }
    Ok(())
}
