//! Who may speak each rule, group and part.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Catalog, LinkedRule};
use crate::Name;
use crate::database::conversation::Part;
use crate::name::supplied::WHO;

impl Catalog {
    /// Returns who may speak each group's lines, by the group's name. `None` stands for anyone.
    pub fn speakers(&self) -> FxHashMap<&Name, BTreeSet<Option<&Name>>> {
        let mut speakers: FxHashMap<&Name, BTreeSet<_>> = FxHashMap::default();
        let mut credit = |speaker, mut open: Vec<usize>| {
            while let Some(group) = open.pop().map(|place| &self.groups[place]) {
                if speakers.entry(&group.definition.name).or_default().insert(speaker) {
                    open.extend(group.inner_groups.iter().flatten());
                }
            }
        };
        let rules =
            self.segments.values().flat_map(|it| self.rules_in(it)).map(|it| &self.rules[it]);
        for rule in rules.filter(|rule| rule.conversation.is_none()) {
            self.askable(rule)
                .into_iter()
                .for_each(|speaker| credit(speaker, rule.groups.to_vec()));
        }
        for conversation in self.linked_conversations() {
            for row in &conversation.definition.rows {
                let inner = Vec::from_iter(self.groups[conversation.group].inner_group(row.line));
                let actors = self.actors_of_part(&conversation.definition.name, &row.speaker);
                actors.into_iter().for_each(|speaker| credit(speaker, inner.clone()));
            }
        }
        speakers
    }

    pub(super) fn askable<'a>(&'a self, rule: &'a LinkedRule) -> Vec<Option<&'a Name>> {
        self.texts_demanded(rule, &WHO)
            .map_or(vec![None], |names| names.into_iter().map(Some).collect())
    }

    /// Returns who may play a part in a conversation. `None` stands for anyone.
    pub fn actors_of_part<'a>(
        &'a self,
        conversation: &Name,
        part: &'a Part,
    ) -> Vec<Option<&'a Name>> {
        match self.place_of(conversation).filter(|_| *part == Part::Asked) {
            Some(rule) => self.askable(&self.rules[rule]),
            None => vec![part.actor()],
        }
    }
}
