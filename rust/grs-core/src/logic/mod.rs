//! What rules demand of facts, worked out from the definitions alone. The lints and the simulator
//! reason with this; the engine does not use it.

mod demands;
mod terms;
mod values;

pub use demands::{Clash, Demands};
pub use terms::{Logic, RuleLogic, Side, TermId, TermLogic};
pub use values::ValueSet;
