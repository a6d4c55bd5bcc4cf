//! Puts values into a writer's BBCode so that none can start, complete or alter a tag.

use super::{builtin, is_word, name_of, tag_at, unquoted};

/// These tags take all that follows as their one parameter, spaces and commas included.
const FREE_TEXT: [&str; 3] = ["url=", "hint=", "font="];

/// A value to insert, with the offset of the one byte that stands for it in the writer's text.
type Slot = (usize, String);

/// Returns `written` with each slot's value escaped and put in. `slots` must be sorted by offset.
pub(crate) fn insert(written: &str, slots: &[Slot]) -> String {
    let (mut bbcode, mut at, mut slots) = (String::with_capacity(written.len()), 0, slots);
    while let Some((place, value)) = slots.first() {
        let Some(bracket) = written[at..*place].find('[').map(|offset| at + offset) else {
            bbcode.push_str(&written[at..*place]);
            push_text(&mut bbcode, value);
            (at, slots) = (place + 1, &slots[1..]);
            continue;
        };
        bbcode.push_str(&written[at..bracket]);
        at = bracket + 1;
        let tag = tag_at(&written[at..]);
        let inside = &slots[..slots.partition_point(|it| it.0 < at + tag.map_or(0, str::len))];
        match tag {
            Some(tag) if inside.is_empty() && builtin(tag).is_none() => bbcode.push('['),
            Some(tag) if inside.iter().all(|(place, _)| is_parameter(tag, place - at)) => {
                push_tag(&mut bbcode, tag, at, inside);
                (at, slots) = (at + tag.len() + 1, &slots[inside.len()..]);
            }
            _ => bbcode.push_str("[lb]"),
        }
    }
    bbcode + &written[at..]
}

fn push_text(bbcode: &mut String, value: &str) {
    for character in value.chars() {
        match character {
            '[' => bbcode.push_str("[lb]"),
            ']' => bbcode.push_str("[rb]"),
            other => bbcode.push(other),
        }
    }
}

/// Whether the offset `place` in the tag comes after a `=`, as in `[color={tint}]`.
fn is_parameter(tag: &str, place: usize) -> bool {
    let before = &tag[..place];
    let word = unquoted(before, b' ').last().unwrap_or_default();
    FREE_TEXT.iter().any(|start| before.starts_with(start))
        || (is_word(name_of(tag))
            && !tag.contains('[')
            && before[word..].split_once('=').is_some_and(|(key, _)| is_word(key.trim_start())))
}

/// Appends a tag with its values filled in. Nothing can be escaped inside a tag, so a character
/// that means something there is replaced by a look-alike.
fn push_tag(bbcode: &mut String, tag: &str, start: usize, slots: &[Slot]) {
    let free_text = FREE_TEXT.iter().find(|it| tag.starts_with(**it));
    // Quotes let a link keep the apostrophe of a name.
    let adds_quotes = free_text
        .filter(|_| !tag.contains(['"', '\'']) && slots.iter().any(|it| it.1.contains('\'')));
    let mut at = adds_quotes.map_or(0, |name| name.len());
    bbcode.extend(["[", &tag[..at], adds_quotes.map_or("", |_| "\"")]);
    for (place, value) in slots {
        let (before, place) = (&tag[..place - start], place - start);
        let is_in_quotes = adds_quotes.is_some()
            || (before.matches('"').count() % 2 == 1 && !before.contains('\''));
        bbcode.push_str(&tag[at..place]);
        bbcode.extend(value.chars().map(|character| match character {
            '[' => '［',
            ']' => '］',
            '"' => '”',
            '\'' if !is_in_quotes => '’',
            ' ' if !is_in_quotes && free_text.is_none() => '\u{a0}',
            ',' if free_text.is_none() => '，',
            other => other,
        }));
        at = place + 1;
    }
    bbcode.extend([&tag[at..], adds_quotes.map_or("", |_| "\""), "]"]);
}
