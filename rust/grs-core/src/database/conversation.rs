//! What a conversations sheet says beyond rules and lines.
//!
//! A conversation is also a rule and a group of the same name. The rule competes for queries, and
//! the group holds the lines of all rows.

use std::fmt::{self, Display, Formatter};

use crate::layer::{Parameter, VerbKind};
use crate::{Name, Time};

crate::names! {
    /// The concept of a conversation that states none, and so starts only by its name.
    UNPROMPTED "conversation",
    /// The concept of the rules that hold single rows' criteria and writes. Nothing asks it.
    ROW "conversation.row",
    /// The verb that starts a conversation.
    CONVERSE "converse",
    ASKED "self",
}

/// The core's own verbs.
pub const VERBS: &[VerbKind] =
    &[VerbKind { name: "converse", parameters: &[Parameter::Named("conversation")] }];

#[derive(Clone, Debug, PartialEq)]
pub struct Conversation {
    pub name: Name,
    pub interrupt: Interrupt,
    /// How long the conversation waits to go on after it has been cut off.
    pub patience: Time,
    /// The rule that holds the criteria under `resume_if`, in the same way as a row's rule.
    pub resume_rule: Option<Name>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub speaker: Part,
    pub is_optional: bool,
    /// The silence before the line, or `None` if the cell is blank. A negative gap cuts in.
    pub gap: Option<Time>,
    /// The index of the row's line in the conversation's group.
    pub line: usize,
    /// The index of the row's `resume` line.
    pub resume: Option<usize>,
    /// Whether that line has a recording, and so is in this speaker's voice.
    pub has_resume_audio: bool,
    /// The rule that holds the row's own criteria and writes, if it has any. Its first term only
    /// names the concept [`ROW`].
    pub rule: Option<Name>,
}

/// What becomes of a conversation that is cut off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interrupt {
    #[default]
    Resume,
    Restart,
    Drop,
}

/// Who says a row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// The actor who was asked.
    Asked,
    Sender,
    /// Some other actor. The name is `any`, `any2` and so on.
    Any(Name),
    /// The actor that this fact names.
    Fact(Name),
    Actor(Name),
}

impl Conversation {
    pub const PATIENCE: Time = Time::from_millis(60_000);
    pub const GAP: Time = Time::from_millis(250);

    /// Returns each part once, in order of first line, with whether it is required.
    pub fn parts(&self) -> Vec<(&Part, bool)> {
        let mut parts = indexmap::IndexMap::<_, bool>::new();
        for row in &self.rows {
            *parts.entry(&row.speaker).or_default() |= !row.is_optional;
        }
        parts.into_iter().collect()
    }

    /// Returns the index of the line that is said before this row, as the conversation resumes.
    pub fn resume_line(&self, row: &Row) -> Option<usize> {
        let shared =
            self.rows.first().filter(|it| !it.has_resume_audio || it.speaker == row.speaker);
        row.resume.or_else(|| shared?.resume)
    }

    /// Returns the parts that may say a line of the group. The named row's `resume` line may be
    /// anyone's, until it is recorded.
    pub fn speakers_of(&self, line: usize) -> impl Iterator<Item = &Part> {
        let says = move |row: &&Row| row.line == line || self.resume_line(row) == Some(line);
        let rows = if self.interrupt == Interrupt::Restart { 1 } else { self.rows.len() };
        let own = self
            .rows
            .iter()
            .skip(rows)
            .filter(move |row| row.line == line || row.resume == Some(line));
        self.rows.iter().take(rows).filter(says).chain(own).map(|row| &row.speaker)
    }

    /// Returns the rules that hold the criteria and writes of single cells.
    pub fn hidden_rules(&self) -> impl Iterator<Item = &Name> {
        self.rows.iter().flat_map(|row| &row.rule).chain(&self.resume_rule)
    }

    pub fn line_count(&self) -> usize {
        self.rows.iter().map(|row| 1 + usize::from(row.resume.is_some())).sum()
    }
}

impl Interrupt {
    pub const ALL: [Self; 3] = [Self::Resume, Self::Restart, Self::Drop];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Resume => "resume",
            Self::Restart => "restart",
            Self::Drop => "drop",
        }
    }
}

impl Part {
    pub fn from_keyword(word: &str) -> Option<Self> {
        match word.to_ascii_lowercase().as_str() {
            "self" => Some(Self::Asked),
            "from" => Some(Self::Sender),
            other => {
                let number = other.strip_prefix("any")?;
                number.bytes().all(|it| it.is_ascii_digit()).then(|| Self::Any(other.into()))
            }
        }
    }

    /// Returns the name that stands before the dot in the part's facts.
    pub fn label(&self) -> &Name {
        match self {
            Self::Asked => &ASKED,
            Self::Sender => &crate::supplied::FROM,
            Self::Any(name) | Self::Fact(name) | Self::Actor(name) => name,
        }
    }

    pub fn actor(&self) -> Option<&Name> {
        if let Self::Actor(name) = self { Some(name) } else { None }
    }

    /// Returns the fact that names the part's actor, if one does.
    pub fn fact(&self) -> Option<&Name> {
        matches!(self, Self::Sender | Self::Fact(_)).then(|| self.label())
    }

    /// Tells which of the part's own facts a cell means: `any.job` means `job`, and a bare `any`
    /// means `who`. In a name, `_` may stand for a space.
    pub fn field_of(&self, fact: &Name) -> Option<Name> {
        let label = self.label().folded();
        if fact.folded() == label {
            return self.actor().is_none().then(|| crate::supplied::WHO.clone());
        }
        let plain = |it: char| if it.is_whitespace() { '_' } else { it };
        let mut splits = owners_and_fields(fact);
        splits.find(|(owner, _)| owner.folded().chars().eq(label.chars().map(plain))).map(|it| it.1)
    }
}

/// Returns each way to read a fact as `OWNER.FIELD`, shortest owner first.
pub fn owners_and_fields(fact: &Name) -> impl Iterator<Item = (Name, Name)> {
    /// No owner's name has more dots than this, and each reading costs the length of the fact.
    const MOST_DOTS: usize = 4;
    let text = fact.as_str().trim();
    let dots = text.match_indices('.').take(MOST_DOTS).filter(|&(dot, _)| dot + 1 < text.len());
    dots.map(|(dot, _)| (text[..dot].into(), text[dot + 1..].into()))
}

impl Display for Part {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fact(fact) => write!(f, "{{{fact}}}"),
            Self::Actor(name) if Self::from_keyword(name.as_str()).is_some() => {
                write!(f, "\"{name}\"")
            }
            _ => self.label().fmt(f),
        }
    }
}
