//! The rules that a layer's cells become, and their names.

use std::sync::Arc;

use grs_core::Name;
use grs_core::database::Rule;

use super::responses::{self, RESPONSE};
use super::rules;
use crate::draft::Draft;
use crate::table::Record;

/// Joins the parts of a made rule's name, as in `item.key.name`. Spaces become `_`.
pub(crate) fn stem(parts: &[&str]) -> Name {
    Name::new(&parts.join(".").trim().replace(char::is_whitespace, "_"))
}

/// Takes the stem as a rule's name, or else the stem with the next free number.
pub(crate) fn claim_name<'a>(draft: &mut Draft<'a>, stem: &Name, row: Record<'a>) -> Name {
    let mut count = draft.namesakes.get(stem).copied().unwrap_or_default();
    let name = loop {
        count += 1;
        let name = if count == 1 { stem.clone() } else { Name::new(&format!("{stem}.{count}")) };
        if !draft.names(&rules::SPEC).has(&name) && !draft.names(&responses::SPEC).has(&name) {
            break name;
        }
    };
    draft.namesakes.insert(stem.clone(), count);
    draft.names_mut(&rules::SPEC).defined.insert(name.clone(), row.place(RESPONSE));
    name
}

/// Adds the rule to the database, and returns its name.
pub(crate) fn add_made_rule<'a>(draft: &mut Draft<'a>, rule: Rule, row: Record<'a>) -> Name {
    let name = rule.name.clone();
    draft.made_rules.insert(name.clone(), draft.database.rules.len());
    draft.database.rules.push(Arc::new(rule));
    draft.rule_rows.push(row);
    name
}
