//! Sums such as `{= price * count}`, over numbers and facts.

mod parse;
mod tokens;

use std::fmt;

use smallvec::SmallVec;

pub use parse::SumError;

use crate::{Facts, Name, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Sum {
    /// The sum with its braces, spaced in one way however it was typed.
    written: Name,
    /// The steps are in postfix order, so that no length of sum can overflow the stack.
    steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
enum Step {
    Number(Value),
    Fact(Name),
    /// The operation takes this many of the latest results.
    Apply(Operation, usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Negate,
    Min,
    Max,
    Clamp,
    Abs,
    Floor,
    Ceil,
    Round,
}

/// Why a sum, or a fact that stands in place of one, has no value.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Lack {
    #[error("the query has no fact `{0}`")]
    Fact(Name),
    #[error("the fact `{0}` holds text")]
    Text(Name),
    #[error("it divides by zero")]
    ByZero,
    #[error("its result is too large")]
    TooLarge,
}

impl Sum {
    /// Returns the sum as a cell has it, with its braces.
    pub fn written(&self) -> &Name {
        &self.written
    }

    /// Returns the facts in the order that they are written, with repeats.
    pub fn facts(&self) -> impl Iterator<Item = &Name> {
        self.steps.iter().filter_map(|it| if let Step::Fact(fact) = it { Some(fact) } else { None })
    }

    pub fn value(&self, facts: &impl Facts) -> Result<Value, Lack> {
        self.value_with(|fact| facts.get(fact))
    }

    pub fn value_with<'v>(
        &self,
        value_of: impl Fn(&Name) -> Option<&'v Value>,
    ) -> Result<Value, Lack> {
        let mut results = SmallVec::<[Value; 8]>::new();
        for step in &self.steps {
            let result = match step {
                Step::Number(number) => number.clone(),
                Step::Fact(fact) => match value_of(fact) {
                    None => return Err(Lack::Fact(fact.clone())),
                    Some(Value::Text(_)) => return Err(Lack::Text(fact.clone())),
                    Some(number) => number.whole().map_or(number.clone(), Value::Int),
                },
                &Step::Apply(operation, count) => {
                    let first = results.len().saturating_sub(count);
                    let result = operation.apply(&results[first..])?;
                    results.truncate(first);
                    result
                }
            };
            results.push(result);
        }
        results.pop().filter(|it| it.number().is_some_and(f64::is_finite)).ok_or(Lack::TooLarge)
    }
}

impl fmt::Display for Sum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.written.fmt(f)
    }
}

impl Operation {
    fn apply(self, operands: &[Value]) -> Result<Value, Lack> {
        let numbers = SmallVec::<[f64; 3]>::from_iter(operands.iter().filter_map(Value::number));
        if matches!((self, &numbers[..]), (Self::Divide | Self::Remainder, [_, 0.0])) {
            return Err(Lack::ByZero);
        }
        let wholes = operands.iter().map(Value::whole).collect::<Option<SmallVec<[i64; 3]>>>();
        if let Some(exact) = wholes.and_then(|wholes| self.of_wholes(&wholes)) {
            return Ok(Value::Int(exact));
        }
        // An infinite fact, such as `seconds_silent`, is of use inside `min` or `clamp`.
        let result = Value::Float(without_noise(self.of_fractions(&numbers)));
        match result.whole() {
            Some(whole) => Ok(Value::Int(whole)),
            None if result.number().is_some_and(f64::is_nan) => Err(Lack::TooLarge),
            None => Ok(result),
        }
    }

    /// Returns `None` if the result is no whole number, or does not fit one.
    fn of_wholes(self, operands: &[i64]) -> Option<i64> {
        match (self, operands) {
            (Self::Add, &[a, b]) => a.checked_add(b),
            (Self::Subtract, &[a, b]) => a.checked_sub(b),
            (Self::Multiply, &[a, b]) => a.checked_mul(b),
            (Self::Divide, &[a, b]) => (a.checked_rem(b)? == 0).then(|| a / b),
            (Self::Remainder, &[a, b]) => {
                let rest = a.checked_rem(b)?;
                Some(if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest })
            }
            (Self::Negate, &[a]) => a.checked_neg(),
            (Self::Abs, &[a]) => a.checked_abs(),
            (Self::Min, _) => operands.iter().copied().min(),
            (Self::Max, _) => operands.iter().copied().max(),
            (Self::Clamp, &[a, least, most]) => Some(a.max(least).min(most)),
            (Self::Floor | Self::Ceil | Self::Round, &[a]) => Some(a),
            _ => None,
        }
    }

    fn of_fractions(self, operands: &[f64]) -> f64 {
        // Halves round away from zero, also where binary noise has left one just short.
        let round = |number: f64| (without_noise(number * 2.0) / 2.0).round();
        match (self, operands) {
            (Self::Add, &[a, b]) => a + b,
            (Self::Subtract, &[a, b]) => a - b,
            (Self::Multiply, &[a, b]) => a * b,
            (Self::Divide, &[a, b]) => a / b,
            (Self::Remainder, &[a, b]) => a - b * without_noise(a / b).floor(),
            (Self::Negate, &[a]) => -a,
            (Self::Abs, &[a]) => a.abs(),
            (Self::Min, _) => operands.iter().copied().fold(f64::INFINITY, f64::min),
            (Self::Max, _) => operands.iter().copied().fold(f64::NEG_INFINITY, f64::max),
            (Self::Clamp, &[a, least, most]) => a.max(least).min(most),
            (Self::Floor, &[a]) => without_noise(a).floor(),
            (Self::Ceil, &[a]) => without_noise(a).ceil(),
            (Self::Round, &[a]) => round(a),
            (Self::Round, &[a, decimals]) => {
                let scale = libm::pow(10.0, decimals.trunc().clamp(-15.0, 15.0));
                round(a * scale) / scale
            }
            _ => f64::NAN,
        }
    }
}

/// Makes a number whole if a test would take it for whole, so that `10 * 1.1` coins can be paid.
fn without_noise(number: f64) -> f64 {
    let whole = number.round();
    if Value::Float(number).matches(&Value::Float(whole)) { whole } else { number }
}
