//! Names, quoted text, and lists separated by spaces.

use grs_core::database::QUOTES;
use grs_core::{Name, Value};

use super::translated_bool::translated_bool;
use super::{Parser, full_width};
use crate::diagnostic::{Code, Fault, Shown};

const RESERVED: [char; 12] = ['|', '!', '=', '<', '>', '"', ':', ',', ';', '$', '{', '}'];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spaces {
    Allowed,
    Refused,
}

fn is_reserved(character: char) -> bool {
    RESERVED.contains(&character) || QUOTES.contains(&character)
}

pub(crate) fn name(text: &str, spaces: Spaces) -> Result<Name, Fault> {
    let text = text.trim();
    if !text.is_empty() && text.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_') {
        return Ok(Name::new(text));
    }
    let fault = |cause: String| Fault::new(Code::BadName, cause);
    if text.is_empty() {
        return Err(fault("a name is missing here".into()));
    }
    if let Some(reserved) = text.chars().find(|&character| is_reserved(character)) {
        let fault = fault(format!("{} cannot be a name, since it holds `{reserved}`", Shown(text)));
        return Err(match reserved {
            ',' | ';' => fault.help("separate the items of a list with spaces"),
            _ => fault,
        });
    }
    if text.contains(char::is_control) {
        return Err(fault(format!(
            "the name {} holds a line break or a hidden character",
            Shown(text)
        )));
    }
    if spaces == Spaces::Refused && text.contains(char::is_whitespace) {
        let joined: String = text.split_whitespace().collect();
        let cause =
            format!("{} has a space, as only concepts, actors and factions may", Shown(text));
        return Err(fault(cause).help(format!("write {}", Shown(&joined))));
    }
    Ok(Name::new(text))
}

/// Parses a name that may have no spaces.
pub(crate) fn word(text: &str) -> Result<Name, Fault> {
    name(text, Spaces::Refused)
}

/// Parses the name of a concept or an actor, which may have spaces and be in quotes.
pub(crate) fn spaced_name(text: &str) -> Result<Name, Fault> {
    name(unquoted(text).as_deref().unwrap_or(text), Spaces::Allowed)
}

pub(crate) fn names(parser: &mut Parser, text: &str) -> Result<Vec<Name>, Fault> {
    Ok(parser.each(split_list(text), |_, item| name(item, Spaces::Refused)))
}

/// Writes a name as a list has it: in quotes if it has a space.
pub(crate) fn in_list(name: &Name) -> String {
    if name.as_str().contains(char::is_whitespace) {
        format!("\"{name}\"")
    } else {
        name.to_string()
    }
}

/// Splits at separators that stand outside quotes and braces. `is_separator` is given a byte offset too.
pub(super) fn split_where(
    text: &str,
    is_separator: impl Fn(usize, char) -> bool,
) -> impl Iterator<Item = &str> {
    let (mut quoted, mut offset, mut braces_end) = (false, 0, 0);
    text.split(move |character: char| {
        if character == '{' && !quoted && offset >= braces_end {
            braces_end = offset + super::length_of_braces(&text[offset..]);
        }
        offset += character.len_utf8();
        quoted ^= offset > braces_end && QUOTES.contains(&character);
        !quoted && offset > braces_end && is_separator(offset - character.len_utf8(), character)
    })
}

/// Splits a list that has `;` or line breaks between its items.
pub(crate) fn split_items(text: &str) -> impl Iterator<Item = &str> {
    let items = split_where(text, |_, character| matches!(character, ';' | '；' | '\n'));
    items.map(str::trim).filter(|item| !item.is_empty())
}

pub(crate) fn split_list(text: &str) -> impl Iterator<Item = &str> {
    // Most lists have no quotes or braces, and those can be split many times as fast.
    let is_plain = text.bytes().fold(true, |is_plain, it| {
        is_plain & (b' '..0x7f).contains(&it) & (it != b'"') & (it != b'{')
    });
    let (plain, other) = if is_plain { (text, "") } else { ("", text) };
    let others = split_where(other, |_, character| character.is_whitespace());
    plain.split(' ').chain(others).filter(|item| !item.is_empty())
}

/// Returns what stands inside the quotes, if the whole text is one quotation.
pub(crate) fn unquoted(text: &str) -> Option<String> {
    let mut inside = text.strip_prefix(QUOTES)?.strip_suffix(QUOTES)?.chars();
    let mut unquoted = String::with_capacity(text.len());
    while let Some(character) = inside.next() {
        if QUOTES.contains(&character) && inside.next() != Some(character) {
            return None;
        }
        unquoted.push(character);
    }
    Some(unquoted)
}

impl Parser {
    /// Parses a cell that holds one name with no spaces.
    pub fn word(&mut self, text: &str) -> Result<Name, Fault> {
        word(text)
    }

    /// Parses a number, `true`, `false` or a text. Errors take the code given.
    pub(super) fn literal(&mut self, text: &str, code: Code) -> Result<Value, Fault> {
        if let Some(inside) = unquoted(text) {
            return Ok(Value::text(&inside));
        }
        if let Ok(flag) = text.to_ascii_lowercase().parse() {
            return Ok(Value::Bool(flag));
        }
        if let Some((flag, warning)) = translated_bool(text) {
            self.note(warning);
            return Ok(Value::Bool(flag));
        }
        if full_width::signs(text).starts_with(char::is_alphabetic) && !text.contains(is_reserved) {
            let cause = format!("{} has no quotes, and is read as text", Shown(text));
            let help =
                format!("write {}, or `$` before a fact's name", Shown(&format!("\"{text}\"")));
            let keyword = match text.to_ascii_lowercase().as_str() {
                "yes" => Some("true"),
                "no" => Some("false"),
                _ => grs_core::nearest(text, ["missing", "exists", "true", "false"]),
            };
            self.note(Fault::new(Code::UnquotedText, cause).help(help).did_you_mean(keyword));
            return Ok(Value::text(text));
        }
        self.try_number(text)?.ok_or_else(|| match text.matches(QUOTES).count() % 2 {
            _ if text.is_empty() => Fault::new(code, "a value is missing here"),
            1 => Fault::new(code, format!("a quote in {} is not closed", Shown(text))),
            _ => Fault::new(code, format!("{} is neither a number nor a text", Shown(text)))
                .help("put text in \"quotes\""),
        })
    }
}
