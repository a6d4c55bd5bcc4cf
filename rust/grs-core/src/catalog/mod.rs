//! The loaded databases, linked into one immutable, indexed rule set.

mod index;
mod line_key;
mod link;
mod search;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use line_key::line_keys;
pub use link::LinkError;
pub use search::{Rank, Search};

use crate::database::{ConceptTiming, Condition, Group, Rule};
use crate::{Name, Score, Value};

/// Where a query finds its facts.
pub trait Facts {
    fn get(&self, fact: &Name) -> Option<&Value>;
}

impl<S: std::hash::BuildHasher> Facts for std::collections::HashMap<Name, Value, S> {
    fn get(&self, fact: &Name) -> Option<&Value> {
        Self::get(self, fact)
    }
}

#[derive(Default)]
pub struct Catalog {
    pub(crate) checks: Vec<Check>,
    /// Sorted by name, so that row order cannot affect a seeded run.
    pub(crate) rules: Vec<LinkedRule>,
    pub(crate) groups: Vec<LinkedGroup>,
    /// Every concept that the data mentions.
    concepts: FxHashMap<Name, ConceptTiming>,
    pub(crate) defaults: FxHashMap<Name, Value>,
    index: index::Index,
}

/// A criterion, named or written in place.
pub(crate) struct Check {
    pub condition: Condition,
    pub weight: Score,
    pub optional: bool,
}

pub(crate) struct LinkedRule {
    pub definition: Arc<Rule>,
    pub terms: Box<[LinkedTerm]>,
    pub groups: Box<[usize]>,
    /// The best rank that it can reach.
    pub bound: Rank,
}

pub(crate) struct LinkedTerm {
    pub sides: Box<[Side]>,
    pub required: bool,
    /// Its place among the definition's terms.
    pub written_at: u16,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Side {
    pub check: usize,
    pub negated: bool,
}

pub(crate) struct LinkedGroup {
    pub definition: Arc<Group>,
    /// One for each of the definition's lines.
    pub lines: Box<[LinkedLine]>,
}

pub(crate) struct LinkedLine {
    pub key: Name,
    pub inner_group: Option<usize>,
}

impl Catalog {
    pub(crate) fn timing(&self, concept: &Name) -> ConceptTiming {
        self.concepts.get(concept).copied().unwrap_or_default()
    }

    pub(crate) fn mentions(&self, concept: &Name) -> bool {
        self.concepts.contains_key(concept)
    }

    pub(crate) fn concepts(&self) -> impl Iterator<Item = &Name> {
        self.concepts.keys()
    }

    /// The rule at a place that [`Search::winners`] gives.
    pub fn rule(&self, place: usize) -> &Rule {
        &self.rules[place].definition
    }
}
