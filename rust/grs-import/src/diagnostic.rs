//! Errors and warnings, by file and cell.

use std::fmt;

use serde::{Serialize, Serializer};

/// Looking for the nearest name costs a pass over all names, and nobody reads this far.
const SUGGESTIONS: usize = 200;
const QUOTED_CHARACTERS: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

macro_rules! codes {
    ($($severity:ident $variant:ident $text:literal,)*) => {
        /// The kind of a diagnostic. `docs/diagnostics.md` describes each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Code { $($variant,)* }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            pub fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity,)* }
            }
        }
    };
}

codes! {
    Error Unreadable "unreadable",
    Error BadEncoding "bad-encoding",
    Error UnclosedQuote "unclosed-quote",
    Error Limit "limit",
    Error NoRulesSheet "no-rules-sheet",
    Error MissingColumn "missing-column",
    Error DuplicateColumn "duplicate-column",
    Error MissingValue "missing-value",
    Error MisplacedValue "misplaced-value",
    Error BadName "bad-name",
    Error BadNumber "bad-number",
    Error BadBool "bad-bool",
    Error BadMatch "bad-match",
    Error BadTerm "bad-term",
    Error BadApply "bad-apply",
    Error BadThen "bad-then",
    Error BadFlag "bad-flag",
    Error DecimalComma "decimal-comma",
    Error DuplicateName "duplicate-name",
    Error DuplicateId "duplicate-id",
    Error UnknownCriterion "unknown-criterion",
    Error UnknownGroup "unknown-group",
    Error GroupCycle "group-cycle",
    Error BadDatabase "bad-database",
    Warning NotASheet "not-a-sheet",
    Warning UnknownColumn "unknown-column",
    Warning StrayCell "stray-cell",
    Warning UnquotedText "unquoted-text",
    Warning UnknownType "unknown-type",
    Warning IgnoredFlag "ignored-flag",
    Warning EmptyResponse "empty-response",
    Warning EmptyGroup "empty-group",
    Warning EmptyRule "empty-rule",
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub file: String,
    /// As the spreadsheet numbers it, from 1; 0 for the file as a whole.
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

    /// Replaces the advice if there is a name to offer.
    pub fn did_you_mean(self, nearest: Option<&str>) -> Self {
        match nearest {
            Some(name) => self.help(format!("did you mean {}?", Shown(name))),
            None => self,
        }
    }
}

/// A writer's text inside a message: in backticks, on one line, and cut if it is long.
pub(crate) struct Shown<'a>(pub &'a str);

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plain = |c: char| if c.is_control() { ' ' } else { c };
        let mut characters = self.0.chars().map(plain);
        let start: String = characters.by_ref().take(QUOTED_CHARACTERS).collect();
        write!(f, "`{start}{}`", if characters.next().is_some() { "..." } else { "" })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Place<'a> {
    pub file: &'a str,
    pub row: u32,
    /// From 0.
    pub column: Option<usize>,
    /// The kind and name of what the row defines.
    pub subject: Option<(&'static str, &'a str)>,
}

impl<'a> Place<'a> {
    pub fn file(file: &'a str) -> Self {
        Self { file, row: 0, column: None, subject: None }
    }

    pub fn cell(file: &'a str, row: u32, column: usize) -> Self {
        Self { file, row, column: Some(column), subject: None }
    }

    pub fn letters(&self) -> String {
        let mut letters = String::new();
        let mut rest = self.column.map_or(0, |column| column + 1);
        while rest > 0 {
            letters.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
            rest = (rest - 1) / 26;
        }
        letters
    }
}

#[derive(Default)]
pub(crate) struct Report {
    diagnostics: Vec<Diagnostic>,
    suggestions: usize,
}

impl Report {
    pub fn add(&mut self, place: Place, fault: Fault) {
        self.diagnostics.push(Diagnostic::new(place, fault));
    }

    pub fn nearest<'a>(
        &mut self,
        typed: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Option<&'a str> {
        self.suggestions += 1;
        (self.suggestions <= SUGGESTIONS).then(|| grs_core::nearest(typed, candidates)).flatten()
    }

    /// In reading order.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        fn order(it: &Diagnostic) -> impl Ord {
            (&it.file, it.row, it.column.len(), &it.column)
        }
        self.diagnostics.sort_by(|a, b| order(a).cmp(&order(b)));
        self.diagnostics
    }
}

impl Diagnostic {
    pub(crate) fn new(place: Place, fault: Fault) -> Self {
        Self {
            severity: fault.code.severity(),
            code: fault.code,
            file: place.file.to_owned(),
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
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cause, help) = self.message.split_at_checked(self.cause_length).unwrap_or_default();
        write!(
            f,
            "{}[{}]: {cause}\n  --> {}",
            self.severity.as_str(),
            self.code.as_str(),
            self.file
        )?;
        match (self.row, self.column.as_str()) {
            (0, _) => {}
            (row, "") => write!(f, ", row {row}")?,
            (row, column) => write!(f, ", cell {column}{row}")?,
        }
        if let Some(subject) = &self.subject {
            write!(f, " ({subject})")?;
        }
        help.strip_prefix("; ").map_or(Ok(()), |help| write!(f, "\n  help: {help}"))
    }
}
