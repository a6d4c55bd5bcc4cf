//! Sums, wherever a cell may have one.

use std::sync::Arc;

use grs_core::database::Operand;
use grs_core::{Sum, SumError};

use super::decimals::is_between_digits;
use super::write::fact_taken;
use super::{Decimals, Parser};
use crate::diagnostic::{Code, Fault, Shown};

const FORM: &str = "a sum has numbers, facts, `+ - * / %` and brackets, as in `{= price * 2}`";

fn fault(written: &str, error: &SumError) -> Fault {
    let cause = error.to_string().replace(char::is_control, "\u{fffd}");
    let fault = Fault::new(Code::BadSum, format!("the sum {} {cause}", Shown(written)));
    match error {
        SumError::UnknownFunction { nearest } => fault
            .help("the functions are min, max, clamp, abs, floor, ceil and round")
            .did_you_mean(*nearest),
        SumError::Comma => {
            fault.help("in a sum, write a fraction as `1.5`, and a thousand as `1000`")
        }
        SumError::Foreign('{' | '}') => fault.help("in a sum, write a fact's name without braces"),
        SumError::Foreign('=' | '<' | '>' | '!') => {
            fault.help("a test stands outside the braces, as in `{= gold - price}>=0`")
        }
        SumError::TooDeep | SumError::TooLong => fault.help("keep a part of it in a fact"),
        _ => fault.help(FORM),
    }
}

/// Returns the length of the braces that the text starts with, or else of the whole text.
pub(crate) fn length_of_braces(text: &str) -> usize {
    let mut depth = 0_usize;
    let is_last = |&(_, byte): &(usize, u8)| {
        depth = (depth + usize::from(byte == b'{')).saturating_sub(usize::from(byte == b'}'));
        depth == 0
    };
    text.bytes().enumerate().find(is_last).map_or(text.len(), |(at, _)| at + 1)
}

impl Parser {
    /// Parses `{= price * 2}`, or returns `None` if the text is not meant as a sum.
    pub fn sum(&self, text: &str) -> Option<Result<Arc<Sum>, Fault>> {
        let inside = text.strip_prefix('{')?;
        let bad = |cause: &str| Fault::new(Code::BadSum, format!("{} {cause}", Shown(text)));
        let Some(body) = Sum::body_of(inside) else {
            let body = inside.strip_suffix('}').filter(|it| it.contains(['*', ' ']))?;
            let meant =
                Sum::parse(body).ok().filter(|_| !matches!(fact_taken(text), Some(Ok(_))))?;
            return Some(Err(
                bad("lacks the `=` of a sum").did_you_mean(Some(meant.written().as_str()))
            ));
        };
        Some(match body.strip_suffix('}').filter(|_| length_of_braces(text) == text.len()) {
            Some(body) => self.sum_body(text, body).map(Arc::new),
            None if body.contains('}') => {
                Err(bad("goes on after its sum").help("put all of the sum between `{=` and `}`"))
            }
            None => Err(bad("has no `}` to close its sum").help(FORM)),
        })
    }

    /// Parses what stands between `{=` and `}`. Messages quote `written`.
    pub fn sum_body(&self, written: &str, body: &str) -> Result<Sum, Fault> {
        let sum = Sum::parse(body).map_err(|error| fault(written, &error))?;
        match self.decimals {
            Decimals::Commas | Decimals::Unsettled if has_two_readings(body, self.decimals) => {
                let cause = format!("the numbers in {} can be read in two ways", Shown(written));
                let help = "in a sum, write a fraction as `1.5` and a thousand as `1000`, and put a \
                            space after a comma between values";
                Err(Fault::new(Code::AmbiguousNumber, cause).help(help))
            }
            _ => Ok(sum),
        }
    }

    /// Parses a sum, `{fact}` or `$fact`, or returns `None` if the text has none of those forms.
    pub(super) fn computed(&self, text: &str) -> Option<Result<Operand, Fault>> {
        let sum = self.sum(text).map(|sum| sum.map(Operand::Sum));
        sum.or_else(|| Some(fact_taken(text)?.map(Operand::Fact)))
    }
}

/// Whether a writer who is used to decimal commas may have meant something else by a sound sum.
fn has_two_readings(body: &str, decimals: Decimals) -> bool {
    let mut commas = body.match_indices(',').filter(|it| is_between_digits(body, it.0));
    let mut words = body.split(|it: char| !it.is_alphanumeric() && it != '.' && it != '_');
    commas.any(|(at, _)| Sum::parse(&[&body[..at], ".", &body[at + 1..]].concat()).is_ok())
        || words.any(|word| decimals.plain(word).ok().as_deref() != Some(word))
}
