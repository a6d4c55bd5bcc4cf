//! The rules that a layer's cells become, and their names.

use std::sync::Arc;

use grs_core::Name;
use grs_core::database::Rule;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::column::Column;
use crate::read::Draft;
use crate::sheet::Record;

#[derive(Default)]
pub(crate) struct MadeRules {
    pub names: FxHashSet<Name>,
    /// How many have asked for each stem.
    namesakes: FxHashMap<Name, u32>,
}

/// Names made of these parts, as in `item.key.name`.
pub(super) fn stem(parts: &[&str]) -> Name {
    grs_story::names::unspaced(&Name::new(&parts.join(".")))
}

impl<'a> Draft<'a> {
    /// The stem, or else the stem with a number.
    pub(super) fn claim_name(&mut self, stem: &Name, row: Record<'a>) -> Name {
        let count = self.made_rules.namesakes.entry(stem.clone()).or_default();
        let name = loop {
            *count += 1;
            let name =
                if *count == 1 { stem.clone() } else { Name::new(&format!("{stem}.{count}")) };
            if !self.rules.defined.contains_key(&name) && !self.groups.defined.contains_key(&name) {
                break name;
            }
        };
        self.rules.defined.insert(name.clone(), row.place(Column::Response));
        name
    }

    pub(super) fn add_made_rule(&mut self, rule: Rule, row: Record<'a>) -> Name {
        let name = rule.name.clone();
        self.made_rules.names.insert(name.clone());
        self.database.rules.push(Arc::new(rule));
        self.rule_rows.push(row);
        name
    }
}
