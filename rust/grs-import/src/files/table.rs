//! The cells of a CSV file or of a workbook's tab, before their meaning is known.

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use crate::diagnostic::{Code, Fault};
use crate::header::Layout;
use crate::limits;
use crate::sheet::Row;

/// How much of a file is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    Header,
    Whole,
}

#[derive(Default)]
pub(super) struct Table {
    /// Empty for a CSV file.
    pub tab: String,
    /// `None` if it has no header.
    pub layout: Option<Layout>,
    /// Without the blank ones.
    pub rows: Vec<Row>,
    pub marks: Vec<Mark>,
    /// Each with its row and column.
    pub faults: Vec<(u32, usize, Fault)>,
    pub decimal_comma: bool,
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
    /// It follows a comma and a space, in a file whose header has no such spaces.
    AfterComma,
}

impl Table {
    /// Its layout, if it counts as a sheet in a folder that has rules, or in one that has none.
    pub fn sheet(&self, folder_has_rules: bool) -> Option<Layout> {
        self.layout.filter(|layout| layout.fit.is_certain || folder_has_rules)
    }

    /// Whether its rows cannot be trusted.
    pub fn is_lost(&self) -> bool {
        self.faults.iter().any(|(.., fault)| fault.is_error())
    }
}

pub(super) fn too_many_bytes() -> Fault {
    Fault::new(Code::Limit, "a sheet, or a workbook after unpacking, may be at most 256 MB")
        .help("split it into several files")
}

pub(super) fn too_many_rows() -> Fault {
    Fault::new(Code::Limit, "a sheet may have at most 1,000,000 rows")
        .help("clear what is below them, or split the sheet into several")
}

pub(super) fn too_long_a_cell() -> Fault {
    Fault::new(Code::Limit, "a cell may hold at most 32,767 characters")
}

pub(super) fn is_too_long(text: &str) -> bool {
    text.len() > limits::CELL_CHARACTERS && text.chars().nth(limits::CELL_CHARACTERS).is_some()
}

/// For a cell that is not blank.
pub(super) fn out_of_bounds(row: u32, column: usize) -> Option<Fault> {
    if row > limits::ROWS {
        return Some(too_many_rows());
    }
    (column >= limits::COLUMNS).then(|| {
        Fault::new(Code::Limit, "a sheet may have at most 16,384 columns").help("clear this cell")
    })
}

/// Also takes off the invisible characters that pasting from a web page leaves.
pub(super) fn trimmed(text: &str) -> &str {
    text.trim_matches(|it: char| it.is_whitespace() || matches!(it, '\u{feff}' | '\u{200b}'))
}

/// Joins accents to their letters. The CJK variants that NFC would replace are the writer's choice.
pub(super) fn composed(text: &str) -> String {
    if text.is_ascii() || is_nfc_quick(text.chars()) == IsNormalized::Yes {
        return text.to_owned();
    }
    let is_variant = |it| matches!(it, '\u{f900}'..='\u{faff}' | '\u{2f800}'..='\u{2fa1f}');
    let mut composed = String::with_capacity(text.len());
    for piece in text.split_inclusive(is_variant) {
        let plain = piece.trim_end_matches(is_variant);
        composed.extend(plain.nfc());
        composed.push_str(&piece[plain.len()..]);
    }
    composed
}
