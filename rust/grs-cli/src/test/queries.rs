//! Checks a row of a tests sheet that sends a query.

use grs_core::database::{Database, Line, Listed, Rule, Titles};
use grs_core::{Engine, Explanation, Name, Outcome, Query, RuleReport, Selection, line_keys};
use grs_import::{Expectation, QueryCheck};
use grs_studio::answers::Answers;
use grs_studio::headless_host::{HeadlessHost, Observer};
use grs_studio::prompt::Prompt;
use grs_studio::vocabulary::{Vocabulary, unknown};

use crate::explain::{filled, with_cast};
use crate::failure::Failure;

/// The word in the `rule` column that expects silence, unless a rule has this name.
const SILENCE: &str = "none";
/// Conversations may start each other without end.
const MOST_TURNS: usize = 10_000;

pub struct Queries<'a> {
    database: &'a Database,
    answers: Answers<'a>,
    pub known: Vocabulary,
    titles: Titles,
}

impl<'a> Queries<'a> {
    pub fn new(database: &'a Database) -> Self {
        let (answers, known) = (Answers::new(database), Vocabulary::of(database));
        Self { database, answers, known, titles: Titles::of([database]) }
    }

    /// Sends a row's query. Returns the rules that would fire, and all that differs from what the row
    /// expects.
    pub fn ask<A: Observer>(
        &self,
        host: &HeadlessHost<A>,
        expected: &Expectation,
        check: &QueryCheck,
    ) -> Result<(Vec<Name>, Vec<String>), Failure> {
        expected
            .seed
            .into_iter()
            .for_each(|seed| host.runtime.with(|engine| engine.set_seed(seed)));
        host.runtime.advance(host, expected.wait.seconds(), || true);
        let (actor, text) = (host.actor(&expected.who), check.text.as_deref());
        let prompt = Prompt { concept: &check.concept, facts: &expected.facts, text };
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
        let mut messages = self.check_rule(check, best, &explanation);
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
        Ok((best.to_vec(), messages))
    }

    fn check_rule(&self, expected: &QueryCheck, best: &[Name], why: &Explanation) -> Vec<String> {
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
            if best.iter().any(is_expected) && !best.iter().any(|it| self.titles.has(it)) {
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
    format!("{}: {}", rule.title, why.verdict(rule))
}

fn describe_result(best: &[Name], why: &Explanation) -> String {
    match &Vec::from_iter(best.iter().map(|it| why.title_of(it).clone()))[..] {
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
