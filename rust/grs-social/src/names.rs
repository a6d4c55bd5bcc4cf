//! The names that the layer gives a meaning to.

use grs_core::Name;
use grs_core::layer::after;
use grs_core::supplied::FROM;

grs_core::names! {
    WITNESSED "witnessed",
    HEARD "heard",
    TOLD "told",
    MEET "meet",
    THINK "think",
    DEED "deed",
    DOER "doer",
    TARGET "target",
    JUDGEMENT "judgement",
    HEARSAY "hearsay",
    IS_TARGET "is_target",
    REACH "reach",
}

pub const AFFINITY: &str = "affinity.";
pub const CERTAINTY: &str = "certainty.";
pub const IN: &str = "in.";
pub const KNOWS: &str = "knows.";
pub const EMOTIONS: [&str; 3] = ["pleasure", "arousal", "dominance"];

/// The kinds of name that verbs take.
pub const A_DEED: &str = "deed";
pub const A_FACTION: &str = "faction";
pub const A_DOER: &str = "doer";
pub const A_TARGET: &str = "target";
pub const SOMEONE: &str = "name";

pub fn concepts() -> [&'static Name; 5] {
    [&WITNESSED, &HEARD, &TOLD, &MEET, &THINK]
}

/// Whether the name is `from`, `doer` or `target`. Inside a fact's name, as in `affinity.doer`,
/// each stands for whoever that fact of the query names.
pub fn is_party(name: &Name) -> bool {
    [&*FROM, &*DOER, &*TARGET].contains(&name)
}

/// Looks a name up, and then again with a space for each `_`, since a fact's name has no spaces.
pub fn find_spaced<T>(name: &Name, find: impl Fn(&Name) -> Option<T>) -> Option<T> {
    let spaced =
        || name.as_str().contains('_').then(|| Name::new(&name.as_str().replace('_', " ")));
    find(name).or_else(|| find(&spaced()?))
}

/// Splits `knows.theft` or `knows.theft.Sam` into what `find` finds and the rest. Names may have
/// dots of their own, so the longest known start wins. If none is known, the error holds the
/// shortest.
pub fn split<T>(
    prefix: &str,
    fact: &Name,
    find: impl Fn(&Name) -> Option<T>,
) -> Option<Result<(T, Option<Name>), Name>> {
    let whole = after(prefix, fact)?;
    let text = whole.as_str();
    let at_dot = |(dot, _)| {
        Some((find_spaced(&text[..dot].into(), &find)?, Some(Name::new(&text[dot + 1..]))))
    };
    let found = find_spaced(&whole, &find).map(|it| (it, None));
    let found = found.or_else(|| text.rmatch_indices('.').find_map(at_dot));
    Some(found.ok_or_else(|| text.split('.').next().unwrap_or(text).into()))
}
