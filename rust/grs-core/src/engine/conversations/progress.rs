//! How far a run has come. It holds line keys and no row numbers, since rows may be added or moved.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Holding;
use crate::catalog::LinkedConversation;
use crate::database::{NameKind, Renames};
use crate::engine::Exact;
use crate::{Catalog, Name};

type Key = Exact<Name>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// The row that comes next, or `None` once the last has started.
    #[serde(deserialize_with = "Option::deserialize")]
    pub(super) due: Option<Key>,
    /// Whether the due row was cut off in mid-line. It is then said again whatever its criteria,
    /// which its own writes may have changed.
    pub(super) was_cut: bool,
    /// Whether any line has started, so that there is something to pick up again.
    pub(super) has_spoken: bool,
    /// The rows that have been said or skipped since the run last began from the top.
    passed: BTreeSet<Key>,
    /// The rows whose effects and writes have happened, each with the hash of those.
    done: BTreeMap<Key, Exact<u64>>,
    /// The parts that the run goes on without, as the sheet writes them.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) excused: BTreeSet<Exact<Name>>,
}

fn keys<'a>(
    catalog: &'a Catalog,
    conversation: &'a LinkedConversation,
) -> impl DoubleEndedIterator<Item = (usize, Key)> {
    (0..conversation.rows.len())
        .map(|row| (row, Exact(catalog.key_of_row(conversation, row).clone())))
}

impl Progress {
    pub(super) fn at(first: &Name) -> Self {
        let (due, (passed, done, excused)) = (Some(Exact(first.clone())), Default::default());
        Self { due, was_cut: false, has_spoken: false, passed, done, excused }
    }

    pub(super) fn restart(&mut self, first: &Name) {
        (self.due, self.was_cut) = (Some(Exact(first.clone())), false);
        self.passed.clear();
    }

    /// Makes the earliest line that is playing due again, since it will not be heard to its end. The
    /// lines that have cut in on it will follow it again.
    pub(super) fn take_back(&mut self, holding: &Holding) {
        for (_, key) in holding.unfinished.iter().rev() {
            self.passed.remove(&Exact(key.clone()));
            (self.due, self.was_cut) = (Some(Exact(key.clone())), true);
        }
    }

    pub(super) fn excuse(&mut self, part: &Name) {
        self.excused.insert(Exact(part.clone()));
    }

    pub(super) fn is_excused(&self, part: &Name) -> bool {
        self.excused.contains(&Exact(part.clone()))
    }

    pub(super) fn is_done(&self, key: &Name) -> bool {
        self.done.contains_key(&Exact(key.clone()))
    }

    pub(super) fn note_done(&mut self, key: &Name, substance: u64) {
        self.done.insert(Exact(key.clone()), Exact(substance));
    }

    /// Returns the due row, or `None` if the conversation is over. If that row's line is gone, the
    /// run goes on after the last row that it still knows.
    pub(super) fn due_row(
        &mut self,
        catalog: &Catalog,
        conversation: &LinkedConversation,
    ) -> Option<usize> {
        let due = self.due.as_ref()?;
        if let Some((row, _)) = keys(catalog, conversation).find(|it| it.1 == *due) {
            return Some(row);
        }
        let last = keys(catalog, conversation).rfind(|it| self.passed.contains(&it.1));
        let next = keys(catalog, conversation).nth(last.map_or(0, |it| it.0 + 1));
        (self.due, self.was_cut) = (next.as_ref().map(|it| it.1.clone()), false);
        Some(next?.0)
    }

    /// Moves on from a row that has started or been skipped.
    pub(super) fn pass(
        &mut self,
        catalog: &Catalog,
        conversation: &LinkedConversation,
        row: usize,
    ) {
        self.passed.insert(Exact(catalog.key_of_row(conversation, row).clone()));
        let later = (row + 1..conversation.rows.len())
            .map(|it| Exact(catalog.key_of_row(conversation, it).clone()));
        (self.due, self.was_cut) = (later.into_iter().find(|it| !self.passed.contains(it)), false);
    }

    /// Finds each reworded row again by its effects and writes, so that those do not happen twice.
    pub(super) fn follow_rewording(
        &mut self,
        catalog: &Catalog,
        conversation: &LinkedConversation,
    ) {
        let present = BTreeSet::from_iter(keys(catalog, conversation).map(|it| it.1));
        for (former, Exact(substance)) in
            self.done.clone().into_iter().filter(|it| !present.contains(&it.0))
        {
            let mut rows = keys(catalog, conversation).filter(|it| !self.done.contains_key(&it.1));
            let found = rows
                .find(|&(row, _)| catalog.substance_of_row(conversation, row) == Some(substance));
            drop(rows);
            if let Some((_, key)) = found {
                self.rekey(|it| if *it == former.0 { key.0.clone() } else { it.clone() });
            }
        }
    }

    pub(super) fn rename(&mut self, renames: &Renames) {
        self.rekey(|key| renames.of(NameKind::Line, key));
    }

    fn rekey(&mut self, present: impl Fn(&Name) -> Name) {
        let present = |key: &Key| Exact(present(&key.0));
        self.due = self.due.as_ref().map(present);
        self.passed = self.passed.iter().map(present).collect();
        self.done = self.done.iter().map(|(key, &it)| (present(key), it)).collect();
    }
}
