//! How long a line takes to read when its sheet gives no delay.

use unicode_width::UnicodeWidthChar;

use crate::{Time, bbcode, pacing};

const SECONDS_TO_NOTICE: f64 = 1.0;
const SECONDS_PER_LETTER: f64 = 0.06;
/// A CJK character carries about as much as three Latin letters.
const SECONDS_PER_WIDE_CHARACTER: f64 = 0.18;

pub(crate) fn reading_time(text: &str, paced: Option<&str>) -> Time {
    if text.is_empty() {
        return Time::ZERO;
    }
    let reading = |text: &str| text.chars().map(seconds_for).sum::<f64>();
    let seconds = SECONDS_TO_NOTICE
        + paced.map_or(0.0, pacing::seconds_of_waiting)
        + if text.contains('[') { reading(&bbcode::visible_text(text)) } else { reading(text) };
    Time::from_seconds(seconds).unwrap_or_default()
}

fn seconds_for(character: char) -> f64 {
    match character.width() {
        Some(0) => 0.0,
        Some(2..) => SECONDS_PER_WIDE_CHARACTER,
        _ => SECONDS_PER_LETTER,
    }
}
