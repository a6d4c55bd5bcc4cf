//! Sets of the values that a fact can have, "missing" among them.

use crate::database::{Comparison, Operand, Pattern, Test};
use crate::{Name, Value};

/// Above this, a float no longer tells whole numbers apart.
const EXACT_WHOLES: u64 = 1 << 53;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ValueSet {
    missing: bool,
    /// Whether the set holds the texts that are not among the exceptions.
    other_texts: bool,
    /// The texts for which `other_texts` is reversed, sorted.
    exceptions: Vec<Name>,
    /// Whether the set holds the numbers below the first cut.
    lowest_numbers: bool,
    /// The points at which the numbers go from inside the set to outside it or back, sorted.
    cuts: Vec<Cut>,
}

/// A place on the number line, just before a number or just after it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct Cut {
    at: f64,
    after: bool,
}

type Operator = fn(bool, bool) -> bool;

impl ValueSet {
    pub fn anything() -> Self {
        Self::default().complement()
    }

    pub fn missing() -> Self {
        Self { missing: true, ..Self::default() }
    }

    pub fn texts() -> Self {
        Self { other_texts: true, ..Self::default() }
    }

    pub fn numbers() -> Self {
        Self { lowest_numbers: true, ..Self::default() }
    }

    pub fn only(value: &Value) -> Self {
        match value {
            Value::Text(text) => Self { exceptions: vec![text.clone()], ..Self::default() },
            _ => {
                let at = value.number().unwrap_or_default();
                Self {
                    cuts: [false, true].map(|after| Cut { at, after }).into(),
                    ..Self::default()
                }
            }
        }
    }

    pub(super) fn below(at: f64) -> Self {
        Self { cuts: vec![Cut { at, after: false }], ..Self::numbers() }
    }

    fn above(at: f64) -> Self {
        Self { cuts: vec![Cut { at, after: true }], ..Self::default() }
    }

    /// Returns the values that pass the pattern, or `None` if that depends on another fact or
    /// cannot be told exactly.
    pub fn passing(pattern: &Pattern) -> Option<Self> {
        let side = |tests: &Vec<Test>| {
            let sets = tests.iter().map(Self::passing_test).collect::<Option<Vec<_>>>()?;
            Some(Self::reduce(&sets, |a, b| a && b))
        };
        Some(Self::union_of(&pattern.sides.iter().map(side).collect::<Option<Vec<_>>>()?))
    }

    fn passing_test(test: &Test) -> Option<Self> {
        let (comparison, value) = match test {
            Test::Missing => return Some(Self::missing()),
            Test::Exists => return Some(Self::missing().complement()),
            Test::Compare(_, Operand::Fact(_) | Operand::Sum(_)) => return None,
            Test::Compare(comparison, Operand::Literal(value)) => (comparison, value),
        };
        if value.whole().is_some_and(|whole| whole.unsigned_abs() >= EXACT_WHOLES) {
            return None;
        }
        Some(match comparison {
            Comparison::Equal => Self::only(value),
            Comparison::NotEqual => Self::only(value).complement(),
            Comparison::Less => Self::below(value.number()?),
            Comparison::Greater => Self::above(value.number()?),
            Comparison::AtMost => Self::numbers().without(&Self::above(value.number()?)),
            Comparison::AtLeast => Self::numbers().without(&Self::below(value.number()?)),
        })
    }

    pub fn union_of(sets: &[Self]) -> Self {
        Self::reduce(sets, |a, b| a || b)
    }

    /// Combines the sets by halves, so that a cell with thousands of tests does not take quadratic
    /// time.
    fn reduce(sets: &[Self], operator: Operator) -> Self {
        match sets {
            [] => Self::default(),
            [only] => only.clone(),
            _ => {
                let (left, right) = sets.split_at(sets.len() / 2);
                Self::reduce(left, operator).combine(&Self::reduce(right, operator), operator)
            }
        }
    }

    pub fn complement(self) -> Self {
        let (missing, other_texts) = (!self.missing, !self.other_texts);
        Self { missing, other_texts, lowest_numbers: !self.lowest_numbers, ..self }
    }

