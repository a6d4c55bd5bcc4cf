//! What stands in braces in a response's text: `{fact}`, `{= sums}`, and choices such as
//! `{n, plural, one {…} other {…}}`.

mod choices;
mod filling;
mod plurals;

pub use choices::{Branch, Choice, ChoiceError, ChoiceKind, Selector};
pub use filling::{Filled, Wording, fill, fill_in};
pub use plurals::{Category, FormProblem, form_problem, whole_number_like};

use crate::{Name, Sum};

const MOST_DECIMALS: usize = 6;

pub enum Piece<'a> {
    Literal(&'a str),
    /// A single brace that is part of no placeholder. It stays as it is.
    Stray(&'a str),
    /// A placeholder, as the text between its braces.
    Fact(&'a str),
    Choice(Box<Choice<'a>>),
    /// The `#` that stands for the number of the plural choice around it.
    Count,
}

/// Splits a text into its outermost pieces.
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
                None => match Choice::parse(rest) {
                    Some(Ok((choice, length))) => (Piece::Choice(choice.into()), length),
                    _ => (Piece::Stray(&rest[..1]), 1),
                },
            },
            Some(brace) => (Piece::Literal(&rest[..brace]), brace),
        };
        rest = &rest[length..];
        Some(piece)
    })
}

/// Calls `visit` with every piece in the order of the text, those inside choices too.
pub fn visit<'a>(text: &'a str, mut visit: impl FnMut(&Piece<'a>)) {
    fn descend<'a>(piece: &Piece<'a>, visit: &mut impl FnMut(&Piece<'a>)) {
        visit(piece);
        if let Piece::Choice(choice) = piece {
            choice.branches.iter().flat_map(|it| &it.pieces).for_each(|it| descend(it, visit));
        }
    }
    pieces(text).for_each(|piece| descend(&piece, &mut visit));
}

/// Returns the first result that `find` gives for any piece.
pub fn find<'a, T>(text: &'a str, mut find: impl FnMut(&Piece<'a>) -> Option<T>) -> Option<T> {
    let mut found = None;
    visit(text, |piece| found = found.take().or_else(|| find(piece)));
    found
}

/// Returns the text from a piece of it to its end.
pub fn rest_from<'a>(text: &'a str, piece: &str) -> &'a str {
    &text[piece.as_ptr().addr() - text.as_ptr().addr()..]
}

/// Returns the mistake in the first choice that cannot be read.
pub fn choice_error(text: &str) -> Option<ChoiceError> {
    pieces(text).find_map(|piece| match piece {
        Piece::Stray(brace) => Choice::parse(rest_from(text, brace))?.err(),
        _ => None,
    })
}

/// Changes the writer's own words, and leaves placeholders and the frames of choices as they are.
pub fn map_literals(text: &str, mut change: impl FnMut(&str) -> String) -> String {
    let (mut changed, mut rest) = (String::new(), text);
    visit(text, |piece| {
        if let Piece::Literal(words) = piece {
            let from = rest_from(text, words);
            changed.extend([&rest[..rest.len() - from.len()], &change(words)]);
            rest = &from[words.len()..];
        }
    });
    changed + rest
}

fn placeholder(text: &str) -> Option<&str> {
    let inner = text.strip_prefix('{')?;
    let (fact, after) = inner.split_at(inner.find(['{', '}'])?);
    (after.starts_with('}') && !fact.trim().is_empty()).then_some(fact)
}

impl<'a> Piece<'a> {
    /// Returns the fact or the sum that the piece shows or chooses by, and its format.
    pub fn argument(&self) -> Option<(&'a str, Format)> {
        match self {
            Self::Fact(written) => Some(fact_and_format(written)),
            Self::Choice(choice) => Some(fact_and_format(choice.argument)),
            Self::Literal(_) | Self::Stray(_) | Self::Count => None,
        }
    }
}

/// What stands after the colon of a placeholder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Plain,
    /// `0.00`, which is how spreadsheets write a number of decimals.
    Decimals(usize),
    /// `tr`
    Translated,
}

/// Splits `gap:0.0` into the fact and its format.
pub fn fact_and_format(written: &str) -> (&str, Format) {
    let formatted = written.split_once(':').and_then(|(fact, format)| {
        if format.trim().eq_ignore_ascii_case("tr") {
            return Some((fact.trim(), Format::Translated));
        }
        let zeros = match format.trim().strip_prefix('0')? {
            "" => "",
            rest => rest.strip_prefix('.').filter(|it| (1..=MOST_DECIMALS).contains(&it.len()))?,
        };
        zeros.bytes().all(|it| it == b'0').then_some((fact.trim(), Format::Decimals(zeros.len())))
    });
    formatted.unwrap_or((written.trim(), Format::Plain))
}

/// Returns the sum that a placeholder holds. One that is unsound counts as a fact's name.
pub fn sum_in(placeholder: &str) -> Option<Sum> {
    Sum::parse(Sum::body_of(placeholder)?).ok()
}

/// Returns the facts that the placeholders, the sums and the choices use.
pub fn facts_in(template: &str) -> impl Iterator<Item = Name> + use<> {
    facts_beyond(template, "")
}

/// Returns the facts that a template uses, except those that `other` shows by the same spelling.
pub fn facts_beyond(template: &str, other: &str) -> impl Iterator<Item = Name> + use<> {
    let mut facts = smallvec::SmallVec::<[Name; 2]>::new();
    visit(template, |piece| {
        if let Some((written, _)) = piece.argument().filter(|it| !shows(other, it.0)) {
            match sum_in(written) {
                Some(sum) => facts.extend(sum.facts().cloned()),
                None => facts.push(Name::new(written)),
            }
        }
    });
    facts.into_iter()
}

/// Whether a template has a plain placeholder for a fact, spelt just so and outside any choice.
pub fn shows(template: &str, fact: &str) -> bool {
    pieces(template).any(|piece| matches!(piece, Piece::Fact(written) if written == fact))
}

/// Returns the facts whose values the text translates.
pub fn translated_facts(template: &str) -> Vec<Name> {
    let mut facts = Vec::new();
    visit(template, |piece| {
        if let Some((fact, Format::Translated)) = piece.argument() {
            facts.push(Name::new(fact));
        }
    });
    facts
}

/// Returns the key for translating a name or a value that is also some line's id.
pub fn key_of_value(value: &str) -> String {
    format!("{value}:tr")
}

/// Returns what `number_of` gives for the one placeholder that is a number, if just one is. gettext
/// picks a plural form by that number.
pub fn only_number<'a, T>(
    template: &'a str,
    mut number_of: impl FnMut(&'a str, Format) -> Option<T>,
) -> Option<T> {
    let mut numbers: Vec<(Name, T)> = Vec::new();
    visit(template, |piece| {
        let Some((written, format)) = piece.argument() else { return };
        let is_word = matches!(piece, Piece::Choice(it) if it.kind == ChoiceKind::Select);
        let name = Name::new(written);
        if !is_word && numbers.len() < 2 && numbers.iter().all(|it| it.0 != name) {
            numbers.extend(number_of(written, format).map(|number| (name, number)));
        }
    });
    numbers.pop().filter(|_| numbers.is_empty()).map(|it| it.1)
}
