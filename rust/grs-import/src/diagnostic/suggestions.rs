//! Answers "did you mean" many times from one long list of names.

use std::ops::Range;

use grs_core::Name;
use rustc_hash::FxHashMap;

use super::Report;

pub(crate) struct Suggestions {
    /// The names end to end. Each search reads them all, which is slow if they lie scattered.
    text: String,
    names: Vec<Range<usize>>,
    found: FxHashMap<Name, Option<String>>,
}

impl Suggestions {
    pub fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut text = String::new();
        let names = Vec::from_iter(names.map(|name| {
            text.push_str(name);
            text.len() - name.len()..text.len()
        }));
        Self { text, names, found: FxHashMap::default() }
    }

    /// Works like [`Report::nearest`].
    pub fn nearest(&mut self, typed: &Name, report: &mut Report) -> Option<&str> {
        report.may_suggest().then_some(())?;
        let names = self.names.iter().map(|bytes| &self.text[bytes.clone()]);
        let search = || grs_core::nearest(typed.as_str(), names).map(str::to_owned);
        self.found.entry(typed.clone()).or_insert_with(search).as_deref()
    }
}
