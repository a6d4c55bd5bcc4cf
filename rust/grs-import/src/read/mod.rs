//! From rows to definitions.

mod concepts;
mod criteria;
mod flags;
mod responses;
mod rules;

use std::collections::hash_map::Entry;

use grs_core::Name;
use grs_core::database::Database;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use flags::Flags;

use crate::column::{Column, SheetKind};
use crate::diagnostic::{Code, Fault, Place, Report, Shown};
use crate::sheet::{Block, Record, Sheet};
use crate::syntax::{self, Spaces};

/// A database that may still have errors, with the cells that its parts came from.
pub(crate) struct Draft<'a> {
    pub database: Database,
    /// One for each of the database's rules.
    pub rule_rows: Vec<Record<'a>>,
    pub group_links: Vec<GroupLink<'a>>,
    pub speech_rows: Vec<LineRow<'a>>,
    pub criteria: Names<'a>,
    pub groups: Names<'a>,
    concepts: Names<'a>,
    rules: Names<'a>,
    line_ids: Names<'a>,
}

/// A response of the type `say`.
pub(crate) struct LineRow<'a> {
    pub group: Name,
    /// The named row above it, if that is not itself a response.
    pub head: Option<Record<'a>>,
    pub row: Record<'a>,
}

/// A response of the type `group`.
pub(crate) struct GroupLink<'a> {
    pub outer: Name,
    pub inner: Name,
    pub place: Place<'a>,
}

/// The names of one kind. A row with an error still defines its name, so that it causes no more.
pub(crate) struct Names<'a> {
    pub item: &'static str,
    pub defined: FxHashMap<Name, Place<'a>>,
    pub switched_off: FxHashSet<Name>,
}

impl<'a> Names<'a> {
    fn new(item: &'static str) -> Self {
        Self { item, defined: FxHashMap::default(), switched_off: FxHashSet::default() }
    }

    fn define(&mut self, name: &Name, place: Place<'a>, code: Code, report: &mut Report) {
        match self.defined.entry(name.clone()) {
            Entry::Vacant(free) => _ = free.insert(place),
            Entry::Occupied(taken) => {
                let (first, shown) = (taken.get(), Shown(name.as_str()));
                let there = format!("{}, cell {}{}", first.file, first.letters(), first.row);
                let here = format!("cell {}{}", place.letters(), place.row);
                let cause = format!("the {} {shown} is in both {there} and {here}", self.item);
                report.add(place, Fault::new(code, cause).help("rename or remove one of them"));
            }
        }
    }
}

pub(crate) fn definitions<'a>(sheets: &'a [Sheet], report: &mut Report) -> Draft<'a> {
    let mut draft = Draft {
        database: Database::default(),
        rule_rows: Vec::new(),
        group_links: Vec::new(),
        speech_rows: Vec::new(),
        criteria: Names::new(SheetKind::Criteria.item()),
        groups: Names::new(SheetKind::Responses.item()),
        concepts: Names::new(SheetKind::Concepts.item()),
        rules: Names::new(SheetKind::Rules.item()),
        line_ids: Names::new("id"),
    };
    for sheet in sheets {
        for block in sheet.blocks(report) {
            draft.add(&block, report);
        }
    }
    draft
}

impl<'a> Draft<'a> {
    fn add(&mut self, block: &Block<'a>, report: &mut Report) {
        let (head, kind) = (block.head, block.head.sheet.kind);
        let names = match kind {
            SheetKind::Concepts => &mut self.concepts,
            SheetKind::Criteria => &mut self.criteria,
            SheetKind::Responses => &mut self.groups,
            SheetKind::Rules => &mut self.rules,
        };
        if head.is_switched_off() {
            names.switched_off.insert(Name::new(head.owner.trim_start_matches('#')));
            return;
        }
        let name = head.parse(Column::Name, report, |_, text| match kind {
            SheetKind::Concepts => syntax::spaced_name(text),
            _ => syntax::name(text, Spaces::Refused),
        });
        let name = name.unwrap_or_else(|| Name::new(head.owner));
        names.define(&name, head.place(Column::Name), Code::DuplicateName, report);
        match kind {
            SheetKind::Concepts => self.database.concepts.push(concepts::read(name, head, report)),
            SheetKind::Criteria => {
                self.database.criteria.extend(criteria::read(name, head, report))
            }
            SheetKind::Responses => return self.add_group(name, block, report),
            SheetKind::Rules => return self.add_rule(name, block, report),
        }
        block.tail.iter().for_each(|row| row.report_no_name(report));
    }
}
