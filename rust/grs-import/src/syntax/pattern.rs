//! The `match` column.

use grs_core::Value;
use grs_core::database::{Comparison, Condition, Operand, Pattern, Test};

use super::decimals::is_between_digits;
use super::words::{spaced_name, split_where, word};
use super::{Parser, full_width};
use crate::diagnostic::{Code, Fault, Shown};

/// The longer signs come first, so that `<=` is not read as `<`.
const SIGNS: [(&str, Comparison); 8] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::NotEqual),
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("=", Comparison::Equal),
    ("!", Comparison::NotEqual),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
];

pub(super) const SIGN_STARTS: [char; 4] = ['=', '!', '<', '>'];

impl Parser {
    pub fn pattern(&mut self, text: &str) -> Result<Pattern, Fault> {
        self.in_any_width(text, Self::sides)
    }

    /// Parses what a condition tests: a fact, or a sum. The result makes the condition.
    pub fn subject(
        &mut self,
        text: &str,
    ) -> Result<impl FnOnce(Pattern) -> Condition + use<>, Fault> {
        let subject = match self.computed(text).filter(|_| text.starts_with('{')) {
            Some(subject) => subject?,
            None => Operand::Fact(word(text)?),
        };
        Ok(|pattern| match subject {
            Operand::Sum(sum) => Condition::of_sum(sum, pattern),
            Operand::Fact(fact) => Condition::new(fact, pattern),
            Operand::Literal(value) => Condition::new(value.to_name(), pattern),
        })
    }

    fn sides(&mut self, text: &str) -> Result<Pattern, Fault> {
        // Most patterns have one side with one part, and a database has very many of them.
        let mut sides = Vec::with_capacity(1);
        for side in split_where(text, |_, character| character == '|') {
            let mut tests = Vec::with_capacity(1);
            for part in split_where(side, |at, it| it == ',' && !is_between_digits(side, at)) {
                tests.push(self.test(part.trim())?);
            }
            sides.push(tests);
        }
        Ok(Pattern { sides })
    }

    fn test(&mut self, text: &str) -> Result<Test, Fault> {
        let signed = SIGNS.iter().find_map(|&(sign, it)| Some((it, text.strip_prefix(sign)?)));
        let (comparison, rest) = signed.unwrap_or((Comparison::Equal, text));
        let rest = rest.trim_start();
        let is_range = !matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        if rest.starts_with(SIGN_STARTS) {
            let fault = Fault::new(Code::BadMatch, format!("{} has an unknown sign", Shown(text)));
            return Err(fault.help("the signs are `!=`, `<`, `<=`, `>` and `>=`"));
        }
        if let Some(operand) = self.computed(rest) {
            return Ok(Test::Compare(comparison, operand?));
        }
        let needs_number = || {
            let cause = format!("{} must compare with a number", Shown(text));
            let help = match rest.starts_with(full_width::is_digit) {
                true if !rest.contains(['*', '+', '/']) => {
                    "write the number alone, with no unit or `%`"
                }
                _ => {
                    "to compare with another fact, write `>$fact`, or a sum as in `>{= price * 2}`"
                }
            };
            Fault::new(Code::BadMatch, cause).help(help)
        };
        let is_missing = rest.eq_ignore_ascii_case("missing");
        if is_missing || rest.eq_ignore_ascii_case("exists") {
            let wants_missing = is_missing == (comparison == Comparison::Equal);
            let test = if wants_missing { Test::Missing } else { Test::Exists };
            return if is_range { Err(needs_number()) } else { Ok(test) };
        }
        let value = match is_range {
            true => self.try_number(rest)?.ok_or_else(needs_number)?,
            false => self.literal(rest, Code::BadMatch)?,
        };
        Ok(Test::Compare(comparison, Operand::Literal(value)))
    }

    /// Parses a rule's `who` and `concept`: a name, or several joined by `|`.
    pub fn one_of_names(&mut self, text: &str) -> Result<Pattern, Fault> {
        if text.contains([',', ';']) {
            let cause = format!("{} is not a name", Shown(text));
            return Err(
                Fault::new(Code::BadName, cause).help("join several with `|`, as in `Em|Bo`")
            );
        }
        let equals = |side: &str| {
            let value = Value::Text(spaced_name(side.trim())?);
            Ok(vec![Test::Compare(Comparison::Equal, Operand::Literal(value))])
        };
        Ok(Pattern { sides: text.split('|').map(equals).collect::<Result<_, Fault>>()? })
    }
}
