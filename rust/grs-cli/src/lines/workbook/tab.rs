//! Works out the edits that put new cells into one tab.

use std::collections::{BTreeMap, BTreeSet};

use grs_import::{NewCell, column_letters};
use quick_xml::escape::escape;

use super::xml::{Edits, Element, Part};

const ID_WIDTH: usize = 34;

/// Returns the position of a cell's column from 0, and its row from 1.
fn place_of(cell: &str) -> Option<(usize, u32)> {
    let (letters, row) = cell.split_at(cell.find(|it: char| it.is_ascii_digit())?);
    let add = |sum: usize, letter: char| {
        Some(sum.checked_mul(26)? + letter.to_digit(36)?.checked_sub(9)? as usize)
    };
    Some((letters.chars().try_fold(0, add)?.checked_sub(1)?, row.parse().ok()?))
}

/// Returns the header cells of the columns that are new, from left to right.
fn new_columns<'a>(cells: &[&'a NewCell]) -> Vec<&'a NewCell> {
    let new = cells.iter().rev().filter(|it| it.like.is_some()).map(|&it| (it.column, it));
    BTreeMap::from_iter(new).into_values().collect()
}

/// Widens an element's range over the new columns, if `is_wanted` takes its top right cell.
fn widen(
    element: &Element,
    new: &[&NewCell],
    edits: &mut Edits,
    is_wanted: impl Fn(usize, u32) -> bool,
) -> Option<()> {
    let (first, last) = element.get("ref")?.split_once(':')?;
    let ((_, top), (right, bottom), end) = (place_of(first)?, place_of(last)?, new.last()?.column);
    let range = format!("{first}:{}{bottom}", column_letters(end));
    (right < end && is_wanted(right, top)).then(|| edits.set(element, "ref", &range))
}

/// Sorting by a filter moves only the cells inside it, which would part the rows from their ids.
fn widen_filter(filter: &Element, new: &[&NewCell], edits: &mut Edits) -> Option<()> {
    widen(filter, new, edits, |right, top| (right + 1, top) == (new[0].column, new[0].row))
}

pub fn of_table(table: &Part, cells: &[&NewCell]) -> Option<Edits> {
    let (new, mut edits) = (new_columns(cells), Edits::default());
    widen_filter(table.all("table").next()?, &new, &mut edits)?;
    table.all("autoFilter").for_each(|it| _ = widen_filter(it, &new, &mut edits));
    let (list, ids) = (
        table.all("tableColumns").next()?,
        table.all("tableColumn").filter_map(|it| it.number("id")),
    );
    edits.set(list, "count", &(table.all("tableColumn").count() + new.len()).to_string());
    for (cell, id) in new.iter().zip(ids.max()?.checked_add(1)?..) {
        edits.insert(
            list.inner.end,
            format!(r#"<{}tableColumn id="{id}" name="{}"/>"#, list.prefix(), cell.text),
        );
    }
    Some(edits)
}

fn column_of(tab: &Part, column: usize) -> Option<&Element> {
    tab.all("col")
        .find(|it| it.number("min") <= Some(column + 1) && it.number("max") > Some(column))
}

fn add_widths(tab: &Part, new: &[&NewCell], edits: &mut Edits) -> Option<()> {
    let data = tab.all("sheetData").next()?;
    let (prefix, list) = (data.prefix(), tab.all("cols").find(|it| !it.is_empty_tag()));
    let bare = Vec::from_iter(new.iter().filter(|it| column_of(tab, it.column).is_none()));
    let is_listed = tab.all("cols").next().is_some();
    (!bare.is_empty() && is_listed == list.is_some()).then_some(())?;
    let end = list.map_or(data.whole.start, |it| it.inner.end);
    edits.insert(end, if is_listed { String::new() } else { format!("<{prefix}cols>") });
    for number in bare.iter().map(|it| it.column + 1) {
        let at = tab
            .all("col")
            .find(|it| it.number("min") > Some(number))
            .map_or(end, |it| it.whole.start);
        edits.insert(
            at,
            format!(
                r#"<{prefix}col min="{number}" max="{number}" width="{ID_WIDTH}" customWidth="1"/>"#
            ),
        );
    }
    edits.insert(end, if is_listed { String::new() } else { format!("</{prefix}cols>") });
    Some(())
}

pub fn of_tab(tab: &Part, cells: &[&NewCell]) -> Result<Edits, String> {
    let (new, mut edits) = (new_columns(cells), Edits::default());
    tab.all("dimension").for_each(|it| _ = widen(it, &new, &mut edits, |_, _| true));
    tab.all("autoFilter").for_each(|it| _ = widen_filter(it, &new, &mut edits));
    add_widths(tab, &new, &mut edits);

    let mut by_row: BTreeMap<usize, BTreeMap<usize, &NewCell>> = BTreeMap::new();
    cells
        .iter()
        .for_each(|&it| _ = by_row.entry(it.row as usize).or_default().insert(it.column, it));
    let models = BTreeSet::from_iter(cells.iter().map(|it| it.like.unwrap_or(it.column)));
    let column_styles = BTreeMap::from_iter(
        models.into_iter().filter_map(|it| Some((it, column_of(tab, it)?.get("style")?))),
    );
    // A row or a cell that does not give its place follows the one before it.
    let mut number = 0;
    for row in tab.all("row") {
        number = row.number("r").unwrap_or(number + 1);
        let Some(wanted) = by_row.remove(&number) else { continue };
        let (mut own, mut next) = (BTreeMap::new(), 0);
        for cell in tab.inside(row).iter().filter(|it| it.is("c")) {
            let column = cell.get("r").and_then(place_of).map_or(next, |it| it.0);
            next = column + 1;
            own.insert(column, cell);
        }
        for (column, cell) in wanted {
            let (name, prefix) = (format!("{}{number}", column_letters(column)), row.prefix());
            let model =
                if own.contains_key(&column) { column } else { cell.like.unwrap_or(column) };
            let of_row =
                || row.get("s").filter(|_| matches!(row.get("customFormat"), Some("1" | "true")));
            let style = own
                .get(&model)
                .map_or_else(|| of_row().or(column_styles.get(&model).copied()), |it| it.get("s"));
            let style = style.map(|it| format!(r#" s="{}""#, escape(it))).unwrap_or_default();
            let text =
                format!("<{prefix}is><{prefix}t>{}</{prefix}t></{prefix}is>", escape(&cell.text));
            let text = format!(r#"<{prefix}c r="{name}"{style} t="inlineStr">{text}</{prefix}c>"#);
            match own.range(column..).next() {
                Some((&at, old)) if at == column && tab.inside(old).iter().any(|it| it.is("f")) => {
                    return Err(format!(
                        "the cell {name} of the tab {} holds a formula; clear it",
                        cell.tab
                    ));
                }
                Some((&at, old)) if at == column => edits.replace(old.whole.clone(), text),
                Some((_, later)) => edits.insert(later.whole.start, text),
                None if row.is_empty_tag() => return Err(super::ODD.to_owned()),
                None => edits.insert(row.inner.end, text),
            }
        }
    }
    if by_row.is_empty() { Ok(edits) } else { Err(super::ODD.to_owned()) }
}
