//! What a behaviours sheet says. Its behaviour is in `grs-performer`.

use std::fmt;

use super::{Extra, Write};
use crate::{Name, Time};

#[derive(Clone, Debug, PartialEq)]
pub struct Behaviour {
    pub name: Name,
    /// Its basic rule, which has the criteria of its named row.
    pub rule: Name,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub kind: StepKind,
    pub text: String,
    /// The least and the most that a `wait` lasts.
    pub wait: [Time; 2],
    /// It has the step's criteria, writes and effects, if there are any.
    pub rule: Option<Name>,
    pub object_writes: Vec<Write>,
    pub exit: Option<Name>,
    pub flags: StepFlags,
    pub extra: Extra,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StepFlags {
    /// It finishes before a stop takes effect.
    pub is_atomic: bool,
    /// The gaze wanders, and the body idles.
    pub is_idle: bool,
    /// The next step starts at once.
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
}

impl StepKind {
    pub const ALL: [Self; 9] = [
        Self::Call,
        Self::Move,
        Self::Anim,
        Self::Sound,
        Self::Wait,
        Self::Hold,
        Self::Find,
        Self::Do,
        Self::Dispatch,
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
        }
    }
}

impl Step {
    pub fn callee(&self) -> Option<Name> {
        (self.kind == StepKind::Call).then(|| Name::new(&self.text))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {}", self.kind.as_str(), self.text).trim_end())
    }
}
