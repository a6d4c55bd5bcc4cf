//! Where each cell of a CSV file stands, and how it is quoted. The `csv` crate tells neither, and
//! accepts any quoting without a word.

use std::ops::Range;

pub(super) struct Span {
    pub row: u32,
    pub column: usize,
    /// All that stands between the cell's delimiters.
    pub bytes: Range<usize>,
    pub quoting: Quoting,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quoting {
    None,
    /// The cell is in quotes, perhaps with spaces outside them.
    Closed,
    /// The cell's quotes are part of the text, as in `"Hello," she said` typed by hand.
    Typed,
    /// A quote runs past the end of the line with no proper close. The span ends with that line.
    Runaway,
}

impl Span {
    /// Returns the cell's text without its outer quotes. Inner quotes are still doubled.
    pub fn content<'a>(&self, text: &'a str) -> &'a str {
        let raw = &text[self.bytes.clone()];
        if self.quoting != Quoting::Closed {
            return raw;
        }
        let quoted = raw.trim_matches(is_padding);
        &quoted[1..quoted.len() - 1]
    }

    pub fn needs_mending(&self, text: &str) -> bool {
        match self.quoting {
            Quoting::None => false,
            Quoting::Closed => self.content(text).len() + 2 < self.bytes.len(),
            Quoting::Typed | Quoting::Runaway => true,
        }
    }
}

fn is_padding(character: char) -> bool {
    character == ' '
}

pub(super) fn spans(text: &str, delimiter: u8) -> impl Iterator<Item = Span> {
    let bytes = text.as_bytes();
    let (mut start, mut row, mut column) = (0, 1_u32, 0);
    std::iter::from_fn(move || {
        let rest = bytes.get(start..).filter(|rest| !rest.is_empty() || column > 0)?;
        let (length, quoting) = measure(rest, delimiter);
        let span = Span { row, column, bytes: start..start + length, quoting };
        start += length + 1;
        match rest[length..] {
            [first, ..] if first == delimiter => column += 1,
            ref end => {
                start += usize::from(end.starts_with(b"\r\n"));
                (row, column) = (row.saturating_add(1), 0);
            }
        }
        Some(span)
    })
}

fn measure(rest: &[u8], delimiter: u8) -> (usize, Quoting) {
    let is_end = |byte: &u8| matches!(*byte, b'\r' | b'\n') || *byte == delimiter;
    if rest.first().is_none_or(is_end) {
        return (0, Quoting::None);
    }
    let end_from = |from: usize| {
        memchr::memchr3(b'\r', b'\n', delimiter, &rest[from..]).map_or(rest.len(), |it| from + it)
    };
    let past_padding = |from: usize| {
        from + rest[from..].iter().take_while(|&&byte| is_padding(byte.into())).count()
    };
    let opening = past_padding(0);
    if rest.get(opening) != Some(&b'"') {
        return (end_from(opening), Quoting::None);
    }
    let Some(closing) = closing_quote(rest, opening + 1) else {
        return (end_from(opening), Quoting::Runaway);
    };
    let end = past_padding(closing + 1);
    if rest.get(end).is_none_or(is_end) {
        (end, Quoting::Closed)
    } else if memchr::memchr2(b'\r', b'\n', &rest[..closing]).is_some() {
        (end_from(opening), Quoting::Runaway)
    } else {
        (end_from(end), Quoting::Typed)
    }
}

fn closing_quote(bytes: &[u8], mut from: usize) -> Option<usize> {
    loop {
        from += memchr::memchr(b'"', &bytes[from..])?;
        if bytes.get(from + 1) != Some(&b'"') {
            return Some(from);
        }
        from += 2;
    }
}
