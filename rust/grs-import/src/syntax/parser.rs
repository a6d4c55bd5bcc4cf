//! The state of parsing one cell.

use crate::diagnostic::Fault;

/// Parses one cell. It gathers the warnings, and the errors of a list's other items.
pub(crate) struct Parser {
    /// Whether a comma between digits is a decimal point.
    pub(super) decimal_comma: bool,
    pub(super) faults: Vec<Fault>,
}

impl Parser {
    pub fn new(decimal_comma: bool) -> Self {
        Self { decimal_comma, faults: Vec::new() }
    }

    /// Adds a warning, or an error that does not stop the cell.
    pub fn note(&mut self, fault: Fault) {
        self.faults.push(fault);
    }

    /// Notes an error and carries on.
    pub fn recover<T>(&mut self, result: Result<T, Fault>) -> Option<T> {
        result.map_err(|fault| self.note(fault)).ok()
    }

    /// Parses each item of a list, and returns those that have no error.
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

    /// Returns the first error so far, and forgets all errors and warnings.
    pub fn take_error(&mut self) -> Option<Fault> {
        self.faults.drain(..).find(Fault::is_error)
    }

    pub fn into_faults(self) -> Vec<Fault> {
        self.faults
    }
}
