//! Each text, test and list of effects becomes an ordinary rule, so that it is translated, checked
//! and explained like any other.

use std::sync::Arc;

use grs_core::database::{Extra, Group, Line, Order, ResponseKind, Rule};
use grs_core::{Name, supplied};
use grs_story::names::PART;

use crate::column::Column;
use crate::diagnostic::{Code, Report};
use crate::layers::made_rules::stem;
use crate::read::{self, Draft, Flags, GroupRows, equals};
use crate::sheet::{Record, Roles};

/// The roles of a row of which only this cell is read, as a text.
macro_rules! text_in {
    ($column:ident) => {
        &[(Column::Response, Some(Column::$column)), (Column::Id, None), (Column::Effects, None)]
    };
}
pub(super) use text_in;

pub(super) fn label(row: Record, report: &mut Report) -> Line {
    Line { kind: ResponseKind::Label, ..read::line(row, Flags::default(), report) }
}

impl<'a> Draft<'a> {
    /// Gives the rule a group of this one line.
    pub(super) fn add_only_line(
        &mut self,
        rule: &mut Rule,
        name: Name,
        line: Line,
        row: Record<'a>,
        report: &mut Report,
    ) {
        if let Some(id) = &line.id {
            self.line_ids.define(id, row.place(Column::Id), Code::DuplicateId, report);
        }
        self.groups.defined.insert(name.clone(), row.place(Column::Response));
        rule.groups.push(name.clone());
        self.group_rows.push(GroupRows { head: row, lines: vec![row] });
        self.database.groups.push(Arc::new(Group {
            name,
            order: Order::default(),
            one_round: false,
            per_actor: rule.per_actor,
            lines: vec![line],
            extra: Extra::default(),
        }));
    }

    fn read_part(&mut self, stem: &Name, row: Record<'a>, report: &mut Report) -> Rule {
        let name = self.claim_name(stem, row);
        let implied = vec![equals(&supplied::CONCEPT, &PART), equals(&PART, &name)];
        self.read_rule(name, implied, row, report)
    }

    pub(super) fn add_label(
        &mut self,
        stem: &Name,
        line: Line,
        row: Record<'a>,
        report: &mut Report,
    ) -> Name {
        let mut rule = self.read_part(stem, row, report);
        let group = rule.name.clone();
        self.add_only_line(&mut rule, group, line, row, report);
        self.add_made_rule(rule, row)
    }

    /// The rule for the one cell that `roles` reads, as a text or as effects. `None` if it is blank.
    pub(super) fn add_cell(
        &mut self,
        owner: &[&str],
        row: Record<'a>,
        roles: Roles,
        report: &mut Report,
    ) -> Option<Name> {
        let (row, &(role, column)) = (row.with_roles(roles), roles.first()?);
        row.text(role)?;
        let stem = stem(&[owner, &[column?.header()]].concat());
        Some(match role {
            Column::Response => self.add_label(&stem, label(row, report), row, report),
            _ => {
                let rule = self.read_part(&stem, row, report);
                self.add_made_rule(rule, row)
            }
        })
    }
}
