//! One line of the stored text, taken apart.

use std::borrow::Cow;

use grs_core::database::Extra;

use crate::schema::{Column, Heading};

#[derive(Default)]
pub(crate) struct Fields<'a> {
    pub title: Cow<'a, str>,
    pub extra: Extra,
    cells: Vec<(&'a str, Cow<'a, str>)>,
}

impl<'a> Fields<'a> {
    /// Returns the line's keyword, or `None` if the line is malformed.
    pub fn split(&mut self, line: &'a str) -> Option<&'a str> {
        let mut fields = line.split('\t');
        let opening = fields.next()?;
        let (keyword, title) = opening.split_once(' ').unwrap_or((opening, ""));
        self.title = unescape(title)?;
        for field in fields {
            let (header, cell) = field.split_once(':')?;
            let cell = unescape(cell.strip_prefix(' ')?)?;
            if header.bytes().all(|it| it.is_ascii_lowercase() || it == b'_')
                && !header.starts_with("x_")
            {
                self.cells.push((header, cell));
            } else if let Some(header) = Heading::own(&unescape(header)?) {
                self.extra.insert(header, cell.into_owned());
            } else {
                return None;
            }
        }
        Some(keyword)
    }

    pub fn has(&self, column: &Column) -> bool {
        self.cells.iter().any(|(header, _)| *header == column.header)
    }

    pub fn take(&mut self, column: &Column) -> Option<Cow<'a, str>> {
        let place = self.cells.iter().position(|(header, _)| *header == column.header)?;
        Some(self.cells.swap_remove(place).1)
    }

    pub fn are_all_taken(&self) -> bool {
        self.cells.is_empty() && self.extra.is_empty()
    }
}

fn unescape(mut rest: &str) -> Option<Cow<'_, str>> {
    if !rest.contains('\\') {
        return Some(rest.into());
    }
    let mut text = String::with_capacity(rest.len());
    while let Some((plain, escape)) = rest.split_once('\\') {
        let (character, after) = match escape.as_bytes().first()? {
            b'\\' => ('\\', &escape[1..]),
            b'n' => ('\n', &escape[1..]),
            _ => {
                let (digits, after) = escape.split_once(';')?;
                (char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, after)
            }
        };
        text.push_str(plain);
        text.push(character);
        rest = after;
    }
    Some((text + rest).into())
}
