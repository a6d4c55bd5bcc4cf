//! One row of a table, and what a spreadsheet did to its cells.

pub(crate) struct Row {
    pub number: u32,
    /// The cells that are not blank, trimmed, each with its position.
    pub cells: Vec<(usize, String)>,
}

impl Row {
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|(_, text)| text.as_str())
    }

    /// Whether the row is a Markdown fence, or the header again as under a second table pasted in.
    pub fn is_framing(&self, header: &Row) -> bool {
        match &self.cells[..] {
            [(0, text)] => text == "```",
            cells => cells.len() > 1 && header.cells.starts_with(cells),
        }
    }
}

/// Something about a cell that its text does not show.
pub(crate) struct Mark {
    pub row: u32,
    pub column: usize,
    pub oddity: Oddity,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Oddity {
    Date,
    Time,
    /// A formula that was saved without its result.
    Uncalculated,
    /// A number that the spreadsheet shows with more than its digits, as in `$5.00` or `007`.
    Formatted,
    Merged {
        last_row: u32,
    },
    /// The cell follows a comma and a space, in a file whose header has no such spaces.
    AfterComma,
}
