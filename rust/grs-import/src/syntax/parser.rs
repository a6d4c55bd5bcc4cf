//! The state of parsing one cell.

use super::{Decimals, full_width};
use crate::diagnostic::Fault;

/// Parses one cell. It gathers the warnings, and the errors of a list's other items.
#[derive(Default)]
pub(crate) struct Parser {
    pub(super) decimals: Decimals,
    pub(super) faults: Vec<Fault>,
}

impl Parser {
    pub fn new(decimals: Decimals) -> Self {
        Self { decimals, faults: Vec::new() }
    }

    /// Adds a warning, or an error that does not stop the cell.
    pub fn note(&mut self, fault: Fault) {
        self.faults.push(fault);
    }

    /// Notes an error and carries on.
    pub fn recover<T>(&mut self, result: Result<T, Fault>) -> Option<T> {
        result.map_err(|fault| self.note(fault)).ok()
    }

    /// Parses the text as it stands, and else with its full-width signs in ASCII. The first goes
    /// first because a name may hold such signs.
    pub(super) fn in_any_width<T>(
        &mut self,
        text: &str,
        parse: impl Fn(&mut Self, &str) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let earlier_faults = self.faults.len();
        parse(self, text).or_else(|fault| {
            let plain = full_width::signs(text);
            if plain == text {
                return Err(fault);
            }
            self.faults.truncate(earlier_faults);
            parse(self, &plain)
        })
    }

    /// Parses each item of a list, and returns those that have no error.
    pub fn each<'a, T>(
        &mut self,
        items: impl IntoIterator<Item = &'a str>,
        parse: impl Fn(&mut Self, &str) -> Result<T, Fault>,
    ) -> Vec<T> {
        // Most lists have one item, and a database has very many lists.
        let mut parsed = Vec::new();
        for item in items {
            let result = self.in_any_width(item, &parse);
            parsed.reserve_exact(usize::from(parsed.len() < 4));
            parsed.extend(self.recover(result));
        }
        parsed
    }

    /// Returns the first error so far, and forgets all errors and warnings.
    pub fn take_error(&mut self) -> Option<Fault> {
        self.faults.drain(..).find(Fault::is_error)
    }

    pub fn into_faults(self) -> Vec<Fault> {
        self.faults
    }
}
