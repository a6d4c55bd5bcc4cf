//! Runs the scripts in `project/` in real Godot, and prints their tables.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use grs_core::Value;
use serde_json::json;
use xtask::project::Project;
use xtask::transcript::Transcript;
use xtask::{addon, paths, process};

use crate::table;
use crate::workload::{self, Workload};

/// The warnings that a run may print. Real sheets have lints, and may show facts that queries lack.
const WARNINGS: Option<&str> = Some("WARNING: GRS: ");
/// How many times loading is timed. Each time is in a new process, so that nothing is cached.
const LOADS: usize = 5;
/// How many times the town is played. The table shows the run with the median average.
const TOWNS: usize = 5;
const TOWN_TOTAL_ROW: usize = 4;

const EXPORTS: bool = cfg!(target_os = "linux");
const BUILD: &str = if EXPORTS { "a release export" } else { "the editor's binary" };

/// Runs a benchmark script, and returns its output. `script` is its name and then its arguments.
fn play(project: &Project, script: &[&str], is_exported: bool) -> Result<String> {
    play_with(project, &[], script, is_exported)
}

/// Works like [`play`], with `flags` for Godot itself.
fn play_with(
    project: &Project,
    flags: &[&str],
    script: &[&str],
    is_exported: bool,
) -> Result<String> {
    let arguments = [flags, &["--"], script].concat();
    let transcript = if is_exported {
        let (status, text) =
            process::capture(project.exported_command().args(arguments), Duration::from_secs(600))?;
        Transcript::new(status.success(), &text)
    } else {
        project.headless(&arguments)?
    };
    Ok(transcript.clean_but_for(WARNINGS)?.text)
}

/// Runs each of a script's sizes in a new process, so that its memory can be measured.
fn play_sizes(project: &Project, script: &str, sizes: usize) -> Result<String> {
    (0..sizes).map(|size| play(project, &[script, &size.to_string()], EXPORTS)).collect()
}

pub fn run_social() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let project = install(folder.path())?;
    let headers = [
        "Characters",
        "After minutes",
        "Judgements a frame",
        "A frame",
        "Of a 60 Hz frame",
        "99th percentile",
        "Memory",
    ];
    table::start(&format!("Deeds and gossip, in {BUILD}"), &headers);
    let output = play_sizes(&project, "social", 2)?;
    print_rows(&output);
    print_growth("a frame after an hour", &output, [1, 3], 3);
    table::start(
        "Their saves",
        &[
            "Characters",
            "`save_bytes`",
            "`load_bytes`",
            "As bytes",
            "`save_state`",
            "`load_state`",
            "As JSON",
            "`var_to_bytes`",
            "`save_bytes` over `var_to_bytes`",
            "Worst frame, saving on a thread",
        ],
    );
    output.lines().filter_map(|it| it.strip_prefix("saving ")).for_each(|row| table::row(&[&row]));
    Ok(())
}

pub fn run_meetings() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let project = install(folder.path())?;
    let headers =
        ["Layout", "Characters", "Meetings a second", "A frame", "99th percentile", "A meeting"];
    table::start(&format!("Chance meetings, in {BUILD}"), &headers);
    let output = play(&project, &["meetings"], EXPORTS)?;
    print_rows(&output);
    print_growth("a frame in the town", &output, [0, 1], 3);
    Ok(())
}

pub fn run_conversations() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let project = install(folder.path())?;
    table::start(&format!("Conversations, in {BUILD}"), &["1,000 of", "Time", "Against"]);
    print_rows(&play(&project, &["conversations"], EXPORTS)?);
    Ok(())
}

pub fn run_story() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let project = install(folder.path())?;
    let headers = [
        "Open quests",
        "A whole idle frame",
        "`set_fact`, tested by no quest",
        "Tested by one",
        "Tested by all",
    ];
    table::start(&format!("Quests, in {BUILD}"), &headers);
    let output = play(&project, &["story"], EXPORTS)?;
    print_rows(&output);
    print_growth("a fact that all test", &output, [2, 3], 4);
    Ok(())
}

