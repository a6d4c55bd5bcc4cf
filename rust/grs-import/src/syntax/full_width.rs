//! The full-width digits and signs that Japanese and Chinese keyboards give.

use std::borrow::Cow;

use grs_core::database::QUOTES;

pub(super) fn is_digit(character: char) -> bool {
    matches!(character, '0'..='9' | '０'..='９')
}

fn half_width(character: char) -> char {
    const DISTANCE: u32 = '！' as u32 - '!' as u32;
    match character {
        '！'..='～' => char::from_u32(u32::from(character) - DISTANCE).unwrap_or(character),
        _ => character,
    }
}

/// Rewrites the signs outside quotes in ASCII. Digits and letters stay, since they may be part of a
/// name.
pub(super) fn signs(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let (mut plain, mut is_quoted) = (String::with_capacity(text.len()), false);
    let mut rest = text.chars();
    while let Some(character) = rest.next() {
        is_quoted ^= QUOTES.contains(&character);
        let follows_word = plain.ends_with(char::is_alphanumeric);
        match character {
            _ if is_quoted => plain.push(character),
            '＜' | '＞' | '＝' | '｜' | '，' | '：' | '＄' => {
                plain.push(half_width(character))
            }
            '！' if !follows_word || rest.as_str().starts_with(['=', '＝']) => plain.push('!'),
            '＋' | '－' if !follows_word => plain.push(half_width(character)),
            // In kana mode, the minus key gives a long vowel and the point key a full stop.
            '−' | 'ー' if !follows_word && starts_number(rest.as_str()) => plain.push('-'),
            '。' if plain.ends_with(is_digit) && rest.as_str().starts_with(is_digit) => {
                plain.push('.');
            }
            '≦' | '≤' => plain.push_str("<="),
            '≧' | '≥' => plain.push_str(">="),
            '≠' => plain.push_str("!="),
            _ => plain.push(character),
        }
    }
    plain.into()
}

fn starts_number(text: &str) -> bool {
    text.strip_prefix(['−', 'ー', '.', '．']).unwrap_or(text).starts_with(is_digit)
}

/// Rewrites a number and its unit in ASCII.
pub(super) fn number(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { signs(text).chars().map(half_width).collect() }
}
