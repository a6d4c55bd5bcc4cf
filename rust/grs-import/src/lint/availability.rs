//! Which rules can fire whenever they match.

use grs_core::Name;
use grs_core::database::conversation::Part;
use grs_core::database::{Group, Line, Rule};
use rustc_hash::{FxHashMap, FxHashSet};

use super::broken::BrokenRows;
use crate::draft::Draft;

pub(super) struct Availability<'a> {
    pub groups: FxHashMap<&'a Name, &'a Group>,
    /// The groups that always have a response available.
    lasting: FxHashSet<&'a Name>,
    /// The parts that each conversation needs.
    casts: FxHashMap<&'a Name, Vec<&'a Part>>,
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
        let casts = draft.database.conversations.iter().map(|it| {
            (&it.name, it.parts().into_iter().filter(|part| part.1).map(|part| part.0).collect())
        });
        Self { groups, lasting, casts: casts.collect() }
    }

    /// Whether the rival's cast is there whenever the rule's is. A plain rule needs no cast.
    pub fn has_cast_whenever(&self, rival: &Rule, rule: &Rule) -> bool {
        let own = self.casts.get(&rule.name);
        self.casts
            .get(&rival.name)
            .is_none_or(|parts| own.is_some_and(|own| parts.iter().all(|it| own.contains(it))))
    }

    pub fn is_conversation(&self, rule: &Rule) -> bool {
        self.casts.contains_key(&rule.name)
    }

    /// Whether the rule is never spent. A conversation also needs its cast.
    pub fn is_always_available(&self, rule: &Rule) -> bool {
        !rule.once
            && rule.cooldown.is_zero()
            && rule.groups.iter().all(|group| self.lasting.contains(group))
    }
}
