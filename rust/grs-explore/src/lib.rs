//! Plays every branch of a story's talks, items and quests with the real engine.
//!
//! Playing every order of every step would never end, so each question gets a search of its own:
//! can this quest always end, can this row be reached, can this reward be had for ever?
//!
//! - `model` says what each row can read and write.
//! - `world` runs the engine, and remembers the outcome of each step for all searches.
//! - `closure` finds the rows that could still run from some moment on.
//! - `cone` keeps the rows and the variables that can matter to a question. Moments that agree on
//!   those count as one.
//! - `reduction` tries independent steps in only one order.
//! - `replay` plays each finding's steps in a new game before the finding is reported.

mod closure;
mod cone;
mod explorer;
mod finding;
mod limits;
mod model;
mod reduction;
mod replay;
mod rewards;
mod search;
mod softlocks;
mod trades;
mod unreached;
pub mod view;
mod world;

use grs_core::{Name, Value};

pub use explorer::explore;
pub use finding::{Finding, Report};
pub use limits::{Limit, Limits, Progress};

/// What is known of the game around the sheets.
#[derive(Clone, Default)]
pub struct Settings {
    /// The player's characters. With none, a made-up one plays.
    pub party: Vec<Name>,
    /// The facts that start at a value, and that the game leaves alone.
    pub facts: Vec<(Name, Value)>,
    /// The facts that the game changes although the sheets write them too.
    pub game_facts: Vec<Name>,
    pub limits: Limits,
}
