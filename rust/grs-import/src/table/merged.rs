//! Gives the value of a merged cell to the rows that it covers, as the writer sees it.

use grs_core::Name;

use super::row::{Oddity, Row};
use super::sheet::Sheet;
use crate::diagnostic::Fault;
use crate::limits;
use crate::schema::{Extent, Heading};
use crate::table::raw::{BYTES_PER_CELL, too_many_bytes};

pub(crate) fn fill(sheet: &mut Sheet) -> Result<(), Fault> {
    let Sheet { kind, headings, rows, marks, .. } = sheet;
    let (key, part) = (kind.spec.key, kind.spec.parts.as_ref().map(|it| it.column));
    let position = |column| headings.iter().position(|it| it.known() == Some(column));
    let (key_position, part_position) = (position(key), part.and_then(position));
    // A workbook can merge one long cell over any number of rows at no cost to its own size.
    let mut room = limits::BYTES;
    for mark in marks {
        let Oddity::Merged { last_row } = mark.oddity else { continue };
        let extent = match headings.get(mark.column) {
            Some(Heading::Known(it)) if *it != key && Some(*it) != part => it.extent,
            Some(Heading::Own(_)) => Extent::Row,
            _ => continue,
        };
        let start = rows.partition_point(|row| row.number < mark.row);
        let Some((first, below)) = rows[start..].split_first_mut() else { continue };
        let Some(text) = first.text_at(mark.column).filter(|_| first.number == mark.row) else {
            continue;
        };
        let (mut names, mut parts) = (Run::at(key_position, first), Run::at(part_position, first));
        // In a sheet with parts, and below a named row, each row has its own cells.
        let has_own_cells = part.is_some() || names.last.is_none();
        for row in below.iter_mut().take_while(|row| row.number <= last_row) {
            room =
                room.checked_sub(BYTES_PER_CELL + text.len() as u64).ok_or_else(too_many_bytes)?;
            let (has_new_name, has_new_part) = (names.changes_in(row), parts.changes_in(row));
            let is_covered = match extent {
                Extent::Row => true,
                Extent::Name => {
                    has_own_cells || key_position.and_then(|it| row.text_at(it)).is_some()
                }
                Extent::Part => has_new_name || has_new_part,
                Extent::Once => has_new_name,
            };
            let is_known = |position| matches!(headings.get(position), Some(Heading::Known(_)));
            if is_covered && row.positions().any(is_known) {
                // A covered cell may still hold an older text, which the writer cannot see.
                row.set(mark.column, text);
            }
        }
    }
    Ok(())
}

/// Follows a column of names down the rows.
struct Run {
    position: Option<usize>,
    last: Option<Name>,
}

impl Run {
    fn at(position: Option<usize>, row: &Row) -> Self {
        let mut run = Self { position, last: None };
        run.changes_in(row);
        run
    }

    fn changes_in(&mut self, row: &Row) -> bool {
        let name = self.position.and_then(|it| row.text_at(it)).map(Name::new);
        name.is_some_and(|name| self.last.replace(name.clone()) != Some(name))
    }
}
