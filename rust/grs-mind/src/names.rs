//! The names that the layer gives a meaning to.

pub use grs_core::layer::{after, under};

grs_core::names! {
    /// The kind of stimulus that typed text is.
    SAY "say",
    /// The concept of a question's rule.
    ASKING "mind.ask",
    /// The fact that names the question being asked, and so selects its rule.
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
/// The prefix of the actor's facts whose texts the `recall` tag looks for.
pub const MEMORY: &str = "mem.";

/// The prefix of a tag that was found as an acrostic.
pub const ACROSTIC: &str = "acrostic_";
/// The prefix of a tag whose word was negated.
pub const NEGATED: &str = "not_";
pub const REPEAT: &str = "repeat";
pub const RECALL: &str = "recall";
pub const EMPTY: &str = "empty";
pub const BUILT_IN_TAGS: [&str; 3] = [REPEAT, RECALL, EMPTY];

pub const UNSURE: &str = "unsure";
pub const UNKNOWN: &str = "unknown";
pub const DODGES: [&str; 3] = [REPEAT, UNSURE, UNKNOWN];

pub const ASK_VERB: &str = "ask";
pub const MOOD_VERB: &str = "mood";
