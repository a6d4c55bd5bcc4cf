//! Which rules can fire whenever they match.

use grs_core::Name;
use grs_core::database::{Group, Line, Rule};
use rustc_hash::{FxHashMap, FxHashSet};

use super::broken::BrokenRows;
use crate::draft::Draft;

pub(super) struct Availability<'a> {
    pub groups: FxHashMap<&'a Name, &'a Group>,
    /// The groups that always have a response available.
    lasting: FxHashSet<&'a Name>,
}

impl<'a> Availability<'a> {
    pub fn new(draft: &'a Draft, broken: &BrokenRows) -> Self {
        let groups = draft.database.groups.iter().map(|group| (&group.name, &**group)).collect();
        let sound = draft.database.groups.iter().zip(&draft.group_rows).filter(|(group, rows)| {
            !group.one_round
                && !broken.has(rows.head)
                && !rows.lines.iter().any(|&it| broken.has(it))
        });
        let mut open: Vec<&Group> = sound.map(|(group, _)| &**group).collect();
        let mut lasting = FxHashSet::default();
        // Each round settles one more level of groups inside groups.
        for _ in 0..grs_core::limits::GROUP_DEPTH {
            open.retain(|group| {
                let lasts = |line: &Line| {
                    !line.once
                        && line.resay_delay.is_zero()
                        && line.inner_group().is_none_or(|inner| lasting.contains(&inner))
                };
                !(group.lines.iter().any(lasts) && lasting.insert(&group.name))
            });
        }
        Self { groups, lasting }
    }

    pub fn is_always_available(&self, rule: &Rule) -> bool {
        !rule.once
            && rule.cooldown.is_zero()
            && rule.groups.iter().all(|group| self.lasting.contains(group))
    }
}
