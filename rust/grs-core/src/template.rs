//! `{fact}` placeholders in a response's text.

use crate::{Name, Value};

pub enum Piece<'a> {
    Literal(&'a str),
    /// A single brace that is part of no placeholder. It stays as it is.
    Stray(&'a str),
    /// What stands between the braces.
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

pub fn facts_in(template: &str) -> impl Iterator<Item = Name> {
    pieces(template).filter_map(|piece| match piece {
        Piece::Fact(fact) => Some(Name::new(fact.trim())),
        Piece::Literal(_) | Piece::Stray(_) => None,
    })
}

#[derive(Default)]
pub struct Filled {
    pub text: String,
    /// The same with the inserted values escaped, so that only the writer's tags act as tags.
    pub bbcode: String,
    pub missing: Vec<Name>,
}

pub fn fill<'v>(template: &str, value_of: impl Fn(&Name) -> Option<&'v Value>) -> Filled {
    if !template.bytes().any(|byte| byte == b'{' || byte == b'}') {
        return Filled {
            text: template.to_owned(),
            bbcode: template.to_owned(),
            missing: Vec::new(),
        };
    }
    let mut filled = Filled::default();
    for piece in pieces(template) {
        match piece {
            Piece::Literal(text) | Piece::Stray(text) => filled.push_written(text),
            Piece::Fact(written) => {
                let fact = Name::new(written.trim());
                match value_of(&fact) {
                    Some(value) => filled.push_inserted(&value.to_string()),
                    None => {
                        filled.push_written(&format!("{{{written}}}"));
                        filled.missing.push(fact);
                    }
                }
            }
        }
    }
    filled
}

impl Filled {
    fn push_written(&mut self, text: &str) {
        self.text.push_str(text);
        self.bbcode.push_str(text);
    }

    fn push_inserted(&mut self, text: &str) {
        self.text.push_str(text);
        for character in text.chars() {
            match character {
                '[' => self.bbcode.push_str("[lb]"),
                ']' => self.bbcode.push_str("[rb]"),
                other => self.bbcode.push(other),
            }
        }
    }
}