pub fn run_performers() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let project = install(folder.path())?;
    let headers = [
        "Performers",
        "Objects",
        "Offers in reach",
        "Goals a second",
        "A frame",
        "Of a 60 Hz frame",
        "99th percentile",
        "At worst",
    ];
    table::start(&format!("Performers, in {BUILD}"), &headers);
    let output = play_sizes(&project, "performers", 3)?;
    print_rows(&output);
    print_growth("a frame", &output, [0, 2], 4);
    Ok(())
}

pub fn run_levels(workload: &Workload) -> Result<()> {
    let folder = tempfile::tempdir()?;
    write_data(workload, folder.path())?;
    let headers = ["100 rules", "Loaded alone", "On top of the game", "Against", "Unloaded again"];
    table::start(&format!("A level's database and the next query, in {BUILD}"), &headers);
    print_rows(&play(&install(folder.path())?, &["levels"], EXPORTS)?);
    Ok(())
}

pub fn run_town(workload: &Workload) -> Result<()> {
    let folder = tempfile::tempdir()?;
    write_data(workload, folder.path())?;
    let project = install(folder.path())?;
    for space in ["2D", "3D"] {
        let headers = ["Part", "A frame", "Of a 60 Hz frame", "At worst"];
        table::start(&format!("A town with everything on, in {space}, in {BUILD}"), &headers);
        let play = |_| play_with(&project, &["--fixed-fps", "60"], &["town", space], EXPORTS);
        let mut runs = (0..TOWNS).map(play).collect::<Result<Vec<_>>>()?;
        let total = |run: &str, column| figure(run, TOWN_TOTAL_ROW, column).unwrap_or(f64::NAN);
        runs.sort_by(|a, b| total(a, 1).total_cmp(&total(b, 1)));
        let output = &runs[TOWNS / 2];
        print_rows(output);
        let all = runs.iter().map(|it| format!("{} µs and {} ms", total(it, 1), total(it, 3)));
        println!("\nThe average and the worst of each run: {}.", Vec::from_iter(all).join("; "));
        let tallies = Vec::from_iter(output.lines().filter_map(|it| it.strip_prefix("tally ")));
        println!("\nIn that town: {}.", tallies.join("; "));
    }
    Ok(())
}

pub fn run_growth() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let project = install(folder.path())?;
    let headers = ["Work", "n", "Time", "At ten times n", "Against", "Memory at ten times n"];
    table::start(&format!("Growth, in {BUILD}"), &headers);
    print_rows(&play(&project, &["growth"], EXPORTS)?);
    Ok(())
}

pub fn run(workload: &Workload) -> Result<()> {
    let folder = tempfile::tempdir()?;
    write_data(workload, folder.path())?;
    let project = install(folder.path())?;
    let play = |script, is_exported| play(&project, &[script], is_exported);
    table::start(&format!("Calls from GDScript, in {BUILD}"), &["Call", "Time", "Against"]);
    print_rows(&play("calls", EXPORTS)?);
    table::start(&format!("Crowds, in {BUILD}"), &["Work", "Time", "Of a 60 Hz frame"]);
    print_rows(&play("crowds", EXPORTS)?);

    let headers =
        ["In", "`load`", "`load_database`", "Both", "`JSON.parse_string`", "Resident memory"];
    table::start("Loading the database", &headers);
    for (title, is_exported) in [("A release export", true), ("A game run from the editor", false)]
    {
        let runs =
            (0..LOADS).filter(|_| EXPORTS || !is_exported).map(|_| play("loading", is_exported));
        let runs = runs.collect::<Result<Vec<_>>>()?;
        let figures = |text: &String| -> Vec<f64> {
            let line =
                text.lines().find_map(|line| line.strip_prefix("figures ")).unwrap_or_default();
            line.split(' ').filter_map(|it| it.parse().ok()).collect()
        };
        let least = runs
            .iter()
            .map(figures)
            .reduce(|a, b| a.iter().zip(b).map(|(a, b)| a.min(b)).collect());
        if let Some(&[load, link, json, megabytes]) = least.as_deref() {
            let [load, link, both, json] =
                [load, link, load + link, json].map(|it| format!("{it:.0} ms"));
            table::row(&[&title, &load, &link, &both, &json, &format!("{megabytes:.1} MB")]);
        }
    }

    table::start("In the editor", &["After", "Time"]);
    let settings = folder.path().join("project.godot");
    let plugins = String::from_utf8(paths::read(&settings)?)?;
    paths::write(
        &settings,
        plugins.replace("grs/plugin.cfg\"", "grs/plugin.cfg\", \"res://addons/timer/plugin.cfg\""),
    )?;
    print_rows(&project.editor(&["--quit-after", "20000"])?.clean_but_for(WARNINGS)?.text);
    print_rows(&play("debugged", false)?);
    Ok(())
}

