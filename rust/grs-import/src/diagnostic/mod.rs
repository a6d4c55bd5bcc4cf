//! Errors and warnings, by file and cell.

mod code;
mod suggestions;

use std::fmt;

use grs_core::Name;
use rustc_hash::FxHashSet;
use serde::Serialize;

pub use code::{Code, Severity};
pub(crate) use suggestions::Suggestions;

/// How many diagnostics get a "did you mean". Each costs a pass over all names.
const SUGGESTIONS: usize = 200;
const DID_YOU_MEAN: &str = "did you mean";
const QUOTED_CHARACTERS: usize = 60;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub file: String,
    /// The tab's name, which is empty outside a workbook.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tab: String,
    /// The row as the spreadsheet numbers it, from 1. It is 0 for the file as a whole.
    pub row: u32,
    /// The column's letter, or empty.
    pub column: String,
    /// The cause, then any advice.
    pub message: String,
    #[serde(skip)]
    cause_length: usize,
    /// What the row defines, such as "rule EmIdle".
    #[serde(skip)]
    subject: Option<String>,
}

/// What is wrong, before it is known where.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fault {
    code: Code,
    cause: String,
    help: Option<String>,
}

impl Fault {
    pub fn new(code: Code, cause: impl Into<String>) -> Self {
        Self { code, cause: cause.into(), help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn code(&self) -> Code {
        self.code
    }

    pub fn into_cause(self) -> String {
        self.cause
    }

    /// Joins the cause and the advice.
    pub fn into_sentence(self) -> String {
        Vec::from_iter([self.cause].into_iter().chain(self.help)).join("; ")
    }

    pub fn is_error(&self) -> bool {
        self.code.severity() == Severity::Error
    }

    /// Replaces the advice if there is a name to offer.
    pub fn did_you_mean(self, nearest: Option<&str>) -> Self {
        match nearest {
            Some(name) => self.help(format!("{DID_YOU_MEAN} {}?", Shown(name))),
            None => self,
        }
    }
}

/// Text on one line, with nothing in it that a terminal would obey.
pub struct Plain<'a>(pub &'a str);

impl fmt::Display for Plain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reorders = |it| matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        f.pad(&self.0.replace(|it: char| it.is_control() || reorders(it), " "))
    }
}

/// A writer's text inside a message: plain, in backticks, and cut if it is long.
pub(crate) struct Shown<'a>(pub &'a str);

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.char_indices().nth(QUOTED_CHARACTERS) {
            Some((end, _)) => write!(f, "`{}...`", Plain(&self.0[..end])),
            None => write!(f, "`{}`", Plain(self.0)),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Place<'a> {
    pub file: &'a str,
    /// The tab's name, which is empty outside a workbook.
    pub tab: &'a str,
    pub row: u32,
    /// The column's position, from 0.
    pub column: Option<usize>,
    /// The kind and name of what the row defines.
    pub subject: Option<(&'static str, &'a str)>,
}

impl<'a> Place<'a> {
    pub fn file(file: &'a str) -> Self {
        Self { file, tab: "", row: 0, column: None, subject: None }
    }

    pub fn in_tab(self, tab: &'a str) -> Self {
        Self { tab, ..self }
    }

    pub fn at(self, row: u32, column: usize) -> Self {
        Self { row, column: Some(column), ..self }
    }

    pub fn is_on_row_of(&self, other: &Place) -> bool {
        (self.file, self.tab, self.row) == (other.file, other.tab, other.row)
    }

    pub fn letters(&self) -> String {
        self.column.map(column_letters).unwrap_or_default()
    }
}

/// Returns the letters with which a spreadsheet heads the column at a position, counted from 0.
pub fn column_letters(position: usize) -> String {
    let mut letters = String::new();
    let mut rest = position + 1;
    while rest > 0 {
        letters.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    letters
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_place(f, self.file, self.tab, &self.letters(), self.row)
    }
}

