//! The little languages inside cells.

mod amounts;
mod effect;
mod fact;
mod follow_up;
mod number;
mod pattern;
mod term;
mod words;
mod write;

pub(crate) use amounts::{amounts_text, each_once, pair};
pub use fact::{fact_from_text, value_from_text};
pub(crate) use term::KnownTerms;
pub(crate) use words::{
    Spaces, in_list, name, names, spaced_name, split_items, split_list, unquoted,
};

use crate::diagnostic::Fault;

/// Parses one cell. It gathers the warnings, and the errors of a list's other items.
pub(crate) struct Parser {
    /// A comma between digits is a decimal point.
    decimal_comma: bool,
    faults: Vec<Fault>,
}

impl Parser {
    pub fn new(decimal_comma: bool) -> Self {
        Self { decimal_comma, faults: Vec::new() }
    }

    pub fn note(&mut self, fault: Fault) {
        self.faults.push(fault);
    }

    /// Notes an error and carries on.
    pub fn recover<T>(&mut self, result: Result<T, Fault>) -> Option<T> {
        result.map_err(|fault| self.note(fault)).ok()
    }

    /// The items of a list that parse.
    pub fn each<'a, T>(
        &mut self,
        items: impl IntoIterator<Item = &'a str>,
        parse: impl Fn(&mut Self, &'a str) -> Result<T, Fault>,
    ) -> Vec<T> {
        // Most lists have one item, and a database has very many lists.
        let mut parsed = Vec::new();
        for item in items {
            let result = parse(self, item);
            parsed.reserve_exact(usize::from(parsed.len() < 4));
            parsed.extend(self.recover(result));
        }
        parsed
    }

    /// The first error so far. It and all warnings are forgotten.
    pub fn take_error(&mut self) -> Option<Fault> {
        self.faults.drain(..).find(Fault::is_error)
    }

    pub fn into_faults(self) -> Vec<Fault> {
        self.faults
    }
}
