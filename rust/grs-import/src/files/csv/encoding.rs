//! Works out a text file's encoding.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Of the lines that are not plain ASCII. More would not change the guess.
const BYTES_EXAMINED: usize = 128 * 1024;
/// On fewer accented letters than this, the detector is often wrong.
const LETTERS_TO_TELL: usize = 8;
/// What Western European text holds beyond ASCII.
const WESTERN: &str = "àáâãäåæçèéêëìíîïñòóôõöøùúûüßœÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜŒ\
                       ‘’‚“”„«»–—…•·€£°©®™¡¿ªº\u{a0}";

pub(super) struct Decoded {
    /// With its byte order mark, if it has one.
    pub text: String,
    pub encoding: &'static Encoding,
    pub trust: Trust,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trust {
    Sure,
    Guessed,
    /// Some bytes made no sense, and have become U+FFFD.
    Damaged,
}

/// A text file's text, whatever it was saved as.
pub fn decode_text(bytes: Vec<u8>) -> String {
    decode(bytes).text.trim_start_matches('\u{feff}').to_owned()
}

/// Good enough for a header, which is ASCII, and for bytes that end in the middle of a character.
pub(super) fn decode_roughly(bytes: &[u8]) -> String {
    evident(bytes).unwrap_or(UTF_8).decode_without_bom_handling(bytes).0.into_owned()
}

pub(super) fn decode(bytes: Vec<u8>) -> Decoded {
    let evident = evident(&bytes);
    let bytes = match evident.is_none_or(|it| it == UTF_8) {
        false => bytes,
        true => match String::from_utf8(bytes) {
            Ok(text) => return Decoded { text, encoding: UTF_8, trust: Trust::Sure },
            Err(error) => error.into_bytes(),
        },
    };
    let (encoding, trust) = evident.map_or_else(|| guess(&bytes), |it| (it, Trust::Sure));
    let (text, is_damaged) = convert(bytes, encoding);
    Decoded { text, encoding, trust: if is_damaged { Trust::Damaged } else { trust } }
}

/// Frees the bytes as it goes, so that a large file is not in memory twice. Also says whether any
/// made no sense.
fn convert(mut bytes: Vec<u8>, encoding: &'static Encoding) -> (String, bool) {
    const PIECE: usize = 32 * 1024 * 1024;
    let mut pieces = Vec::new();
    while !bytes.is_empty() {
        pieces.push(bytes.split_off(bytes.len().saturating_sub(PIECE)));
        bytes.shrink_to_fit();
    }
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (mut text, mut is_damaged) = (String::new(), false);
    while let Some(piece) = pieces.pop() {
        text.reserve_exact(decoder.max_utf8_buffer_length(piece.len()).unwrap_or_default());
        is_damaged |= decoder.decode_to_string(&piece, &mut text, pieces.is_empty()).2;
    }
    (text, is_damaged)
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

/// By the byte order mark, or by the zeros that UTF-16 puts beside every letter of a header.
fn evident(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = &bytes[..bytes.len().min(1024)];
    let zeros = |from| start.iter().skip(from).step_by(2).filter(|&&byte| byte == 0).count();
    let is_mostly = |some: usize, others: usize| some * 8 > start.len() && some > others * 4;
    match Encoding::for_bom(bytes) {
        Some((encoding, _)) => Some(encoding),
        None if is_mostly(zeros(1), zeros(0)) => Some(UTF_16LE),
        None if is_mostly(zeros(0), zeros(1)) => Some(UTF_16BE),
        None => None,
    }
}

fn guess(bytes: &[u8]) -> (&'static Encoding, Trust) {
    let mut sample = Vec::new();
    let lines = bytes.split_inclusive(|&byte| byte == b'\n' || byte == b'\r');
    for line in lines.filter(|line| !line.is_ascii()) {
        sample.extend(line.iter().take(BYTES_EXAMINED));
        if sample.len() >= BYTES_EXAMINED {
            break;
        }
    }
    let read_as = |encoding: &'static Encoding| {
        encoding.decode_without_bom_handling_and_without_replacement(&sample)
    };
    let has_kana = |text: &str| text.contains(|it| matches!(it, 'ぁ'..='ヶ'));
    if read_as(SHIFT_JIS).is_some_and(|text| has_kana(&text)) {
        return (SHIFT_JIS, Trust::Sure);
    }
    if is_partly_utf8(&sample) {
        return (UTF_8, Trust::Damaged);
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, false);
    let likeliest = detector.guess(None, Utf8Detection::Deny);
    let western = read_as(WINDOWS_1252).unwrap_or_default();
    let is_agreed = read_as(likeliest).is_some_and(|text| text == western);
    let letters = western.chars().filter(|it| !it.is_ascii() && it.is_alphabetic()).count();
    match looks_western(&western) && (is_agreed || letters < LETTERS_TO_TELL) {
        true => (WINDOWS_1252, Trust::Sure),
        false => (if is_agreed { WINDOWS_1252 } else { likeliest }, Trust::Guessed),
    }
}

/// As after lines from two files were put together. Other encodings seldom pass for UTF-8 for the
/// length of a line.
fn is_partly_utf8(sample: &[u8]) -> bool {
    let lines = || sample.split_inclusive(|&byte| byte == b'\n' || byte == b'\r');
    let sound = lines().filter(|line| std::str::from_utf8(line).is_ok()).count();
    let chunks = || sample.utf8_chunks();
    let characters = chunks().flat_map(|it| it.valid().chars()).filter(|it| !it.is_ascii()).count();
    sound * 10 > lines().count() || characters >= 2 * chunks().count()
}

/// Other encodings, read as Windows-1252, give rare signs, or common ones in the wrong places.
fn looks_western(text: &str) -> bool {
    let characters: Vec<char> = format!(" {text} ").chars().collect();
    let is_accented = |it: char| !it.is_ascii() && it.is_alphabetic();
    characters.array_windows().all(|&[before, it, after]| match it {
        _ if it.is_ascii() => true,
        _ if [before, it, after].into_iter().all(is_accented) => false,
        // These two stand for Hungarian's own letters.
        'õ' | 'Õ' => matches!(after, 'e' | 'E') && !(before.is_lowercase() && it == 'Õ'),
        'û' | 'Û' => !after.is_alphabetic() || "cCmMnNrRtTlL".contains(after),
        '£' | 'º' | 'ª' => !after.is_alphabetic(),
        '¿' | '¡' => !before.is_alphabetic(),
        _ => WESTERN.contains(it) && !(before.is_lowercase() && it.is_uppercase()),
    })
}
