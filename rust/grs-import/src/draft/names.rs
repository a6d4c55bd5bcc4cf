//! The names of one kind of thing, and the errors for one that comes twice or not at all.

use std::collections::hash_map::Entry;

use grs_core::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Code, Fault, Place, Report, Shown};
use crate::schema::Naming;

pub(crate) const SWITCHED_OFF: &str = "its row is switched off with `#`";

/// A row with an error still defines its name, so that it causes no further errors.
pub(crate) struct Names<'a> {
    pub naming: Naming,
    pub defined: FxHashMap<Name, Place<'a>>,
    pub switched_off: FxHashSet<Name>,
}

impl<'a> Names<'a> {
    pub fn new(naming: Naming) -> Self {
        Self { naming, defined: FxHashMap::default(), switched_off: FxHashSet::default() }
    }

    pub fn has(&self, name: &Name) -> bool {
        self.defined.contains_key(name)
    }

    /// Adds a name, and reports it under `code` if it is taken.
    pub fn define(&mut self, name: &Name, place: Place<'a>, code: Code, report: &mut Report) {
        match self.defined.entry(name.clone()) {
            Entry::Vacant(free) => _ = free.insert(place),
            Entry::Occupied(taken) => {
                let (first, shown) = (taken.get(), Shown(name.as_str()));
                let (noun, here) = (self.naming.noun, format!("{}{}", place.letters(), place.row));
                let cause = format!("the {noun} {shown} is in both {first} and cell {here}");
                let help = match first.file != place.file && first.row == place.row {
                    true => {
                        "if one file is a copy or an export of the other, move it out of this folder"
                    }
                    false => "rename or remove one of them",
                };
                report.add(place, Fault::new(code, cause).help(help));
            }
        }
    }

    /// Notes a name that has `#` before it, so that a cell which uses the name can be told why not.
    pub fn switch_off(&mut self, text: &str) {
        self.switched_off.insert(Name::new(text.trim_start_matches('#')));
    }

    /// Reports the name at the place, unless it is defined.
    pub fn expect(&self, name: &Name, place: Place, report: &mut Report) {
        self.expect_with_help(name, place, self.naming.help, report);
    }

    pub fn expect_with_help(&self, name: &Name, place: Place, help: &str, report: &mut Report) {
        let Naming { noun, code, .. } = self.naming;
        if self.has(name) || !report.is_first(code, name, place) {
            return;
        }
        let fault = Fault::new(code, format!("no {noun} is named {}", Shown(name.as_str())));
        let fault = match self.switched_off.contains(name) {
            true => fault.help(SWITCHED_OFF),
            false => {
                let nearest = report.nearest(name.as_str(), self.defined.keys().map(Name::as_str));
                fault.help(help).did_you_mean(nearest)
            }
        };
        report.add(place, fault);
    }
}
