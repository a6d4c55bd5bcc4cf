//! Former names in a database's text.

use grs_core::Name;
use grs_core::database::{FullName, NameKind, Rename};

use crate::column::Column;
use crate::diagnostic::{Fault, Shown};
use crate::stored::{Fields, Writer, damaged};

/// From a `was` cell.
const WAS: &str = "was";
/// From comparing two builds.
const FORMERLY: &str = "formerly";

fn owner_column(kind: NameKind) -> Column {
    if kind == NameKind::Node { Column::Npc } else { Column::Quest }
}

pub(crate) fn write(renames: &[Rename], out: &mut Writer) {
    for Rename { from, to, is_stated } in renames {
        out.start(if *is_stated { WAS } else { FORMERLY }, from.name.as_str());
        out.cell(Column::Type, from.kind.as_str());
        out.optional(owner_column(from.kind), from.owner.as_ref());
        out.cell(Column::To, to);
    }
}

/// Returns whether the line is a former name.
pub(crate) fn read(
    keyword: &str,
    fields: &mut Fields,
    renames: &mut Vec<Rename>,
) -> Result<bool, Fault> {
    if keyword != WAS && keyword != FORMERLY {
        return Ok(false);
    }
    let name = Name::new(&fields.title);
    let mut rename = || {
        let kind = fields.take(Column::Type)?;
        let kind = NameKind::ALL.into_iter().find(|it| it.as_str() == kind)?;
        let owner = fields.take(owner_column(kind)).map(|owner| Name::new(&owner));
        (owner.is_some() == kind.owner().is_some()).then_some(())?;
        let (from, to) =
            (FullName { kind, owner, name: name.clone() }, Name::new(&fields.take(Column::To)?));
        Some(Rename { from, to, is_stated: keyword == WAS })
    };
    let lacking = || damaged(format!("the former name {} is not whole", Shown(name.as_str())));
    renames.push(rename().ok_or_else(lacking)?);
    Ok(true)
}

/// The former names in a `.tres` that cannot be read as a whole, as after a merge with conflicts.
pub(super) fn salvage(file: &str) -> Vec<Rename> {
    let mut renames = Vec::new();
    for line in file.lines().filter(|line| line.starts_with(WAS) || line.starts_with(FORMERLY)) {
        let mut fields = Fields::default();
        if let Some(keyword) = fields.split(line) {
            _ = read(keyword, &mut fields, &mut renames);
        }
    }
    renames
}
