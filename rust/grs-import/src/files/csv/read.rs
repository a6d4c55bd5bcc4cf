//! From the bytes of a CSV file to rows, numbered as a spreadsheet shows them.

use std::borrow::Cow;

use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::spans::{Quoting, Span, spans};
use crate::diagnostic::{Code, Fault, Shown};
use crate::files::encoding::{decode, is_chosen_and_western};
use crate::files::format::stem;
use crate::schema::Schema;
use crate::table::damage::{is_odd_as_western, ungarbled};
use crate::table::header::{self, Layout};
use crate::table::raw::{self, Table, with_plain_line_ends};
use crate::table::{Mark, Oddity, Row};

const SAVE_AS_UTF8: &str = "save the sheet as \"CSV UTF-8\"";
const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

/// Finds the header and the delimiter, or returns `None` if the file is no sheet. `start` need only
/// be the file's first rows.
pub(crate) fn layout(
    schema: &'static Schema,
    file_name: &str,
    start: &[u8],
) -> Option<(Layout, u8)> {
    let layouts = openings(start).filter_map(|(rows, delimiter)| {
        Some((header::find(schema, stem(file_name), &rows)?, delimiter))
    });
    layouts.max_by_key(|(layout, _)| layout.fit)
}

/// Returns a table with nothing but an error, if the file has a header that zeros hide. UTF-16 puts
/// one beside each letter, and is read only if it starts with a byte order mark.
pub(crate) fn unmarked_utf16(
    schema: &'static Schema,
    file_name: &str,
    start: &[u8],
) -> Option<Table> {
    let letters = Vec::from_iter(start.iter().copied().filter(|&byte| byte != 0));
    let (layout, _) =
        (letters.len() < start.len()).then(|| layout(schema, file_name, &letters))??;
    let cause = "this file seems to be in UTF-16 with no byte order mark, which GRS does not read";
    let fault = Fault::new(Code::BadEncoding, cause).help(SAVE_AS_UTF8);
    Some(Table {
        layout: Some(layout),
        faults: vec![(layout.header_row, 0, fault)],
        ..Table::default()
    })
}

/// Returns the first rows of a file that is no sheet, split by the delimiter that gives most cells.
pub(crate) fn first_rows(start: &[u8]) -> Vec<Row> {
    let cells = |rows: &Vec<Row>| rows.iter().map(Row::len).sum::<usize>();
    openings(start).map(|(rows, _)| rows).max_by_key(cells).unwrap_or_default()
}

/// Returns the header and the last few rows of a sheet that [`read`] gave up on at `last_row`.
pub(crate) fn rows_before_fault(
    schema: &'static Schema,
    file_name: &str,
    bytes: &[u8],
    last_row: u32,
) -> Vec<Row> {
    let Some((Layout { header_row, .. }, delimiter)) = layout(schema, file_name, bytes) else {
        return Vec::new();
    };
    let text = with_plain_line_ends(UTF_8.decode(bytes).0);
    let rows = records(body(&text), delimiter);
    let is_wanted = |row: &Row| row.number == header_row || row.number + 3 > last_row;
    rows.take_while(|row| row.number <= last_row).filter(is_wanted).collect()
}

/// Returns the rows where a header may stand, once for each delimiter. The likeliest comes last.
fn openings(start: &[u8]) -> impl Iterator<Item = (Vec<Row>, u8)> {
    // A header is ASCII, so the encoding of the rest does not matter yet.
    let text = with_plain_line_ends(UTF_8.decode(start).0).into_owned();
    DELIMITERS.into_iter().rev().map(move |delimiter| {
        let text = mended(body(&text), delimiter);
        let rows = records(&text, delimiter).filter(|it| !it.is_empty());
        (rows.take(header::ROWS_SEARCHED).collect(), delimiter)
    })
}

pub(crate) fn read(
    bytes: &[u8],
    language: &str,
    delimiter: u8,
    header_row: u32,
    table: &mut Table,
) {
    let (text, encoding, is_damaged) = decode(bytes, language);
    let text = body(&text);
    table.decimal_comma = delimiter == b';';
    // This scan comes before any row is kept, so that a file past a limit costs little memory.
    let (mut needs_mending, mut has_cuts, mut before) = (false, false, None);
    for span in spans(text, delimiter).filter(|span| !span.bytes.is_empty()) {
        has_cuts |= before.as_ref().is_some_and(|before| cut(before, &span, text).is_some());
        needs_mending |= span.needs_mending(text);
        let in_wrong_encoding = || mixed_encodings(span.content(text), encoding, is_damaged);
        if let Some(fault) = fault(&span, text, delimiter).or_else(in_wrong_encoding) {
            return table.faults.push((span.row, span.column, fault));
        }
        before = Some(span);
    }
    if has_cuts && delimiter == b',' {
        table.marks = cuts(text, header_row);
    }
    let text = &*with_plain_line_ends(Cow::Borrowed(text));
    let mended = needs_mending.then(|| mended(text, delimiter));
    let rows = records(mended.as_deref().unwrap_or(text), delimiter);
    table.rows.extend(rows.filter(|row| !row.is_empty()));
    if ![UTF_8, UTF_16LE, UTF_16BE, SHIFT_JIS].contains(&encoding) {
        table.faults.extend(guessed(encoding, language, &table.rows));
    }
}

