//! Writes into blank cells of one column, and leaves every other byte of the file as it is.

use std::collections::BTreeMap;

use super::spans::{Span, spans};
use super::{body, encoding, layout};

pub(crate) struct Insertion {
    /// `None` adds a column after all others.
    pub column: Option<usize>,
    /// For a column that is added.
    pub header: &'static str,
    /// By row. No text may need quotes.
    pub cells: BTreeMap<u32, String>,
}

/// `None` if the file would not survive being decoded and encoded again.
pub(crate) fn insert_cells(file_name: &str, bytes: &[u8], insertion: Insertion) -> Option<Vec<u8>> {
    let Insertion { column, header, mut cells } = insertion;
    let (layout, delimiter) = layout(file_name, bytes)?;
    let decoded = encoding::decode(bytes.to_vec());
    let text = body(&decoded.text);
    let all: Vec<Span> = spans(text, delimiter).filter(|it| it.row >= layout.header_row).collect();
    let column = column.unwrap_or_else(|| {
        cells.insert(layout.header_row, header.to_owned());
        all.iter().map(|span| span.column + 1).max().unwrap_or_default()
    });

    let (mut written, mut copied) = (decoded.text[..decoded.text.len() - text.len()].to_owned(), 0);
    for row in all.chunk_by(|a, b| a.row == b.row) {
        let (Some(cell), Some(last)) = (cells.get(&row[0].row), row.last()) else { continue };
        let (at, missing) = match row.get(column) {
            // Inside its quotes, if it has any.
            Some(span) => {
                (span.bytes.start + text[span.bytes.clone()].find('"').map_or(0, |it| it + 1), 0)
            }
            None => (last.bytes.end, column - last.column),
        };
        written.push_str(&text[copied..at]);
        written.extend(std::iter::repeat_n(char::from(delimiter), missing));
        written.push_str(cell);
        copied = at;
    }
    written.push_str(&text[copied..]);
    let encoded = encoding::encode(&written, decoded.encoding);
    let is_faithful = encoding::encode(&decoded.text, decoded.encoding) == bytes
        && encoding::decode(encoded.clone()).text == written;
    is_faithful.then_some(encoded)
}
