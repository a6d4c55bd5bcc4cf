//! Weights and their sums.

use std::fmt;
use std::iter::Sum;
use std::ops::AddAssign;

use crate::limits;

const UNITS_PER_POINT: f64 = 1e6;

/// A weight or a score in millionths, so that 0.1 + 0.2 ties with 0.3.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i64);

impl Score {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(UNITS_PER_POINT as i64);

    /// Returns `None` for a weight past the limit, or so small that it would count as 0.
    pub fn from_points(points: f64) -> Option<Self> {
        let units = (points * UNITS_PER_POINT).round() as i64;
        (points.abs() <= limits::WEIGHT && (units != 0 || points == 0.0)).then_some(Self(units))
    }

    pub(crate) fn from_units(units: i64) -> Self {
        Self(units)
    }

    pub(crate) fn units(self) -> i64 {
        self.0
    }

    pub fn points(self) -> f64 {
        self.0 as f64 / UNITS_PER_POINT
    }
}

impl AddAssign for Score {
    fn add_assign(&mut self, other: Self) {
        self.0 = self.0.saturating_add(other.0);
    }
}

impl Sum for Score {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        Self(scores.fold(0, |total, score| total.saturating_add(score.0)))
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.points().fmt(f)
    }
}