/// Takes off byte order marks, and the `sep=;` line that Excel obeys and does not show as a row.
pub(super) fn body(text: &str) -> &str {
    let text = text.trim_start_matches('\u{feff}');
    let opening = text.strip_prefix('"').unwrap_or(text).get(..4);
    if !opening.is_some_and(|it| it.eq_ignore_ascii_case("sep=")) {
        return text;
    }
    let rest = &text[text.find(['\r', '\n']).unwrap_or(text.len())..];
    rest.strip_prefix("\r\n").or_else(|| rest.get(1..)).unwrap_or_default()
}

fn fault(span: &Span, text: &str, delimiter: u8) -> Option<Fault> {
    let cell = &*with_plain_line_ends(raw::trimmed(span.content(text)).into());
    if span.quoting == Quoting::Runaway || swallows_rows(span, cell, delimiter) {
        let cause = "this cell opens with a quote that never closes, and swallows what follows";
        let help = "close it, and write a quote inside a quoted cell twice";
        return Some(Fault::new(Code::UnclosedQuote, cause).help(help));
    }
    if cell.is_empty() {
        return None;
    }
    // A quote inside a quoted cell is written twice.
    let is_too_long = raw::is_too_long(cell)
        && (cell.len() > 8 * crate::limits::CELL_CHARACTERS
            || raw::is_too_long(&cell.replace("\"\"", "\"")));
    raw::out_of_bounds(span.row, span.column).or_else(|| is_too_long.then(raw::too_long_a_cell))
}

/// Refuses a cell that cannot be read as it was typed, as after rows from two files were joined.
fn mixed_encodings(cell: &str, encoding: &'static Encoding, is_damaged: bool) -> Option<Fault> {
    let is_foreign = (is_damaged && cell.contains('\u{fffd}'))
        || (encoding == WINDOWS_1252 && ungarbled(cell).is_some());
    is_foreign.then(|| {
        Fault::new(
            Code::BadEncoding,
            "this text is not in the same encoding as the rest of the file",
        )
        .help(format!("type it again, and {SAVE_AS_UTF8}"))
    })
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

/// Rewrites quotes that were typed by hand as strict CSV has them.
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

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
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
        let filled = record.iter().filter(|cell| !cell.is_empty()).count();
        let mut row = Row::with_capacity(number, filled, record.as_slice().len());
        let cells = record.iter().map(raw::trimmed).enumerate().filter(|it| !it.1.is_empty());
        cells.for_each(|(position, cell)| row.push(position, &raw::composed(cell)));
        Some(row)
    })
}

/// Marks the cell if it may be the rest of the one before. Neither is then in quotes.
fn cut(before: &Span, span: &Span, text: &str) -> Option<Mark> {
    (span.column > 0 && before.quoting != Quoting::Closed && span.quoting != Quoting::Closed)
        .then_some(())?;
    let cell = &text[span.bytes.clone()];
    let is_digit = |it: char| it.is_ascii_digit();
    let has_three_digits = || cell.len() - cell.trim_start_matches(is_digit).len() == 3;
    let oddity = if cell.starts_with(' ') && !cell.trim().is_empty() {
        Oddity::AfterComma
    } else {
        (text[before.bytes.clone()].ends_with(is_digit) && has_three_digits())
            .then_some(Oddity::AfterThousands)?
    };
    Some(Mark { row: span.row, column: span.column, oddity })
}

/// Returns the cuts in a file that is separated by commas. A space after a comma tells nothing if
/// the header has such spaces too.
fn cuts(text: &str, header_row: u32) -> Vec<Mark> {
    let mut marks = Vec::new();
    spans(text, b',').reduce(|before, span| {
        marks.extend(cut(&before, &span, text));
        span
    });
    if marks.iter().any(|it| it.row == header_row) { Vec::new() } else { marks }
}

/// Warns that the encoding is a guess, and shows a word that the guess affects. Windows-1252 is so
/// common that it passes unless a word looks wrong. That is an error, unless a setting backs the guess.
fn guessed(
    encoding: &'static Encoding,
    language: &str,
    rows: &[Row],
) -> Option<(u32, usize, Fault)> {
    let first = |test: fn(&str) -> bool| {
        let mut cells = rows.iter().flat_map(|row| row.cells().map(|cell| (row.number, cell)));
        cells.find_map(|(row, (column, text))| {
            Some((row, column, text.split(' ').find(|it| test(it))?))
        })
    };
    // Most encodings agree on punctuation, so a letter shows the guess better.
    let has_letter = |word: &str| word.contains(|it: char| !it.is_ascii() && it.is_alphabetic());
    let (row, column, word) = match encoding == WINDOWS_1252 {
        true => first(is_odd_as_western)?,
        false => first(has_letter).or_else(|| first(|word| !word.is_ascii()))?,
    };
    let cause = format!(
        "this file is not in UTF-8, and its encoding is guessed to be {}, which gives {}",
        encoding.name(),
        Shown(word)
    );
    let help =
        format!("{SAVE_AS_UTF8}; if the guess is wrong, check the setting `grs/source_language`");
    let is_refuted = encoding == WINDOWS_1252 && !is_chosen_and_western(language);
    let code = if is_refuted { Code::BadEncoding } else { Code::GuessedEncoding };
    Some((row, column, Fault::new(code, cause).help(help)))
}
