//! The names that the layer gives a meaning to.

use grs_core::Name;
use once_cell::sync::Lazy;

macro_rules! names {
    ($($(#[$about:meta])* $constant:ident $text:literal,)*) => {
        $($(#[$about])* pub static $constant: Lazy<Name> = Lazy::new(|| $text.into());)*
    };
}

names! {
    /// The kind of stimulus that typed text is.
    SAY "say",
    /// The concept of a question's rule.
    ASKING "mind.ask",
    /// The fact that tells those rules apart.
    QUESTION "mind.question",
    TEXT "text",
    CONFIDENCE "confidence",
    DODGE "dodge",
    REPEATS "repeats",
    TURN "turn",
    ASKED "asked",
    ANSWER "answer",
    MOOD "mood",
}

pub const TAG: &str = "tag.";
pub const SLOT: &str = "slot.";
pub const VALUE: &str = "value.";
/// Of the actor's own facts that `recall` looks for.
pub const MEMORY: &str = "mem.";

/// Before the name of a tag.
pub const ACROSTIC: &str = "acrostic_";
pub const REPEAT: &str = "repeat";
pub const RECALL: &str = "recall";
pub const EMPTY: &str = "empty";
pub const BUILT_IN_TAGS: [&str; 3] = [REPEAT, RECALL, EMPTY];

pub const UNSURE: &str = "unsure";
pub const UNKNOWN: &str = "unknown";
pub const DODGES: [&str; 3] = [REPEAT, UNSURE, UNKNOWN];

pub const ASK_VERB: &str = "ask";
pub const MOOD_VERB: &str = "mood";

/// The fact for one of a family: `tag.` and `cat` make `tag.cat`.
pub fn under(prefix: &str, name: &Name) -> Name {
    Name::new(&[prefix, name.as_str().trim()].concat())
}

/// The reverse, in the fact's own spelling.
pub fn after(prefix: &str, fact: &Name) -> Option<Name> {
    let (start, rest) = fact.as_str().trim().split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then(|| Name::new(rest))
}
