//! The cells of a CSV file or of a workbook's tab, before their meaning is known.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::header::Layout;
use super::row::{Mark, Row};
use crate::diagnostic::{Code, Fault};
use crate::limits;
use crate::schema::Certainty;

/// What a cell takes in memory besides its text. A workbook can repeat one cell any number of
/// times at no cost to its own size.
pub(crate) const BYTES_PER_CELL: u64 = 64;

/// How much of a file is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    Header,
    Whole,
}

#[derive(Default)]
pub(crate) struct Table {
    /// The tab's name, which is empty for a CSV file.
    pub tab: String,
    /// The header's place and kind, or `None` if the table has no header.
    pub layout: Option<Layout>,
    /// The rows that are not blank.
    pub rows: Vec<Row>,
    pub marks: Vec<Mark>,
    /// What went wrong in reading, each fault with its row and column.
    pub faults: Vec<(u32, usize, Fault)>,
    /// Whether a comma between digits can be a decimal point, as in a file separated by semicolons.
    pub decimal_comma: bool,
}

impl Table {
    /// Returns the layout if the table counts as a sheet. A doubtful header counts only in a folder
    /// that has rules.
    pub fn sheet(&self, folder_has_rules: bool) -> Option<Layout> {
        self.layout.filter(|Layout { kind, fit, .. }| {
            let is_evident = !fit.is_doubtful || kind.spec.stands_alone;
            folder_has_rules || (fit.certainty == Certainty::Certain && is_evident)
        })
    }

    /// Whether an error makes the table's rows unreliable.
    pub fn is_lost(&self) -> bool {
        self.faults.iter().any(|(.., fault)| fault.is_error())
    }
}

pub(crate) fn too_many_bytes() -> Fault {
    Fault::new(Code::Limit, "a sheet, or a workbook after unpacking, may be at most 256 MB")
        .help("split it into several files")
}

pub(crate) fn too_many_rows() -> Fault {
    Fault::new(Code::Limit, "a sheet may have at most 1,000,000 rows")
        .help("clear what is below them, or split the sheet into several")
}

pub(crate) fn too_long_a_cell() -> Fault {
    Fault::new(Code::Limit, "a cell may hold at most 32,767 characters")
}

pub(crate) fn is_too_long(text: &str) -> bool {
    text.len() > limits::CELL_CHARACTERS && text.chars().nth(limits::CELL_CHARACTERS).is_some()
}

/// Returns the error for a filled cell that lies beyond the last row or column.
pub(crate) fn out_of_bounds(row: u32, column: usize) -> Option<Fault> {
    if row > limits::ROWS {
        return Some(too_many_rows());
    }
    (column >= limits::COLUMNS).then(|| {
        Fault::new(Code::Limit, "a sheet may have at most 16,384 columns").help("clear this cell")
    })
}

/// Trims spaces, and the invisible characters that pasting from a web page leaves.
pub(crate) fn trimmed(text: &str) -> &str {
    text.trim_matches(|it: char| it.is_whitespace() || matches!(it, '\u{feff}' | '\u{200b}'))
}

pub(crate) fn with_plain_line_ends(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// Joins accents to their letters. The CJK variants that NFC would replace are the writer's choice.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc_quick(text.chars()) == IsNormalized::Yes {
        return text.into();
    }
    let is_variant = |it| matches!(it, '\u{f900}'..='\u{faff}' | '\u{2f800}'..='\u{2fa1f}');
    let mut composed = String::with_capacity(text.len());
    for piece in text.split_inclusive(is_variant) {
        let plain = piece.trim_end_matches(is_variant);
        composed.extend(plain.nfc());
        composed.push_str(&piece[plain.len()..]);
    }
    composed.into()
}
