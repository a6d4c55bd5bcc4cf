//! Splits a sum into numbers, names and signs.

use unicode_normalization::UnicodeNormalization;

use super::SumError;
use crate::Value;
use crate::database::QUOTES;

/// These are part of no name.
const RESERVED: [char; 9] = ['|', '!', '=', '<', '>', ':', '{', '}', '^'];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(Value),
    Name(&'a str),
    /// One of `+-*/%(),`, whichever keyboard it was typed on.
    Sign(char),
}

fn sign(character: char) -> Option<char> {
    Some(match character {
        '+' | '＋' => '+',
        '-' | '－' | '−' | '–' => '-',
        '*' | '＊' | '×' => '*',
        '/' | '／' | '÷' => '/',
        '%' | '％' => '%',
        '(' | '（' => '(',
        ')' | '）' => ')',
        // Spreadsheets in much of Europe have `;` between a function's arguments.
        ',' | '，' | '、' | ';' | '；' => ',',
        _ => return None,
    })
}

fn number(word: &str) -> Option<Value> {
    let plain = String::from_iter(word.nfkc());
    plain.starts_with(|it: char| it.is_ascii_digit() || it == '.').then_some(())?;
    let fraction = || plain.parse().ok().filter(|it: &f64| it.is_finite()).map(Value::Float);
    let number = plain.parse().ok().map(Value::Int).or_else(fraction)?;
    Some(number.whole().map_or(number, Value::Int))
}

/// Returns the number or the name that the text starts with, and its length.
fn word(text: &str) -> Result<(Token<'_>, usize), SumError> {
    let end = |is_end: &dyn Fn(char) -> bool| {
        &text[..text.find(|it: char| it.is_whitespace() || is_end(it)).unwrap_or(text.len())]
    };
    let short = end(&|it| sign(it).is_some());
    if let Some(number) = number(short) {
        return Ok((Token::Number(number), short.len()));
    }
    // A name may hold a minus, but does not end in one.
    let word = end(&|it| it != '-' && sign(it).is_some()).trim_end_matches('-');
    let name = word.strip_prefix('$').unwrap_or(word);
    let is_foreign =
        |it: &char| RESERVED.contains(it) || QUOTES.contains(it) || it.is_control() || *it == '$';
    match name.chars().find(is_foreign) {
        Some(foreign) => Err(SumError::Foreign(foreign)),
        // Without its `$`, such a name would read as a number or a negative.
        None if name.len() < word.len() && !name.starts_with(char::is_alphabetic) => {
            Err(SumError::Foreign('$'))
        }
        None => Ok((Token::Name(name), word.len())),
    }
}

pub(super) fn split(text: &str) -> Result<Vec<Token<'_>>, SumError> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let (token, length) = match sign(first) {
            Some(sign) => (Token::Sign(sign), first.len_utf8()),
            None => word(rest)?,
        };
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}
