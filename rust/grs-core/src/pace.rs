//! How long a line takes to read when its sheet gives no delay.

use unicode_width::UnicodeWidthChar;

use crate::Time;

const SECONDS_TO_NOTICE: f64 = 1.0;
const SECONDS_PER_LETTER: f64 = 0.06;
/// A CJK character carries about as much as three Latin letters.
const SECONDS_PER_WIDE_CHARACTER: f64 = 0.18;

pub(crate) fn reading_time(text: &str) -> Time {
    if text.is_empty() {
        return Time::ZERO;
    }
    let mut seconds = SECONDS_TO_NOTICE;
    for (index, piece) in text.split('[').enumerate() {
        // BBCode tags are not read out.
        let visible = piece.split_once(']').filter(|_| index > 0).map_or(piece, |(_, rest)| rest);
        seconds += visible.chars().map(seconds_for).sum::<f64>();
    }
    Time::from_seconds(seconds).unwrap_or_default()
}

fn seconds_for(character: char) -> f64 {
    match character.width() {
        Some(0) => 0.0,
        Some(2..) => SECONDS_PER_WIDE_CHARACTER,
        _ => SECONDS_PER_LETTER,
    }
}
