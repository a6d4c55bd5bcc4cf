//! Reads a database back from text. The lines become rows again and go through the same passes
//! as a writer's sheets, so a damaged file is caught by the same checks.

use grs_core::database::Database;

use super::{FORMAT_VERSION, LINE, ROWS, SHEET};
use crate::column::{Column, Heading, SheetKind};
use crate::compile::{draft, finish};
use crate::diagnostic::{Code, Diagnostic, Fault, Place, Report, Shown};
use crate::files::Contents;
use crate::sheet::{Row, Sheet};

/// `path` is for the diagnostic.
pub fn decode(path: &str, version: i64, text: &str) -> Result<Database, Box<Diagnostic>> {
    let refuse = |cause: String, help: &str| {
        Box::new(Diagnostic::new(
            Place::file(path),
            Fault::new(Code::BadDatabase, cause).help(help),
        ))
    };
    if version > FORMAT_VERSION {
        let cause = format!(
            "this database has format version {version}, and this GRS reads up to {FORMAT_VERSION}"
        );
        return Err(refuse(cause, "update GRS"));
    }
    let damaged = |detail: String| {
        let help = "open the project in the editor, which builds it again from the sheets";
        refuse(format!("this database is damaged: {detail}"), help)
    };
    if version < 1 {
        return Err(damaged("it has no format version".into()));
    }
    let sheets = sheets(text).map_err(damaged)?;
    let contents = Contents { sheets, ..Contents::default() };
    let mut report = Report::default();
    let database = draft(&contents, &mut report).database;
    finish(database, report).into_result().map_err(|errors| {
        damaged(errors.into_iter().next().map(|error| error.message).unwrap_or_default())
    })
}

fn sheets(text: &str) -> Result<Vec<Sheet>, String> {
    let mut sheets: Vec<Sheet> = Vec::new();
    let mut row_numbers = None;
    for line in text.lines().filter(|line| !line.is_empty()) {
        let unreadable = || format!("the line {} makes no sense", Shown(line));
        let mut fields = line.split('\t');
        let opening = fields.next().unwrap_or_default();
        let (keyword, title) = opening.split_once(' ').unwrap_or((opening, ""));
        let (kind, title_column) = match keyword {
            SHEET => {
                sheets.push(Sheet::new(SheetKind::Rules, unescape(title).ok_or_else(unreadable)?));
                continue;
            }
            ROWS => {
                row_numbers = Some(title);
                continue;
            }
            LINE => (SheetKind::Responses, Column::Response),
            _ => {
                let mut stored = SheetKind::MAIN.into_iter().chain([SheetKind::Facts]);
                let kind = stored.find(|kind| kind.item() == keyword);
                (kind.ok_or_else(unreadable)?, Column::Name)
            }
        };
        if sheets.last().is_none_or(|sheet| sheet.kind != kind) {
            sheets.push(Sheet::new(kind, String::new()));
        }
        let cells = fields.map(|field| field.split_once(": "));
        let cells = std::iter::once(Some((title_column.header(), title))).chain(cells);
        sheets.last_mut().and_then(|sheet| add_row(sheet, cells)).ok_or_else(unreadable)?;
    }
    number_rules(&mut sheets, row_numbers.ok_or("its end is missing")?)?;
    Ok(sheets)
}

fn add_row<'a>(
    sheet: &mut Sheet,
    fields: impl Iterator<Item = Option<(&'a str, &'a str)>>,
) -> Option<()> {
    let mut cells = Vec::new();
    for field in fields {
        let (header, cell) = field?;
        let heading = match Column::ALL.iter().find(|column| column.header() == header) {
            Some(&column) => sheet.kind.has(column).then_some(Heading::Known(column))?,
            None => Some(Heading::parse(&unescape(header)?))
                .filter(|it| matches!(it, Heading::Own(_)))?,
        };
        let position =
            sheet.headings.iter().position(|known| *known == heading).unwrap_or_else(|| {
                sheet.headings.push(heading);
                sheet.headings.len() - 1
            });
        if !cell.is_empty() {
            cells.push((position, unescape(cell)?));
        }
    }
    sheet.rows.push(Row { number: 0, cells });
    Some(())
}

fn number_rules(sheets: &mut [Sheet], numbers: &str) -> Result<(), &'static str> {
    const MISMATCH: &str = "its row numbers do not match its rules";
    let mut numbers = numbers.split_whitespace();
    let rules = sheets.iter_mut().filter(|sheet| sheet.kind == SheetKind::Rules);
    for row in rules.flat_map(|sheet| &mut sheet.rows) {
        row.number = numbers.next().and_then(|number| number.parse().ok()).ok_or(MISMATCH)?;
    }
    numbers.next().map_or(Ok(()), |_| Err(MISMATCH))
}

fn unescape(mut rest: &str) -> Option<String> {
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
    Some(text + rest)
}
