//! The input that a mind reacts to, such as a typed text.

use grs_core::{Name, Value};

use crate::names::SAY;

#[derive(Clone, Debug)]
pub struct Stimulus<'a> {
    /// The concept of the query that the stimulus sends.
    pub kind: Name,
    pub from: &'a str,
    pub text: &'a str,
    /// The numbers that become `value.` facts, named without that prefix.
    pub values: Vec<(Name, Value)>,
    /// Tags that the game supplies, each at confidence 1.
    pub tags: Vec<Name>,
    /// Extra facts for the query, with which a tool can try other circumstances.
    pub facts: Vec<(Name, Value)>,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// How many characters of a text, or of a sender's name, are read.
    pub characters: usize,
    /// How many of each sender's texts are remembered for the `repeat` tag.
    pub texts: usize,
    /// How many senders are remembered. The one who has been silent longest is forgotten first.
    pub senders: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { characters: 400, texts: 8, senders: 64 }
    }
}

impl<'a> Stimulus<'a> {
    pub fn say(from: &'a str, text: &'a str) -> Self {
        let (values, tags, facts, limits) = Default::default();
        Self { kind: SAY.clone(), from, text, values, tags, facts, limits }
    }
}
