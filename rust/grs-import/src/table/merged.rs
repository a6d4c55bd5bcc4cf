//! Gives the value of a merged cell to the rows that it covers, as the writer sees it.

use super::row::Oddity;
use super::sheet::Sheet;
use crate::diagnostic::Fault;
use crate::limits;
use crate::schema::{Extent, Heading};
use crate::table::raw::{BYTES_PER_CELL, too_many_bytes};

pub(crate) fn fill(sheet: &mut Sheet) -> Result<(), Fault> {
    let Sheet { kind, headings, rows, marks, .. } = sheet;
    let (key, part) = (kind.spec.key, kind.spec.parts.as_ref().map(|it| it.column));
    let key_position = headings.iter().position(|it| it.known() == Some(key));
    // A workbook can merge one long cell over any number of rows at no cost to its own size.
    let mut room = limits::BYTES;
    for mark in marks {
        let Oddity::Merged { last_row } = mark.oddity else { continue };
        let extent = match headings.get(mark.column) {
            Some(Heading::Known(it)) if *it != key && Some(*it) != part => it.extent,
            Some(Heading::Own(_)) => Extent::Row,
            _ => Extent::Once,
        };
        let start = rows.partition_point(|row| row.number < mark.row);
        let Some((first, below)) = rows[start..].split_first_mut() else { continue };
        let is_wanted = first.number == mark.row && extent != Extent::Once;
        let Some(text) = first.text_at(mark.column).filter(|_| is_wanted) else { continue };
        let is_named = |row: &super::Row| key_position.and_then(|it| row.text_at(it)).is_some();
        // In a sheet with parts, and below a named row, each row has its own cells.
        let is_per_row = extent == Extent::Row || part.is_some() || !is_named(first);
        for row in below.iter_mut().take_while(|row| row.number <= last_row) {
            room =
                room.checked_sub(BYTES_PER_CELL + text.len() as u64).ok_or_else(too_many_bytes)?;
            let is_known = |position| matches!(headings.get(position), Some(Heading::Known(_)));
            let is_in_use = row.cells.iter().any(|cell| is_known(cell.0));
            if is_in_use && (is_per_row || is_named(row)) {
                // A covered cell may still hold an older text, which the writer cannot see.
                match row.cells.binary_search_by_key(&mark.column, |cell| cell.0) {
                    Ok(index) => text.clone_into(&mut row.cells[index].1),
                    Err(index) => row.cells.insert(index, (mark.column, text.to_owned())),
                }
            }
        }
    }
    Ok(())
}
