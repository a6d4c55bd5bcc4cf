//! Records what happens during a simulation.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};

use grs_core::database::performer::StepKind;
use grs_core::database::{Database, Literal, ResponseKind, Titles};
use grs_core::{
    ActorId, ConversationChange, Ending, Event, Name, PlayId, Problem, Query, Response, Time,
    Value, Verdict,
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use grs_performer::names::{DECIDE, idles};
use grs_performer::{Outcome, PerformerEvent};
use grs_story::StoryEvent;
use grs_studio::headless_host::Observer;
use grs_studio::playthrough::Action;

const EXAMPLE_FACTS: usize = 8;
/// How many seconds the game takes to end a `manual` response, to act out a step, to end a `hold`,
/// and the player takes to choose.
const MANUAL_SECONDS: f64 = 3.0;
const STEP_SECONDS: f64 = 2.0;
const HOLD_SECONDS: f64 = 20.0;
const CHOICE_SECONDS: f64 = 2.0;
/// The types of the transcript's entries that are no responses.
pub const CHOICE: &str = "choice";
const BEHAVIOUR: &str = "behaviour";

#[derive(Clone, Copy, PartialEq)]
pub enum Duty {
    EndResponse(ActorId, PlayId),
    /// A performer's step is to end, which the number stands for.
    EndStep(ActorId, u64),
    EndHold(ActorId, u64),
    Choose,
    CloseScreen,
}

#[derive(Serialize)]
pub struct TimedStep {
    pub time: f64,
    /// The step, as a tests sheet would have it.
    pub step: String,
    /// The facts that come with a query.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub facts: BTreeMap<String, serde_json::Value>,
}

/// How often a behaviour was taken up, and how it ended.
#[derive(Clone, Default, Serialize)]
pub struct BehaviourCounts {
    pub started: usize,
    pub done: usize,
    pub stopped: usize,
    pub failed: usize,
}

#[derive(Default, Serialize)]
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

impl Entry {
    pub fn is_response(&self) -> bool {
        ![CHOICE, BEHAVIOUR].contains(&self.r#type.as_str())
    }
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
    pub behaviours: BTreeMap<Name, BehaviourCounts>,
    /// All that the game and the player have done, in order.
    pub steps: Vec<TimedStep>,
    /// What the engine waits for the game to do, the earliest first.
    pub duties: Vec<(Time, Duty)>,
    titles: Titles,
    pub events: usize,
    pub queries: usize,
    playing: FxHashMap<PlayId, usize>,
    facts: Vec<(Name, Value)>,
    is_following_up: bool,
    /// Whether the next line of a conversation is its first.
    has_just_started: bool,
}

impl Record {
    pub fn new(cast: Vec<Name>, database: &Database) -> Self {
        Self { cast, titles: Titles::of([database]), ..Self::default() }
    }

    pub fn note_step(&mut self, now: Time, step: &Action, facts: &[(Name, Value)]) {
        let facts =
            facts.iter().map(|(fact, value)| (fact.to_string(), crate::explain::json(value)));
        self.steps.push(TimedStep {
            time: now.seconds(),
            step: step.to_string(),
            facts: facts.collect(),
        });
    }

    fn add_duty(&mut self, now: Time, seconds: f64, duty: Duty) {
        let due = now + Time::from_seconds(seconds).unwrap_or_default();
        self.duties.insert(self.duties.partition_point(|it| it.0 <= due), (due, duty));
    }

    pub fn expect_choice(&mut self, now: Time) {
        self.duties.retain(|it| it.1 != Duty::Choose);
        self.add_duty(now, CHOICE_SECONDS, Duty::Choose);
    }

    fn entry(&self, now: Time, response: &Response) -> Entry {
        let is_of_talk = grs_story::names::is_its_own(&response.concept);
        let is_choice = response.kind == ResponseKind::Label;
        Entry {
            time: now.seconds(),
            who: self.name(response.listener.filter(|_| is_choice).unwrap_or(response.actor)),
            concept: if is_of_talk { "talk".to_owned() } else { response.concept.to_string() },
            rule: self.titles.get(&response.rule).to_string(),
            id: response.id.to_string(),
            r#type: if is_choice { CHOICE } else { response.kind.as_str() }.to_owned(),
            text: response.text.clone(),
            ..Entry::default()
        }
    }

    fn on_story_event(&mut self, now: Time, event: &StoryEvent) {
        match event {
            StoryEvent::Options(_) => self.expect_choice(now),
            StoryEvent::NoteOpened(..) => self.add_duty(now, 0.0, Duty::CloseScreen),
            _ => {}
        }
    }

    fn on_performer_event(&mut self, now: Time, actor: ActorId, event: &PerformerEvent) {
        match event {
            PerformerEvent::Goal(Some((behaviour, _))) => {
                self.behaviours.entry(behaviour.clone()).or_default().started += 1;
                let (time, who, text) = (now.seconds(), self.name(actor), behaviour.to_string());
                let (concept, r#type) = (DECIDE.to_string(), BEHAVIOUR.to_owned());
                self.transcript.push(Entry {
                    time,
                    who,
                    concept,
                    r#type,
                    text,
                    ..Entry::default()
                });
            }
            PerformerEvent::Started(step) if step.is_awaited => match step.kind {
                StepKind::Hold => {
                    self.add_duty(now, HOLD_SECONDS, Duty::EndHold(actor, step.token))
                }
                StepKind::Wait | StepKind::Invite => {}
                _ => self.add_duty(now, STEP_SECONDS, Duty::EndStep(actor, step.token)),
            },
            PerformerEvent::Cancelled(step) => {
                self.duties.retain(|it| it.1 != Duty::EndHold(actor, step.token))
            }
            PerformerEvent::Ended(behaviour, outcome) => {
                let counts = self.behaviours.entry(behaviour.clone()).or_default();
                *match outcome {
                    Outcome::Done => &mut counts.done,
                    Outcome::Stopped => &mut counts.stopped,
                    Outcome::Failed => &mut counts.failed,
                } += 1;
            }
            _ => {}
        }
    }

    pub fn begin_event(&mut self, facts: &[(Name, Value)]) {
        self.events += 1;
        self.facts = facts.to_vec();
    }

    fn name(&self, actor: ActorId) -> String {
        self.cast.get((actor.0 as usize).wrapping_sub(1)).map(Name::to_string).unwrap_or_default()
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
                    self.add_duty(
                        now,
                        MANUAL_SECONDS,
                        Duty::EndResponse(response.actor, response.play),
                    );
                }
                self.heard.entry(response.id.clone()).or_default().push(now);
                self.playing.insert(response.play, self.transcript.len());
                let is_later_line =
                    response.is_of_conversation && !std::mem::take(&mut self.has_just_started);
                let is_follow_up = self.is_following_up || is_later_line;
                self.transcript.push(Entry { is_follow_up, ..self.entry(now, &response) });
            }
            Event::Finished { play, ending } => {
                self.duties
                    .retain(|it| !matches!(it.1, Duty::EndResponse(_, waiting) if waiting == play));
                if let Some(index) = self.playing.remove(&play) {
                    // A choice ends the line before it, which is no interruption.
                    let entry = &mut self.transcript[index];
                    entry.interrupted = ending == Ending::Interrupted && entry.concept != "talk";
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
            Event::LayerEvent(actor, event) => {
                let event = &*event as &dyn Any;
                event.downcast_ref().into_iter().for_each(|it| self.on_story_event(now, it));
                event
                    .downcast_ref()
                    .into_iter()
                    .for_each(|it| self.on_performer_event(now, actor, it));
            }
            Event::FactChanged { .. } => {}
        }
    }

    fn observe(&mut self, query: &Query, asked: &[ActorId], verdict: Verdict) {
        self.queries += 1;
        let is_of_talk = grs_story::names::is_its_own(&query.concept);
        self.is_following_up = query.sender_id().is_some() && !is_of_talk;
        if let Verdict::Fired { rule, .. } = verdict {
            self.fired.insert(rule.clone());
        }
        // A node may have no line to say, and a performer no idle to play.
        if is_of_talk || (query.options.is_some() && idles().contains(&&query.concept)) {
            return;
        }
        let mut outcomes = self.outcomes.remove(&query.concept).unwrap_or_default();
        outcomes.asked += 1;
        match verdict {
            Verdict::Fired { .. } => outcomes.answered += 1,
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
