//! The value of a fact, and how two values compare.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

use unicode_normalization::UnicodeNormalization;

use crate::Name;
use crate::database::FactKind;

/// A number or a text. The three kinds of number compare alike, and are told apart only so that a
/// game reads back the type it wrote.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Name),
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self::Text(Name::new(text))
    }

    /// Parses a text as a value of that kind, so that `"12"` gives 12. Full-width digits count.
    pub(crate) fn spelt(text: &Name, kind: FactKind) -> Option<Self> {
        let text = String::from_iter(text.folded().nfkc());
        let whole = || text.parse().ok().map(Self::Int);
        let fraction = || text.parse().ok().filter(|it: &f64| it.is_finite()).map(Self::Float);
        match kind {
            FactKind::Number => whole().or_else(fraction),
            FactKind::Bool => text.parse().ok().map(Self::Bool).or_else(whole),
            FactKind::Text | FactKind::Actor => None,
        }
    }

    /// Returns the value if it is a number, or else the number that its text spells.
    pub(crate) fn as_number(&self) -> Option<Self> {
        match self {
            Self::Text(text) => Self::spelt(text, FactKind::Number),
            number => Some(number.clone()),
        }
    }

    /// Whether a criterion takes the two values for equal.
    pub fn matches(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => a == b,
            _ => self.compare(other) == Some(Ordering::Equal),
        }
    }

    /// Orders two numbers; text has no order.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        let (a, b) = match (self.whole(), other.whole()) {
            (Some(a), Some(b)) => return Some(a.cmp(&b)),
            _ => (self.number()?, other.number()?),
        };
        let equal = if a.fract() == 0.0 || b.fract() == 0.0 {
            // Ten steps of 0.1 must reach 1.
            (a - b).abs() < 1e-12 * a.abs().clamp(1.0, 1e3)
        } else {
            differ_only_by_rounding(a, b)
        };
        if equal { Some(Ordering::Equal) } else { a.partial_cmp(&b) }
    }

    /// Adds two numbers, or returns `None` for text. The sum is an `Int` if this value is an `Int`
    /// or a `Bool` and the other is whole.
    pub(crate) fn plus(&self, other: &Self) -> Option<Self> {
        match (self, self.whole(), other.whole()) {
            (Self::Bool(_) | Self::Int(_), Some(a), Some(b)) => {
                Some(Self::Int(a.saturating_add(b)))
            }
            _ => Some(Self::Float(self.number()? + other.number()?)),
        }
    }

    /// Whether the values are exactly the same. This is stricter than `==`, since a change of case
    /// counts.
    pub(crate) fn is_identical(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => {
                a.as_str() == b.as_str() && a.pointee().zip(b.pointee()).is_none_or(|(a, b)| a == b)
            }
            _ => self == other,
        }
    }

    /// Returns the value as the name of an actor. A game may well number its actors.
    pub fn to_name(&self) -> Name {
        if let Self::Text(name) = self { name.clone() } else { Name::new(&self.to_string()) }
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Bool(flag) => Some(f64::from(u8::from(flag))),
            Self::Int(whole) => Some(whole as f64),
            Self::Float(number) => Some(number),
            Self::Text(_) => None,
        }
    }

    pub fn whole(&self) -> Option<i64> {
        const RANGE: std::ops::Range<f64> = i64::MIN as f64..i64::MAX as f64;
        match *self {
            Self::Bool(flag) => Some(flag.into()),
            Self::Int(whole) => Some(whole),
            Self::Float(n) if n.fract() == 0.0 && RANGE.contains(&n) => Some(n as i64),
            Self::Float(_) | Self::Text(_) => None,
        }
    }
}

/// Whether two fractions differ only by rounding to 32 bits. Godot keeps positions and many
/// properties in 32 bits, so a 0.1 out of a `Vector2` must equal 0.1. Equal bits are not enough:
/// large fractions, such as Unix times, share theirs with others that are far from equal.
fn differ_only_by_rounding(a: f64, b: f64) -> bool {
    const LESS_THAN_A_MICROSECOND: f64 = 5e-7;
    let narrow = a as f32;
    let stands_for = |wide: f64, written: f64| {
        f64::from(narrow) == wide && narrow.to_string().parse() == Ok(written)
    };
    narrow == b as f32
        && ((a - b).abs() < LESS_THAN_A_MICROSECOND || stands_for(a, b) || stands_for(b, a))
}

/// Prints the value as a player reads it in a line.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.whole()) {
            (_, Some(whole)) => write!(f, "{whole}"),
            (Self::Text(text), _) => write!(f, "{text}"),
            _ => write_fraction(self.number().unwrap_or_default(), f),
        }
    }
}

/// Prints a fraction without binary noise: 0.1 + 0.2 reads 0.3, and a 32-bit 0.1 reads 0.1.
fn write_fraction(number: f64, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let rounded = format!("{number:.13e}").parse().unwrap_or(number);
    let narrow = number as f32;
    if rounded != number && f64::from(narrow) == number {
        write!(f, "{narrow}")
    } else {
        write!(f, "{rounded}")
    }
}
