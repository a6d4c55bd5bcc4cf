//! Parses ICU MessageFormat's three choices. Unlike in ICU, an apostrophe is plain text.

use super::{Category, Piece, placeholder};
use crate::nearest;

const MOST_DEPTH: usize = 8;
const MOST_BRANCHES: usize = 256;
const KINDS: [(&str, ChoiceKind); 3] = [
    ("plural", ChoiceKind::Plural),
    ("selectordinal", ChoiceKind::Ordinal),
    ("select", ChoiceKind::Select),
];

pub struct Choice<'a> {
    /// The fact or the sum that decides, as it would stand in a placeholder.
    pub argument: &'a str,
    pub kind: ChoiceKind,
    /// This is taken off the number before its category is found and `#` shows it.
    pub offset: i64,
    pub branches: Vec<Branch<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChoiceKind {
    Plural,
    Ordinal,
    Select,
}

pub struct Branch<'a> {
    pub selector: Selector<'a>,
    pub pieces: Vec<Piece<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selector<'a> {
    Exactly(f64),
    Category(Category),
    Word(&'a str),
}

const OTHER: Selector = Selector::Category(Category::Other);

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ChoiceError {
    #[error("a choice must start with a fact and `{0}`, each followed by a comma")]
    Start(&'static str),
    #[error("the choice by `{0}` has no `other`")]
    NoOther(String),
    #[error("`{0}` is no plural form; the forms are zero, one, two, few, many, other and =NUMBER")]
    UnknownForm(String),
    #[error("a choice has `{0}` twice")]
    Twice(String),
    #[error("`{0}` in a choice has no text in braces after it")]
    NoText(String),
    #[error("a text in a choice has no form or word before it")]
    NoSelector,
    #[error("a choice has a brace that is not closed, or that opens nothing")]
    Unclosed,
    #[error("a choice nests over {MOST_DEPTH} deep, or has over {MOST_BRANCHES} texts")]
    TooLarge,
}

type Parsed<T> = Result<T, ChoiceError>;

impl<'a> Choice<'a> {
    /// Parses the choice that the text starts with, and returns its length too. Returns `None` if
    /// the text is no attempt at a choice.
    pub(super) fn parse(text: &'a str) -> Option<Parsed<(Self, usize)>> {
        let parsed = Self::nested(text, 1, false)?;
        Some(parsed.map(|(choice, rest)| (choice, text.len() - rest.len())))
    }

    fn nested(text: &'a str, depth: usize, counts: bool) -> Option<Parsed<(Self, &'a str)>> {
        let inner = text.strip_prefix('{')?;
        let head = &inner[..inner.find(['{', '}'])?];
        // A sum may have commas of its own, so the head is read from its end.
        let start = head.rsplit_once(',').and_then(|(start, _)| {
            let (argument, word) = start.rsplit_once(',')?;
            let &(_, kind) = KINDS.iter().find(|it| it.0.eq_ignore_ascii_case(word.trim()))?;
            let rest = &inner[start.len() + 1..];
            Some((argument.trim(), kind, rest)).filter(|it| !it.0.is_empty())
        });
        let Some((argument, kind, rest)) = start else {
            return meant_kind(head).map(|kind| Err(ChoiceError::Start(kind)));
        };
        let choice = Self { argument, kind, offset: 0, branches: Vec::new() };
        Some(choice.with_branches(rest, depth, counts || kind != ChoiceKind::Select))
    }

    fn with_branches(
        mut self,
        mut rest: &'a str,
        depth: usize,
        counts: bool,
    ) -> Parsed<(Self, &'a str)> {
        if let Some((offset, after)) = offset(rest).filter(|_| self.kind != ChoiceKind::Select) {
            (self.offset, rest) = (offset, after);
        }
        loop {
            let (word, after) = rest.split_at(rest.find(['{', '}']).ok_or(ChoiceError::Unclosed)?);
            let word = word.trim();
            match (word, after.split_at(1)) {
                ("", ("}", after)) if self.has(OTHER) => return Ok((self, after)),
                ("", ("}", _)) => return Err(ChoiceError::NoOther(self.argument.into())),
                ("", _) => return Err(ChoiceError::NoSelector),
                (_, ("}", _)) => return Err(ChoiceError::NoText(word.into())),
                _ if depth > MOST_DEPTH || self.branches.len() == MOST_BRANCHES => {
                    return Err(ChoiceError::TooLarge);
                }
                (_, (_, body)) => {
                    let selector = self.selector(word)?;
                    if self.has(selector) {
                        return Err(ChoiceError::Twice(word.into()));
                    }
                    let (pieces, after) = branch(body, depth, counts)?;
                    self.branches.push(Branch { selector, pieces });
                    rest = after;
                }
            }
        }
    }

    fn selector(&self, word: &'a str) -> Parsed<Selector<'a>> {
        let category = Category::named(word);
        if self.kind == ChoiceKind::Select {
            return Ok(if category == Some(Category::Other) {
                OTHER
            } else {
                Selector::Word(word)
            });
        }
        let number =
            || word.strip_prefix('=')?.trim().parse().ok().filter(|it: &f64| it.is_finite());
        let selector = category.map(Selector::Category).or_else(|| number().map(Selector::Exactly));
        selector.ok_or_else(|| ChoiceError::UnknownForm(word.into()))
    }

    pub(super) fn has(&self, selector: Selector) -> bool {
        self.branches.iter().any(|it| it.selector == selector)
    }

    /// Returns the first branch whose selector is wanted.
    pub(super) fn find(&self, is_wanted: impl Fn(Selector) -> bool) -> Option<&Branch<'a>> {
        self.branches.iter().find(|it| is_wanted(it.selector))
    }

    pub(super) fn other(&self) -> Option<&Branch<'a>> {
        self.find(|it| it == OTHER)
    }
}

