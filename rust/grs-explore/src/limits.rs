//! The limits on a run, and how far it has come.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use serde::Serialize;

#[derive(Clone, Copy)]
pub struct Limits {
    pub states: usize,
    pub time: Duration,
    /// The most bytes for the states, as estimated from their sizes.
    pub memory: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { states: 2_000_000, time: Duration::from_secs(60), memory: 1024 << 20 }
    }
}

/// Why a run has stopped early.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    States,
    Time,
    Memory,
    Cancelled,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::States => "at its limit of states",
            Self::Time => "at its limit of time",
            Self::Memory => "at its limit of memory",
            Self::Cancelled => "as you asked",
        })
    }
}

/// A run's progress, which another thread may read.
#[derive(Default)]
pub struct Progress {
    /// How many of the `total` quests and rows have been checked.
    pub done: AtomicUsize,
    pub total: AtomicUsize,
    pub states: AtomicUsize,
    /// Set this to stop the run.
    pub is_cancelled: AtomicBool,
}
