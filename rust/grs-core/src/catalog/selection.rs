//! How a query chooses among the rules that match it.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Catalog, Rank};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Selection {
    /// The best rule wins, and chance settles a tie.
    #[default]
    Best,
    /// The best rule wins, and one that comes only once wins a tie with one that can come again.
    OnceFirst,
    /// The best rule wins, and a tie goes to the earliest row.
    FirstRow,
    /// The first of the query's `only_rules` that matches wins, whatever it scores.
    FirstListed,
    /// Every rule that matches is offered, and none wins.
    Every,
    /// Every rule that matches is said in its turn.
    InOrder,
}

impl Selection {
    /// Whether every rule that matches counts, so that none wins.
    pub fn takes_all(self) -> bool {
        matches!(self, Self::Every | Self::InOrder)
    }
}

impl Catalog {
    /// Narrows the tied rules by the selection. The caller picks among the rest at random.
    pub(crate) fn break_tie(&self, tied: &[usize], selection: Selection) -> SmallVec<[usize; 4]> {
        let tied = tied.iter().copied();
        match selection {
            Selection::OnceFirst if tied.clone().any(|rule| self.comes_once(rule)) => {
                tied.filter(|&rule| self.comes_once(rule)).collect()
            }
            Selection::FirstRow => {
                let source = |&rule: &usize| &self.rule(rule).source;
                tied.min_by_key(|rule| (&source(rule).sheet, source(rule).row))
                    .into_iter()
                    .collect()
            }
            _ => tied.collect(),
        }
    }

    /// Whether the rule is flagged `norepeat`, or every line of one of its groups is.
    pub fn comes_once(&self, place: usize) -> bool {
        let rule = &self.rules[place];
        let mut groups = rule.groups.iter().map(|&group| &self.groups[group].definition);
        rule.definition.once || groups.any(|group| group.lines.iter().all(|line| line.once))
    }
}

/// Returns the items that share the highest rank.
pub(crate) fn best_ranked<T>(ranked: impl Iterator<Item = (T, Rank)>) -> Vec<T> {
    let ranked = Vec::from_iter(ranked);
    let best = ranked.iter().map(|it| it.1).max();
    ranked.into_iter().filter(|it| Some(it.1) == best).map(|it| it.0).collect()
}
