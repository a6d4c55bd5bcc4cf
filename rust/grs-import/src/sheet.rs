//! A table whose header is understood, and reading its cells.

use grs_core::database::Extra;

use crate::column::{Column, Heading, SheetKind, with_article};
use crate::diagnostic::{Code, Fault, Place, Report, Shown};
use crate::files::Mark;
use crate::syntax::Parser;

pub(crate) struct Sheet {
    /// As diagnostics name it.
    pub path: String,
    /// Its name within the folder.
    pub file_name: String,
    /// Empty outside a workbook.
    pub tab: String,
    pub kind: SheetKind,
    pub headings: Vec<Heading>,
    pub rows: Vec<Row>,
    pub marks: Vec<Mark>,
    pub decimal_comma: bool,
}

pub(crate) struct Row {
    pub number: u32,
    /// The cells that are not blank, trimmed, each with its position.
    pub cells: Vec<(usize, String)>,
}

/// A named row with the nameless rows under it.
pub(crate) struct Block<'a> {
    pub head: Record<'a>,
    pub tail: Vec<Record<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    pub sheet: &'a Sheet,
    pub row: &'a Row,
    /// The name on this row, or on the named row above.
    pub owner: &'a str,
    roles: Roles,
}

/// For a row that yields several rules or lines: the column that stands in for each of the usual
/// ones, if any does.
pub(crate) type Roles = &'static [(Column, Option<Column>)];

impl Row {
    /// Whether it is the header again, as under a second table pasted in, or a Markdown fence.
    pub fn is_framing(&self, header: &Row) -> bool {
        match &self.cells[..] {
            [(0, text)] => text == "```",
            cells => cells.len() > 1 && header.cells.starts_with(cells),
        }
    }
}

impl Sheet {
    /// As a database records where its rules came from.
    pub fn title(&self) -> String {
        crate::script::sheet_title(&self.file_name, &self.tab)
    }

    pub fn heading(&self, position: usize) -> &Heading {
        self.headings.get(position).unwrap_or(&Heading::Blank)
    }

    pub fn position(&self, column: Column) -> Option<usize> {
        self.headings.iter().position(|heading| *heading == Heading::Known(column))
    }

    /// Every row, those that `#` switches off included.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        let mut owner = "";
        self.rows.iter().map(move |row| {
            let record = Record { sheet: self, row, owner, roles: &[] };
            owner = record.text(self.kind.key()).unwrap_or(owner);
            Record { owner, ..record }
        })
    }

    /// Leaves out rows that hold only notes. Blocks that `#` switches off are included.
    pub fn blocks(&self, report: &mut Report) -> Vec<Block<'_>> {
        let mut blocks: Vec<Block> = Vec::new();
        for record in self.records() {
            let name = record.text(self.kind.key());
            if !record.is_switched_off() {
                record.warn_of_stray_cells(report);
            }
            match (name, record.first_filled(Column::ALL), blocks.last_mut()) {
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

    /// The column that is read for this one.
    pub fn stand_in(&self, column: Column) -> Option<Column> {
        self.roles.iter().find(|role| role.0 == column).map_or(Some(column), |role| role.1)
    }

    pub fn is_switched_off(&self) -> bool {
        self.owner.starts_with('#')
    }

    pub fn cells(&self) -> impl Iterator<Item = (usize, &'a Heading, &'a str)> + use<'a> {
        let sheet = self.sheet;
        self.row.cells.iter().map(move |(at, text)| (*at, sheet.heading(*at), text.as_str()))
    }

    pub fn text(&self, column: Column) -> Option<&'a str> {
        let column = self.stand_in(column)?;
        self.cells().find(|(_, heading, _)| **heading == Heading::Known(column)).map(|cell| cell.2)
    }

    pub fn filled_columns(&self) -> impl Iterator<Item = Column> {
        self.cells().filter_map(|(_, heading, _)| heading.known())
    }

    pub fn first_filled(&self, columns: &[Column]) -> Option<Column> {
        self.filled_columns().find(|column| columns.contains(column))
    }

    pub fn notes(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.cells().filter(|(_, heading, _)| **heading == Heading::Notes).map(|cell| cell.2)
    }

    pub fn extra(&self) -> Extra {
        let own = self.cells().filter_map(|(_, heading, text)| match heading {
            Heading::Own(header) => Some((header.clone(), text.to_owned())),
            _ => None,
        });
        own.collect()
    }

    /// The cell, or the row's name cell if the sheet lacks the column.
    pub fn place(&self, column: Column) -> Place<'a> {
        let own = self.stand_in(column).and_then(|column| self.sheet.position(column));
        let position = own.or_else(|| self.sheet.position(self.sheet.kind.key()));
        Place { column: position, ..self.place_at(0) }
    }

    pub fn place_at(&self, position: usize) -> Place<'a> {
        Place {
            file: &self.sheet.path,
            tab: &self.sheet.tab,
            row: self.row.number,
            column: Some(position),
            subject: (!self.owner.is_empty()).then(|| (self.sheet.kind.item(), self.owner)),
        }
    }

    /// `None` if the cell is blank, or wrong and reported.
    pub fn parse<T>(
        &self,
        column: Column,
        report: &mut Report,
        parse: impl FnOnce(&mut Parser, &'a str) -> Result<T, Fault>,
    ) -> Option<T> {
        let mut parser = Parser::new(self.sheet.decimal_comma);
        let result = parse(&mut parser, self.text(column)?);
        let value = parser.recover(result);
        for fault in parser.into_faults() {
            report.add(self.place(column), fault);
        }
        value
    }

    /// Like [`Self::parse`], but a blank cell is an error.
    pub fn require<T>(
        &self,
        column: Column,
        report: &mut Report,
        parse: impl FnOnce(&mut Parser, &'a str) -> Result<T, Fault>,
    ) -> Option<T> {
        if self.text(column).is_none() {
            let cause = format!("this {} needs a `{}`", self.sheet.kind.item(), column.header());
            report.add(self.place(column), Fault::new(Code::MissingValue, cause));
        }
        self.parse(column, report, parse)
    }

    pub fn report_no_name(&self, report: &mut Report) {
        let (key, item) = (self.sheet.kind.key(), with_article(self.sheet.kind.item()));
        let cause = match key {
            Column::From => "this row needs a name under `from`".to_owned(),
            Column::Id => format!("this row needs the id of {item}"),
            _ => format!("this row needs the name of {item}"),
        };
        let place = Place { subject: None, ..self.place(key) };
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
