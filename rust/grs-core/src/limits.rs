//! The limits that keep bad data from hanging a game. `docs/sheets.md` lists them for writers.

pub const TERMS_PER_RULE: usize = 256;
/// Groups in one chain of `group` responses, the outermost included.
pub const GROUP_DEPTH: usize = 16;
/// Follow-ups in one chain with no time passing.
pub const INSTANT_FOLLOW_UPS: u32 = 64;
/// Follow-ups that one speaker's replies may have pending. Replies to `all` can double each round.
pub const PENDING_FOLLOW_UPS: usize = 256;
/// Queries sent from inside each other's signal handlers.
pub const NESTED_CALLS: u32 = 64;
pub const SECONDS: f64 = 1e9;
pub const WEIGHT: f64 = 1e9;
pub const TURNS: u32 = 1_000_000;
