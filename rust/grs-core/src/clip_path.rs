//! The paths of clips, which may hold `{who}`, `{id}` and `{locale}`.

use unicode_normalization::UnicodeNormalization;

use crate::stable_hash;

/// A file's name may have 255 bytes, and Godot's import adds about 50 to it.
const LONGEST_PART: usize = 96;
const FIELDS: [&str; 3] = ["{who}", "{id}", "{locale}"];
pub const WHO: usize = 0;
pub const ID: usize = 1;
pub const LOCALE: usize = 2;

/// The speaker, the id and the locale that a path was made from, if its pattern has them.
pub type Reading<'a> = [Option<&'a str>; 3];

/// Returns a text as it stands in a path. The result is a legal file name on every system.
pub fn file_name_part(text: &str) -> String {
    // The lower case of `İ` has a combining dot, which is no letter.
    let lower = text.trim().nfc().map(|it| if it == 'İ' { 'i' } else { it });
    let lower = lower.flat_map(char::to_lowercase);
    let mut part: String =
        lower.map(|it| if it.is_alphanumeric() || it == '-' { it } else { '_' }).collect();
    if part.len() > LONGEST_PART {
        let hash = format!("_{:08x}", stable_hash(&part) >> 32);
        part.truncate(part.floor_char_boundary(LONGEST_PART - hash.len()));
        part.push_str(&hash);
    }
    let is_device = match part.split_at_checked(3) {
        Some(("con" | "prn" | "aux" | "nul", "")) => true,
        Some(("com" | "lpt", number)) => {
            number.chars().count() == 1 && number.starts_with(char::is_numeric)
        }
        _ => false,
    };
    if is_device || part.is_empty() { part + "_" } else { part }
}

/// Splits a pattern at its first field, into the text before it, the field and the rest.
fn split(pattern: &str) -> Option<(&str, usize, &str)> {
    pattern.match_indices('{').find_map(|(at, _)| {
        let is_here = |field: &str| {
            pattern.get(at..at + field.len()).is_some_and(|it| it.eq_ignore_ascii_case(field))
        };
        let field = FIELDS.into_iter().position(is_here)?;
        Some((&pattern[..at], field, &pattern[at + FIELDS[field].len()..]))
    })
}

/// Whether the path has any of the three fields.
pub fn is_pattern(path: &str) -> bool {
    split(path).is_some()
}

pub fn has_field(pattern: &str, wanted: usize) -> bool {
    std::iter::successors(split(pattern), |it| split(it.2)).any(|it| it.1 == wanted)
}

/// Returns what stands in braces in a pattern and is none of its fields.
pub fn unknown_field(pattern: &str) -> Option<&str> {
    pattern.match_indices('{').find_map(|(at, _)| {
        let field = &pattern[at..=at + pattern[at..].find('}')?];
        Some(field).filter(|it| !FIELDS.iter().any(|known| known.eq_ignore_ascii_case(it)))
    })
}

pub fn fill(mut pattern: &str, who: &str, id: &str, locale: &str) -> String {
    let mut path = String::new();
    while let Some((before, field, rest)) = split(pattern) {
        path.extend([before, &file_name_part([who, id, locale][field])]);
        pattern = rest;
    }
    path + pattern
}

/// Returns the ways in which a path could have been made from the pattern.
pub fn readings<'a>(pattern: &str, path: &'a str) -> Vec<Reading<'a>> {
    /// This bounds the search for a pattern with many fields side by side.
    const MOST_STEPS: usize = 4096;
    let (mut found, mut open) = (Vec::new(), vec![(pattern, path, Reading::default())]);
    for _ in 0..MOST_STEPS {
        let Some((pattern, path, reading)) = open.pop() else { break };
        let Some((before, field, rest)) = split(pattern) else {
            found.extend((pattern == path).then_some(reading));
            continue;
        };
        let Some(path) = path.strip_prefix(before) else { continue };
        let is_in_part =
            |it: char| (it.is_alphanumeric() && !it.is_uppercase()) || "-_".contains(it);
        let letters = path.char_indices().take_while(|it| is_in_part(it.1));
        for (part, after) in letters.map(|(at, letter)| path.split_at(at + letter.len_utf8())) {
            let may_follow = split(rest).map_or(after == rest, |it| after.starts_with(it.0));
            if may_follow && reading[field].is_none_or(|earlier| earlier == part) {
                let mut reading = reading;
                reading[field] = Some(part);
                open.push((rest, after, reading));
            }
        }
    }
    found
}

/// Returns where a clip's placeholder is. Placeholders are WAV files, whatever the real clips are.
pub fn scratch_of(path: &str) -> Option<String> {
    let (stem, extension) = path.rsplit_once('.').filter(|it| !it.1.contains('/'))?;
    Some(if extension.eq_ignore_ascii_case("wav") { path.into() } else { format!("{stem}.wav") })
}
