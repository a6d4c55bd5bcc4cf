//! `grs explore` plays every branch of the story, and reports what play-testers would miss.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use grs_core::{Name, Value};
use grs_explore::{Finding, Limits, Progress, Settings};
use grs_import::{Diagnostic, path_text};
use grs_studio::headless_host::HeadlessHost;
use grs_studio::playthrough::{self, Playthrough, SEED};
use grs_studio::vocabulary::{Vocabulary, unknown};
use grs_studio::wording::sentence;
use serde::Serialize;

use crate::failure::Failure;
use crate::output::{BAD, DOUBTFUL, FAINT, GOOD, Page, Report, counted, progress_bar};
use crate::sheets::{self, PATH_HELP};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);
const UNDECIDED_SHOWN: usize = 10;

#[derive(clap::Args)]
#[command(
    after_help = "The player may talk to anyone alive, open any stock, and use or read any item. \
    The game's facts take every value that the sheets can tell apart, and the game's own verbs do nothing."
)]
pub struct Arguments {
    #[arg(default_value = ".", value_name = "FOLDER", help = PATH_HELP)]
    sheets: PathBuf,
    /// The player's characters, with the leader first [default: one made-up character]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    party: Vec<String>,
    /// Start a fact at this value, and do not let the game change it
    #[arg(long, value_name = "FACT=VALUE", value_parser = grs_import::fact_from_text)]
    fact: Vec<(Name, Value)>,
    /// Let the game change this fact at any time, although the sheets write it too
    #[arg(long, value_name = "FACT", value_delimiter = ',')]
    game_fact: Vec<String>,
    /// Save the steps of the findings as a new tests sheet in the folder
    #[arg(long)]
    save_tests: bool,
    /// Fail if the search stops early, and not only if it finds something
    #[arg(long)]
    strict: bool,
    /// Stop after this many states
    #[arg(long, value_name = "COUNT", default_value_t = Limits::default().states)]
    max_states: usize,
    /// Stop after this many seconds
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::default().time.as_secs())]
    max_seconds: u64,
    /// Stop before the states take more than this many megabytes
    #[arg(long, value_name = "MEGABYTES", default_value_t = Limits::default().memory >> 20)]
    max_memory: usize,
}

#[derive(Serialize)]
pub struct Explored {
    #[serde(flatten)]
    report: grs_explore::Report,
    /// The path of the tests sheet, if one was written.
    #[serde(skip_serializing_if = "Option::is_none")]
    tests: Option<String>,
    #[serde(skip)]
    strict: bool,
}

fn settings(arguments: &Arguments, known: &Vocabulary) -> Result<Settings, Failure> {
    let names = |texts: &[String]| {
        Vec::from_iter(texts.iter().map(|it| Name::new(it.trim())).filter(|it| !it.is_empty()))
    };
    let (game_facts, facts) = (names(&arguments.game_fact), known.all_facts());
    // `party.gold` and `Lise.gold` are uses of `gold`.
    let fields = facts.iter().flat_map(grs_core::database::conversation::owners_and_fields);
    let facts = Vec::from_iter(fields.map(|it| it.1).chain(facts.iter().cloned()));
    let mut given = game_facts.iter().chain(arguments.fact.iter().map(|it| &it.0));
    given
        .find_map(|fact| unknown("fact", fact, &facts))
        .map_or(Ok(()), |it| Err(Failure::Usage(it)))?;
    let limits = Limits {
        states: arguments.max_states,
        time: Duration::from_secs(arguments.max_seconds),
        memory: arguments.max_memory.saturating_mul(1 << 20),
    };
    Ok(Settings {
        party: names(&arguments.party),
        facts: arguments.fact.clone(),
        game_facts,
        limits,
    })
}

