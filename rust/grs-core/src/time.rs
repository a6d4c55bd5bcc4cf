//! Game time, counted in whole ticks so that sums are exact.

use std::fmt;
use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

use crate::limits;

const TICKS_PER_SECOND: f64 = 1e6;

/// A moment on the game clock, or a span of it, in microseconds.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Time(i64);

impl Time {
    pub const ZERO: Self = Self(0);
    pub const MAX: Self = Self(i64::MAX);

    /// Returns `None` for a span that is negative, past the limit or not a number. A span above
    /// zero never rounds to zero, which often means "for ever".
    pub fn from_seconds(seconds: f64) -> Option<Self> {
        let ticks = (seconds * TICKS_PER_SECOND).round() as i64;
        (0.0..=limits::SECONDS).contains(&seconds).then(|| Self(ticks.max((seconds > 0.0).into())))
    }

    /// Splits `seconds` into whole ticks and the seconds left over.
    pub(crate) fn with_remainder(seconds: f64) -> (Self, f64) {
        let whole = Self((seconds * TICKS_PER_SECOND).round().max(0.0) as i64);
        (whole, seconds - whole.seconds())
    }

    pub const fn from_millis(millis: i64) -> Self {
        Self(millis * 1000)
    }

    pub fn seconds(self) -> f64 {
        self.0 as f64 / TICKS_PER_SECOND
    }

    /// Returns `None` for ticks that no game could have saved.
    pub fn from_saved(ticks: i64) -> Option<Self> {
        (0..i64::MAX / 4).contains(&ticks).then_some(Self(ticks))
    }

    pub fn ticks(self) -> i64 {
        self.0
    }

    pub fn is_zero(self) -> bool {
        self.0 == 0
    }
}

impl Add for Time {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Time {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.seconds().fmt(f)
    }
}

/// How long a fact or a rule's cooldown lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Span {
    Seconds(Time),
    /// A number of turns, which is above zero.
    Turns(u32),
}

impl Span {
    pub const ZERO: Self = Self::Seconds(Time::ZERO);

    pub fn is_zero(self) -> bool {
        self == Self::ZERO
    }

    /// Returns the span as a time, which is zero for a span in turns.
    pub(crate) fn time(self) -> Time {
        match self {
            Self::Seconds(time) => time,
            Self::Turns(_) => Time::ZERO,
        }
    }
}

/// Prints the span as a writer types it in a sheet.
impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seconds(time) => time.fmt(f),
            Self::Turns(count) => write!(f, "{count}t"),
        }
    }
}
