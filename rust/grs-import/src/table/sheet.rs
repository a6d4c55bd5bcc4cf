//! A table whose header is understood, and reading its cells.

use std::fmt;
use std::sync::Arc;

use grs_core::database::Extra;
use serde::Serialize;

use super::row::{Mark, Row};
use crate::diagnostic::{Code, Fault, Place, Report, Shown};
use crate::schema::{Column, Heading, SheetKind, with_article};
use crate::syntax::{Decimals, Parser};

pub(crate) struct Sheet {
    /// The file as diagnostics name it.
    pub path: String,
    /// The file's name within its folder.
    pub file_name: String,
    /// The tab's name, which is empty outside a workbook.
    pub tab: String,
    /// The name under which a database records that its rules came from this sheet.
    pub title: Arc<str>,
    pub kind: &'static SheetKind,
    pub header_row: u32,
    pub headings: Vec<Heading>,
    pub rows: Vec<Row>,
    pub marks: Vec<Mark>,
    pub decimals: Decimals,
}

/// A named row with the nameless rows under it.
pub(crate) struct Block<'a> {
    pub head: Record<'a>,
    pub tail: Vec<Record<'a>>,
}

/// A row together with its sheet, so that its cells can be read by column.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    pub sheet: &'a Sheet,
    pub row: &'a Row,
    /// The name on this row, or on the named row above.
    pub owner: &'a str,
    roles: Roles,
}

/// Lets the readers of rules and lines read a row of another sheet. Each pair is a column that a
/// reader asks for, and the column that it gets instead; `None` makes the cell seem blank. A row of
/// dialog, for example, gives its `say` as the `response`.
pub(crate) type Roles = &'static [(&'static Column, Option<&'static Column>)];

/// The cells of one definition, in a sheet or in the stored text. A sheet that reads its cells
/// through this trait needs only one function for both.
pub(crate) trait Cells {
    /// Parses a cell. Returns `None` if the cell is blank, or if it is wrong, which is reported.
    fn get<T>(
        &mut self,
        column: &'static Column,
        parse: impl FnOnce(&mut Parser, &str) -> Result<T, Fault>,
    ) -> Option<T>;
}

impl Cells for (Record<'_>, &mut Report) {
    fn get<T>(
        &mut self,
        column: &'static Column,
        parse: impl FnOnce(&mut Parser, &str) -> Result<T, Fault>,
    ) -> Option<T> {
        self.0.parse(column, self.1, |parser, text| parse(parser, text))
    }
}

/// The place of a row, as the tools show it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Location {
    /// The file's name within its folder.
    pub file: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tab: String,
    pub row: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} row {}", sheet_title(&self.file, &self.tab), self.row)
    }
}

/// Names a file, or a tab of one, as a database and its tools do.
pub fn sheet_title(file_name: &str, tab: &str) -> String {
    if tab.is_empty() { file_name.to_owned() } else { format!("{file_name}[{tab}]") }
}

impl Sheet {
    pub fn heading(&self, position: usize) -> &Heading {
        self.headings.get(position).unwrap_or(&Heading::Blank)
    }

    pub fn position(&self, column: &Column) -> Option<usize> {
        self.headings.iter().position(|heading| heading.known() == Some(column))
    }

    /// Whether the sheet leaves out the column that names its rows.
    pub fn is_nameless(&self) -> bool {
        self.kind.spec.key_if_nameless.is_some() && self.position(self.kind.spec.key).is_none()
    }

    fn key_column(&self) -> &'static Column {
        self.kind.spec.key_if_nameless.filter(|_| self.is_nameless()).unwrap_or(self.kind.spec.key)
    }

    /// Returns every row, also those that `#` switches off.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        let mut owner = "";
        self.rows.iter().map(move |row| {
            let record = Record { sheet: self, row, owner, roles: &[] };
            if record.has_row_switch() {
                return Record { owner: "#", ..record };
            }
            owner = record.key().unwrap_or(owner);
            Record { owner, ..record }
        })
    }

    pub fn formal_cells(&self) -> impl Iterator<Item = &str> {
        let cells = self.records().filter(|it| !it.is_switched_off()).flat_map(|it| it.cells());
        cells.filter(|cell| cell.1.is_formal()).map(|cell| cell.2)
    }

    /// Groups the rows by name, and leaves out rows that hold only notes. Blocks that `#` switches
    /// off are included.
    pub fn blocks(&self, report: &mut Report) -> Vec<Block<'_>> {
        let mut blocks: Vec<Block> = Vec::new();
        for record in self.records().filter(|it| !it.has_row_switch()) {
            if !record.is_switched_off() {
                record.warn_of_stray_cells(report);
            }
            match (record.key(), record.filled_columns().next(), blocks.last_mut()) {
                (Some(_), ..) => blocks.push(Block { head: record, tail: Vec::new() }),
                (None, None, _) => {}
                (None, Some(_), Some(block)) => block.tail.push(record),
                (None, Some(_), None) => record.report_no_name(report),
            }
        }
        blocks
    }
}

impl<'a> Block<'a> {
    pub fn rows(&self) -> impl Iterator<Item = Record<'a>> {
        std::iter::once(self.head).chain(self.tail.iter().copied())
    }
}

impl<'a> Record<'a> {
    pub fn with_roles(self, roles: Roles) -> Self {
        Self { roles, ..self }
    }

