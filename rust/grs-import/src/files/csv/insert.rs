//! Writes into blank cells of one column, and leaves every other byte of the file as it is.

use std::collections::BTreeMap;

use encoding_rs::Encoding;

use super::read::{body, layout};
use super::spans::{Span, spans};
use crate::files::encoding::{decode, encode};
use crate::schema::Schema;

#[derive(Clone)]
pub(crate) struct Insertion {
    /// The column's position. `None` adds a column after all others.
    pub column: Option<usize>,
    /// The header that a new column gets.
    pub header: &'static str,
    /// The texts by row. None of them may need quotes.
    pub cells: BTreeMap<u32, String>,
}

/// Returns the file's new bytes, or `None` if it would not survive being decoded and encoded again.
pub(crate) fn insert_cells(
    schema: &'static Schema,
    file_name: &str,
    bytes: &[u8],
    language: &str,
    insertion: Insertion,
) -> Option<Vec<u8>> {
    let Insertion { column, header, mut cells } = insertion;
    let (layout, delimiter) = layout(schema, file_name, bytes)?;
    let (whole, encoding, _) = decode(bytes, language);
    let text = body(&whole);
    let all: Vec<Span> = spans(text, delimiter).filter(|it| it.row >= layout.header_row).collect();
    let column = column.unwrap_or_else(|| {
        cells.insert(layout.header_row, header.to_owned());
        all.iter().map(|span| span.column + 1).max().unwrap_or_default()
    });

    let (mut written, mut copied) = (whole[..whole.len() - text.len()].to_owned(), 0);
    for row in all.chunk_by(|a, b| a.row == b.row) {
        let (Some(cell), Some(last)) = (cells.get(&row[0].row), row.last()) else { continue };
        let (at, missing) = match row.get(column) {
            // The text goes inside the cell's quotes, if it has any.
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
    let mark = &bytes[..Encoding::for_bom(bytes).map_or(0, |(_, length)| length)];
    let as_file = |text: &str| [mark, &encode(text, encoding)].concat();
    let encoded = as_file(&written);
    (as_file(&whole) == bytes && decode(&encoded, language).0 == written).then_some(encoded)
}
