//! What layers do alike with names, numbers and messages.

use crate::Name;

const EXCERPT_CHARACTERS: usize = 60;

/// Declares names that are made once. The crate that uses it needs `once_cell`.
#[macro_export]
macro_rules! names {
    ($($(#[$about:meta])* $constant:ident $text:literal,)*) => {$(
        $(#[$about])*
        pub static $constant: once_cell::sync::Lazy<$crate::Name> =
            once_cell::sync::Lazy::new(|| $text.into());
    )*};
}

/// The fact for one of a family: `tag.` and `cat` make `tag.cat`.
pub fn under(prefix: &str, name: &Name) -> Name {
    Name::new(&[prefix, name.as_str().trim()].concat())
}

/// The reverse, in the fact's own spelling.
pub fn after(prefix: &str, fact: &Name) -> Option<Name> {
    let (start, rest) = fact.as_str().trim().split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then(|| Name::new(rest))
}

/// To six decimal places, so that ten steps of 0.1 make 1. It is never -0.
pub fn tidy(number: f64) -> f64 {
    (number * 1e6).round() / 1e6 + 0.0
}

/// For a message, of what may have been typed.
pub fn excerpt(text: impl ToString) -> String {
    let plain = |it: char| if it.is_control() { ' ' } else { it };
    text.to_string().chars().take(EXCERPT_CHARACTERS).map(plain).collect()
}

/// Ends a complaint with the unknown name, and with the one that may have been meant.
pub fn with_nearest<'a>(start: &str, name: &Name, known: impl Iterator<Item = &'a Name>) -> String {
    let nearest = crate::nearest(name.as_str(), known.map(Name::as_str));
    let advice = nearest.map(|it| format!(" Did you mean `{it}`?")).unwrap_or_default();
    format!("{start} `{}`.{advice}", excerpt(name))
}
