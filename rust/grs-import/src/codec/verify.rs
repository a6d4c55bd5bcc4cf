//! Finds what a bad merge can leave in a stored text: a name twice, or not at all.

use grs_core::Name;
use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Fault, Shown};

/// The names that the stored lines of many sheets refer to.
pub(crate) struct Defined<'a> {
    pub rules: FxHashSet<&'a Name>,
    pub groups: FxHashSet<&'a Name>,
}

pub(crate) fn damaged(cause: impl Into<String>) -> Fault {
    Fault::new(Code::BadDatabase, cause)
}

pub(crate) fn expect_known<'a>(
    item: &str,
    known: &FxHashSet<&Name>,
    names: impl IntoIterator<Item = &'a Name>,
) -> Result<(), Fault> {
    let unknown = names.into_iter().find(|name| !known.contains(name));
    unknown
        .map_or(Ok(()), |name| Err(damaged(format!("no {item} is named {}", Shown(name.as_str())))))
}

/// Returns the names as a set, or an error if one of them comes twice.
pub(crate) fn unique<'a>(
    item: &str,
    mut names: impl Iterator<Item = &'a Name>,
) -> Result<FxHashSet<&'a Name>, Fault> {
    let mut seen = FxHashSet::with_capacity_and_hasher(names.size_hint().0, Default::default());
    match names.find(|&name| !seen.insert(name)) {
        Some(name) => Err(damaged(format!("the {item} {} is in it twice", Shown(name.as_str())))),
        None => Ok(seen),
    }
}
