//! Sums up a simulation: the lines heard never or too often, and the concepts that met silence.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use grs_core::database::{Database, ResponseKind, Titles};
use grs_core::{Name, Time};
use grs_import::{Location, ScriptLine};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Arguments;
use super::record::{
    BehaviourCounts, CHOICE, ConversationCounts, Entry, Outcomes, Record, TimedStep,
};
use grs_studio::answers::Answers;

#[derive(Serialize)]
pub struct Findings {
    #[serde(skip)]
    pub title: String,
    pub seed: u64,
    pub minutes: u32,
    pub actors: Vec<String>,
    pub events: usize,
    pub responses: usize,
    /// How many lines the sheets have, apart from the texts of items, quests and deaths.
    pub lines: usize,
    /// A line is heard too often above this many times an hour.
    pub too_often: u32,
    pub never_heard: Vec<Unheard>,
    /// The lines above that limit, with the most heard first.
    pub heard_too_often: Vec<Heard>,
    /// The concepts that met silence, with the most frequent first.
    pub silences: Vec<ConceptOutcomes>,
    pub concepts: Vec<ConceptOutcomes>,
    /// The conversations that started, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub conversations: BTreeMap<Name, ConversationCounts>,
    /// Every behaviour that an object or a shock can offer, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub behaviours: BTreeMap<Name, BehaviourCounts>,
    pub problems: Vec<String>,
    pub steps: Vec<TimedStep>,
    pub transcript: Vec<Entry>,
    /// The path of the HTML report, if one was written.
    pub html: Option<String>,
    #[serde(skip)]
    pub heard: Vec<Heard>,
}

#[derive(Clone, Serialize)]
pub struct Identity {
    pub id: String,
    pub group: String,
    pub r#type: String,
    pub text: String,
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Serialize)]
pub struct Unheard {
    #[serde(flatten)]
    pub line: Identity,
    pub reason: &'static str,
}

#[derive(Clone, Serialize)]
pub struct Heard {
    #[serde(flatten)]
    pub line: Identity,
    pub times: usize,
    /// The shortest time between two plays of the line, in seconds.
    pub shortest_gap: Option<f64>,
}

#[derive(Clone, Serialize)]
pub struct ConceptOutcomes {
    pub concept: String,
    #[serde(flatten)]
    pub outcomes: Outcomes,
}

impl Findings {
    pub fn new(
        title: String,
        record: Record,
        database: &Database,
        lines: &[ScriptLine],
        arguments: &Arguments,
    ) -> Self {
        let (answers, titles) = (Answers::new(database), Titles::of([database]));
        let is_played = arguments.concept.is_empty();
        let is_of_talk =
            |it: &ScriptLine| ["say", "option", "reply"].contains(&it.column) && it.is_text();
        let mut behaviours = record.behaviours;
        super::objects::offered(database)
            .iter()
            .for_each(|it| _ = behaviours.entry(it.name.clone()).or_default());
        // `reached` tells, for each group that some rule leads to, whether such a rule fired.
        let mut reached: FxHashMap<&Name, bool> = FxHashMap::default();
        for rule in &database.rules {
            for group in answers.groups(rule) {
                *reached.entry(&group.name).or_default() |= record.fired.contains(&rule.name)
                    || record.conversations.contains_key(&rule.name);
            }
        }
        let (mut never_heard, mut heard) = (Vec::new(), Vec::new());
        let lines: Vec<_> = lines
            .iter()
            .filter(|it| {
                it.line.kind != ResponseKind::Group
                    && (!it.is_of_story() || (is_played && is_of_talk(it)))
            })
            .collect();
        for &entry in &lines {
            let line = identity(entry, &titles);
            match record.heard.get(&entry.key) {
                // The player decides how often a talk's line is heard.
                Some(_) if entry.is_of_story() => {}
                Some(times) => heard.push(Heard {
                    line,
                    times: times.len(),
                    shortest_gap: shortest_gap(times),
                }),
                // Only an interruption at just that row would have let it be heard.
                None if entry.column == "resume" => {}
                None => never_heard
                    .push(Unheard { line, reason: reason(entry, reached.get(&entry.group)) }),
            }
        }
        heard.sort_by_key(|it| Reverse(it.times));
        heard.retain(|it| it.line.r#type == ResponseKind::Say.as_str());
        let most = (f64::from(arguments.too_often) * f64::from(arguments.minutes) / 60.0).max(1.0);

        let concepts = record.outcomes.into_iter();
        let mut concepts: Vec<_> = concepts
            .map(|(name, outcomes)| ConceptOutcomes { concept: name.to_string(), outcomes })
            .collect();
        concepts.sort_by_key(|it| Reverse(it.outcomes.asked));
        let mut silences: Vec<_> =
            concepts.iter().filter(|it| it.outcomes.silent > 0).cloned().collect();
        silences.sort_by_key(|it| Reverse(it.outcomes.silent));
        Self {
            title,
            seed: arguments.seed,
            minutes: arguments.minutes,
            actors: record.cast.iter().map(Name::to_string).collect(),
            events: record.events,
            responses: record.transcript.iter().filter(|it| it.is_response()).count(),
            lines: lines.len(),
            too_often: arguments.too_often,
            never_heard,
            heard_too_often: heard.iter().filter(|it| it.times as f64 > most).cloned().collect(),
            silences,
            concepts,
            conversations: record.conversations,
            behaviours,
            steps: record.steps,
            problems: record.problems,
            transcript: record.transcript,
            html: None,
            heard,
        }
    }
}

fn identity(entry: &ScriptLine, titles: &Titles) -> Identity {
    let is_option = entry.line.kind == ResponseKind::Label;
    Identity {
        id: entry.key.to_string(),
        group: titles.get(&entry.group).to_string(),
        r#type: if is_option { CHOICE } else { entry.line.kind.as_str() }.to_owned(),
        text: entry.line.text.clone(),
        location: entry.location.clone(),
    }
}

fn shortest_gap(times: &[Time]) -> Option<f64> {
    times.windows(2).map(|pair| pair[1] - pair[0]).min().map(Time::seconds)
}

fn reason(entry: &ScriptLine, rule_fired: Option<&bool>) -> &'static str {
    match rule_fired {
        _ if entry.is_of_story() => "this one playthrough missed it; `grs explore` tries them all",
        None => "no rule lists its group",
        Some(false) if entry.place_in_conversation.is_some() => "its conversation never started",

        Some(true) if entry.place_in_conversation.is_some() => {
            "its conversation skipped it, or ended before it"
        }
        Some(_) if entry.line.odds == 0.0 => "its odds are 0",
        Some(false) => "its rule never fired",
        Some(true) => "its rule fired, but drew other lines",
    }
}

/// Returns speech as it is, and any other response with its type in front.
pub fn worded(kind: &str, text: &str) -> String {
    if kind == ResponseKind::Say.as_str() { text.to_owned() } else { format!("[{kind}] {text}") }
}

/// Formats a time as minutes and seconds, such as `12:05`.
pub fn clock(seconds: f64) -> String {
    format!("{}:{:02}", seconds as u64 / 60, seconds as u64 % 60)
}
