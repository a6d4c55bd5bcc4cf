//! The Performer layer: objects offer behaviours, and actors act them out.
//!
//! A call from the game only notes what is wanted and wakes the performer. All that follows happens
//! in `scheduler`, one performer at a time, so no handler or effect can pull a step out from under
//! it.

mod act;
mod commands;
mod deciding;
mod events;
mod facts;
mod gaze;
mod interests;
mod inviting;
mod layer;
pub mod names;
mod objects;
mod pairs;
mod pending_exits;
mod performer;
mod performers;
mod report;
mod resuming;
mod scheduler;
mod state;
mod stepping;
mod talking;
mod verbs;

pub use commands::{extend, finish, gaze_at, join, quit, set_goal, shock, stop};
pub use deciding::{Candidate, Standing};
pub use events::{GazeReason, Mark, Outcome, PerformerEvent, StepRequest};
pub use layer::PERFORMER;
pub use objects::{Offering, offer, users, withdraw};
pub use performer::Settings;
pub use report::{Report, offers, performers, report};

/// How deep `call` steps may nest.
pub const DEEPEST_CALL: usize = 32;
