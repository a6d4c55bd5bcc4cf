//! `{fact}` placeholders and `{= sums}` in a response's text.

use crate::{Lack, Name, Sum, Value, bbcode};

const MOST_DECIMALS: usize = 6;

pub enum Piece<'a> {
    Literal(&'a str),
    /// A single brace that is part of no placeholder. It stays as it is.
    Stray(&'a str),
    /// A placeholder, as the text between its braces.
    Fact(&'a str),
}

pub fn pieces(mut rest: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let (piece, length) = match rest.find(['{', '}']) {
            None if rest.is_empty() => return None,
            None => (Piece::Literal(rest), rest.len()),
            Some(0) if rest.starts_with("{{") || rest.starts_with("}}") => {
                (Piece::Literal(&rest[..1]), 2)
            }
            Some(0) => match placeholder(rest) {
                Some(fact) => (Piece::Fact(fact), fact.len() + 2),
                None => (Piece::Stray(&rest[..1]), 1),
            },
            Some(brace) => (Piece::Literal(&rest[..brace]), brace),
        };
        rest = &rest[length..];
        Some(piece)
    })
}

fn placeholder(text: &str) -> Option<&str> {
    let inner = text.strip_prefix('{')?;
    let (fact, after) = inner.split_at(inner.find(['{', '}'])?);
    (after.starts_with('}') && !fact.trim().is_empty()).then_some(fact)
}

/// Splits `gap:0.0` into the fact and its number of decimals. Spreadsheets write formats this way.
pub fn fact_and_decimals(written: &str) -> (&str, Option<usize>) {
    let formatted = written.split_once(':').and_then(|(fact, format)| {
        let zeros = match format.trim().strip_prefix('0')? {
            "" => "",
            rest => rest.strip_prefix('.').filter(|it| (1..=MOST_DECIMALS).contains(&it.len()))?,
        };
        zeros.bytes().all(|it| it == b'0').then_some((fact.trim(), Some(zeros.len())))
    });
    formatted.unwrap_or((written.trim(), None))
}

/// Formats a value with a number of decimals. Halves round away from zero, as in a spreadsheet, and
/// text stays as it is.
fn shown(value: &Value, decimals: Option<usize>) -> String {
    let (Some(decimals), Some(number)) = (decimals, value.number().filter(|it| it.is_finite()))
    else {
        return value.to_string();
    };
    if let Some(whole) = value.whole() {
        return format!("{whole}{}{}", if decimals > 0 { "." } else { "" }, "0".repeat(decimals));
    }
    let scale = libm::pow(10.0, decimals as f64);
    // Adding zero takes the sign off a negative zero.
    let rounded = Some((number * scale).round() / scale + 0.0).filter(|it| it.is_finite());
    format!("{:.decimals$}", rounded.unwrap_or(number))
}

/// Returns the sum that a placeholder holds. One that is unsound counts as a fact's name.
fn sum_in(placeholder: &str) -> Option<Sum> {
    Sum::parse(Sum::body_of(placeholder)?).ok()
}

/// Returns the facts that the placeholders and the sums use.
pub fn facts_in(template: &str) -> impl Iterator<Item = Name> {
    let placeholders = pieces(template).filter_map(|piece| match piece {
        Piece::Fact(written) => Some(fact_and_decimals(written).0),
        Piece::Literal(_) | Piece::Stray(_) => None,
    });
    placeholders.flat_map(|written| match sum_in(written) {
        Some(sum) => sum.facts().cloned().collect(),
        None => smallvec::SmallVec::from([Name::new(written)]),
    })
}

pub struct Filled {
    pub text: String,
    /// The text with the inserted values escaped, so that only the writer's tags act as tags.
    pub bbcode: String,
    pub missing: Vec<Name>,
    pub missing_sums: Vec<(Name, Lack)>,
}

pub fn fill<'v>(template: &str, value_of: impl Fn(&Name) -> Option<&'v Value>) -> Filled {
    if !template.bytes().any(|byte| byte == b'{' || byte == b'}') {
        return Filled {
            text: template.to_owned(),
            bbcode: template.to_owned(),
            missing: Vec::new(),
            missing_sums: Vec::new(),
        };
    }
    // `written` is the writer's own text, with one byte in the place of each value.
    let (mut written, mut slots) = (String::with_capacity(template.len()), Vec::new());
    let (mut text, mut missing) = (String::with_capacity(template.len()), Vec::new());
    let mut missing_sums = Vec::new();
    for piece in pieces(template) {
        let own: &[&str] = match piece {
            Piece::Literal(own) | Piece::Stray(own) => &[own],
            Piece::Fact(placeholder) => {
                let (fact, decimals) = fact_and_decimals(placeholder);
                let value = if let Some(sum) = sum_in(fact) {
                    let value = sum.value_with(&value_of).map(|value| shown(&value, decimals));
                    value.map_err(|lack| missing_sums.push((sum.written().clone(), lack))).ok()
                } else {
                    let fact = Name::new(fact);
                    let value = value_of(&fact).map(|value| shown(value, decimals));
                    missing.extend(value.is_none().then_some(fact));
                    value
                };
                if let Some(value) = value {
                    text.push_str(&value);
                    slots.push((written.len(), value));
                    written.push('\0');
                    continue;
                }
                &["{", placeholder, "}"]
            }
        };
        text.extend(own.iter().copied());
        written.extend(own.iter().copied());
    }
    Filled { text, bbcode: bbcode::insert(&written, &slots), missing, missing_sums }
}