fn write_place(
    f: &mut fmt::Formatter<'_>,
    file: &str,
    tab: &str,
    column: &str,
    row: u32,
) -> fmt::Result {
    write!(f, "{}", Plain(file))?;
    if !tab.is_empty() {
        write!(f, ", tab {}", Plain(tab))?;
    }
    match (row, column) {
        (0, _) => Ok(()),
        (row, "") => write!(f, ", row {row}"),
        (row, column) => write!(f, ", cell {column}{row}"),
    }
}

/// A file, a tab, a row and a column.
type Cell = (String, String, u32, Option<usize>);

#[derive(Default)]
pub(crate) struct Report {
    pub diagnostics: Vec<Diagnostic>,
    suggestions: usize,
    unknown_names: FxHashSet<(&'static str, Name, Cell)>,
}

impl Report {
    pub fn add(&mut self, place: Place, fault: Fault) {
        self.diagnostics.push(Diagnostic::new(place, fault));
    }

    /// Puts whatever `add` reports at a position among the diagnostics. Those of one cell are shown
    /// in this order.
    pub fn insert_at(&mut self, position: usize, add: impl FnOnce(&mut Self)) {
        let later = self.diagnostics.split_off(position);
        add(self);
        self.diagnostics.extend(later);
    }

    /// Whether an unknown name is met for the first time in this cell, so that it is reported once.
    pub fn is_first(&mut self, code: Code, name: &Name, place: Place) -> bool {
        let cell = (place.file.into(), place.tab.into(), place.row, place.column);
        self.unknown_names.insert((code.as_str(), name.clone(), cell))
    }

    pub fn nearest<'a>(
        &mut self,
        typed: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Option<&'a str> {
        self.may_suggest().then(|| grs_core::nearest(typed, candidates)).flatten()
    }

    /// Spends one of the report's suggestions, if any is left.
    fn may_suggest(&mut self) -> bool {
        self.suggestions += 1;
        self.suggestions <= SUGGESTIONS
    }

    /// Returns the diagnostics in reading order.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        fn cell(it: &Diagnostic) -> (&str, &str, u32, usize, &str) {
            (&it.file, &it.tab, it.row, it.column.len(), &it.column)
        }
        let is_damage = |it: &Diagnostic| it.code == Code::SpreadsheetDamage;
        self.diagnostics
            .sort_by(|a, b| cell(a).cmp(&cell(b)).then(is_damage(b).cmp(&is_damage(a))));
        // Any other fault of a damaged cell follows from the damage.
        self.diagnostics.dedup_by(|later, first| is_damage(first) && cell(first) == cell(later));
        self.diagnostics
    }
}

impl Diagnostic {
    pub(crate) fn new(place: Place, fault: Fault) -> Self {
        Self {
            severity: fault.code.severity(),
            code: fault.code,
            file: place.file.to_owned(),
            tab: place.tab.to_owned(),
            row: place.row,
            column: place.letters(),
            cause_length: fault.cause.len(),
            message: match fault.help {
                Some(help) => format!("{}; {help}", fault.cause),
                None => fault.cause,
            },
            subject: place.subject.map(|(kind, name)| format!("{kind} {}", Shown(name))),
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Splits the message into its cause and its advice.
    pub fn cause_and_help(&self) -> (&str, Option<&str>) {
        let (cause, help) = self.message.split_at_checked(self.cause_length).unwrap_or_default();
        (cause, help.strip_prefix("; "))
    }

    pub(crate) fn is_typo(&self) -> bool {
        self.cause_and_help().1.is_some_and(|help| help.starts_with(DID_YOU_MEAN))
    }

    pub fn subject(&self) -> Option<&str> {
        self.subject.as_deref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cause, help) = self.cause_and_help();
        write!(f, "{}[{}]: {cause}\n  --> ", self.severity.as_str(), self.code.as_str())?;
        write_place(f, &self.file, &self.tab, &self.column, self.row)?;
        if let Some(subject) = &self.subject {
            write!(f, " ({subject})")?;
        }
        help.map_or(Ok(()), |help| write!(f, "\n  help: {help}"))
    }
}