    /// Returns the column that is read when a reader asks for this one.
    pub fn stand_in(&self, column: &'static Column) -> Option<&'static Column> {
        self.roles.iter().find(|role| role.0 == column).map_or(Some(column), |role| role.1)
    }

    /// Whether a `#` with no name switches this one row off.
    fn has_row_switch(&self) -> bool {
        self.sheet.kind.spec.has_row_switch && self.key() == Some("#")
    }

    pub fn is_switched_off(&self) -> bool {
        self.owner.starts_with('#')
    }

    pub fn cells(&self) -> impl Iterator<Item = (usize, &'a Heading, &'a str)> + use<'a> {
        let sheet = self.sheet;
        self.row.cells().map(move |(at, text)| (at, sheet.heading(at), text))
    }

    pub fn text(&self, column: &'static Column) -> Option<&'a str> {
        let column = self.stand_in(column)?;
        self.row.first_text(|position| self.sheet.heading(position).known() == Some(column))
    }

    /// Returns the name on this very row.
    pub fn key(&self) -> Option<&'a str> {
        // With no name to put it before, the `#` that switches a row off may open any first cell.
        let first = self.cells().next().filter(|it| it.2.starts_with('#') && it.0 == 0);
        let switch = first.filter(|it| it.1.is_formal() && self.sheet.is_nameless());
        switch.map(|it| it.2).or_else(|| self.text(self.sheet.key_column()))
    }

    pub fn filled_columns(&self) -> impl Iterator<Item = &'static Column> {
        self.row.positions().filter_map(|position| self.sheet.heading(position).known())
    }

    pub fn first_filled(&self, columns: &[&Column]) -> Option<&'static Column> {
        self.filled_columns().find(|column| columns.contains(column))
    }

    pub fn notes(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.cells().filter(|(_, heading, _)| **heading == Heading::Notes).map(|cell| cell.2)
    }

    /// Returns the row's `x_` cells.
    pub fn extra(&self) -> Extra {
        let own = self.cells().filter_map(|(_, heading, text)| match heading {
            Heading::Own(header) => Some((header.clone(), text.to_owned())),
            _ => None,
        });
        own.collect()
    }

    pub fn location(&self) -> Location {
        let (file, tab) = (self.sheet.file_name.clone(), self.sheet.tab.clone());
        Location { file, tab, row: self.row.number }
    }

    /// Returns the place of a cell, or that of the row's name if the sheet lacks the column.
    pub fn place(&self, column: &'static Column) -> Place<'a> {
        let own = self.stand_in(column).and_then(|column| self.sheet.position(column));
        let position = own.or_else(|| self.sheet.position(self.sheet.key_column()));
        Place { column: position, ..self.place_at(0) }
    }

    pub fn key_place(&self) -> Place<'a> {
        self.place(self.sheet.key_column())
    }

    pub fn place_at(&self, position: usize) -> Place<'a> {
        Place {
            file: &self.sheet.path,
            tab: &self.sheet.tab,
            row: self.row.number,
            column: Some(position),
            subject: (!self.owner.is_empty()).then_some((self.sheet.kind.spec.item, self.owner)),
        }
    }

    /// Parses a cell. Returns `None` if the cell is blank, or if it is wrong, which is reported.
    pub fn parse<T>(
        &self,
        column: &'static Column,
        report: &mut Report,
        parse: impl FnOnce(&mut Parser, &'a str) -> Result<T, Fault>,
    ) -> Option<T> {
        let text = self.text(column)?;
        let mut parser = Parser::new(self.sheet.decimals);
        let result = parse(&mut parser, text);
        let value = parser.recover(result);
        for fault in parser.into_faults() {
            report.add(self.place(column), fault);
        }
        value
    }

    /// Parses a cell as [`Self::parse`] does, and reports a blank one as an error.
    pub fn require<T>(
        &self,
        column: &'static Column,
        report: &mut Report,
        parse: impl FnOnce(&mut Parser, &'a str) -> Result<T, Fault>,
    ) -> Option<T> {
        self.expect_filled(column, report);
        self.parse(column, report, parse)
    }

    pub fn expect_filled(&self, column: &'static Column, report: &mut Report) {
        if self.text(column).is_none() {
            let cause = format!("this {} needs a `{}`", self.sheet.kind.spec.item, column.header);
            report.add(self.place(column), Fault::new(Code::MissingValue, cause));
        }
    }

    pub fn report_no_name(&self, report: &mut Report) {
        let spec = self.sheet.kind.spec;
        let cause = match spec.key_in_words {
            _ if self.sheet.is_nameless() => {
                format!("this row needs a `{}`", self.sheet.key_column().header)
            }
            Some(key) => format!("this row needs {key}"),
            None => format!("this row needs the name of {}", with_article(spec.item)),
        };
        let place = Place { subject: None, ..self.key_place() };
        report.add(place, Fault::new(Code::MissingValue, cause));
    }

    fn warn_of_stray_cells(&self, report: &mut Report) {
        if let Some((position, _, text)) = self.cells().find(|cell| *cell.1 == Heading::Blank) {
            let cause = format!("{} is under no header, so it is ignored", Shown(text));
            let help = match self.sheet.tab.is_empty() {
                true => "in a CSV typed by hand, put a cell that holds a comma in \"quotes\"",
                false => "give its column a header, such as `notes`",
            };
            report.add(self.place_at(position), Fault::new(Code::StrayCell, cause).help(help));
        }
    }
}
