//! What a folder of sheets says, as plain data. Things refer to each other by name.

pub mod conversation;
mod dialog;
mod effects;
mod extra;
pub mod mind;
mod nesting;
mod notation;
mod passages;
mod pattern;
pub mod performer;
mod renames;
pub mod social;
pub mod story;
mod titles;
mod writes;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use effects::{Effect, Effects, Verb};
pub use extra::Extra;
pub use nesting::{NestingProblem, nesting_problems};
pub use notation::{Listed, Literal, QUOTES};
pub(crate) use passages::rule_of_silent_key;
pub use passages::{Passage, Wording, pair_up, silent_key};
pub use pattern::{Comparison, Condition, Operand, Pattern, Test};
pub use renames::{FullName, NameKind, Rename, Renames};
pub use titles::Titles;
pub(crate) use writes::Settled;
pub use writes::{Change, Write};

use crate::{Name, Score, Span, Time, Value, template};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Database {
    pub facts: Vec<Fact>,
    pub concepts: Vec<Concept>,
    pub criteria: Vec<Criterion>,
    pub rules: Vec<Arc<Rule>>,
    pub groups: Vec<Arc<Group>>,
    pub conversations: Vec<Arc<conversation::Conversation>>,
    pub verbs: Vec<Verb>,
    pub actors: Vec<Character>,
    pub mind: mind::MindSheets,
    pub social: social::SocialSheets,
    pub story: story::StorySheets,
    pub behaviours: Vec<performer::Behaviour>,
    pub renames: Vec<Rename>,
}

impl Database {
    /// Returns the effects of all rules, and then those of all lines.
    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        let lines = self.groups.iter().flat_map(|group| &group.lines);
        let own = self.rules.iter().flat_map(|rule| rule.effects.iter());
        own.chain(lines.flat_map(|line| line.effects.iter()))
    }

    /// Returns how many rules the writers see. A conversation counts as one, whatever its rows hold.
    pub fn rule_count(&self) -> usize {
        let of_rows = self.conversations.iter().flat_map(|it| it.hidden_rules());
        self.rules.len().saturating_sub(of_rows.count())
    }

    /// Returns the writes of all rules, and then those of all concepts.
    pub fn writes(&self) -> impl Iterator<Item = &Write> {
        let of_rules = self.rules.iter().flat_map(|rule| rule.writes());
        of_rules.chain(self.concepts.iter().flat_map(Concept::writes))
    }
}

/// One database that is loaded, unloaded or swapped for another.
#[derive(Clone, Copy)]
pub struct Swap<'a> {
    pub removed: Option<&'a Database>,
    pub added: Option<&'a Database>,
}

impl<'a> Swap<'a> {
    pub fn adding(database: &'a Database) -> Self {
        Self { removed: None, added: Some(database) }
    }

    /// Updates a count of the loaded databases that pass a test.
    pub fn recount(self, count: &mut usize, test: impl Fn(&Database) -> bool) {
        *count += usize::from(self.added.is_some_and(&test));
        *count -= usize::from(self.removed.is_some_and(&test));
    }

    pub fn both(self) -> impl Iterator<Item = &'a Database> {
        self.removed.into_iter().chain(self.added)
    }
}

/// A row of the actors sheet, with a part for each layer.
#[derive(Clone, Debug, PartialEq)]
pub struct Character {
    pub name: Name,
    /// The name that the player sees. An empty text means `name`.
    pub display_name: String,
    pub channels: Vec<Name>,
    /// The talk group of an actor that has none of its own. An empty name means none.
    pub talk_group: Name,
    /// The path of the character's picture, which may hold `{face}`. An empty path means none.
    pub portrait: String,
    pub mind: mind::Temperament,
    pub story: story::Remains,
}

/// A fact that the game supplies.
#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    pub name: Name,
    /// The fact's declared type, or `None` if it may hold anything.
    pub kind: Option<FactKind>,
    /// The value that a query sees if no store has the fact.
    pub default: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FactKind {
    Number,
    Text,
    Bool,
    /// A text that is the name of an actor.
    Actor,
}

