//! What a behaviours sheet says. Its behaviour is in `grs-performer`.

use std::fmt;

use super::{Extra, Write};
use crate::{Name, Time};

#[derive(Clone, Debug, PartialEq)]
pub struct Behaviour {
    pub name: Name,
    /// The behaviour's basic rule, which has the criteria of the row that names the behaviour.
    pub rule: Name,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub kind: StepKind,
    pub text: String,
    /// The shortest and the longest time that a `wait` step lasts.
    pub wait: [Time; 2],
    /// The rule that holds the step's criteria, writes and effects, if the step has any.
    pub rule: Option<Name>,
    pub object_writes: Vec<Write>,
    pub exit: Option<Name>,
    pub flags: StepFlags,
    pub extra: Extra,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StepFlags {
    /// Whether the step finishes before a stop takes effect.
    pub is_atomic: bool,
    /// Whether the gaze wanders and the body idles during the step.
    pub is_idle: bool,
    /// Whether the next step starts at once, without waiting for this one.
    pub is_unwaited: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    Call,
    Move,
    Anim,
    Sound,
    Wait,
    Hold,
    Find,
    Do,
    Dispatch,
    /// The step has a partner act out a behaviour of its own.
    Invite,
}

impl StepKind {
    pub const ALL: [Self; 10] = [
        Self::Call,
        Self::Move,
        Self::Anim,
        Self::Sound,
        Self::Wait,
        Self::Hold,
        Self::Find,
        Self::Do,
        Self::Dispatch,
        Self::Invite,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Call => "call",
            Self::Move => "move",
            Self::Anim => "anim",
            Self::Sound => "sound",
            Self::Wait => "wait",
            Self::Hold => "hold",
            Self::Find => "find",
            Self::Do => "do",
            Self::Dispatch => "dispatch",
            Self::Invite => "invite",
        }
    }
}

impl Step {
    pub fn callee(&self) -> Option<Name> {
        (self.kind == StepKind::Call).then(|| Name::new(&self.text))
    }

    /// Returns the behaviour that the step calls, or invites a partner to.
    pub fn leads_to(&self) -> Option<Name> {
        matches!(self.kind, StepKind::Call | StepKind::Invite).then(|| Name::new(&self.text))
    }

    /// Returns every behaviour that the step names, its exit too.
    pub fn behaviours(&self) -> impl Iterator<Item = Name> {
        self.leads_to().into_iter().chain(self.exit.clone())
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {}", self.kind.as_str(), self.text).trim_end())
    }
}
