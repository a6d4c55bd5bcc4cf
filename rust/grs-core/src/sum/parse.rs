//! Reads a sum, and writes it again in its usual form.

use std::iter::Peekable;
use std::ops::RangeInclusive;

use super::tokens::{self, Token};
use super::{Operation, Step, Sum};
use crate::database::Literal;
use crate::{Name, limits};

const FUNCTIONS: [(&str, Operation, RangeInclusive<usize>, &str); 7] = [
    ("min", Operation::Min, 2..=usize::MAX, "min(a, b)"),
    ("max", Operation::Max, 2..=usize::MAX, "max(a, b)"),
    ("clamp", Operation::Clamp, 3..=3, "clamp(a, least, most)"),
    ("abs", Operation::Abs, 1..=1, "abs(a)"),
    ("floor", Operation::Floor, 1..=1, "floor(a)"),
    ("ceil", Operation::Ceil, 1..=1, "ceil(a)"),
    ("round", Operation::Round, 1..=2, "round(a)"),
];

/// The signs between two values, from those that bind least.
const LEVELS: [&[(char, Operation)]; 2] = [
    &[('+', Operation::Add), ('-', Operation::Subtract)],
    &[('*', Operation::Multiply), ('/', Operation::Divide), ('%', Operation::Remainder)],
];

/// What is wrong with a sum. Each text can follow the sum in a sentence.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SumError {
    #[error("lacks a number or a fact {0}")]
    NoValue(String),
    #[error("lacks a sign before {0}")]
    NoSign(String),
    #[error("has a `(` that is not closed")]
    Unclosed,
    #[error("has a `)` that closes nothing")]
    Unopened,
    #[error("has a comma outside a function")]
    Comma,
    #[error("cannot hold `{0}`")]
    Foreign(char),
    #[error("uses a function that GRS does not have")]
    UnknownFunction { nearest: Option<&'static str> },
    #[error("does not have the form `{0}`")]
    Miscounted(&'static str),
    #[error("has brackets more than {} deep", limits::SUM_DEPTH)]
    TooDeep,
    #[error("is longer than {} characters", limits::SUM_LENGTH)]
    TooLong,
}

struct Reader<'a> {
    tokens: Peekable<std::vec::IntoIter<Token<'a>>>,
    steps: Vec<Step>,
    written: String,
}

impl Sum {
    /// Returns what follows the `=`, if the text between a pair of braces is meant as a sum.
    pub fn body_of(braced: &str) -> Option<&str> {
        braced.trim_start().strip_prefix(['=', '＝'])
    }

    /// Parses what stands between `{=` and `}`.
    pub fn parse(body: &str) -> Result<Self, SumError> {
        // Spaces do not count, so that the usual form of a sum is as long as the typed one.
        let is_too_long =
            |text: &str| text.chars().filter(|it| !it.is_whitespace()).count() > limits::SUM_LENGTH;
        if is_too_long(body) {
            return Err(SumError::TooLong);
        }
        let tokens = tokens::split(body)?.into_iter().peekable();
        let mut reader = Reader { tokens, steps: Vec::new(), written: String::new() };
        reader.terms(0, 0)?;
        match reader.tokens.next() {
            Some(token) => Err(out_of_place(&token)),
            None if is_too_long(&reader.written) => Err(SumError::TooLong),
            None => {
                let written = Name::new(&format!("{{= {}}}", reader.written));
                Ok(Self { written, steps: reader.steps })
            }
        }
    }
}

fn shown(token: &Token) -> String {
    match token {
        Token::Number(number) => format!("`{number}`"),
        Token::Name(name) => format!("`{}`", crate::layer::excerpt(name)),
        Token::Sign(sign) => format!("`{sign}`"),
    }
}

/// Returns the error for a token that follows a whole value.
fn out_of_place(token: &Token) -> SumError {
    match token {
        Token::Sign(')') => SumError::Unopened,
        Token::Sign(',') => SumError::Comma,
        other => SumError::NoSign(shown(other)),
    }
}

impl Reader<'_> {
    fn takes(&mut self, sign: char) -> bool {
        self.tokens.next_if_eq(&Token::Sign(sign)).is_some()
    }

    fn terms(&mut self, level: usize, depth: usize) -> Result<(), SumError> {
        let Some(signs) = LEVELS.get(level) else { return self.signed_value(depth) };
        self.terms(level + 1, depth)?;
        while let Some(&(sign, operation)) = signs.iter().find(|it| self.takes(it.0)) {
            self.written.extend([' ', sign, ' ']);
            self.terms(level + 1, depth)?;
            self.steps.push(Step::Apply(operation, 2));
        }
        Ok(())
    }

    fn signed_value(&mut self, depth: usize) -> Result<(), SumError> {
        let mut is_negative = false;
        while let Some(sign) = ['-', '+'].into_iter().find(|&it| self.takes(it)) {
            is_negative ^= sign == '-';
        }
        self.written.extend(is_negative.then_some('-'));
        self.value(depth)?;
        self.steps.extend(is_negative.then_some(Step::Apply(Operation::Negate, 1)));
        Ok(())
    }

    fn value(&mut self, depth: usize) -> Result<(), SumError> {
        match self.tokens.next() {
            Some(Token::Number(number)) => {
                self.written += &Literal(&number).to_string();
                self.steps.push(Step::Number(number));
            }
            Some(Token::Name(name)) if self.takes('(') => self.call(name, depth)?,
            Some(Token::Name(name)) => {
                self.written += name;
                self.steps.push(Step::Fact(Name::new(name)));
            }
            Some(Token::Sign('(')) if self.brackets(depth)? > 1 => return Err(SumError::Comma),
            Some(Token::Sign('(')) => {}
            Some(sign) => return Err(SumError::NoValue(format!("before {}", shown(&sign)))),
            None => return Err(SumError::NoValue("at its end".into())),
        }
        Ok(())
    }

    fn call(&mut self, name: &str, depth: usize) -> Result<(), SumError> {
        let unknown = || {
            let known = FUNCTIONS.map(|it| it.0);
            let longer = known.into_iter().find(|it| name.to_ascii_lowercase().starts_with(it));
            SumError::UnknownFunction { nearest: longer.or_else(|| crate::nearest(name, known)) }
        };
        let function = FUNCTIONS.into_iter().find(|it| it.0.eq_ignore_ascii_case(name));
        let (name, operation, counts, form) = function.ok_or_else(unknown)?;
        self.written += name;
        let count = self.brackets(depth)?;
        self.steps.push(Step::Apply(operation, count));
        counts.contains(&count).then_some(()).ok_or(SumError::Miscounted(form))
    }

    /// Reads on from an opening bracket, and returns how many values it holds.
    fn brackets(&mut self, depth: usize) -> Result<usize, SumError> {
        if depth == limits::SUM_DEPTH {
            return Err(SumError::TooDeep);
        }
        self.written.push('(');
        let mut count = 0;
        loop {
            self.terms(0, depth + 1)?;
            count += 1;
            match self.tokens.next().ok_or(SumError::Unclosed)? {
                Token::Sign(',') => self.written += ", ",
                Token::Sign(')') => break,
                other => return Err(out_of_place(&other)),
            }
        }
        self.written.push(')');
        Ok(count)
    }
}
