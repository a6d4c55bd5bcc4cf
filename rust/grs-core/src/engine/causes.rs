//! Tracks which run of which rule triggered a piece of work, and which rules led to that run.

use std::sync::Arc;

use crate::Name;

/// A run with more different rules behind it than this counts as part of a loop.
const LONGEST_LINEAGE: usize = 64;

/// The run of a rule that triggered some work.
#[derive(Clone, Debug)]
pub(crate) struct Cause {
    pub(super) rule: Name,
    pub(super) serial: u64,
    /// The rules that led to this run, each once.
    lineage: Option<Arc<Ancestor>>,
    /// Whether the rule has led to itself.
    pub(super) is_cyclic: bool,
    /// Whether the run is a repeat. It is `None` until the run is counted, which is put off for a
    /// run that the game or an idle timer asked for.
    pub(super) is_repeat: Option<bool>,
    /// The rule whose loop this run is part of, or was set off by.
    pub(super) looping: Option<Name>,
    /// How many lists of effects the work lies inside.
    pub(super) nesting: u32,
}

#[derive(Debug)]
struct Ancestor {
    rule: Name,
    earlier: Option<Arc<Ancestor>>,
}

impl Cause {
    pub(super) fn new(rule: &Name, serial: u64, parent: Option<&Self>) -> Self {
        let lineage = parent.and_then(|parent| match parent.is_cyclic {
            true => parent.lineage.clone(),
            false => Some(Arc::new(Ancestor {
                rule: parent.rule.clone(),
                earlier: parent.lineage.clone(),
            })),
        });
        let ancestors = std::iter::successors(lineage.as_deref(), |it| it.earlier.as_deref());
        let is_cyclic =
            ancestors.zip(1..).any(|(it, count)| it.rule == *rule || count == LONGEST_LINEAGE);
        let rule = rule.clone();
        Self { rule, serial, lineage, is_cyclic, is_repeat: None, looping: None, nesting: 0 }
    }

    pub fn of_effects(self) -> Self {
        Self { nesting: self.nesting + 1, ..self }
    }

    pub(super) fn of_timer(self) -> Self {
        Self { nesting: 0, ..self }
    }
}
