//! The `match` column: tests on one fact.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::Arc;

use crate::{Facts, Lack, Name, Sum, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// The fact that is tested, or else the text of the `sum`.
    pub fact: Name,
    /// The sum that is tested in place of a fact.
    pub sum: Option<Arc<Sum>>,
    pub pattern: Pattern,
}

/// A `match` cell such as `a,b|c`. It holds when every test of some side holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    pub sides: Vec<Vec<Test>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Missing,
    Exists,
    Compare(Comparison, Operand),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    Literal(Value),
    Fact(Name),
    Sum(Arc<Sum>),
}

impl Operand {
    pub fn fact(&self) -> Option<&Name> {
        match self {
            Self::Fact(name) => Some(name),
            Self::Literal(_) | Self::Sum(_) => None,
        }
    }

    pub fn sum(&self) -> Option<&Sum> {
        if let Self::Sum(sum) = self { Some(sum) } else { None }
    }

    /// Returns the facts that the operand's value comes from.
    pub fn facts(&self) -> impl Iterator<Item = &Name> {
        self.fact().into_iter().chain(self.sum().into_iter().flat_map(Sum::facts))
    }

    pub fn value<'a>(&'a self, facts: &'a impl Facts) -> Result<Cow<'a, Value>, Lack> {
        match self {
            Self::Literal(value) => Ok(Cow::Borrowed(value)),
            Self::Fact(fact) => {
                facts.get(fact).map(Cow::Borrowed).ok_or_else(|| Lack::Fact(fact.clone()))
            }
            Self::Sum(sum) => sum.value(facts).map(Cow::Owned),
        }
    }
}

impl Condition {
    pub fn new(fact: Name, pattern: Pattern) -> Self {
        Self { fact, sum: None, pattern }
    }

    pub fn of_sum(sum: Arc<Sum>, pattern: Pattern) -> Self {
        Self { fact: sum.written().clone(), sum: Some(sum), pattern }
    }

    pub fn holds(&self, facts: &impl Facts) -> bool {
        let value = self.tested(facts);
        let holds = |test: &Test| test.holds(value.as_deref(), facts);
        self.pattern.sides.iter().any(|side| side.iter().all(holds))
    }

    fn tested<'a>(&self, facts: &'a impl Facts) -> Option<Cow<'a, Value>> {
        match &self.sum {
            None => facts.get(&self.fact).map(Cow::Borrowed),
            Some(sum) => sum.value(facts).ok().map(Cow::Owned),
        }
    }

    /// Returns the tested fact, or those of the tested sum.
    pub fn facts_tested(&self) -> impl Iterator<Item = &Name> {
        let own = self.sum.is_none().then_some(&self.fact);
        own.into_iter().chain(self.sum.iter().flat_map(|sum| sum.facts()))
    }

    pub fn facts_compared(&self) -> impl Iterator<Item = &Name> {
        self.operands().flat_map(Operand::facts)
    }

    /// Returns the tested facts, and then the facts that they are compared with.
    pub fn facts(&self) -> impl Iterator<Item = &Name> {
        self.facts_tested().chain(self.facts_compared())
    }

    /// Returns the sums on both sides.
    pub fn sums(&self) -> impl Iterator<Item = &Sum> {
        self.sum.as_deref().into_iter().chain(self.operands().filter_map(Operand::sum))
    }

    /// Returns the values that the fact is compared with.
    pub fn literals(&self) -> impl Iterator<Item = &Value> {
        self.operands().filter_map(|operand| match operand {
            Operand::Literal(value) => Some(value),
            Operand::Fact(_) | Operand::Sum(_) => None,
        })
    }

    pub fn texts(&self) -> impl Iterator<Item = &Name> {
        self.literals().filter_map(|value| match value {
            Value::Text(text) => Some(text),
            _ => None,
        })
    }

    /// Whether the condition uses `<`, `<=`, `>` or `>=`, and compares with no text.
    pub(crate) fn is_range(&self) -> bool {
        self.pattern.sides.iter().flatten().any(Test::is_range) && self.texts().next().is_none()
    }

    /// Returns a fact that holds text, if only that text keeps one of the sides from holding.
    pub(crate) fn text_in_range<'a>(&'a self, facts: &impl Facts) -> Option<&'a Name> {
        let is_text = |fact: &&Name| matches!(facts.get(fact), Some(Value::Text(_)));
        let culprit = |test: &'a Test| match test {
            Test::Compare(_, operand) if test.is_range() => {
                self.facts_tested().chain(operand.facts()).find(is_text)
            }
            _ => None,
        };
        let value = self.tested(facts);
        self.pattern.sides.iter().filter(|_| self.is_range()).find_map(|side| {
            let failing = side.iter().filter(|test| !test.holds(value.as_deref(), facts));
            failing.map(culprit).collect::<Option<Vec<_>>>()?.pop()
        })
    }

    /// Returns the texts that the fact must be one of, or `None` if other values can pass too.
    pub(crate) fn required_texts(&self) -> Option<Vec<&Name>> {
        let sides = self.pattern.sides.iter();
        sides.map(|side| side.iter().find_map(Test::equal_text)).collect()
    }

    fn operands(&self) -> impl Iterator<Item = &Operand> {
        self.pattern.sides.iter().flatten().filter_map(|test| match test {
            Test::Compare(_, operand) => Some(operand),
            Test::Missing | Test::Exists => None,
        })
    }
}

impl Test {
    fn holds(&self, value: Option<&Value>, facts: &impl Facts) -> bool {
        let (comparison, other) = match self {
            Self::Missing => return value.is_none(),
            Self::Exists => return value.is_some(),
            Self::Compare(comparison, operand) => (comparison, operand.value(facts)),
        };
        let (Some(value), Ok(other)) = (value, other.as_deref()) else {
            return *comparison == Comparison::NotEqual;
        };
        match comparison {
            Comparison::Equal => value.matches(other),
            Comparison::NotEqual => !value.matches(other),
            Comparison::Less => value.compare(other).is_some_and(Ordering::is_lt),
            Comparison::AtMost => value.compare(other).is_some_and(Ordering::is_le),
            Comparison::Greater => value.compare(other).is_some_and(Ordering::is_gt),
            Comparison::AtLeast => value.compare(other).is_some_and(Ordering::is_ge),
        }
    }

    fn is_range(&self) -> bool {
        matches!(self, Self::Compare(it, _) if !matches!(it, Comparison::Equal | Comparison::NotEqual))
    }

    fn equal_text(&self) -> Option<&Name> {
        match self {
            Self::Compare(Comparison::Equal, Operand::Literal(Value::Text(text))) => Some(text),
            _ => None,
        }
    }
}
