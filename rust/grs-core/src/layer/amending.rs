//! Keeps a layer's definitions in step with the databases, one database at a time.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::Name;
use crate::database::{Database, Swap};

/// The functions that give a database's rows of one sheet, and a row's name.
type Sheet<R> = (fn(&Database) -> &[R], fn(&R) -> &Name);

/// The names that more than one database has defined.
#[derive(Default)]
pub struct SharedNames {
    names: FxHashSet<Name>,
    /// Whether a change has met one of those names.
    was_met: bool,
}

impl SharedNames {
    /// Takes the removed database's rows out of `map`, and puts the added one's in, as `define`
    /// makes them from the row and from what `map` had.
    pub fn amend<R, T>(
        &mut self,
        map: &mut BTreeMap<Name, T>,
        change: Swap,
        (rows, name): Sheet<R>,
        define: impl Fn(&R, Option<T>) -> T,
    ) {
        for name in change.removed.into_iter().flat_map(rows).map(name) {
            self.was_met |= self.names.contains(name);
            map.remove(name);
        }
        for row in change.added.into_iter().flat_map(rows) {
            let (name, earlier) = (name(row).clone(), map.remove(name(row)));
            if earlier.is_some() {
                self.names.insert(name.clone());
                // A database that is only added is the last, and so is right to replace the name.
                self.was_met |= change.removed.is_some();
            }
            map.insert(name, define(row, earlier));
        }
    }

    /// Whether the maps are still what linking all the databases would give. They are not once a
    /// change has uncovered an earlier database's row, or has covered a later one's.
    pub fn is_exact(&self) -> bool {
        !self.was_met
    }
}
