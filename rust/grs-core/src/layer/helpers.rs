//! Helpers for names, numbers and messages that all layers share.

use crate::Name;

const EXCERPT_CHARACTERS: usize = 60;

/// Declares static names that are built on first use. The crate that uses it needs `once_cell`.
#[macro_export]
macro_rules! names {
    ($($(#[$about:meta])* $constant:ident $text:literal,)*) => {$(
        $(#[$about])*
        pub static $constant: once_cell::sync::Lazy<$crate::Name> =
            once_cell::sync::Lazy::new(|| $text.into());
    )*};
}

/// Joins a family's prefix and a name into a fact: `tag.` and `cat` make `tag.cat`.
pub fn under(prefix: &str, name: &Name) -> Name {
    Name::new(&[prefix, name.as_str().trim()].concat())
}

/// Strips a family's prefix from a fact, and keeps the spelling of the rest. Returns `None` if the
/// fact lacks the prefix.
pub fn after(prefix: &str, fact: &Name) -> Option<Name> {
    let (start, rest) = fact.as_str().trim().split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then(|| Name::new(rest))
}

/// Rounds to six decimal places, so that ten steps of 0.1 make 1. The result is never -0.
pub fn round_to_millionths(number: f64) -> f64 {
    (number * 1e6).round() / 1e6 + 0.0
}

/// Shortens a text for a message and blanks its control characters, since a player may have typed
/// it.
pub fn excerpt(text: impl ToString) -> String {
    let plain = |it: char| if it.is_control() { ' ' } else { it };
    text.to_string().chars().take(EXCERPT_CHARACTERS).map(plain).collect()
}

/// Builds a message from `start`, the unknown name, and the known name that may have been meant.
pub fn with_nearest<'a>(start: &str, name: &Name, known: impl Iterator<Item = &'a Name>) -> String {
    let nearest = crate::nearest(name.as_str(), known.map(Name::as_str));
    let advice = nearest.map(|it| format!(" Did you mean `{it}`?")).unwrap_or_default();
    format!("{start} `{}`.{advice}", excerpt(name))
}
