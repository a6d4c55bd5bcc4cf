//! One row of a table, and what a spreadsheet did to its cells.

use std::ops::Range;

use smallvec::SmallVec;

/// The cells of a row that are not blank, trimmed. They share one text, since every row of a folder
/// is in memory at once.
pub(crate) struct Row {
    pub number: u32,
    text: String,
    cells: SmallVec<[Cell; 2]>,
}

/// The limit on a file's size keeps each of these numbers within 32 bits.
struct Cell {
    position: u32,
    bytes: Range<u32>,
}

impl Row {
    pub fn new(number: u32) -> Self {
        Self::with_capacity(number, 0, 0)
    }

    pub fn with_capacity(number: u32, cells: usize, bytes: usize) -> Self {
        Self { number, text: String::with_capacity(bytes), cells: SmallVec::with_capacity(cells) }
    }

    /// Adds a cell after the others. If it does not belong there, [`Self::put_in_order`] must follow.
    pub fn push(&mut self, position: usize, text: &str) {
        let cell = self.store(position, text);
        self.cells.push(cell);
    }

    /// Sorts the cells, and keeps the first of those that have one position.
    pub fn put_in_order(&mut self) {
        self.cells.sort_by_key(|cell| cell.position);
        self.cells.dedup_by_key(|cell| cell.position);
    }

    pub fn set(&mut self, position: usize, text: &str) {
        let cell = self.store(position, text);
        match self.index_of(position) {
            Ok(index) => self.cells[index] = cell,
            Err(index) => self.cells.insert(index, cell),
        }
    }

    pub fn clear(&mut self, positions: Range<usize>) {
        self.cells.retain(|cell| !positions.contains(&(cell.position as usize)));
    }

    fn store(&mut self, position: usize, text: &str) -> Cell {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        Cell { position: position as u32, bytes: start..self.text.len() as u32 }
    }

    fn index_of(&self, position: usize) -> Result<usize, usize> {
        self.cells.binary_search_by_key(&position, |cell| cell.position as usize)
    }

    fn text_of(&self, Cell { bytes, .. }: &Cell) -> &str {
        self.text.get(bytes.start as usize..bytes.end as usize).unwrap_or_default()
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    pub fn positions(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.cells.iter().map(|cell| cell.position as usize)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| self.text_of(cell))
    }

    /// Returns each cell's position and text.
    pub fn cells(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(|cell| (cell.position as usize, self.text_of(cell)))
    }

    pub fn text_at(&self, position: usize) -> Option<&str> {
        Some(self.text_of(&self.cells[self.index_of(position).ok()?]))
    }

    /// Returns the text of the first cell whose position is wanted, without reading the others.
    pub fn first_text(&self, is_wanted: impl Fn(usize) -> bool) -> Option<&str> {
        self.cells.iter().find(|cell| is_wanted(cell.position as usize)).map(|it| self.text_of(it))
    }

    /// Whether the row is a Markdown fence, or the header again as under a second table pasted in.
    pub fn is_framing(&self, header: &Row) -> bool {
        match self.len() {
            0 | 1 => self.text_at(0).is_some_and(is_fence),
            count => header.cells().take(count).eq(self.cells()),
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
