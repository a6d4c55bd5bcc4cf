//! `grs test` checks the rules against each row of the tests sheet.

use std::path::PathBuf;
use std::sync::Arc;

use grs_core::database::{Database, Line, Listed, Rule};
use grs_core::{Engine, Explanation, Name, Outcome, Query, RuleReport, Selection, line_keys};
use grs_import::{Expectation, Location};
use serde::Serialize;

use crate::explain::{filled, with_cast};
use crate::failure::Failure;
use crate::output::{BAD, GOOD, Page, Report, counted};
use crate::sheets::{self, PATH_HELP};
use grs_studio::answers::Answers;
use grs_studio::headless_host::HeadlessHost;
use grs_studio::prompt::Prompt;
use grs_studio::vocabulary::{Vocabulary, unknown};

/// The word in the `rule` column that expects silence, unless a rule has this name.
const SILENCE: &str = "none";
const SEED: u64 = 1;
/// Conversations may start each other without end.
const MOST_TURNS: usize = 10_000;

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
    passed: bool,
    /// The rules that would fire.
    best: Vec<String>,
    /// What differed from the expectation, followed by the reasons.
    messages: Vec<String>,
}

struct TestRunner<'a> {
    database: &'a Database,
    answers: Answers<'a>,
    known: Vocabulary,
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
    let host = HeadlessHost::new(database.clone(), SEED, ())?;
    host.add_casts();
    let (answers, known) = (Answers::new(&database), Vocabulary::of(&database));
    let runner = TestRunner { database: &database, answers, known };
    let tests: Vec<Test> =
        expectations.iter().map(|it| runner.play(it, &host)).collect::<Result<_, _>>()?;
    let passed = tests.iter().filter(|test| test.passed).count();
    Ok(Tested { passed, failed: tests.len() - passed, tests })
}

