//! What is put to a mind.

use grs_core::{Name, Value};

use crate::names::SAY;

#[derive(Clone, Debug)]
pub struct Stimulus<'a> {
    /// The concept of its query.
    pub kind: Name,
    pub from: &'a str,
    pub text: &'a str,
    /// Numbers, by their names without `value.`.
    pub values: Vec<(Name, Value)>,
    /// The game's own, each at confidence 1.
    pub tags: Vec<Name>,
    /// The query's own, for a tool that tries other circumstances.
    pub facts: Vec<(Name, Value)>,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// Of a text, and of a sender's name. The rest is not read.
    pub characters: usize,
    /// Of each sender, for `repeat`.
    pub texts: usize,
    /// Past this, whoever has been silent longest is forgotten.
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
