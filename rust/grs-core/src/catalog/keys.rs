//! Facts and their values as small numbers, so that most tests are one subtraction and one
//! comparison.

use std::cmp::Ordering;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::Facts;
use crate::database::Condition;
use crate::name::supplied::CONCEPT;
use crate::{Name, Value};

/// Whole numbers up to this size, of either sign, have keys of their own.
const LARGEST_WHOLE: i64 = 1 << 28;
const ZERO: u32 = (1 << 29) + 4;
/// A condition with more literals than this gets no spans, since the work grows with the square of
/// their number.
const MOST_LITERALS: usize = 64;

/// A fact that the loaded rules or lines use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FactId(pub(super) u32);

impl FactId {
    pub(super) const CONCEPT: Self = Self(0);

    /// Returns the fact's index, which is below [`super::Catalog::fact_count`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A fact's value as one number, precise enough for tests of whole numbers and texts. The keys run
/// in this order: missing; each whole number, with one key between it and the next for all
/// fractions; unknown texts; each known text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub(super) u32);

impl Key {
    pub const MISSING: Self = Self(0);
    const UNKNOWN_TEXT: Self = Self(1 << 31);

    fn of_whole(whole: i64) -> Self {
        let whole = whole.clamp(-LARGEST_WHOLE - 1, LARGEST_WHOLE + 1);
        Self(ZERO.wrapping_add_signed(2 * whole as i32))
    }

    fn of_float(number: f64) -> Self {
        let nearest = number.round() as i64;
        let Self(key) = Self::of_whole(nearest);
        match Value::Float(number).compare(&Value::Int(nearest)) {
            Some(Ordering::Less) => Self(key - 1),
            Some(Ordering::Equal) => Self(key),
            Some(Ordering::Greater) => Self(key + 1),
            None => Self::UNKNOWN_TEXT,
        }
    }

    pub(super) fn of_text(place: usize) -> Self {
        Self(Self::UNKNOWN_TEXT.0 + 1 + place as u32)
    }

    /// Returns the key's index among the known texts. For any other key, the index is out of range.
    pub(super) fn text_place(self) -> usize {
        self.0.wrapping_sub(Self::UNKNOWN_TEXT.0 + 1) as usize
    }
}

/// The keys from `start` to `start + width` inclusive, wrapping from the last key to the first.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Span {
    pub fact: FactId,
    pub start: Key,
    pub width: u32,
}

impl Span {
    #[inline]
    pub fn contains(self, key: Key) -> bool {
        key.0.wrapping_sub(self.start.0) <= self.width
    }
}

pub(super) type Spans = SmallVec<[Span; 1]>;

pub(super) struct Symbols {
    pub facts: IndexSet<Name, FxBuildHasher>,
    pub texts: IndexSet<Name, FxBuildHasher>,
}

impl Default for Symbols {
    fn default() -> Self {
        Self { facts: [CONCEPT.clone()].into_iter().collect(), texts: IndexSet::default() }
    }
}

struct SingleFact<'a>(Option<&'a Value>);

impl Facts for SingleFact<'_> {
    fn get(&self, _: &Name) -> Option<&Value> {
        self.0
    }
}

/// Whether a condition on one fact alone holds for this value.
pub(super) fn holds_for(condition: &Condition, value: Option<&Value>) -> bool {
    condition.holds(&SingleFact(value))
}

impl Symbols {
    pub fn add_fact(&mut self, fact: &Name) -> FactId {
        FactId(
            self.facts.get_index_of(fact).unwrap_or_else(|| self.facts.insert_full(fact.clone()).0)
                as u32,
        )
    }

    pub fn add_text(&mut self, text: &Name) -> Key {
        Key::of_text(self.texts.insert_full(text.clone()).0)
    }

    #[inline]
    pub fn key(&self, value: Option<&Value>) -> Key {
        match value {
            None => Key::MISSING,
            Some(&Value::Bool(flag)) => Key::of_whole(flag.into()),
            Some(&Value::Int(whole)) => Key::of_whole(whole),
            Some(&Value::Float(number)) => Key::of_float(number),
            Some(Value::Text(text)) => {
                self.texts.get_index_of(text).map_or(Key::UNKNOWN_TEXT, Key::of_text)
            }
        }
    }

    /// Returns the spans of keys that pass the condition, or `None` if keys are too coarse for it.
    /// The condition itself is run on one value from each stretch between its literals, so the
    /// spans cannot disagree with it.
    pub fn spans(&mut self, condition: &Condition, negated: bool) -> Option<Spans> {
        let is_computed = condition.facts().nth(1).is_some() || condition.sums().next().is_some();
        if is_computed || condition.literals().nth(MOST_LITERALS).is_some() {
            return None;
        }
        // NaN stands for an unknown text: it equals nothing and is in no range.
        let other = || Some(Value::Float(f64::NAN));
        let mut stretches: SmallVec<[(u32, Option<Value>); 8]> = SmallVec::new();
        for literal in condition.literals() {
            let (Key(key), after) = match literal {
                Value::Text(text) => (self.add_text(text), other()),
                number => {
                    let whole =
                        number.whole().filter(|it| it.unsigned_abs() <= LARGEST_WHOLE as u64)?;
                    (Key::of_whole(whole), Some(Value::Float(whole as f64 + 0.5)))
                }
            };
            stretches.insert(0, (key, Some(literal.clone())));
            stretches.push((key + 1, after));
        }
        stretches.extend([
            (0, None),
            (1, Some(Value::Int(i64::MIN))),
            (Key::UNKNOWN_TEXT.0, other()),
        ]);
        // A literal may start at the same key as the stretch after another. Literals were inserted
        // at the front, so the stable sort and the dedup keep the literal.
        stretches.sort_by_key(|&(start, _)| start);
        stretches.dedup_by_key(|&mut (start, _)| start);

        let passes = |(start, value): &(u32, Option<Value>)| {
            (*start, holds_for(condition, value.as_ref()) != negated)
        };
        let mut edges: SmallVec<[(u32, bool); 8]> = stretches.iter().map(passes).collect();
        edges.dedup_by_key(|&mut (_, passes)| passes);
        if edges.len() > 1 && edges.first()?.1 == edges.last()?.1 {
            edges.remove(0);
        }
        let fact = self.add_fact(&condition.fact);
        let stretches = edges.iter().zip(edges.iter().cycle().skip(1));
        let span = |(&(start, passes), &(end, _)): (&(u32, bool), &(u32, bool))| {
            passes.then_some(Span {
                fact,
                start: Key(start),
                width: end.wrapping_sub(start).wrapping_sub(1),
            })
        };
        Some(stretches.filter_map(span).collect())
    }
}
