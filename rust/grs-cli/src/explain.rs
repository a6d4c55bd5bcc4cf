//! `grs explain` shows which rule answers one query, and why the others do not.

use std::path::PathBuf;
use std::sync::Arc;

use grs_core::database::{Database, ResponseKind, Tier};
use grs_core::{Explanation, Name, Query, RuleReport, Value, supplied};
use grs_mind::names;
use serde::Serialize;

use crate::failure::Failure;
use crate::output::{BAD, DOUBTFUL, FAINT, GOOD, Page, Report, STRONG, counted};
use crate::sheets::{self, PATH_HELP};
use grs_studio::answers::Answers;
use grs_studio::headless_host::HeadlessHost;
use grs_studio::prompt::Prompt;
use grs_studio::vocabulary::{Vocabulary, unknown};

const LOSERS_SHOWN: usize = 6;
const RESPONSES_SHOWN: usize = 5;

#[derive(clap::Args)]
#[command(
    after_help = "Example: grs explain dialogue Em hit health=12 attacker=Sam\n         grs explain dialogue Bo say --text \"Hello there!\""
)]
pub struct Arguments {
    #[arg(value_name = "FOLDER", help = PATH_HELP)]
    sheets: PathBuf,
    /// The name of the actor who is to speak
    who: String,
    /// The concept that the actor responds to, such as hit or greet
    concept: String,
    /// The facts at that moment. Include any that rules would have written earlier
    #[arg(value_name = "FACT=VALUE", value_parser = grs_import::fact_from_text)]
    facts: Vec<(Name, Value)>,
    /// What the player types to the speaker. To name the player, add the fact from=NAME
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    /// Show every rule for the concept, and every response of the winner
    #[arg(long)]
    all: bool,
    /// The seed for the fact `randomnum`, if you do not give that fact a value
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

#[derive(Serialize)]
pub struct Explained {
    who: String,
    concept: String,
    outcome: &'static str,
    best: Vec<String>,
    /// The tags found in the typed text, or `None` if no text was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    tags: Option<Vec<TagEntry>>,
    /// The error that keeps the speaker's mind from reacting.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    /// Hints about the arguments, such as names that may be misspelt.
    hints: Vec<String>,
    rules: Vec<RuleEntry>,
    #[serde(skip)]
    shows_all: bool,
    /// Whether the rules in `best` are all options on offer, so that none of them wins.
    #[serde(skip)]
    offers_all: bool,
}

#[derive(Serialize)]
struct TagEntry {
    tag: String,
    confidence: f64,
    slot: Option<String>,
    #[serde(skip)]
    shown: String,
}

#[derive(Serialize)]
struct RuleEntry {
    name: String,
    /// What the text calls the rule. It differs from the name for a story's row.
    title: String,
    sheet: String,
    row: u32,
    score: f64,
    tier: &'static str,
    matches: bool,
    verdict: String,
    terms: Vec<TermEntry>,
    /// The rule's responses, which are listed only for the best rules.
    responses: Vec<ResponseEntry>,
}

#[derive(Serialize)]
struct TermEntry {
    term: String,
    required: bool,
    held: bool,
    facts: Vec<FactEntry>,
}

#[derive(Serialize)]
struct FactEntry {
    name: String,
    value: serde_json::Value,
    origin: Option<&'static str>,
}

#[derive(Serialize)]
struct ResponseEntry {
    /// The part that says the line, if the rule is a conversation.
    #[serde(skip_serializing_if = "Option::is_none")]
    speaker: Option<String>,
    r#type: String,
    text: String,
}

pub fn run(arguments: &Arguments) -> Result<Explained, Failure> {
    let database = Arc::new(sheets::open(&arguments.sheets)?.database()?);
    let who = Name::new(&arguments.who);
    let (host, concept) =
        (HeadlessHost::new(database.clone(), arguments.seed, ())?, Name::new(&arguments.concept));
    let prompt =
        Prompt { concept: &concept, facts: &arguments.facts, text: arguments.text.as_deref() };
    let (query, tags) = host.query(host.actor(&who), prompt);
    host.add_casts();
    let mut explanation =
        host.explain(&who, &query).ok_or_else(|| crate::failure::cannot_ask(&who))?;
    explanation.rules.sort_by_key(RuleReport::is_for_another);

    let known = Vocabulary::of(&database);
    // A rule can recognise typed text by its facts alone, so the concept need not be a known one.
    let is_answered = tags.is_some() && !explanation.rules.is_empty();
    let mut hints =
        Vec::from_iter(unknown("concept", &concept, &known.concepts).filter(|_| !is_answered));
    if tags.is_none() && host.uses(&grs_mind::MIND) && concept == *names::SAY {
        hints.push("give what the player types with --text".to_owned());
    }
    hints.extend(unknown("actor", &who, &known.actors).filter(|_| !known.actors.is_empty()));
    let stated = query.facts.iter().map(|(fact, _)| fact);
    let is_read_by_mind = |it: &&Name| {
        tags.is_some() && (**it == *names::ASKED || it.folded().starts_with(names::MEMORY))
    };
    hints.extend(
        stated.filter(|it| !is_read_by_mind(it)).filter_map(|it| unknown("fact", it, &known.facts)),
    );

    let (answers, query) = (Answers::new(&database), with_cast(&query, &explanation));
    let describe = |rule: &RuleReport| {
        let winner = answers.rule(&rule.name).filter(|_| explanation.best.contains(&rule.name));
        let responses =
            winner.into_iter().flat_map(|it| answers.speeches(it)).map(|(part, line)| {
                ResponseEntry {
                    speaker: part.map(ToString::to_string),
                    r#type: line.kind.as_str().to_owned(),
                    text: filled(&line.text, &who, &query, &database),
                }
            });
        entry(rule, &explanation, responses.collect())
    };
    Ok(Explained {
        who: who.to_string(),
        concept: query.concept.to_string(),
        outcome: explanation.outcome.code(),
        best: explanation.best.iter().map(Name::to_string).collect(),
        tags: tags.map(|tags| tags.iter().map(tag_entry).collect()),
        error: explanation.mistype.as_ref().map(ToString::to_string),
        hints,
        rules: explanation.rules.iter().map(describe).collect(),
        offers_all: explanation.selection.takes_all(),
        shows_all: arguments.all,
    })
}

fn tag_entry(found: &grs_mind::Found) -> TagEntry {
    let (tag, slot) = (found.tag().to_string(), found.slot().map(Name::to_string));
    TagEntry { tag, confidence: found.confidence, slot, shown: found.to_string() }
}

/// Fills a line's placeholders from the query, the speaker's name and the facts' defaults.
pub fn filled(text: &str, who: &Name, query: &Query, database: &Database) -> String {
    let given = [(&*supplied::WHO, who), (&*supplied::CONCEPT, &query.concept)]
        .map(|(fact, text)| (fact.clone(), Value::Text(text.clone())));
    let of_layer = query.layer_facts();
    let value_of = |fact: &Name| {
        let stated =
            query.facts.iter().rev().chain(&given).chain(&of_layer).find(|(name, _)| name == fact);
        let default = || database.facts.iter().find(|it| it.name == *fact)?.default.as_ref();
        stated.map(|(_, value)| value).or_else(default)
    };
    grs_studio::source_language::fill(text, value_of)
}

/// Returns the query with a fact for each part of the winning conversations, which their lines show.
pub fn with_cast(query: &Query, explanation: &Explanation) -> Query {
    let winners = explanation.rules.iter().filter(|it| explanation.best.contains(&it.name));
    let cast = winners.flat_map(|it| it.cast.clone()).map(|(part, it)| (part, Value::Text(it)));
    let mut query = query.clone();
    query.facts.splice(..0, cast);
    query
}

pub fn json(value: &Value) -> serde_json::Value {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Int(whole) => (*whole).into(),
        Value::Float(number) if number.is_finite() => (*number).into(),
        _ => value.to_string().into(),
    }
}

