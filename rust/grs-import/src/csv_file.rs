//! From the bytes of a CSV file to rows, numbered as a spreadsheet shows them.

use crate::column::SheetKind;
use crate::diagnostic::{Code, Fault, Place, Report};
use crate::header::Fit;
use crate::sheet::{Row, Sheet};
use crate::{header, limits};

const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
/// A title and a few notes may stand above the header.
const ROWS_SEARCHED_FOR_HEADER: usize = 10;

/// How a sheet is laid out, as far as its first rows tell.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub kind: SheetKind,
    pub fit: Fit,
    delimiter: u8,
    header_row: u32,
}

/// `None` if the file is no sheet. `start` need only be the file's first rows.
pub(crate) fn layout(file_name: &str, start: &[u8]) -> Option<Layout> {
    let (text, _) = decode(start);
    let with_delimiter = |delimiter: u8| {
        let rows = records(&text, delimiter).map(|record| record.row);
        rows.filter(|row| !row.cells.is_empty()).take(ROWS_SEARCHED_FOR_HEADER).find_map(|row| {
            let (kind, fit) = header::recognise(file_name, &row)?;
            // Further down, a lone `name` is more likely a key in a table of translations.
            let is_header = row.number == 1 || (fit.is_certain && fit.columns > 1);
            is_header.then_some(Layout { kind, fit, delimiter, header_row: row.number })
        })
    };
    let found = DELIMITERS.into_iter().rev().filter_map(with_delimiter);
    found.max_by_key(|layout| layout.fit)
}

/// `None`, with the reason reported, if the rows cannot be trusted.
pub(crate) fn read(
    path: String,
    file_name: &str,
    bytes: &[u8],
    layout: Layout,
    report: &mut Report,
) -> Option<Sheet> {
    let (text, is_damaged) = decode(bytes);
    let mut rows = Vec::new();
    for record in records(&text, layout.delimiter) {
        if let Some((column, fault)) = record.fault(layout.delimiter, is_damaged) {
            report.add(Place::cell(&path, record.row.number, column), fault);
            return None;
        }
        if record.row.number >= layout.header_row && !record.row.cells.is_empty() {
            rows.push(record.row);
        }
    }
    let mut rows = rows.into_iter();
    let headings = header::read(&path, layout.kind, &rows.next()?, report)?;
    Some(Sheet {
        path,
        file_name: file_name.to_owned(),
        kind: layout.kind,
        headings,
        rows: rows.collect(),
        decimal_comma: layout.delimiter == b';',
    })
}

/// The text with `\n` line ends, and whether some bytes made no sense.
fn decode(bytes: &[u8]) -> (String, bool) {
    // A byte order mark switches this to UTF-16.
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    // Excel obeys this first line and does not show it as a row.
    if text.starts_with("sep=") {
        text.drain(..text.find('\n').map_or(text.len(), |end| end + 1));
    }
    (text, is_damaged)
}

struct RawRecord<'a> {
    row: Row,
    source: &'a str,
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = RawRecord<'_>> {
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
        let cells = record.iter().map(str::trim).enumerate().filter(|(_, cell)| !cell.is_empty());
        let cells = cells.map(|(position, cell)| (position, cell.to_owned())).collect();
        Some(RawRecord { row: Row { number, cells }, source })
    })
}

impl RawRecord<'_> {
    fn fault(&self, delimiter: u8, is_damaged: bool) -> Option<(usize, Fault)> {
        let cell_where = |test: &dyn Fn(&str) -> bool| {
            self.row.cells.iter().find(|(_, text)| test(text)).map(|&(position, _)| position)
        };
        if self.row.number > limits::ROWS && !self.row.cells.is_empty() {
            let fault = Fault::new(Code::Limit, "a sheet may have at most 1,000,000 rows");
            return Some((0, fault.help("split it into several sheets")));
        }
        if let Some(column) = runaway_quote(self.source.as_bytes(), delimiter) {
            let cause = "this cell opens with a quote that never closes, and swallows what follows";
            let help = "close it, and write a quote inside a quoted cell twice";
            return Some((column, Fault::new(Code::UnclosedQuote, cause).help(help)));
        }
        if let Some(column) = cell_where(&|text| is_damaged && text.contains('\u{fffd}')) {
            let fault = Fault::new(Code::BadEncoding, "this text is not in the UTF-8 encoding");
            return Some((column, fault.help("save the sheet as \"CSV UTF-8\"")));
        }
        let column = cell_where(&|text| {
            text.len() > limits::CELL_CHARACTERS && text.chars().count() > limits::CELL_CHARACTERS
        })?;
        Some((column, Fault::new(Code::Limit, "a cell may hold at most 32,767 characters")))
    }
}

/// The first cell whose opening quote runs past the end of its line without a proper close. The
/// CSV reader accepts such a cell without a word.
fn runaway_quote(mut source: &[u8], delimiter: u8) -> Option<usize> {
    for column in 0.. {
        if let Some(inside) = source.strip_prefix(b"\"") {
            let Some(length) = quoted_length(inside) else { return Some(column) };
            source = &inside[length + 1..];
            let next = source.iter().find(|&&byte| byte != b' ');
            let closes_cell = next.is_none_or(|&byte| byte == delimiter || byte == b'\n');
            if !closes_cell && inside[..length].contains(&b'\n') {
                return Some(column);
            }
        }
        source = &source[source.iter().position(|&byte| byte == delimiter)? + 1..];
    }
    None
}

fn quoted_length(inside: &[u8]) -> Option<usize> {
    let mut length = 0;
    loop {
        length += inside[length..].iter().position(|&byte| byte == b'"')?;
        if inside.get(length + 1) != Some(&b'"') {
            return Some(length);
        }
        length += 2;
    }
}
