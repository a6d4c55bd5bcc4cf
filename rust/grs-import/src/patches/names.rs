//! The names in a database that a save can hold.

use grs_core::database::{Database, FullName, NameKind, silent_key};
use grs_core::line_keys;
use rustc_hash::FxHashSet;

/// Returns all that a save can name, lines included.
pub(super) fn names_in(database: &Database) -> FxHashSet<FullName> {
    let keys = database.groups.iter().flat_map(|group| line_keys(group));
    let silent = database.rules.iter().filter(|rule| rule.once).map(|rule| silent_key(&rule.name));
    let mut names = database.names();
    names.extend(keys.chain(silent).map(|key| FullName::new(NameKind::Line, &key)));
    names
}
