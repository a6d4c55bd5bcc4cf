//! What its cells may hold.

use grs_core::{Name, fold};
use grs_mind::names::{ACROSTIC, ANSWER, BUILT_IN_TAGS};
use grs_mind::{Limits, MOODS, normalize};

use crate::diagnostic::{Code, Fault, Shown};
use crate::syntax::{self, Parser, Spaces, pair, split_list, unquoted};

pub(super) const PART: &str = "part";
const WHOLE: [&str; 2] = ["word", "whole"];

/// Of a tag that a lexicon defines.
pub(super) fn tag(text: &str) -> Result<Name, Fault> {
    let tag = syntax::name(text, Spaces::Refused)?;
    let is_taken = BUILT_IN_TAGS.contains(&tag.folded())
        || tag == *ANSWER
        || tag.folded().starts_with(ACROSTIC);
    match is_taken {
        true => {
            Err(Fault::new(Code::BadName, format!("GRS itself gives {} a meaning", Shown(text)))
                .help("choose another name for the tag"))
        }
        false => Ok(tag),
    }
}

pub(super) fn words(parser: &mut Parser, text: &str) -> Result<Vec<Name>, Fault> {
    let items = text.split(['|', '｜', '\n']).map(str::trim).filter(|item| !item.is_empty());
    if text.contains([',', ';', '、', '，']) {
        let cause = format!("{} is one phrase, since punctuation does not count", Shown(text));
        let help = "put `|` between words that each count, or leave the punctuation out";
        parser.note(Fault::new(Code::SuspectCell, cause).help(help));
    }
    if text.contains('*') {
        let fault =
            Fault::new(Code::SuspectCell, format!("the `*` in {} is no wildcard", Shown(text)));
        parser.note(fault.help("to find the word inside longer ones, write `part` under `match`"));
    }
    Ok(parser.each(items, |_, item| word(&unquoted(item).unwrap_or_else(|| item.to_owned()))))
}

pub(super) fn word(text: &str) -> Result<Name, Fault> {
    let most = Limits::default().characters;
    if text.chars().nth(most).is_some() {
        return Err(Fault::new(Code::Limit, format!("a word may have at most {most} characters")));
    }
    if normalize(text).is_empty() {
        let cause =
            format!("{} can never be found, since only letters and digits count", Shown(text));
        return Err(
            Fault::new(Code::BadWord, cause).help("text with none of those has the tag `empty`")
        );
    }
    Ok(Name::new(text))
}

pub(super) fn weight(parser: &mut Parser, text: &str) -> Result<f64, Fault> {
    parser.fraction(text, "a weight above 0 and up to 1", |it| it > 0.0 && it <= 1.0)
}

/// Whether the word counts inside a longer one too.
pub(super) fn is_part(_: &mut Parser, text: &str) -> Result<bool, Fault> {
    match fold(text).as_str() {
        PART => Ok(true),
        other if WHOLE.contains(&other) => Ok(false),
        _ => {
            Err(Fault::new(Code::BadMatch, format!("{} is not a way to match a word", Shown(text)))
                .help("write `part` to find it inside longer words too, or leave the cell blank"))
        }
    }
}

pub(super) fn mood(parser: &mut Parser, text: &str) -> Result<f64, Fault> {
    parser.number_as(text, "a mood from 0 to 100", |it| MOODS.contains(&it).then_some(it))
}

pub(super) fn likes(parser: &mut Parser, text: &str) -> Result<Vec<(Name, f64)>, Fault> {
    let in_range = |like: f64| (like.abs() <= 1000.0).then_some(like);
    parser.amounts(
        text,
        "write `cat:10 rude:-20`, with spaces only between tags",
        |parser, like| parser.number_as(like, "a number from -1000 to 1000", in_range),
    )
}

/// Each with the mood that it starts at, or else all alone, in equal bands.
pub(super) fn faces(parser: &mut Parser, text: &str) -> Result<Vec<(Name, f64)>, Fault> {
    if !text.contains([':', '=']) {
        let names = syntax::names(parser, text)?;
        let count = names.len() as f64;
        let start = |place: u32| MOODS.end() * f64::from(place) / count;
        return Ok(names.into_iter().zip((0..).map(start)).collect());
    }
    let mut faces = parser.each(split_list(text), |parser, item| {
        let help = "write `sad:0 calm:30 glad:70`, or only the names, for equal bands";
        let (face, start) = pair(item, help)?;
        Ok((face, mood(parser, start)?))
    });
    faces.sort_by(|a, b| a.1.total_cmp(&b.1));
    match faces.windows(2).find(|pair| pair[0].1 == pair[1].1) {
        Some([(first, start), (second, _)]) => {
            let (first, second) = (Shown(first.as_str()), Shown(second.as_str()));
            Err(Fault::new(
                Code::BadList,
                format!("{first} and {second} both start at the mood {start}"),
            ))
        }
        _ => Ok(faces),
    }
}
