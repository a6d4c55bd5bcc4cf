//! The lexicon's `match` cell.

use grs_core::database::mind::{Matching, Negation};
use grs_core::locale::language_of;
use grs_core::{Name, fold};
use grs_mind::{STEMMED_LANGUAGES, can_have_typos};

use crate::diagnostic::{Code, Fault, Shown};
use crate::syntax::Parser;

const PART: &str = "part";
const ENDINGS: &str = "endings";
const TYPOS: &str = "typos";
const NEGATIONS: [(&str, Negation); 3] = [
    ("negates", Negation::Forwards),
    ("negates_before", Negation::Backwards),
    ("ends_negation", Negation::Boundary),
];
/// These spell out what a blank cell means.
const WHOLE: [&str; 2] = ["word", "whole"];

pub(super) const KEYWORDS: [&str; 6] =
    [PART, ENDINGS, TYPOS, NEGATIONS[0].0, NEGATIONS[1].0, NEGATIONS[2].0];

/// Parses the cell. `language` is the one whose endings are meant if the cell names none.
pub(super) fn parse(_: &mut Parser, text: &str, language: &str) -> Result<Matching, Fault> {
    let (mut matching, folded) = (Matching::default(), fold(text));
    let folded = folded.replace(": ", ":");
    let items = folded.split(|it: char| it.is_whitespace() || matches!(it, ',' | ';' | '|'));
    for item in items.filter(|it| !it.is_empty() && !WHOLE.contains(it)) {
        let negation = NEGATIONS.iter().find(|it| it.0 == item).map(|it| it.1);
        match (item, item.split_once(':')) {
            (PART, _) => matching.is_part = true,
            (TYPOS, _) => matching.allows_typos = true,
            (ENDINGS, _) => matching.endings = Some(stemmed(language)?),
            (_, Some((ENDINGS, language))) => matching.endings = Some(stemmed(language)?),
            _ if negation.is_none() => return Err(unknown(item)),
            _ => matching.negation = combined(matching.negation, negation)?,
        }
    }
    Ok(matching)
}

/// Warns of `typos` on a row in which it applies to none of the words.
pub(super) fn unused_typos(matching: &Matching, words: &[Name]) -> Option<Fault> {
    let is_unused = matching.allows_typos
        && !words.is_empty()
        && !words.iter().any(|word| can_have_typos(word.as_str()));
    is_unused.then(|| {
        Fault::new(Code::SuspectCell, "`typos` does nothing for the words of this row").help(
            "it needs five letters or more, and skips numbers and scripts without spaces; \
             list the misspellings under `word` instead",
        )
    })
}

fn combined(one: Option<Negation>, other: Option<Negation>) -> Result<Option<Negation>, Fault> {
    match (one, other) {
        _ if one.is_none() || one == other => Ok(other),
        (Some(Negation::Boundary), _) | (_, Some(Negation::Boundary)) => {
            Err(Fault::new(Code::BadMatch, "a word cannot both negate and end a negation")
                .help("give the two kinds of word a row each"))
        }
        _ => Ok(Some(Negation::BothWays)),
    }
}

fn unknown(item: &str) -> Fault {
    let is_ending = ["plural", "plurals", "stem", "stems"].contains(&item);
    Fault::new(Code::BadMatch, format!("{} is not a way to match a word", Shown(item)))
        .help("write `part`, `endings`, `typos`, `negates`, `negates_before` or `ends_negation`, or leave the cell blank")
        .did_you_mean(is_ending.then_some(ENDINGS).or_else(|| grs_core::nearest(item, KEYWORDS)))
}

fn stemmed(locale: &str) -> Result<Name, Fault> {
    let language = language_of(locale).to_ascii_lowercase();
    if STEMMED_LANGUAGES.contains(&language.as_str()) {
        return Ok(Name::new(&language));
    }
    let cause = format!("GRS does not know the endings of the language {}", Shown(locale));
    Err(Fault::new(Code::BadMatch, cause).help(format!(
        "name the words' language, as in `endings:en`; GRS knows {}. For any other, write `part`",
        STEMMED_LANGUAGES.join(", ")
    )))
}

/// Writes the cell with its language, so that the database does not depend on a project's setting.
pub(super) fn text(matching: &Matching) -> String {
    let negations = NEGATIONS.iter().filter(|it| match matching.negation {
        Some(Negation::BothWays) => it.1 != Negation::Boundary,
        other => other == Some(it.1),
    });
    let items = [
        matching.is_part.then(|| PART.to_owned()),
        matching.endings.as_ref().map(|language| format!("{ENDINGS}:{language}")),
        matching.allows_typos.then(|| TYPOS.to_owned()),
    ];
    Vec::from_iter(items.into_iter().flatten().chain(negations.map(|it| it.0.to_owned()))).join(" ")
}