/// Returns the kind of choice that a head with a slip in it was meant for.
fn meant_kind(head: &str) -> Option<&'static str> {
    const WORDS_SEARCHED: usize = 4;
    let words = head.split([',', '，', '、', '،', ' ']).filter(|it| !it.is_empty());
    let mut words =
        words.take(WORDS_SEARCHED).take_while(|_| head.contains([',', '，', '、', '،']));
    words.find_map(|word| nearest(word, KINDS.map(|it| it.0)))
}

fn offset(text: &str) -> Option<(i64, &str)> {
    let rest = text.trim_start().strip_prefix("offset:")?.trim_start();
    let (digits, after) = rest.split_at(rest.find(|it: char| !it.is_ascii_digit())?);
    Some((digits.parse::<u32>().ok()?.into(), after))
}

/// Parses a branch's text, and returns what follows its closing brace. A doubled brace means nothing
/// special here, since `{{name}}` is a branch with only a placeholder.
fn branch(mut rest: &str, depth: usize, counts: bool) -> Parsed<(Vec<Piece<'_>>, &str)> {
    let mut pieces = Vec::new();
    loop {
        // The `#` of `[color=#f00]` is no count.
        let is_count = |at: usize| counts && !rest[..at].trim_end_matches('"').ends_with('=');
        let mut signs = rest.match_indices(['{', '}', '#']);
        let (at, sign) =
            signs.find(|&(at, sign)| sign != "#" || is_count(at)).ok_or(ChoiceError::Unclosed)?;
        pieces.extend((at > 0).then(|| Piece::Literal(&rest[..at])));
        rest = &rest[at..];
        let (piece, after) = match (sign, placeholder(rest)) {
            ("}", _) => return Ok((pieces, &rest[1..])),
            ("#", _) => (Piece::Count, &rest[1..]),
            (_, Some(fact)) => (Piece::Fact(fact), &rest[fact.len() + 2..]),
            _ => {
                let (choice, after) =
                    Choice::nested(rest, depth + 1, counts).ok_or(ChoiceError::Unclosed)??;
                (Piece::Choice(choice.into()), after)
            }
        };
        pieces.push(piece);
        rest = after;
    }
}
