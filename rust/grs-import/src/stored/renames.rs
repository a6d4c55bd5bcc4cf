//! The lines of former names in a database's text.

use grs_core::Name;
use grs_core::database::{FullName, NameKind, Rename};

use crate::codec::{Fields, Writer, damaged};
use crate::diagnostic::{Fault, Shown};
use crate::schema::{CellType, Column};

/// Starts a former name that a `was` cell states.
const WAS: &str = "was";
/// Starts a former name that was found by comparing two builds.
const FORMERLY: &str = "formerly";
pub(super) const KEYWORDS: [&str; 2] = [WAS, FORMERLY];

const TYPE: &Column =
    &Column::new("type", CellType::Notation, "The kind of thing that was renamed.");
const TO: &Column = &Column::new("to", CellType::Notation, "The later name.");
const NPC: &Column = &Column::new("npc", CellType::Notation, "The npc of a node.");
const QUEST: &Column = &Column::new("quest", CellType::Notation, "The quest of a stage.");

fn owner_column(kind: NameKind) -> &'static Column {
    if kind == NameKind::Node { NPC } else { QUEST }
}

pub(super) fn encode(renames: &[Rename], out: &mut Writer) {
    for Rename { from, to, is_stated } in renames {
        out.start(if *is_stated { WAS } else { FORMERLY }, from.name.as_str());
        out.cell(TYPE, from.kind.as_str());
        out.optional(owner_column(from.kind), from.owner.as_ref());
        out.cell(TO, to);
    }
}

pub(super) fn decode(keyword: &str, fields: &mut Fields) -> Result<Rename, Fault> {
    let name = Name::new(&fields.title);
    let mut rename = || {
        let kind = fields.take(TYPE)?;
        let kind = NameKind::ALL.into_iter().find(|it| it.as_str() == kind)?;
        let owner = fields.take(owner_column(kind)).map(|owner| Name::new(&owner));
        (owner.is_some() == kind.owner().is_some()).then_some(())?;
        let (from, to) =
            (FullName { kind, owner, name: name.clone() }, Name::new(&fields.take(TO)?));
        Some(Rename { from, to, is_stated: keyword == WAS })
    };
    rename()
        .ok_or_else(|| damaged(format!("the former name {} is not whole", Shown(name.as_str()))))
}

/// Returns the former names in a `.tres` that cannot be read whole, as after a merge with
/// conflicts.
pub(crate) fn salvage(file: &str) -> Vec<Rename> {
    let lines = file.lines().filter(|line| KEYWORDS.iter().any(|it| line.starts_with(it)));
    let rename = |line| {
        let mut fields = Fields::default();
        let keyword = fields.split(line).filter(|it| KEYWORDS.contains(it))?;
        decode(keyword, &mut fields).ok()
    };
    lines.filter_map(rename).collect()
}
