//! The limits that keep bad data from hanging a game. `docs/limits.md` lists them for writers.

pub const TERMS_PER_RULE: usize = 256;
pub const ROWS_PER_CONVERSATION: usize = 1000;
pub const PARTS_PER_CONVERSATION: usize = 32;
/// How many candidates casting may look at again, after it has gone back to an earlier part.
pub const CASTING_RETRIES: usize = 2000;
/// The most groups in one chain of `group` responses, the outermost included.
pub const GROUP_DEPTH: usize = 16;
/// How much work a frame may do before timers wait for the next, in plain dispatches. The pair is a
/// base amount, and an extra amount for each actor present.
pub const WORK_IN_A_FRAME: (u64, u64) = (5000, 2);
/// How much of that work loops may take before they are dropped, in the same units.
pub const WORK_IN_LOOPS: (u64, u64) = (2500, 2);
/// How much work rules that repeat without looping may take, in the same units, over all the frames
/// that they hold up.
pub const WORK_IN_REPEATS: (u64, u64) = (200_000, 200);
/// How deep calls and effects may lie inside each other, so that the stack cannot overflow.
pub const NESTED_CALLS: u32 = 64;
/// How deep the brackets of a sum may lie inside each other.
pub const SUM_DEPTH: usize = 32;
/// The most characters in a sum, apart from spaces.
pub const SUM_LENGTH: usize = 1000;
pub const SECONDS: f64 = 1e9;
pub const WEIGHT: f64 = 1e9;
pub const TURNS: u32 = 1_000_000;