impl FactKind {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Bool(_) => Self::Bool,
            Value::Int(_) | Value::Float(_) => Self::Number,
            Value::Text(_) => Self::Text,
        }
    }

    /// Returns the kind of value that such a fact holds.
    pub fn of_values(self) -> Self {
        if self == Self::Actor { Self::Text } else { self }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Text => "text",
            Self::Bool => "bool",
            Self::Actor => "actor",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Concept {
    pub name: Name,
    pub timing: ConceptTiming,
    /// The channel that the concept is spoken on, such as a radio.
    pub channel: Option<Name>,
    /// These and the `world_writes` are made for every query of the concept, answered or not.
    pub actor_writes: Vec<Write>,
    pub world_writes: Vec<Write>,
}

impl Concept {
    pub fn writes(&self) -> impl Iterator<Item = &Write> {
        self.actor_writes.iter().chain(&self.world_writes)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ConceptTiming {
    /// The concept's priority, or `None` if the cell is blank. A follow-up then has the priority of
    /// the line that it answers.
    pub priority: Option<Priority>,
    pub cooldown: Time,
    pub wait: Time,
}

/// `Background` is the sheets' `nopriority`, and ranks below every level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Priority {
    Background,
    Level(i64),
}

impl Default for Priority {
    fn default() -> Self {
        Self::Level(0)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Criterion {
    pub name: Name,
    pub condition: Arc<Condition>,
    pub weight: Score,
    pub optional: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub name: Name,
    pub terms: Vec<Term>,
    pub tier: Tier,
    pub once: bool,
    pub per_actor: bool,
    pub cooldown: Span,
    pub groups: Vec<Name>,
    pub actor_writes: Vec<Write>,
    pub world_writes: Vec<Write>,
    pub effects: Effects,
    pub extra: Extra,
    pub source: Source,
}

impl Rule {
    pub fn writes(&self) -> impl Iterator<Item = &Write> {
        self.actor_writes.iter().chain(&self.world_writes)
    }

    pub fn changes_anything(&self) -> bool {
        !self.effects.is_empty() || self.writes().next().is_some()
    }

    /// Returns the terms that the writer gave a row of dialog. The row's first three terms only
    /// name its concept, its npc and its node.
    pub fn row_criteria(&self) -> &[Term] {
        self.terms.get(3..).unwrap_or_default()
    }

    pub fn facts_copied(&self) -> impl Iterator<Item = &Name> {
        self.writes().flat_map(Write::sources)
    }

    /// Returns the facts that the rule copies or passes to a verb.
    pub fn facts_taken(&self) -> impl Iterator<Item = &Name> {
        self.facts_copied().chain(self.effects.facts())
    }
}

/// The flags `first` and `last`. A greater tier goes before a lesser.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Last,
    #[default]
    Plain,
    First,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Source {
    /// The file's name within its folder.
    pub sheet: Arc<str>,
    pub row: u32,
}

/// One term of a rule's criteria. It is cheap to clone, so that many rules can share it.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// Criteria joined by `|`.
    Named(Arc<[Reference]>),
    InPlace(Arc<Condition>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub criterion: Name,
    pub negated: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub name: Name,
    pub order: Order,
    pub one_round: bool,
    pub per_actor: bool,
    pub lines: Vec<Line>,
    pub extra: Extra,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Shuffled,
    Independent,
    Sequential,
}

/// One row of a group: a response that could be played.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub kind: ResponseKind,
    pub text: String,
    pub tier: Tier,
    pub once: bool,
    pub delay: Option<Delay>,
    /// The chance that the line plays once it is drawn, in percent.
    pub odds: f64,
    pub resay_delay: Time,
    pub weight: f64,
    pub then: Option<Arc<FollowUp>>,
    pub effects: Effects,
    pub id: Option<Name>,
    pub audio: String,
    pub extra: Extra,
}

impl Default for Line {
    fn default() -> Self {
        Self {
            kind: ResponseKind::Say,
            text: String::new(),
            tier: Tier::Plain,
            once: false,
            delay: None,
            odds: 100.0,
            resay_delay: Time::ZERO,
            weight: 1.0,
            then: None,
            effects: Effects::default(),
            id: None,
            audio: String::new(),
            extra: Extra::default(),
        }
    }
}

impl Line {
    /// Returns the facts that the line shows, or passes to a verb or a follow-up.
    pub fn facts_taken(&self) -> impl Iterator<Item = Name> {
        let shown = self.text.contains('{').then(|| template::facts_in(&self.text));
        let passed = self.then.iter().flat_map(|then| then.facts_taken());
        shown.into_iter().flatten().chain(self.effects.facts().chain(passed).cloned())
    }

    /// Returns the group that the line draws from, if it is a `group` line.
    pub fn inner_group(&self) -> Option<Name> {
        (self.kind == ResponseKind::Group).then(|| Name::new(&self.text))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ResponseKind {
    Say,
    Log,
    Group,
    /// Text that is read rather than spoken, such as an item's name.
    Label,
    Custom(Arc<str>),
}

impl ResponseKind {
    /// Whether this kind of response is words for the player, which are translated.
    pub fn is_text(&self) -> bool {
        matches!(self, Self::Say | Self::Label)
    }

    pub fn as_str(&self) -> &str {
        match self {
            Self::Say => "say",
            Self::Log => "log",
            Self::Group => "group",
            Self::Label => "story.label",
            Self::Custom(word) => word,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delay {
    For(Time),
    Manual,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FollowUp {
    pub target: Target,
    pub concept: Name,
    pub delay: Time,
    pub facts: Vec<(Name, Value)>,
    /// The facts that are passed on with the value of another fact or of a sum.
    pub copies: Vec<(Name, Operand)>,
}

impl FollowUp {
    /// Returns the facts that name the target or are passed on.
    pub fn facts_taken(&self) -> impl Iterator<Item = &Name> {
        let target = if let Target::Fact(fact) = &self.target { Some(fact) } else { None };
        target.into_iter().chain(self.copies.iter().flat_map(|(_, source)| source.facts()))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Speaker,
    Sender,
    Any,
    All,
    Actor(Name),
    /// The actor that this fact names. It becomes an `Actor` as its line starts.
    Fact(Name),
}

impl Target {
    pub fn from_keyword(word: &str) -> Option<Self> {
        match word.to_ascii_lowercase().as_str() {
            "self" => Some(Self::Speaker),
            "from" => Some(Self::Sender),
            "any" => Some(Self::Any),
            "all" => Some(Self::All),
            _ => None,
        }
    }
}
