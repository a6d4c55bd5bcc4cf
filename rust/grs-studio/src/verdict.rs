//! Shows an explanation as a table: each rule, and under it each term with the values that it saw.

use grs_core::database::{Line, Listed, Tier};
use grs_core::{CheckReport, Explanation, Name, RuleReport, Snapshot, TermReport};

use crate::library::Library;
use crate::view::{Listing, Mark, Row, Span, Tone, Words};
use crate::wording::{self, some_of};

/// How many rules besides the winner start unfolded.
const MISSES_OPENED: usize = 2;

pub struct Verdict<'a> {
    library: &'a Library,
    snapshot: &'a Snapshot,
    pub explanation: Explanation,
    /// The rule that chance chose among the best, if the query was really sent.
    chosen: Option<&'a Name>,
}

impl<'a> Verdict<'a> {
    /// Explains a snapshot. Returns `None` if the databases cannot be loaded together.
    pub fn new(
        library: &'a Library,
        snapshot: &'a Snapshot,
        chosen: Option<&'a Name>,
    ) -> Option<Self> {
        let mut explanation = library.catalog().ok()?.explain(snapshot);
        library.titles.put_in_explanation(&mut explanation);
        explanation.rules.sort_by_cached_key(|it| (Some(&it.name) != chosen, it.is_for_another()));
        Some(Self { library, snapshot, explanation, chosen })
    }

    /// Lists the rules that match a search. A row's key is its rule's name.
    pub fn rules(&self, search: &str, limit: usize) -> Listing {
        let words = Words::new(search);
        let has_words = |rule: &&RuleReport| {
            words.is_empty()
                || self
                    .library
                    .rule(&rule.name)
                    .is_some_and(|it| self.library.has_words(it, &words))
        };
        let opened = self.explanation.best.len().min(1) + MISSES_OPENED;
        let found = self.explanation.rules.iter().filter(has_words).enumerate();
        Listing::of(found, limit, |(place, rule)| Row {
            is_open: place < opened && (!rule.is_for_another() || !words.is_empty()),
            ..self.rule_row(rule, &words)
        })
    }

    /// Returns a line with its placeholders filled from the facts that the query saw.
    pub fn line(&self, line: &Line) -> Span {
        let value =
            |fact: &Name| self.snapshot.facts.iter().find(|it| it.0 == *fact).map(|it| &it.1);
        wording::response(line.kind.as_str(), &crate::source_language::fill(&line.text, value))
    }

    /// Whether a bound fact that was never computed might change the verdict.
    pub fn is_uncertain(&self) -> bool {
        let own = self.explanation.rules.iter().filter(|rule| !rule.is_for_another());
        own.flat_map(|rule| &rule.terms).any(|term| self.is_unknown(term))
    }

    /// Says which of the speaker's rules came closest to matching, and what it lacks.
    pub fn nearest_miss(&self) -> String {
        let (who, concept) = (&self.explanation.who, &self.explanation.concept);
        match self.explanation.rules.first() {
            None => {
                let unknown = crate::vocabulary::unknown(
                    "concept",
                    concept,
                    &self.library.vocabulary.concepts,
                );
                let none = || format!("there is no rule for the concept `{concept}`");
                wording::sentence(&unknown.unwrap_or_else(none))
            }
            Some(rule) if rule.is_for_another() => {
                let unknown =
                    crate::vocabulary::unknown("actor", who, &self.library.vocabulary.actors);
                let others = || format!("every rule for `{concept}` is for another speaker");
                wording::sentence(&unknown.filter(|it| it.ends_with('?')).unwrap_or_else(others))
            }
            Some(rule) => {
                format!("The nearest is {}: {}.", rule.title, self.explanation.verdict(rule))
            }
        }
    }

    fn rule_row(&self, rule: &RuleReport, words: &Words) -> Row {
        let entry = self.library.rule(&rule.name);
        let line = entry.and_then(|it| {
            self.library.sample(it, words).or_else(|| self.library.lines(it).next())
        });
        let line = match line.map(|line| self.line(line)) {
            Some(Span { text, tone: Tone::Plain, .. }) => format!("says “{text}”"),
            Some(other) => other.text,
            None => "no response".to_owned(),
        };
        let (mark, standing) = self.standing(rule);
        let tone = match mark {
            Mark::Winner => Tone::Strong,
            _ if rule.is_for_another() => Tone::Faint,
            _ => Tone::Plain,
        };
        // A story's row has terms that only say where it is, which its title says too.
        let implied = entry.filter(|it| it.is_of_story()).map_or(0, |it| it.implied_terms());
        let terms = rule
            .terms
            .iter()
            .enumerate()
            .filter(|(key, term)| *key >= implied || term.weight.is_none());
        let terms = terms.map(|(key, term)| self.term_row(key, term));
        let mut children: Vec<Row> = terms.collect();
        children.sort_by_key(|term| term.mark != Some(Mark::Failed));
        let cells = [tone.of(&rule.title), standing, Tone::Faint.of(line)];
        Row { children, ..Row::new(&rule.name, mark, cells) }
    }

