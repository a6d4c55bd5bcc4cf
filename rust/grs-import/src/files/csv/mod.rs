//! From the bytes of a CSV file to rows, numbered as a spreadsheet shows them.

mod encoding;
mod insert;
mod spans;

pub use encoding::decode_text;
use encoding::{Decoded, Trust};
pub(crate) use insert::{Insertion, insert_cells};
use spans::{Quoting, Span, spans};

use super::table::{self, Mark, Oddity, Table};
use crate::diagnostic::{Code, Fault, Shown};
use crate::header::{self, Layout};
use crate::sheet::Row;

const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

/// With the delimiter; `None` if the file is no sheet. `start` need only be its first rows.
pub(super) fn layout(file_name: &str, start: &[u8]) -> Option<(Layout, u8)> {
    let layouts = openings(start).filter_map(|(rows, delimiter)| {
        Some((header::find(super::stem(file_name), &rows)?, delimiter))
    });
    layouts.max_by_key(|(layout, _)| layout.fit)
}

/// Of a file that is no sheet, with the delimiter that gives them the most cells.
pub(super) fn first_rows(start: &[u8]) -> Vec<Row> {
    let cells = |rows: &Vec<Row>| rows.iter().map(|row| row.cells.len()).sum::<usize>();
    openings(start).map(|(rows, _)| rows).max_by_key(cells).unwrap_or_default()
}

/// Of a sheet that [`read`] gave up on at `last_row`: its header and the rows up to that one.
pub(super) fn rows_before_fault(file_name: &str, bytes: &[u8], last_row: u32) -> Vec<Row> {
    let Some((Layout { header_row, .. }, delimiter)) = layout(file_name, bytes) else {
        return Vec::new();
    };
    let text = with_plain_line_ends(encoding::decode_roughly(bytes));
    let rows = records(body(&text), delimiter).map(|(row, _)| row);
    let is_wanted = |row: &Row| row.number == header_row || row.number + 3 > last_row;
    rows.take_while(|row| row.number <= last_row).filter(is_wanted).collect()
}

/// The rows where a header may stand, as each delimiter would have them. The likeliest is last.
fn openings(start: &[u8]) -> impl Iterator<Item = (Vec<Row>, u8)> {
    let text = with_plain_line_ends(encoding::decode_roughly(start));
    DELIMITERS.into_iter().rev().map(move |delimiter| {
        let text = mended(body(&text), delimiter);
        let rows = records(&text, delimiter).map(|(row, _)| row).filter(|it| !it.cells.is_empty());
        (rows.take(header::ROWS_SEARCHED).collect(), delimiter)
    })
}

pub(super) fn read(bytes: Vec<u8>, delimiter: u8, header_row: u32, table: &mut Table) {
    let Decoded { text, encoding, trust, .. } = encoding::decode(bytes);
    let text = with_plain_line_ends(text);
    let text = body(&text);
    table.decimal_comma = delimiter == b';';
    // Before any row is kept, so that a file past a limit costs little memory.
    let mut needs_mending = false;
    for span in spans(text, delimiter).filter(|span| !span.bytes.is_empty()) {
        needs_mending |= span.needs_mending(text);
        if let Some(fault) = fault(&span, text, delimiter, trust) {
            return table.faults.push((span.row, span.column, fault));
        }
    }
    let mended = needs_mending.then(|| mended(text, delimiter));
    let mut is_spaced = delimiter != b',';
    for (row, source) in records(mended.as_deref().unwrap_or(text), delimiter) {
        is_spaced |= row.number == header_row && source.contains(", ");
        if !is_spaced {
            table.marks.extend(after_commas(row.number, source));
        }
        table.rows.extend(Some(row).filter(|row| !row.cells.is_empty()));
    }
    if trust == Trust::Guessed {
        table.faults.extend(guessed(encoding.name(), &table.rows));
    }
}

/// In place, since a file may be most of what memory allows.
fn with_plain_line_ends(text: String) -> String {
    if !text.contains('\r') {
        return text;
    }
    let mut bytes = text.into_bytes();
    let mut follows_return = false;
    bytes.retain_mut(|byte| {
        let is_second_half = follows_return && *byte == b'\n';
        follows_return = *byte == b'\r';
        if follows_return {
            *byte = b'\n';
        }
        !is_second_half
    });
    String::from_utf8(bytes).unwrap_or_default()
}

/// Without the byte order mark, and the `sep=;` line that Excel obeys and does not show as a row.
fn body(text: &str) -> &str {
    let text = text.trim_start_matches('\u{feff}');
    let opening = text.strip_prefix('"').unwrap_or(text).get(..4);
    if !opening.is_some_and(|it| it.eq_ignore_ascii_case("sep=")) {
        return text;
    }
    let rest = &text[text.find(['\r', '\n']).unwrap_or(text.len())..];
    rest.strip_prefix("\r\n").or_else(|| rest.get(1..)).unwrap_or_default()
}