fn rows(output: &str) -> impl Iterator<Item = &str> {
    output.lines().filter(|line| line.starts_with("| "))
}

fn print_rows(output: &str) {
    rows(output).for_each(|row| println!("{row}"));
}

/// Returns the number that starts a cell of a table.
fn figure(output: &str, row: usize, column: usize) -> Option<f64> {
    let cell = rows(output).nth(row)?.split('|').nth(column + 1)?;
    cell.split_whitespace().next()?.parse().ok()
}

/// Prints the ratio of the times in one column of two rows, of which the second has ten times the
/// load.
fn print_growth(work: &str, output: &str, small_and_large: [usize; 2], column: usize) {
    if let [Some(small), Some(large)] = small_and_large.map(|row| figure(output, row, column)) {
        println!("\nAt ten times the size, {work} takes {:.1} times as long.", large / small);
    }
}

fn install(folder: &Path) -> Result<Project> {
    paths::copy_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("project"), folder)?;
    addon::install(&addon::release_libraries()?, folder)?;
    let project = Project::at(folder)?;
    project.import()?.clean_but_for(WARNINGS)?;
    if EXPORTS {
        project.add_export_preset("export_filter=\"all_resources\"\ninclude_filter=\"*.txt\"")?;
        project.export()?.clean_but_for(WARNINGS)?;
    }
    Ok(project)
}

fn write_data(workload: &Workload, folder: &Path) -> Result<()> {
    workload::write_csv(&workload.database, &folder.join("talk"))?;

    // The queries are written in Godot's own notation, since its JSON has no whole numbers.
    let queries = workload.queries.iter().map(|sample| {
        let facts = sample.facts.iter().map(|(fact, value)| match value {
            Value::Text(text) => format!("{}: {}", json!(fact.as_str()), json!(text.as_str())),
            number => format!("{}: {number}", json!(fact.as_str())),
        });
        let (concept, facts) =
            (json!(sample.concept.as_str()), facts.collect::<Vec<_>>().join(", "));
        format!("[&{concept}, {{{facts}}}, {}]", json!(sample.best))
    });
    paths::write(
        &folder.join("queries.txt"),
        format!("[{}]", queries.collect::<Vec<_>>().join(",\n")),
    )?;

    // The JSON holds the same data as a game without GRS would keep it: an object for each row,
    // with no blank cells.
    let sheets = workload::sheets(&workload.database).into_iter().map(|(title, rows)| {
        let objects = rows[1..].iter().map(|row| {
            let cells = rows[0].iter().zip(row).filter(|(_, cell)| !cell.is_empty());
            cells
                .map(|(header, cell)| (header.clone(), json!(cell)))
                .collect::<serde_json::Map<_, _>>()
        });
        (title.to_owned(), json!(objects.collect::<Vec<_>>()))
    });
    paths::write(
        &folder.join("as_json.txt"),
        serde_json::to_string(&sheets.collect::<serde_json::Map<_, _>>())?,
    )
}