pub fn run(arguments: &Arguments) -> Result<Explored, Failure> {
    let sheets = sheets::open(&arguments.sheets)?;
    let compiled = grs_import::compile(&sheets);
    let errors = || Vec::from_iter(compiled.diagnostics.into_iter().filter(Diagnostic::is_error));
    let database = Arc::new(compiled.database.ok_or_else(errors)?);
    let (settings, progress) =
        (settings(arguments, &Vocabulary::of(&database))?, Progress::default());
    let (bar, (finished, is_running)) =
        (progress_bar(0, "checks {msg}"), std::sync::mpsc::channel::<()>());
    let report = std::thread::scope(|scope| {
        let (bar, progress) = (&bar, &progress);
        scope.spawn(move || {
            while is_running.recv_timeout(PROGRESS_INTERVAL)
                == Err(std::sync::mpsc::RecvTimeoutError::Timeout)
            {
                bar.set_length(progress.total.load(Relaxed) as u64);
                bar.set_position(progress.done.load(Relaxed) as u64);
                bar.set_message(format!("({})", counted(progress.states.load(Relaxed), "state")));
            }
        });
        let _finished = finished;
        grs_explore::explore(&database, &compiled.sources, &settings, progress)
    });
    bar.finish_and_clear();
    let report = report.map_err(Failure::Usage)?;
    let (tests, mut path) =
        (Vec::from_iter(report.findings.iter().filter_map(Finding::as_test)), None);
    if arguments.save_tests && !tests.is_empty() {
        let game = Playthrough::new(HeadlessHost::new(database.clone(), SEED, ())?, SEED);
        let written =
            playthrough::write_tests(&sheets.folder, &playthrough::tests_sheet(&game, &tests));
        path = Some(path_text(&written.map_err(|it| {
            Failure::file(&arguments.sheets, format!("no tests sheet can be written here: {it}"))
        })?));
    }
    Ok(Explored { report, tests: path, strict: arguments.strict })
}

fn write_finding(page: &mut Page, finding: &Finding) {
    page.heading(BAD, format!("{}: {}", finding.code.as_str(), sentence(&finding.message)));
    let cell = if finding.column.is_empty() {
        String::new()
    } else {
        format!(", column {}", finding.column)
    };
    page.line(format!("  at {}{cell}", finding.location));
    finding.cause.iter().for_each(|cause| page.line(format!("  caused by {cause}")));
    for (index, step) in finding.steps.iter().enumerate() {
        if finding.loop_start == Some(index) {
            page.line("  again and again:");
        }
        page.line(format!("  {:>3}. {step}", index + 1));
    }
    page.styled(FAINT, format!("  help: {}", finding.help));
}

impl Report for Explored {
    fn write(&self, page: &mut Page) {
        let report = &self.report;
        report.findings.iter().for_each(|finding| write_finding(page, finding));
        if let Some(warning) = report.warning() {
            page.heading(DOUBTFUL, warning);
            report
                .undecided
                .iter()
                .take(UNDECIDED_SHOWN)
                .for_each(|it| page.line(format!("  {it}")));
            if let Some(more @ 1..) = report.undecided.len().checked_sub(UNDECIDED_SHOWN) {
                page.styled(FAINT, format!("  ... and {more} more, which --format json lists"));
            }
            let option = match report.stopped {
                Some(grs_explore::Limit::States) => Some("--max-states"),
                Some(grs_explore::Limit::Time) => Some("--max-seconds"),
                Some(grs_explore::Limit::Memory) => Some("--max-memory"),
                _ => None,
            };
            option.iter().for_each(|option| page.styled(FAINT, format!("  help: raise {option}")));
        }
        let style = match (report.findings.is_empty(), report.complete) {
            (false, _) => BAD,
            (true, false) => DOUBTFUL,
            (true, true) => GOOD,
        };
        page.heading(style, report.summary());
        self.tests.iter().for_each(|path| page.styled(GOOD, format!("Wrote {path}")));
    }

    fn is_success(&self) -> bool {
        self.report.findings.is_empty() && (self.report.complete || !self.strict)
    }
}
