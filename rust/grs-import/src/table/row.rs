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

    pub fn text_at(&self, position: usize) -> Option<&str> {
        let index = self.cells.binary_search_by_key(&position, |cell| cell.0).ok()?;
        Some(&self.cells[index].1)
    }

    /// Whether the row is a Markdown fence, or the header again as under a second table pasted in.
    pub fn is_framing(&self, header: &Row) -> bool {
        match &self.cells[..] {
            [(0, text)] => is_fence(text),
            cells => cells.len() > 1 && header.cells.starts_with(cells),
        }
    }
}

/// A fence is three or more backticks or tildes, and may name a language. Tildes may start a line
/// of dialogue too.
fn is_fence(text: &str) -> bool {
    let is_word = |it: &str| it.trim_matches('~').bytes().all(|it| it.is_ascii_alphanumeric());
    text.starts_with("```") || (text.starts_with("~~~") && is_word(text))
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
    /// The cell starts with three digits, and follows a digit and a comma, as in `1,000 coins`.
    AfterThousands,
}
