//! Writes the lines of a stored text.

use std::fmt::Display;

use grs_core::database::Extra;

use crate::schema::Column;

#[derive(Default)]
pub(crate) struct Writer(String);

impl Writer {
    pub fn finish(self) -> String {
        self.0 + "\n"
    }

    /// Writes the `x_` cells.
    pub fn extra(&mut self, extra: &Extra) {
        extra.iter().for_each(|(header, cell)| self.field(header, cell));
    }

    /// Starts a line. The fields that are written next belong to it.
    pub fn start(&mut self, keyword: &str, title: &str) {
        let gap = if self.0.is_empty() { "\n" } else { "\n\n" };
        self.0.extend([gap, keyword, if title.is_empty() { "" } else { " " }, &escape(title)]);
    }

    /// Writes a field, unless it has its default value.
    pub fn unless<T: Display + PartialEq>(&mut self, column: &Column, value: T, default: T) {
        self.optional(column, Some(value).filter(|value| *value != default));
    }

    pub fn optional(&mut self, column: &Column, value: Option<impl Display>) {
        value.into_iter().for_each(|value| self.cell(column, value));
    }

    /// Writes a field, unless its text is empty.
    pub fn cell(&mut self, column: &Column, value: impl Display) {
        self.field(column.header, &value.to_string());
    }

    fn field(&mut self, header: &str, cell: &str) {
        if !cell.is_empty() {
            let header = escape(header).replace(':', "\\3a;");
            self.0.extend(["\t", &header, ": ", &escape(cell)]);
        }
    }
}

/// Control characters become `\n`, or their number as in `\1b;`.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\\' => escaped.push_str("\\\\"),
            '\n' => escaped.push_str("\\n"),
            hidden if hidden.is_control() => {
                escaped.push_str(&format!("\\{:x};", u32::from(hidden)))
            }
            plain => escaped.push(plain),
        }
    }
    escaped
}