    pub fn and(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a && b)
    }

    pub fn or(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a || b)
    }

    pub fn without(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a && !b)
    }

    fn combine(&self, other: &Self, operator: Operator) -> Self {
        let other_texts = operator(self.other_texts, other.other_texts);
        let is_exception =
            |text: &&Name| operator(self.has_text(text), other.has_text(text)) != other_texts;
        let named = self.exceptions.iter().chain(&other.exceptions);
        let mut exceptions: Vec<Name> = named.filter(is_exception).cloned().collect();
        exceptions.sort();
        exceptions.dedup();

        let lowest_numbers = operator(self.lowest_numbers, other.lowest_numbers);
        let mut cuts = [&self.cuts[..], &other.cuts].concat();
        cuts.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        let mut inside = lowest_numbers;
        cuts.retain(|&cut| {
            let beyond = operator(self.has_beyond(cut), other.has_beyond(cut));
            std::mem::replace(&mut inside, beyond) != beyond
        });
        let missing = operator(self.missing, other.missing);
        Self { missing, other_texts, exceptions, lowest_numbers, cuts }
    }

    /// Whether [`Self::combine`] would give any value. The lints ask this far too often to build
    /// each set.
    fn has_any_with(&self, other: &Self, operator: impl Fn(bool, bool) -> bool) -> bool {
        let has_text = |text| operator(self.has_text(text), other.has_text(text));
        let has_beyond = |&cut: &Cut| operator(self.has_beyond(cut), other.has_beyond(cut));
        operator(self.missing, other.missing)
            || operator(self.other_texts, other.other_texts)
            || operator(self.lowest_numbers, other.lowest_numbers)
            || self.exceptions.iter().chain(&other.exceptions).any(has_text)
            || self.cuts.iter().chain(&other.cuts).any(has_beyond)
    }

    fn has_text(&self, text: &Name) -> bool {
        let is_exception = match &self.exceptions[..] {
            // Equality goes by hashes, while order has to read both texts.
            [only] => only == text,
            several => several.binary_search(text).is_ok(),
        };
        self.other_texts != is_exception
    }

    fn has_beyond(&self, cut: Cut) -> bool {
        self.lowest_numbers != (self.cuts.partition_point(|own| *own <= cut) % 2 == 1)
    }

    pub fn contains(&self, value: Option<&Value>) -> bool {
        match value {
            None => self.missing,
            Some(Value::Text(text)) => self.has_text(text),
            Some(value) => {
                value.number().is_some_and(|at| self.has_beyond(Cut { at, after: false }))
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn is_within(&self, other: &Self) -> bool {
        !self.has_any_with(other, |a, b| a && !b)
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.has_any_with(other, |a, b| a && b)
    }

    /// Lists the set's members. Returns `None` if the set holds "missing", or endlessly many
    /// values.
    pub fn members(&self) -> Option<Vec<Value>> {
        if self.missing || self.other_texts || self.lowest_numbers {
            return None;
        }
        let numbers = self.cuts.chunks(2).map(|stretch| match stretch {
            [start, end] if start.at == end.at => Some(number(start.at)),
            _ => None,
        });
        self.exceptions.iter().map(|text| Some(Value::Text(text.clone()))).chain(numbers).collect()
    }

    /// Returns each text that the set names, and a number from each of its ranges that has a bound.
    pub fn samples(&self) -> Vec<Value> {
        let texts = self.exceptions.iter().filter(|_| !self.other_texts);
        let mut samples: Vec<Value> = texts.cloned().map(Value::Text).collect();
        let ends = self.cuts.iter().copied().map(Some);
        let ends: Vec<_> = self.lowest_numbers.then_some(None).into_iter().chain(ends).collect();
        let stretches = ends.chunks(2).map(|it| (it[0], it.get(1).copied().flatten()));
        samples.extend(stretches.filter_map(|(start, end)| between(start, end)).map(number));
        samples
    }
}

fn number(number: f64) -> Value {
    let value = Value::Float(number);
    value.whole().map_or(value, Value::Int)
}

/// Picks a number between two cuts. It prefers a whole number close to one end, since most facts
/// count something.
fn between(start: Option<Cut>, end: Option<Cut>) -> Option<f64> {
    let first = |start: Cut| if start.after { start.at.floor() + 1.0 } else { start.at };
    let last = |end: Cut| if end.after { end.at } else { end.at.ceil() - 1.0 };
    match (start, end) {
        (None, None) => None,
        (Some(start), None) => Some(first(start)),
        (None, Some(end)) => Some(last(end)),
        (Some(start), Some(end)) if first(start) < end.at => Some(first(start)),
        (Some(start), Some(end)) => Some(start.at.midpoint(end.at)),
    }
}
