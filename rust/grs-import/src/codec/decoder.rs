//! The state of reading a stored text, line by line.

use std::str::SplitWhitespace;
use std::sync::Arc;

use grs_core::Name;
use grs_core::database::{Database, Effects, Extra, Group, Line};

use super::fields::Fields;
use super::verify::damaged;
use crate::diagnostic::{Fault, Shown};
use crate::schema::{Column, EFFECTS};
use crate::syntax::{self, Decimals, KnownTerms, Parser, Spaces};
use crate::table::Cells;

/// The database so far, and the line that is being read. A wrong field is noted in the parser, and
/// fails the line as a whole.
pub(crate) struct Decoder<'a> {
    pub database: Database,
    pub fields: Fields<'a>,
    pub parser: Parser,
    pub known_terms: KnownTerms<'a>,
    /// The sheet that the next rules came from.
    pub sheet: Arc<str>,
    line: &'a str,
    /// The row numbers of the rules that are still to come.
    rows: SplitWhitespace<'a>,
    /// The last group, and its lines so far.
    group: Option<Group>,
    group_lines: Vec<Line>,
}

impl Cells for Decoder<'_> {
    fn get<T>(
        &mut self,
        column: &'static Column,
        parse: impl FnOnce(&mut Parser, &str) -> Result<T, Fault>,
    ) -> Option<T> {
        let cell = self.fields.take(column)?;
        let result = parse(&mut self.parser, &cell);
        self.parser.recover(result)
    }
}

impl<'a> Decoder<'a> {
    pub fn new(row_numbers: &'a str) -> Self {
        Self {
            database: Database::default(),
            fields: Fields::default(),
            parser: Parser::new(Decimals::Stored),
            known_terms: KnownTerms::default(),
            sheet: "".into(),
            line: "",
            rows: row_numbers.split_whitespace(),
            group: None,
            group_lines: Vec::new(),
        }
    }

    /// Splits the line, and gives its keyword to `decode`, which must take every field.
    pub fn read_line(
        &mut self,
        line: &'a str,
        decode: impl FnOnce(&str, &mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.line = line;
        let keyword = self.fields.split(line).ok_or_else(|| self.unreadable())?;
        let result = decode(keyword, self);
        self.parser.take_error().map_or(result, Err)?;
        if self.fields.are_all_taken() { Ok(()) } else { Err(self.unreadable()) }
    }

    /// Returns the error for a line that is malformed or out of place.
    pub fn unreadable(&self) -> Fault {
        damaged(format!("the line {} makes no sense", Shown(self.line)))
    }

    /// Returns the text that follows the line's keyword.
    pub fn title(&self) -> &str {
        &self.fields.title
    }

    /// Reads the line's title as a name with no spaces.
    pub fn name(&self) -> Result<Name, Fault> {
        syntax::name(self.title(), Spaces::Refused)
    }

    /// Takes the line's `x_` fields.
    pub fn extra(&mut self) -> Extra {
        std::mem::take(&mut self.fields.extra)
    }

    pub fn effects(&mut self) -> Effects {
        let Some(cell) = self.fields.take(EFFECTS) else { return Effects::default() };
        let effects = self.parser.effects(&cell, &self.database.verbs);
        self.parser.recover(effects).unwrap_or_default()
    }

    pub fn next_row_number(&mut self) -> Result<u32, Fault> {
        self.rows.next().and_then(|row| row.parse().ok()).ok_or_else(wrong_row_numbers)
    }

    pub fn open_group(&mut self, group: Group) {
        self.close_group();
        self.group = Some(group);
    }

    pub fn add_to_group(&mut self, line: Line) -> Result<(), Fault> {
        self.group.as_ref().ok_or_else(|| self.unreadable())?;
        self.group_lines.push(line);
        Ok(())
    }

    /// A game keeps the groups for good, so each gets exactly the memory that it needs.
    fn close_group(&mut self) {
        if let Some(mut group) = self.group.take() {
            group.lines.reserve_exact(self.group_lines.len());
            group.lines.append(&mut self.group_lines);
            self.database.groups.push(Arc::new(group));
        }
    }

    pub fn finish(mut self) -> Result<Database, Fault> {
        self.close_group();
        self.rows.next().map_or(Ok(self.database), |_| Err(wrong_row_numbers()))
    }
}

fn wrong_row_numbers() -> Fault {
    damaged("its row numbers do not match its rules")
}