impl TestRunner<'_> {
    fn play(&self, expected: &Expectation, host: &HeadlessHost) -> Result<Test, Failure> {
        if !expected.continues {
            host.runtime.update(host, |engine| {
                engine.reset();
                engine.set_seed(SEED);
            });
        }
        host.runtime.advance(host, expected.wait.seconds(), || true);
        let (actor, text) = (host.actor(&expected.who), expected.text.as_deref());
        let prompt = Prompt { concept: &expected.concept, facts: &expected.facts, text };
        let (query, tags) = host.query(actor, prompt);
        let explanation = host
            .explain(&expected.who, &query)
            .ok_or_else(|| crate::failure::cannot_ask(&expected.who))?;
        host.send(actor, prompt);
        // A conversation is spent, and has made its writes, only once it has been played out.
        for _ in 0..MOST_TURNS {
            let advance = |seconds| host.runtime.advance(host, seconds, || true);
            if !host.runtime.with(|engine| engine.has_conversations())
                || !host.advance_to_next_turn(advance)
            {
                break;
            }
        }
        host.runtime.update(host, Engine::stop_all);

        let fires = explanation.outcome == Outcome::WouldFire;
        let best = if fires { &explanation.best[..] } else { &[] };
        let mut messages = self.check_rule(expected, best, &explanation);
        if messages.is_empty() {
            messages = self.check_line(expected, best, &explanation, &query);
        }
        // An unknown concept fails the test, or a test of silence would always pass on a misspelt
        // one.
        let unknown_concept = unknown("concept", &query.concept, &self.known.concepts)
            .filter(|_| best.is_empty() && (tags.is_none() || explanation.rules.is_empty()));
        messages.extend(unknown_concept);
        if !messages.is_empty() {
            let facts =
                query.facts.iter().map(|(fact, _)| unknown("fact", fact, &self.known.facts));
            messages.extend(facts.flatten());
            messages.extend(tags.map(|tags| format!("the text's tags: {}", grs_mind::Tags(&tags))));
        }
        Ok(Test {
            location: expected.location.clone(),
            name: expected.name.clone(),
            who: expected.who.to_string(),
            concept: expected.concept.to_string(),
            passed: messages.is_empty(),
            best: best.iter().map(Name::to_string).collect(),
            messages,
        })
    }

    fn check_rule(&self, expected: &Expectation, best: &[Name], why: &Explanation) -> Vec<String> {
        let is_silence =
            |name: &Name| name.folded() == SILENCE && self.answers.rule(name).is_none();
        let rules = expected.rules.iter().filter(|name| !is_silence(name));
        let all = self.database.rules.iter().map(|rule| &rule.name);
        let mut messages: Vec<_> =
            rules.clone().filter_map(|it| unknown("rule", it, all.clone())).collect();
        let is_silent =
            |name: &Name| self.answers.rule(name).is_some_and(|it| it.groups.is_empty());
        let allows_silence = expected.rules.iter().any(is_silence);
        let is_expected =
            |it: &Name| expected.rules.contains(it) || (allows_silence && is_silent(it));
        let is_met = match (best, why.selection) {
            ([], _) => allows_silence,
            (_, Selection::Every | Selection::InOrder) => best.iter().any(is_expected),
            _ => best.iter().all(is_expected),
        };
        if messages.is_empty() && !is_met && !expected.rules.is_empty() {
            messages.push(format!(
                "expected {}, but {}",
                Listed(&expected.rules, " or "),
                describe_result(best, why)
            ));
            messages.extend(rules.filter(|it| !best.contains(it)).map(|name| {
                match why.rules.iter().find(|rule| rule.name == *name) {
                    Some(rule) => reason(rule, why),
                    None => format!("{name} does not answer this concept"),
                }
            }));
            if best.iter().any(is_expected) {
                messages
                    .push(format!("if any of these rules will do, write {}", Listed(best, "|")));
            }
        }
        messages
    }

    fn check_line(
        &self,
        expected: &Expectation,
        best: &[Name],
        why: &Explanation,
        query: &Query,
    ) -> Vec<String> {
        let Some(text) = &expected.line else { return Vec::new() };
        let query = &with_cast(query, why);
        let is_text = |line: &Line| {
            let shown = grs_core::pacing::without_tags(&line.text);
            [&line.text, &*shown].contains(&text.as_str())
                || filled(&shown, &expected.who, query, self.database) == *text
        };
        let key = Name::new(text);
        let has_line = |rule: &Rule| {
            self.answers.lines(rule).any(is_text)
                || self.answers.groups(rule).into_iter().flat_map(line_keys).any(|it| it == key)
        };
        let owns = |name: &Name| self.answers.rule(name).is_some_and(has_line);
        if best.iter().any(owns) {
            return Vec::new();
        }
        let winners = best.iter().filter_map(|name| self.answers.rule(name));
        let said = winners.flat_map(|rule| self.answers.lines(rule)).map(|line| &line.text);
        let closeness = |said: &&String| (strsim::sorensen_dice(said, text) * 1e6) as u32;
        let instead = said.max_by_key(closeness).map(|it| format!(", with lines such as \"{it}\""));
        let mut messages = vec![format!(
            "expected \"{text}\", but {}{}",
            describe_result(best, why),
            instead.unwrap_or_default()
        )];
        let owners = why.rules.iter().filter(|rule| owns(&rule.name));
        messages.push(match owners.min_by_key(|rule| rule.is_for_another()) {
            Some(rule) => reason(rule, why),
            None => "no rule for this concept has that line".to_owned(),
        });
        messages
    }
}

fn reason(rule: &RuleReport, why: &Explanation) -> String {
    format!("{}: {}", rule.name, why.verdict(rule))
}

fn describe_result(best: &[Name], why: &Explanation) -> String {
    match best {
        [] if matches!(why.outcome, Outcome::CoolingDown(_)) => {
            "the concept is cooling down".into()
        }
        [] => why.mistype.as_ref().map_or("no rule fires".into(), ToString::to_string),
        offered if why.selection.takes_all() => {
            format!("the options on offer are {}", Listed(offered, ", "))
        }
        [winner] => format!("{winner} wins"),
        tied => format!("chance decides between {}", Listed(tied, ", ")),
    }
}

impl Report for Tested {
    fn write(&self, page: &mut Page) {
        for test in self.tests.iter().filter(|test| !test.passed) {
            let name =
                if test.name.is_empty() { String::new() } else { format!(" ({})", test.name) };
            let query = format!("{}, \"{}\"", test.who, test.concept);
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
