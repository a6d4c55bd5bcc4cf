//! Turns the bytes of a text file into text, and back.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::folder::DEFAULT_LANGUAGE;

/// chardetng takes its hint as a country's top-level domain. Each domain here stands for the
/// locales that share its legacy encodings. Any other locale is Western.
const DOMAINS: [(&str, &str); 15] = [
    ("tw", "zh_tw zh_hk zh_mo zh_hant"),
    ("cn", "zh"),
    ("jp", "ja"),
    ("kr", "ko"),
    ("ru", "ru uk be bg mk sr kk ky tg mn"),
    ("cz", "cs sk hr bs ro"),
    ("pl", "pl hu sl"),
    ("gr", "el"),
    ("tr", "tr az"),
    ("il", "he yi"),
    ("eg", "ar fa ur"),
    ("lt", "lt lv"),
    ("is", "is fo"),
    ("vn", "vi"),
    ("th", "th"),
];
const WESTERN_DOMAIN: &str = "uk";
/// How many accented letters chardetng needs to guess well with no hint.
const ENOUGH_LETTERS: usize = 8;

/// Returns the text, its encoding, and whether any bytes made no sense and became U+FFFD.
/// `language` is the locale that the text is most likely in, such as `pt_BR`.
pub(super) fn decode<'a>(
    bytes: &'a [u8],
    language: &str,
) -> (Cow<'a, str>, &'static Encoding, bool) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let hint = detector.feed(bytes, true).then(|| hint(language, bytes)).flatten();
    let guess = detector.guess(hint.map(str::as_bytes), Utf8Detection::Allow);
    if [UTF_8, WINDOWS_1252].contains(&guess) || !is_partly_utf8(bytes) {
        return guess.decode(bytes);
    }
    UTF_8.decode(bytes)
}

/// Whether so many lines are in UTF-8 that it is no chance. Such a mix throws the guess off.
fn is_partly_utf8(bytes: &[u8]) -> bool {
    let lines = || bytes.split(|&it| it == b'\n' || it == b'\r').filter(|line| !line.is_ascii());
    4 * lines().filter(|line| str::from_utf8(line).is_ok()).count() > lines().count()
}

/// Returns the text of a file that is no sheet, such as a translation.
pub fn decode_text(bytes: Vec<u8>) -> String {
    decode(&bytes, DEFAULT_LANGUAGE).0.into_owned()
}

fn hint(language: &str, bytes: &[u8]) -> Option<&'static str> {
    // A Western hint rules out Czech or Turkish however long the text is, and nobody may have chosen
    // the default.
    let mut letters = bytes.iter().filter(|&&byte| is_accented_letter(byte));
    if language == DEFAULT_LANGUAGE && letters.nth(ENOUGH_LETTERS - 1).is_some() {
        return None;
    }
    Some(domain(language))
}

/// Whether someone has set the source language, and to one that is saved in Windows-1252.
pub(super) fn is_chosen_and_western(language: &str) -> bool {
    language != DEFAULT_LANGUAGE && domain(language) == WESTERN_DOMAIN
}

fn domain(language: &str) -> &'static str {
    let locale = language.trim().to_lowercase().replace('-', "_") + "_";
    let covers = |locales: &str| locales.split(' ').any(|it| locale.starts_with(&format!("{it}_")));
    DOMAINS.iter().find(|(_, locales)| covers(locales)).map_or(WESTERN_DOMAIN, |it| it.0)
}

/// The bytes below `0xc0` that count here are letters such as `ś`, `ł` and `ą` in Windows-1250.
fn is_accented_letter(byte: u8) -> bool {
    matches!(byte, 0x9a | 0x9c..=0x9f | 0xb3 | 0xb9 | 0xbe | 0xc0..)
}

pub(super) fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    // The library writes UTF-8 where UTF-16 is asked for, as browsers do.
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        encoding.encode(text).0.into_owned()
    }
}
