//! Gathers a workbook's cells into tables, and keeps them within the limits.

use crate::diagnostic::Fault;
use crate::limits;
use crate::schema::Schema;
use crate::table::raw::{self, BYTES_PER_CELL, Depth, Table};
use crate::table::{Mark, Oddity, Row, header};

pub(super) struct Tabs<'a> {
    schema: &'static Schema,
    workbook: &'a str,
    depth: Depth,
    finished: Vec<Table>,
    current: Option<Table>,
    /// Whether more of the current tab is of use.
    is_wanted: bool,
    room: u64,
}

impl<'a> Tabs<'a> {
    pub fn new(schema: &'static Schema, workbook: &'a str, depth: Depth) -> Self {
        let room = limits::BYTES;
        Self {
            schema,
            workbook,
            depth,
            finished: Vec::new(),
            current: None,
            is_wanted: false,
            room,
        }
    }

    /// Starts the next tab. A `#` switches a tab off as it does a row.
    pub fn start(&mut self, tab: &str) {
        self.close();
        self.is_wanted = !tab.starts_with('#');
        self.current = self.is_wanted.then(|| Table { tab: tab.to_owned(), ..Table::default() });
    }

    pub fn is_wanted(&self) -> bool {
        self.is_wanted
    }

    /// Whether the tab's cells will be used, once they have all been put.
    pub fn holds_sheet(&mut self) -> bool {
        self.find_header();
        self.is_wanted
    }

    /// Adds a cell to the current tab. Cells must come in reading order.
    pub fn put(&mut self, row: u32, column: usize, text: &str) -> Result<(), Fault> {
        let text = raw::trimmed(text);
        let is_past_search = |table: &Table| {
            table.layout.is_none()
                && table.rows.get(header::ROWS_SEARCHED - 1).is_some_and(|it| it.number != row)
        };
        if !text.is_empty() && self.current.as_ref().is_some_and(is_past_search) {
            self.find_header();
        }
        let Some(table) = self.current.as_mut().filter(|_| self.is_wanted && !text.is_empty())
        else {
            return Ok(());
        };
        let too_long = || raw::is_too_long(text).then(raw::too_long_a_cell);
        if let Some(fault) = raw::out_of_bounds(row, column).or_else(too_long) {
            table.faults.push((row, column, fault));
            self.find_header();
            self.is_wanted = false;
            return Ok(());
        }
        let cost = BYTES_PER_CELL + text.len() as u64;
        self.room = self.room.checked_sub(cost).ok_or_else(raw::too_many_bytes)?;
        if table.rows.last().is_none_or(|last| last.number != row) {
            table.rows.push(Row::new(row));
        }
        if let Some(last) = table.rows.last_mut() {
            last.push(column, &raw::composed(&raw::with_plain_line_ends(text.into())));
        }
        Ok(())
    }

    pub fn mark(&mut self, row: u32, column: usize, oddity: Oddity) -> Result<(), Fault> {
        if let Some(table) = self.current.as_mut().filter(|_| self.is_wanted) {
            self.room = self.room.checked_sub(BYTES_PER_CELL).ok_or_else(raw::too_many_bytes)?;
            table.marks.push(Mark { row, column, oddity });
        }
        Ok(())
    }

    fn find_header(&mut self) {
        let Some(table) = self.current.as_mut().filter(|it| it.layout.is_none() && self.is_wanted)
        else {
            return;
        };
        // Cells are looked up by their places, which only a damaged file gives out of order.
        put_in_order(&mut table.rows);
        // A name such as `Sheet1` tells nothing, so the workbook's own may.
        let is_unnamed =
            table.tab.ends_with(|it: char| it.is_ascii_digit()) || table.tab == "Sheet";
        let workbook = if is_unnamed { self.workbook } else { "" };
        table.layout = header::find(self.schema, &format!("{workbook} {}", table.tab), &table.rows);
        self.is_wanted = table.layout.is_some() && self.depth == Depth::Whole;
    }

    fn close(&mut self) {
        self.find_header();
        if let Some(mut table) = self.current.take() {
            put_in_order(&mut table.rows);
            self.finished.push(table);
        }
    }

    pub fn finish(mut self) -> Vec<Table> {
        self.close();
        self.finished
    }
}

fn put_in_order(rows: &mut Vec<Row>) {
    rows.sort_by_key(|row| row.number);
    rows.dedup_by(|later, first| {
        let is_same = later.number == first.number;
        if is_same {
            later.cells().for_each(|(column, text)| first.push(column, text));
        }
        is_same
    });
    rows.iter_mut().for_each(Row::put_in_order);
}
