//! Turns a text or a list of effects into an ordinary rule, so that it is translated, checked and
//! explained like any other.

use std::sync::Arc;

use grs_core::database::{Extra, Group, Line, Order, ResponseKind, Rule};
use grs_core::{Name, supplied};
use grs_story::names::PART;

use crate::diagnostic::{Code, Report};
use crate::draft::{Draft, GroupRows};
use crate::sheets::flags::Flags;
use crate::sheets::made_rules::{add_made_rule, claim_name, stem};
use crate::sheets::responses::{self, ID, RESPONSE, read_line};
use crate::sheets::rules::{equals, read_rule};
use crate::table::{Record, Roles};

/// Gives the roles of a row of which only this column is read, as a text.
macro_rules! as_text {
    ($column:expr) => {{
        use $crate::schema::{EFFECTS, FLAGS};
        use $crate::sheets::responses::{ID, RESPONSE};
        &[(RESPONSE, Some($column)), (ID, None), (EFFECTS, None), (FLAGS, None)]
    }};
}
pub(super) use as_text;

/// Reads a row's response as text that is shown and not spoken.
pub(super) fn label(row: Record, report: &mut Report) -> Line {
    Line { kind: ResponseKind::Label, ..read_line(row, Flags::default(), report) }
}

/// Gives the rule a group that holds only this line.
pub(super) fn add_only_line<'a>(
    draft: &mut Draft<'a>,
    rule: &mut Rule,
    name: Name,
    line: Line,
    row: Record<'a>,
    report: &mut Report,
) {
    if let Some(id) = &line.id {
        // An id that is derived from the option's has no cell of its own.
        let place = if row.text(ID).is_some() { row } else { row.with_roles(&[]) }.place(ID);
        draft.line_ids.define(id, place, Code::DuplicateId, report);
    }
    draft.names_mut(&responses::SPEC).defined.insert(name.clone(), row.place(RESPONSE));
    rule.groups.push(name.clone());
    draft.group_rows.push(GroupRows { head: row, lines: vec![row] });
    draft.database.groups.push(Arc::new(Group {
        name,
        order: Order::default(),
        one_round: false,
        per_actor: rule.per_actor,
        lines: vec![line],
        extra: Extra::default(),
    }));
}

/// Adds a rule with the row's effects, and with the line if there is one. Returns the rule's name.
pub(super) fn add_rule<'a>(
    draft: &mut Draft<'a>,
    stem: &Name,
    line: Option<Line>,
    row: Record<'a>,
    report: &mut Report,
) -> Name {
    let name = claim_name(draft, stem, row);
    let implied = vec![equals(&supplied::CONCEPT, &PART), equals(&PART, &name)];
    let mut rule = read_rule(draft, name.clone(), implied, row, report);
    if let Some(line) = line {
        add_only_line(draft, &mut rule, name, line, row, report);
    }
    add_made_rule(draft, rule, row)
}

/// Adds a rule for the one cell that the first of the `roles` reads, as a text or as effects.
/// Returns the rule's name, which starts with `owner`, or `None` if the cell is blank.
pub(super) fn add_cell<'a>(
    draft: &mut Draft<'a>,
    owner: &[&str],
    row: Record<'a>,
    roles: Roles,
    report: &mut Report,
) -> Option<Name> {
    let (row, &(role, column)) = (row.with_roles(roles), roles.first()?);
    row.text(role)?;
    let stem = stem(&[owner, &[column?.header]].concat());
    let line = (role == RESPONSE).then(|| label(row, report));
    Some(add_rule(draft, &stem, line, row, report))
}