fn fault(span: &Span, text: &str, delimiter: u8, trust: Trust) -> Option<Fault> {
    let cell = table::trimmed(span.content(text));
    if span.quoting == Quoting::Runaway || swallows_rows(span, cell, delimiter) {
        let cause = "this cell opens with a quote that never closes, and swallows what follows";
        let help = "close it, and write a quote inside a quoted cell twice";
        return Some(Fault::new(Code::UnclosedQuote, cause).help(help));
    }
    if cell.is_empty() {
        return None;
    }
    if trust == Trust::Damaged && cell.contains('\u{fffd}') {
        let cause = "this text is not in the same encoding as the rest of the file";
        let help = "type it again, and save the sheet as \"CSV UTF-8\"";
        return Some(Fault::new(Code::BadEncoding, cause).help(help));
    }
    // A quote inside a quoted cell is written twice.
    let is_too_long = table::is_too_long(cell)
        && (cell.len() > 8 * crate::limits::CELL_CHARACTERS
            || table::is_too_long(&cell.replace("\"\"", "\"")));
    table::out_of_bounds(span.row, span.column).or_else(|| is_too_long.then(table::too_long_a_cell))
}

/// A later quote may close the cell by chance. Then one of its lines reads like a row.
fn swallows_rows(span: &Span, cell: &str, delimiter: u8) -> bool {
    let is_row = |line: &str| {
        let mut cells = line.split(char::from(delimiter));
        let name = cells.next().unwrap_or_default();
        let is_name = !name.starts_with(|it: char| it.is_ascii_digit())
            && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
        is_name && cells.take_while(|cell| !cell.starts_with(' ')).count() >= span.column.max(2)
    };
    span.quoting == Quoting::Closed && cell.lines().skip(1).any(is_row)
}

/// The text with what people type put as strict CSV has it.
fn mended(text: &str, delimiter: u8) -> String {
    let (mut mended, mut copied) = (String::with_capacity(text.len()), 0);
    for span in spans(text, delimiter).filter(|span| span.needs_mending(text)) {
        let content = span.content(text);
        let escaped = match span.quoting {
            Quoting::Closed => content,
            _ => &content.replace('"', "\"\""),
        };
        mended.extend([&text[copied..span.bytes.start], "\"", escaped, "\""]);
        copied = span.bytes.end;
    }
    mended + &text[copied..]
}

/// Each row with its source.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = (Row, &str)> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let (mut start, mut number) = (0, 0_u32);
    std::iter::from_fn(move || {
        // Reading valid text from memory with rows of any length cannot fail.
        reader.read_record(&mut record).ok().filter(|&found| found)?;
        let end = usize::try_from(reader.position().byte()).ok()?;
        let consumed = text.get(std::mem::replace(&mut start, end)..end)?;
        // The reader skips empty lines, but a spreadsheet counts them.
        let source = consumed.trim_start_matches('\n');
        let skipped = u32::try_from(consumed.len() - source.len()).unwrap_or(u32::MAX);
        number = number.saturating_add(skipped).saturating_add(1);
        let cells = record.iter().map(table::trimmed).enumerate().filter(|it| !it.1.is_empty());
        let cells = cells.map(|(position, cell)| (position, table::composed(cell))).collect();
        Some((Row { number, cells }, source))
    })
}

fn after_commas(row: u32, source: &str) -> impl Iterator<Item = Mark> {
    let source = if source.contains(", ") && !source.contains('"') { source } else { "" };
    let is_continued = |cell: &str| cell.starts_with(' ') && !cell.trim().is_empty();
    let cells = source.split(',').enumerate().filter(move |(_, cell)| is_continued(cell));
    cells.map(move |(column, _)| Mark { row, column, oddity: Oddity::AfterComma })
}

/// Shows the first letter that the guess affects, since most encodings agree on punctuation.
fn guessed(encoding: &str, rows: &[Row]) -> Option<(u32, usize, Fault)> {
    let first_with = |test: fn(char) -> bool| {
        let mut cells = rows.iter().flat_map(|row| row.cells.iter().map(|cell| (row.number, cell)));
        cells.find_map(|(row, (column, text))| {
            Some((row, column, text.split(' ').find(|word| word.contains(test))?))
        })
    };
    let (row, column, word) = first_with(|it| !it.is_ascii() && it.is_alphabetic())
        .or_else(|| first_with(|it| !it.is_ascii()))?;
    let cause = format!(
        "this file is not in UTF-8, and its encoding is guessed to be {encoding}, which gives {}",
        Shown(word)
    );
    let fault = Fault::new(Code::GuessedEncoding, cause).help("save the sheet as \"CSV UTF-8\"");
    Some((row, *column, fault))
}
