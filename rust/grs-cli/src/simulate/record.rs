//! Records what happens during a simulation.

use std::collections::{BTreeMap, BTreeSet};

use grs_core::database::Literal;
use grs_core::{
    ActorId, ConversationChange, Ending, Event, Name, PlayId, Problem, Query, Time, Value, Verdict,
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use grs_studio::headless_host::Observer;

const EXAMPLE_FACTS: usize = 8;

#[derive(Serialize)]
pub struct Entry {
    /// When the response started, in seconds.
    pub time: f64,
    pub who: String,
    pub concept: String,
    pub rule: String,
    pub id: String,
    pub r#type: String,
    pub text: String,
    pub is_follow_up: bool,
    pub interrupted: bool,
}

#[derive(Clone, Default, Serialize)]
pub struct Outcomes {
    pub asked: usize,
    pub answered: usize,
    /// How many times no rule could fire, or nobody was there to ask.
    pub silent: usize,
    pub lost_odds: usize,
    /// How many times the actor was busy, or the concept was cooling down.
    pub refused: usize,
    pub silent_actors: BTreeSet<String>,
    /// Who met the first silence, and which of the game's facts were set then.
    pub example: Option<String>,
}

/// How often each thing happened to one conversation.
#[derive(Clone, Default, Serialize)]
pub struct ConversationCounts {
    pub started: usize,
    pub paused: usize,
    pub resumed: usize,
    pub completed: usize,
    pub lost: usize,
}

#[derive(Default)]
pub struct Record {
    /// The actors' names in the order of their ids, which count from 1.
    pub cast: Vec<Name>,
    pub transcript: Vec<Entry>,
    /// The times at which each line started, by the line's key.
    pub heard: FxHashMap<Name, Vec<Time>>,
    pub fired: FxHashSet<Name>,
    pub outcomes: BTreeMap<Name, Outcomes>,
    pub conversations: BTreeMap<Name, ConversationCounts>,
    pub problems: Vec<String>,
    /// The responses that wait for the game to end them, oldest first.
    pub manual: Vec<(Time, ActorId, PlayId)>,
    pub events: usize,
    pub queries: usize,
    playing: FxHashMap<PlayId, usize>,
    facts: Vec<(Name, Value)>,
    is_following_up: bool,
    /// Whether the next line of a conversation is its first.
    has_just_started: bool,
}

impl Record {
    pub fn new(cast: Vec<Name>) -> Self {
        Self { cast, ..Self::default() }
    }

    pub fn begin_event(&mut self, facts: &[(Name, Value)]) {
        self.events += 1;
        self.facts = facts.to_vec();
    }

    fn name(&self, actor: ActorId) -> String {
        self.cast.get(actor.0 as usize - 1).map(Name::to_string).unwrap_or_default()
    }

    fn example(&self, who: &str, query: &Query) -> String {
        let event_facts = self.facts.iter().filter(|(fact, _)| query.brings(fact).is_none());
        let facts = query.facts.iter().chain(event_facts);
        let mut shown: Vec<_> = facts.map(|(fact, it)| format!("{fact}={}", Literal(it))).collect();
        if shown.len() > EXAMPLE_FACTS {
            shown.truncate(EXAMPLE_FACTS);
            shown.push("...".into());
        }
        if shown.is_empty() { who.to_owned() } else { format!("{who} with {}", shown.join(" ")) }
    }
}

impl Observer for Record {
    fn on_event(&mut self, now: Time, event: Event) {
        match event {
            Event::Started(response) => {
                if response.duration.is_none() {
                    self.manual.push((now, response.actor, response.play));
                }
                self.heard.entry(response.id.clone()).or_default().push(now);
                self.playing.insert(response.play, self.transcript.len());
                let is_later_line =
                    response.is_of_conversation && !std::mem::take(&mut self.has_just_started);
                self.transcript.push(Entry {
                    time: now.seconds(),
                    who: self.name(response.actor),
                    concept: response.concept.to_string(),
                    rule: response.rule.to_string(),
                    id: response.id.to_string(),
                    r#type: response.kind.as_str().to_owned(),
                    text: response.text.clone(),
                    is_follow_up: self.is_following_up || is_later_line,
                    interrupted: false,
                });
            }
            Event::Finished { play, ending } => {
                self.manual.retain(|&(.., waiting)| waiting != play);
                if let Some(index) = self.playing.remove(&play) {
                    self.transcript[index].interrupted = ending == Ending::Interrupted;
                }
            }
            // These problems are ignored, since only the real game knows all its facts and
            // concepts.
            Event::Problem(Problem::MissingPlaceholder { .. } | Problem::UnknownConcept { .. }) => {
            }
            Event::Problem(problem) => self.problems.push(problem.to_string()),
            Event::Conversation(name, change) => {
                let counts = self.conversations.entry(name).or_default();
                *match change {
                    ConversationChange::Started => &mut counts.started,
                    ConversationChange::Paused(_) => &mut counts.paused,
                    ConversationChange::Resumed => &mut counts.resumed,
                    ConversationChange::Completed => &mut counts.completed,
                    ConversationChange::Lost(_) => &mut counts.lost,
                } += 1;
                self.has_just_started = change == ConversationChange::Started;
            }
            Event::FactChanged { .. } | Event::LayerEvent(..) => {}
        }
    }

    fn observe(&mut self, query: &Query, asked: &[ActorId], verdict: Verdict) {
        self.queries += 1;
        self.is_following_up = query.sender_id().is_some();
        let mut outcomes = self.outcomes.remove(&query.concept).unwrap_or_default();
        outcomes.asked += 1;
        match verdict {
            Verdict::Fired { rule, .. } => {
                outcomes.answered += 1;
                self.fired.insert(rule.clone());
            }
            Verdict::LostOdds => outcomes.lost_odds += 1,
            Verdict::Refused(_) => outcomes.refused += 1,
            Verdict::NoMatch | Verdict::Unheard => {
                let who = match asked {
                    [] => "(nobody free)".to_owned(),
                    [actor] => self.name(*actor),
                    _ => "(any)".to_owned(),
                };
                outcomes.silent += 1;
                outcomes.example.get_or_insert_with(|| self.example(&who, query));
                outcomes.silent_actors.insert(who);
            }
        }
        self.outcomes.insert(query.concept.clone(), outcomes);
    }
}
