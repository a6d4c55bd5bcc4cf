//! The limits that keep bad data from hanging a game. `docs/limits.md` lists them for writers.

pub const TERMS_PER_RULE: usize = 256;
/// Groups in one chain of `group` responses, the outermost included.
pub const GROUP_DEPTH: usize = 16;
/// The work after which timers wait for the next frame, in plain dispatches: so many, and so many
/// more for each actor present.
pub const WORK_IN_A_FRAME: (u64, u64) = (5000, 2);
/// The part of that work which loops may take before they are dropped, in the same terms.
pub const WORK_IN_LOOPS: (u64, u64) = (2500, 2);
/// What rules that are no loop may take by running again and again, over all the frames that they hold up.
pub const WORK_IN_REPEATS: (u64, u64) = (200_000, 200);
/// How deep calls and effects may lie inside each other, so that the stack cannot overflow.
pub const NESTED_CALLS: u32 = 64;
pub const SECONDS: f64 = 1e9;
pub const WEIGHT: f64 = 1e9;
pub const TURNS: u32 = 1_000_000;
