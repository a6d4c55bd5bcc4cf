//! Finds the responses that a rule can lead to.

use grs_core::Name;
use grs_core::database::conversation::{Conversation, Part};
use grs_core::database::{Database, Group, Line, Rule};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Answers<'a> {
    rules: FxHashMap<&'a Name, &'a Rule>,
    groups: FxHashMap<&'a Name, &'a Group>,
    conversations: FxHashMap<&'a Name, &'a Conversation>,
}

impl<'a> Answers<'a> {
    pub fn new(database: &'a Database) -> Self {
        Self {
            rules: database.rules.iter().map(|rule| (&rule.name, &**rule)).collect(),
            groups: database.groups.iter().map(|group| (&group.name, &**group)).collect(),
            conversations: database.conversations.iter().map(|it| (&it.name, &**it)).collect(),
        }
    }

    pub fn rule(&self, name: &Name) -> Option<&'a Rule> {
        self.rules.get(name).copied()
    }

    /// Returns the groups that a rule lists, followed by the groups that those draw from.
    pub fn groups(&self, rule: &Rule) -> Vec<&'a Group> {
        let find = |name: &Name| self.groups.get(name).map(|&group| ((), group));
        reach(&rule.groups, find).into_iter().map(|((), group)| group).collect()
    }

    pub fn conversation(&self, name: &Name) -> Option<&'a Conversation> {
        self.conversations.get(name).copied()
    }

    /// Returns a conversation's rows in order, each with its part, or else a plain rule's lines.
    pub fn speeches(&self, rule: &Rule) -> Vec<(Option<&'a Part>, &'a Line)> {
        match self.conversation(&rule.name).zip(self.groups.get(&rule.name)) {
            Some((it, group)) => it
                .rows
                .iter()
                .filter_map(|row| Some((Some(&row.speaker), group.lines.get(row.line)?)))
                .collect(),
            None => self.lines(rule).map(|line| (None, line)).collect(),
        }
    }

    /// Returns a rule's lines, except the rows that only lead to another group.
    pub fn lines(&self, rule: &Rule) -> impl Iterator<Item = &'a Line> + use<'a> {
        let lines = self.groups(rule).into_iter().flat_map(|group| &group.lines);
        lines.filter(|line| line.inner_group().is_none())
    }
}

/// Returns the named groups and then the groups that they draw from. Each comes once, paired with
/// the value that `find` gives for it.
pub(crate) fn reach<'a, T>(
    names: &[Name],
    find: impl Fn(&Name) -> Option<(T, &'a Group)>,
) -> Vec<(T, &'a Group)> {
    let mut seen = FxHashSet::default();
    let mut find = |name: &Name| find(name).filter(|&(_, group)| seen.insert(&group.name));
    let mut groups: Vec<_> = names.iter().filter_map(&mut find).collect();
    let mut next = 0;
    while let Some(&(_, group)) = groups.get(next) {
        groups.extend(group.lines.iter().filter_map(|line| find(&line.inner_group()?)));
        next += 1;
    }
    groups
}