fn entry(rule: &RuleReport, explanation: &Explanation, responses: Vec<ResponseEntry>) -> RuleEntry {
    let terms = rule.terms.iter().map(|term| {
        let facts =
            term.checks.iter().flat_map(|check| &check.facts).map(|(name, found)| FactEntry {
                name: name.to_string(),
                value: found.as_ref().map(|(value, _)| json(value)).unwrap_or_default(),
                origin: found.as_ref().map(|(_, origin)| origin.code()),
            });
        let (required, held) = (term.required, term.weight.is_some());
        TermEntry { term: term.written.clone(), required, held, facts: facts.collect() }
    });
    RuleEntry {
        name: rule.name.to_string(),
        title: rule.title.to_string(),
        sheet: rule.source.sheet.to_string(),
        row: rule.source.row,
        score: rule.rank.score.points(),
        tier: match rule.rank.tier {
            Tier::First => "first",
            Tier::Plain => "plain",
            Tier::Last => "last",
        },
        matches: rule.misses().next().is_none(),
        verdict: explanation.verdict(rule),
        terms: terms.collect(),
        responses,
    }
}

impl Report for Explained {
    fn write(&self, page: &mut Page) {
        let query = format!("{}, \"{}\"", self.who, self.concept);
        let title = |name: &String| {
            self.rules.iter().find(|it| it.name == *name).map_or("", |it| &it.title)
        };
        match &Vec::from_iter(self.best.iter().map(|name: &String| title(name)))[..] {
            _ if self.error.is_some() => {
                page.styled(BAD, format!("{query}: the mind cannot react"))
            }
            [] => page.styled(BAD, format!("{query}: no rule can fire")),
            offered if self.offers_all => {
                page.styled(GOOD, format!("{query}: offers {}", offered.join(", ")))
            }
            [winner] => page.styled(GOOD, format!("{query}: {winner} wins")),
            tied => {
                page.styled(GOOD, format!("{query}: chance decides between {}", tied.join(", ")))
            }
        }
        self.error.iter().for_each(|error| page.line(error));
        if let Some(tags) = &self.tags {
            let tags: Vec<&str> = tags.iter().map(|it| it.shown.as_str()).collect();
            page.line(format!(
                "Tags: {}",
                if tags.is_empty() { "none".into() } else { tags.join(", ") }
            ));
        }
        self.hints.iter().for_each(|hint| page.styled(DOUBTFUL, format!("note: {hint}")));
        let (winners, losers): (Vec<_>, Vec<_>) =
            self.rules.iter().partition(|rule| self.best.contains(&rule.name));
        for rule in winners {
            page.heading(STRONG, format!("{}: {}", rule.title(), rule.verdict));
            self.write_some(page, &rule.responses, RESPONSES_SHOWN, "response", |page, it| {
                let speaker = it.speaker.as_ref().map(|it| format!("{it}: ")).unwrap_or_default();
                match [ResponseKind::Say, ResponseKind::Label]
                    .iter()
                    .any(|kind| it.r#type == kind.as_str())
                {
                    true => page.line(format!("  {speaker}\"{}\"", it.text)),
                    false => page.line(format!("  {speaker}[{}] {}", it.r#type, it.text)),
                }
            });
        }
        if !losers.is_empty() {
            page.heading(STRONG, "Near misses");
        }
        self.write_some(page, &losers, LOSERS_SHOWN, "rule", |page, rule| {
            page.line(format!("  {}", rule.title()));
            page.line(format!("    {}", rule.verdict));
        });
    }
}

impl Explained {
    fn write_some<T>(
        &self,
        page: &mut Page,
        items: &[T],
        most: usize,
        noun: &str,
        write: impl Fn(&mut Page, &T),
    ) {
        let shown = if self.shows_all { items.len() } else { most.min(items.len()) };
        items[..shown].iter().for_each(|item| write(page, item));
        if shown < items.len() {
            let rest = counted(items.len() - shown, &format!("more {noun}"));
            page.styled(FAINT, format!("  ... and {rest}, which --all shows"));
        }
    }
}

impl RuleEntry {
    fn title(&self) -> String {
        format!("{} ({} row {})", self.title, self.sheet, self.row)
    }
}
