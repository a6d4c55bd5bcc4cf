//! `grs test` checks the sheets against each row of the tests sheet.

mod queries;
mod steps;

use std::cell::LazyCell;
use std::path::PathBuf;
use std::sync::Arc;

use grs_core::Name;
use grs_import::{Check, Expectation, Location};
use grs_studio::headless_host::HeadlessHost;
use grs_studio::playthrough::{Heard, Playthrough, SEED};
use queries::Queries;
use serde::Serialize;

use crate::failure::Failure;
use crate::output::{BAD, GOOD, Page, Report, counted};
use crate::sheets::{self, PATH_HELP};

#[derive(clap::Args)]
#[command(after_help = "A tests sheet, such as tests.csv:\n  \
    who,concept,facts,rule,line\n  Em,hit,health:12,EmHitBadly,\n  Em,hit,,,Hey!\n  Bo,hit,,none,")]
pub struct Arguments {
    #[arg(default_value = ".", value_name = "FOLDER", help = PATH_HELP)]
    sheets: PathBuf,
}

#[derive(Serialize)]
pub struct Tested {
    passed: usize,
    failed: usize,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Test {
    #[serde(flatten)]
    location: Location,
    name: String,
    who: String,
    concept: String,
    /// The step that the row plays, if it sends no query.
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<String>,
    passed: bool,
    /// The rules that would fire.
    best: Vec<String>,
    /// What differed from the expectation, followed by the reasons.
    messages: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<Tested, Failure> {
    let sheets = sheets::open(&arguments.sheets)?;
    let database = Arc::new(sheets.database()?);
    let expectations = grs_import::expectations(&sheets)?;
    if expectations.is_empty() {
        let cause = "there are no tests here; add a sheet named `tests`, with the header \
                     `who,concept,facts,rule,line`";
        return Err(Failure::file(&arguments.sheets, cause));
    }
    let (host, queries) = (HeadlessHost::new(database.clone(), SEED, ())?, Queries::new(&database));
    let empty = host.duplicate(());
    let new_game = LazyCell::new(|| Playthrough::new(empty, SEED));
    host.add_casts();
    let mut tests = Vec::new();
    for rows in expectations.chunk_by(|_, row| row.continues) {
        let has_steps = rows.iter().any(|it| matches!(it.check, Check::Play(_)));
        let game = has_steps.then(|| new_game.duplicate(Heard::default()));
        host.runtime.update(&host, |engine| {
            engine.reset();
            engine.set_seed(SEED);
        });
        for row in rows {
            let (best, messages) = match (&row.check, &game) {
                (Check::Query(check), None) => queries.ask(&host, row, check)?,
                (Check::Query(check), Some(game)) => queries.ask(&game.host, row, check)?,
                (Check::Play(check), Some(game)) => {
                    match steps::take(game, &queries.known, row, check) {
                        Ok(()) => (Vec::new(), steps::differences(game, row, check)),
                        Err(why) => {
                            // The rows below would only fail for the same reason.
                            tests.push(Test::new(row, &[], vec![why]));
                            break;
                        }
                    }
                }
                (Check::Play(_), None) => continue,
            };
            tests.push(Test::new(row, &best, messages));
        }
    }
    let passed = tests.iter().filter(|test| test.passed).count();
    Ok(Tested { passed, failed: tests.len() - passed, tests })
}

impl Test {
    fn new(row: &Expectation, best: &[Name], messages: Vec<String>) -> Self {
        let (concept, step) = match &row.check {
            Check::Query(check) => (check.concept.to_string(), None),
            Check::Play(check) => (
                String::new(),
                Some(check.action.as_ref().map(ToString::to_string).unwrap_or_default()),
            ),
        };
        Self {
            location: row.location.clone(),
            name: row.name.clone(),
            who: row.who.to_string(),
            concept,
            step,
            passed: messages.is_empty(),
            best: best.iter().map(Name::to_string).collect(),
            messages,
        }
    }
}

impl Report for Tested {
    fn write(&self, page: &mut Page) {
        for test in self.tests.iter().filter(|test| !test.passed) {
            let name =
                if test.name.is_empty() { String::new() } else { format!(" ({})", test.name) };
            let query =
                test.step.clone().unwrap_or_else(|| format!("{}, \"{}\"", test.who, test.concept));
            page.heading(
                BAD,
                format!("FAILED {}{name}: {}", test.location, query.trim_start_matches(", ")),
            );
            test.messages.iter().for_each(|message| page.line(format!("  {message}")));
        }
        let summary = format!("{} passed, {} failed", counted(self.passed, "test"), self.failed);
        page.heading(if self.is_success() { GOOD } else { BAD }, summary);
    }

    fn is_success(&self) -> bool {
        self.failed == 0
    }
}