    fn standing(&self, rule: &RuleReport) -> (Mark, Span) {
        let (best, score) = (&self.explanation.best, rule.rank.score);
        let misses: Vec<&TermReport> = rule.misses().collect();
        if rule.is_for_another() {
            let speakers = self.library.rule(&rule.name).map(|entry| &entry.speakers[..]);
            let speakers = speakers.filter(|it| !it.is_empty()).map_or("others".into(), some_of);
            return (Mark::Neutral, Tone::Faint.of(format!("for {speakers}")));
        }
        if !misses.is_empty() {
            let names: Vec<&str> = misses.iter().map(|term| term.written.as_str()).collect();
            let text = Listed(&names, " ");
            return match misses.iter().all(|term| self.is_unknown(term)) {
                true => (Mark::Neutral, Tone::Faint.of(format!("depends on {text}"))),
                false => (Mark::Failed, Tone::Plain.of(format!("needs {text}"))),
            };
        }
        if let Some(block) = &rule.block {
            return (Mark::Blocked, Tone::Doubtful.of(block));
        }
        if self.explanation.selection.takes_all() && self.chosen != Some(&rule.name) {
            return (Mark::Winner, Tone::Good.of("offered"));
        }
        let flag = match rule.rank.tier {
            Tier::First => ", goes first",
            Tier::Plain => "",
            Tier::Last => ", goes last",
        };
        let (mark, tone, result) = match self.chosen {
            _ if !best.contains(&rule.name) => (Mark::Held, Tone::Plain, "beaten"),
            Some(chosen) if *chosen == rule.name => (Mark::Winner, Tone::Good, "won"),
            Some(_) => (Mark::Chance, Tone::Plain, "lost the draw"),
            None if best.len() > 1 => (Mark::Winner, Tone::Good, "ties"),
            None => (Mark::Winner, Tone::Good, "wins"),
        };
        let open = rule.cast.iter().filter(|(part, actor)| part != actor);
        let cast = String::from_iter(open.map(|(part, actor)| format!(", {actor} as {part}")));
        (mark, tone.of(format!("{result}, score {score}{flag}{cast}")))
    }

    /// Whether a term tests a bound fact that was never computed.
    fn is_unknown(&self, term: &TermReport) -> bool {
        let mut facts = term.checks.iter().flat_map(|check| &check.facts);
        facts.any(|(fact, _)| self.snapshot.uncomputed.contains(fact))
    }

    fn term_row(&self, key: usize, term: &TermReport) -> Row {
        let mark = match term.weight {
            _ if self.is_unknown(term) => Mark::Neutral,
            Some(_) => Mark::Held,
            None if term.required => Mark::Failed,
            None => Mark::Neutral,
        };
        let remark = match term.weight {
            Some(weight) if weight != grs_core::Score::ONE => format!("  ({:+})", weight.points()),
            _ if !term.required => "  (optional)".to_owned(),
            _ => String::new(),
        };
        match &term.checks[..] {
            [only] => {
                let fact = only.facts.first().filter(|_| only.condition == term.written);
                let name = fact.map_or(term.written.as_str(), |(fact, _)| fact.as_str());
                self.check_row(key, mark, &format!("{name}{remark}"), only)
            }
            several => {
                let side = |(key, check): (usize, &CheckReport)| {
                    let mark = if check.held { Mark::Held } else { Mark::Neutral };
                    let fact = check.facts.first().map(|(fact, _)| fact.as_str());
                    self.check_row(key, mark, fact.unwrap_or_default(), check)
                };
                let cells = [
                    Tone::Plain.of(format!("{}{remark}", term.written)),
                    Tone::Faint.of("any of these"),
                ];
                let children = several.iter().enumerate().map(side).collect();
                Row { children, is_open: true, ..Row::new(key, mark, cells) }
            }
        }
    }

    fn check_row(&self, key: usize, mark: Mark, name: &str, check: &CheckReport) -> Row {
        let (mut values, mut origins, mut tone) = (Vec::new(), Vec::new(), Tone::Faint);
        values.extend(check.sums.iter().map(|(sum, result)| match result {
            Ok(value) => format!("{sum} is {value}"),
            Err(lack) => format!("{sum} is missing: {lack}"),
        }));
        for (place, (fact, found)) in check.facts.iter().enumerate() {
            let (value, origin) = match found {
                Some((value, origin)) => (wording::value(value), origin.described().to_owned()),
                None if self.snapshot.uncomputed.contains(fact) => {
                    ("not computed".to_owned(), "a binding".to_owned())
                }
                None => {
                    let typo = grs_core::nearest(
                        fact.as_str(),
                        self.snapshot.unused.iter().map(Name::as_str),
                    );
                    tone = typo.map_or(tone, |_| Tone::Doubtful);
                    (
                        "missing".to_owned(),
                        typo.map(|it| format!("the query has {it}")).unwrap_or_default(),
                    )
                }
            };
            values.push(if place == 0 && check.sums.is_empty() {
                value
            } else {
                format!("{fact} is {value}")
            });
            origins.extend(Some(origin).filter(|it| !it.is_empty() && !origins.contains(it)));
        }
        let test = format!("{}{}", if check.negated { "not " } else { "" }, check.condition);
        let seen = if mark == Mark::Failed { Tone::Bad } else { Tone::Plain };
        let (values, origins) = (seen.of(values.join("; ")), tone.of(origins.join("; ")));
        Row::new(key, mark, [Tone::Plain.of(name), Tone::Code.of(test), values, origins])
    }
}
