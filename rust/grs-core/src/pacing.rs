//! The tags `[wait=0.5]`, `[speed=2]` and `[mark=name]`, which act as a line is revealed.

use std::borrow::Cow;

use crate::bbcode;

/// The longest wait in seconds, which also bounds a speed and its inverse.
const MOST: f64 = 100.0;
/// Stands for a tag while letters are counted. It is no character, so no line has it.
const PLACE: char = '\u{fdd0}';

#[derive(Clone, Debug, PartialEq)]
pub enum Beat {
    Wait(f64),
    /// The letters from here on come this many times as fast.
    Speed(f64),
    Mark(String),
}

/// Returns the name and the value of a pacing tag, given the text between its brackets.
fn parts(tag: &str) -> Option<(&'static str, &str)> {
    if tag.eq_ignore_ascii_case("/speed") {
        return Some(("speed", "1"));
    }
    let (name, value) = tag.split_once('=')?;
    let known =
        ["wait", "speed", "mark"].into_iter().find(|it| it.eq_ignore_ascii_case(name.trim()));
    Some((known?, value.trim()))
}

/// Returns what a tag does, or `None` if its value makes no sense.
pub fn beat(tag: &str) -> Option<Beat> {
    let (name, value) = parts(tag)?;
    let number = |least: f64| {
        value.replace(',', ".").parse().ok().filter(|number| (least..=MOST).contains(number))
    };
    match name {
        "wait" => number(0.0).map(Beat::Wait),
        "speed" => number(1.0 / MOST).map(Beat::Speed),
        _ => Some(value.trim_matches('"'))
            .filter(|it| !it.is_empty())
            .map(|it| Beat::Mark(it.into())),
    }
}

/// Returns each pacing tag without its brackets, and the offset of its `[`.
pub fn tags(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.match_indices('[').filter_map(|(at, _)| {
        let rest = &text[at + 1..];
        let (tag, after) = rest.split_at(rest.find(['[', ']'])?);
        (after.starts_with(']') && parts(tag).is_some()).then_some((at, tag))
    })
}

/// Puts `stand_in` in the place of each tag. A tag between two spaces leaves one.
fn replaced<'a>(text: &'a str, stand_in: Option<char>) -> Cow<'a, str> {
    let (mut kept, mut end, mut is_after_space) = (String::new(), 0, true);
    for (at, tag) in tags(text) {
        let before = &text[end..at];
        is_after_space = before.ends_with(' ') || (before.is_empty() && is_after_space);
        kept.push_str(before);
        kept.extend(stand_in);
        end = at + tag.len() + 2;
        end += usize::from(is_after_space && text[end..].starts_with(' '));
    }
    if end == 0 { text.into() } else { (kept + &text[end..]).into() }
}

pub fn without_tags(text: &str) -> Cow<'_, str> {
    replaced(text, None)
}

/// Returns what each tag does, with the number of characters that a `RichTextLabel` shows before it.
pub fn beats(paced: &str) -> Vec<(usize, Beat)> {
    let paced = paced.replace(PLACE, "\u{fffd}");
    // An image counts as one character.
    let shown = bbcode::visible_text(&replaced(&paced, Some(PLACE)).replace("[/img]", "[/img]."));
    let places = shown.chars().enumerate().filter(|it| it.1 == PLACE).enumerate();
    let places = places.map(|(earlier, (at, _))| at - earlier);
    places.zip(tags(&paced)).filter_map(|(at, (_, tag))| Some((at, beat(tag)?))).collect()
}

pub(crate) fn seconds_of_waiting(paced: &str) -> f64 {
    let wait = |(_, tag)| if let Beat::Wait(seconds) = beat(tag)? { Some(seconds) } else { None };
    tags(paced).filter_map(wait).sum()
}
