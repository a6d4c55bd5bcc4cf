//! The `match` column: tests on one fact.

use std::cmp::Ordering;

use crate::{Facts, Name, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub fact: Name,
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
}

impl Operand {
    pub fn fact(&self) -> Option<&Name> {
        match self {
            Self::Fact(name) => Some(name),
            Self::Literal(_) => None,
        }
    }
}

impl Condition {
    pub fn holds(&self, facts: &impl Facts) -> bool {
        let value = facts.get(&self.fact);
        self.pattern.sides.iter().any(|side| side.iter().all(|test| test.holds(value, facts)))
    }

    /// Returns the tested fact, and then the facts that it is compared with.
    pub fn facts(&self) -> impl Iterator<Item = &Name> {
        std::iter::once(&self.fact).chain(self.operands().filter_map(Operand::fact))
    }

    /// Returns the values that the fact is compared with.
    pub fn literals(&self) -> impl Iterator<Item = &Value> {
        self.operands().filter_map(|operand| match operand {
            Operand::Literal(value) => Some(value),
            Operand::Fact(_) => None,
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
                std::iter::once(&self.fact).chain(operand.fact()).find(is_text)
            }
            _ => None,
        };
        self.pattern.sides.iter().filter(|_| self.is_range()).find_map(|side| {
            let failing = side.iter().filter(|test| !test.holds(facts.get(&self.fact), facts));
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
            Self::Compare(comparison, Operand::Literal(literal)) => (comparison, Some(literal)),
            Self::Compare(comparison, Operand::Fact(name)) => (comparison, facts.get(name)),
        };
        let (Some(value), Some(other)) = (value, other) else {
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
