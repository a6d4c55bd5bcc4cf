//! Reads an `.ods` file's `content.xml` cell by cell. calamine would lay out every blank before a
//! stray cell, and cannot tell `50%` from 0.5 in this format.

use std::io::{BufRead, BufReader, Read};

use quick_xml::encoding::DecodingReader;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::archive;
use super::cells::{damaged, number_text, percent_text};
use super::tabs::Tabs;
use crate::diagnostic::Fault;
use crate::limits;
use crate::table::Oddity;
use crate::table::raw::{too_many_bytes, trimmed};

/// How many bytes of a cell are kept, which is enough to tell that it is past its limit.
const LONGEST_TEXT: usize = 4 * limits::CELL_CHARACTERS;

/// A cell with something in it, and the equal cells to its right.
#[derive(Default)]
struct Run {
    column: usize,
    count: usize,
    text: String,
    oddity: Option<Oddity>,
    rows_spanned: u32,
}

/// A cell's attributes.
#[derive(Default)]
struct Opening {
    count: Option<u32>,
    rows_spanned: Option<u32>,
    kind: String,
    value: Option<String>,
    has_formula: bool,
    is_error: bool,
}

pub(super) fn read(content: impl Read, tabs: &mut Tabs) -> Result<(), Fault> {
    let mut content = BufReader::new(content);
    if !content.fill_buf().map_err(damaged)?.iter().take(4).any(|&byte| byte == b'<') {
        return Err(archive::locked());
    }
    let mut xml = Reader::from_reader(DecodingReader::new(content));
    xml.config_mut().expand_empty_elements = true;
    let (mut buffer, mut inner_buffer) = (Vec::new(), Vec::new());
    let (mut row, mut repeats, mut column) = (1_u32, 1, 0_usize);
    let (mut runs, mut room) = (Vec::<Run>::new(), limits::BYTES);
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) => match tag.local_name().as_ref() {
                "table" => {
                    tabs.start(&attribute(&tag, "name")?.unwrap_or_default());
                    row = 1;
                }
                "table-row" => {
                    repeats =
                        count(attribute(&tag, "number-rows-repeated")?.as_deref()).unwrap_or(1);
                    column = 0;
                }
                "table-cell" | "covered-table-cell" if tabs.is_wanted() => {
                    let opening = Opening::read(&tag)?;
                    let shown = cell_text(&mut xml, &mut inner_buffer)?;
                    // A run of spaces is stored as its length, which the zip's size does not show.
                    let length = shown.as_ref().map_or(0, String::len) as u64;
                    room = room.checked_sub(length).ok_or_else(too_many_bytes)?;
                    let run = opening.run(column, shown);
                    column = column.saturating_add(run.count);
                    let is_blank = run.text.is_empty() && run.oddity.is_none();
                    // One run past the last column is enough to report the limit.
                    if !is_blank && runs.last().is_none_or(|it| it.column < limits::COLUMNS) {
                        runs.push(run);
                    }
                }
                _ => {}
            },
            Event::End(tag) if tag.local_name().as_ref() == "table-row" => {
                let next = row.saturating_add(repeats);
                put_rows(row..next, &runs, tabs)?;
                runs.clear();
                row = next;
            }
            Event::End(tag) if tag.local_name().as_ref() == "spreadsheet" => return Ok(()),
            Event::Eof => return Err(damaged("it ends too soon, or is no spreadsheet")),
            _ => {}
        }
    }
}

fn put_rows(rows: std::ops::Range<u32>, runs: &[Run], tabs: &mut Tabs) -> Result<(), Fault> {
    for row in rows.take_while(|_| !runs.is_empty()) {
        for run in runs {
            for column in run.column..run.column.saturating_add(run.count) {
                if !tabs.is_wanted() {
                    return Ok(());
                }
                tabs.put(row, column, &run.text)?;
                let last_row = row.saturating_add(run.rows_spanned - 1);
                let merged = (last_row > row).then_some(Oddity::Merged { last_row });
                run.oddity
                    .into_iter()
                    .chain(merged)
                    .try_for_each(|it| tabs.mark(row, column, it))?;
            }
        }
    }
    Ok(())
}

fn count(text: Option<&str>) -> Option<u32> {
    Some(text?.trim().parse::<u64>().ok()?.clamp(1, u32::MAX.into()) as u32)
}

fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>, Fault> {
    let mut attributes = tag.attributes();
    let found =
        attributes.with_checks(false).flatten().find(|it| it.key.local_name().as_ref() == name);
    let value = found.map(|it| it.normalized_value(XmlVersion::Implicit1_0).map(String::from));
    value.transpose().map_err(damaged)
}

impl Opening {
    fn read(tag: &BytesStart) -> Result<Self, Fault> {
        let mut opening = Self::default();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(damaged)?;
            let value = || attribute.normalized_value(XmlVersion::Implicit1_0).map_err(damaged);
            match attribute.key.local_name().as_ref() {
                "number-columns-repeated" => opening.count = count(Some(&value()?)),
                "number-rows-spanned" => opening.rows_spanned = count(Some(&value()?)),
                "formula" => opening.has_formula = true,
                // LibreOffice gives the type a second time, in words of its own.
                "value-type" if value()? == "error" => opening.is_error = true,
                "value-type" => opening.kind = value()?.into(),
                "value" | "boolean-value" | "date-value" | "time-value" | "string-value" => {
                    opening.value = Some(value()?.into());
                }
                _ => {}
            }
        }
        Ok(opening)
    }

    /// `shown` is the cell as the spreadsheet displays it, or `None` if the file does not say.
    fn run(self, column: usize, shown: Option<String>) -> Run {
        let is_uncalculated = self.has_formula && shown.is_none() && self.value.is_none();
        let shown = shown.unwrap_or_default();
        let value = self.value.filter(|value| !value.is_empty() && !self.is_error);
        let number = value.as_deref().and_then(|value| value.parse::<f64>().ok());
        let (text, oddity) = match (self.kind.as_str(), number, value) {
            ("percentage", Some(number), _) => (percent_text(number), None),
            // Gnumeric gives a percentage no type of its own.
            ("float", Some(number), _) if is_percentage_of(&shown, number) => {
                (percent_text(number), None)
            }
            ("float" | "currency", Some(number), _) => {
                let text = number_text(number);
                let is_formatted = !shown.is_empty() && shown != text;
                (text, is_formatted.then_some(Oddity::Formatted))
            }
            ("boolean", _, Some(value)) => (value.to_uppercase(), None),
            ("date", _, Some(value)) => (value.chars().take(10).collect(), Some(Oddity::Date)),
            ("time", _, Some(value)) => {
                (if shown.is_empty() { value } else { shown }, Some(Oddity::Time))
            }
            ("string", _, Some(value)) => (value, None),
            _ => (shown, is_uncalculated.then_some(Oddity::Uncalculated)),
        };
        let text = if trimmed(&text).is_empty() { String::new() } else { text };
        let (count, rows_spanned) = (self.count.unwrap_or(1), self.rows_spanned.unwrap_or(1));
        Run { column, count: count as usize, text, oddity, rows_spanned }
    }
}

fn is_percentage_of(shown: &str, fraction: f64) -> bool {
    let percent =
        shown.strip_suffix('%').and_then(|it| it.trim().replace(',', ".").parse::<f64>().ok());
    percent.is_some_and(|percent| (percent - fraction * 100.0).abs() <= 0.5)
}

/// Reads to the end of the cell. Its comments, pictures and reading aids are no part of its text.
fn cell_text(
    xml: &mut Reader<impl BufRead>,
    buffer: &mut Vec<u8>,
) -> Result<Option<String>, Fault> {
    let (mut text, mut paragraphs) = (String::new(), 0);
    let (mut depth, mut skipped_from) = (0_usize, None);
    loop {
        buffer.clear();
        let event = xml.read_event_into(buffer).map_err(damaged)?;
        let is_text = depth > 0 && skipped_from.is_none() && text.len() <= LONGEST_TEXT;
        match event {
            Event::Start(tag) => {
                match tag.local_name().as_ref() {
                    _ if skipped_from.is_some() => {}
                    "p" | "h" if depth == 0 => {
                        text.push_str(if paragraphs > 0 { "\n" } else { "" });
                        paragraphs += 1;
                    }
                    "annotation" | "ruby-text" => skipped_from = Some(depth),
                    _ if depth == 0 => skipped_from = Some(depth),
                    "s" if is_text => {
                        let spaces = count(attribute(&tag, "c")?.as_deref()).unwrap_or(1) as usize;
                        text.push_str(&" ".repeat(spaces.min(limits::CELL_CHARACTERS)));
                    }
                    "tab" => text.push('\t'),
                    "line-break" => text.push('\n'),
                    _ => {}
                }
                depth += 1;
            }
            Event::End(_) if depth == 0 => return Ok((paragraphs > 0).then_some(text)),
            Event::End(_) => {
                depth -= 1;
                skipped_from.take_if(|from| *from == depth);
            }
            Event::Text(part) if is_text => text.push_str(&part.xml10_content()),
            Event::CData(part) if is_text => text.push_str(&part.xml10_content()),
            Event::GeneralRef(entity) if is_text => push_entity(&entity, &mut text)?,
            Event::Eof => return Err(damaged("it ends inside a cell")),
            _ => {}
        }
    }
}

fn push_entity(entity: &BytesRef, text: &mut String) -> Result<(), Fault> {
    match entity.resolve_char_ref().map_err(damaged)? {
        Some(character) => text.push(character),
        None => {
            let named = quick_xml::escape::resolve_xml_entity(&entity.xml10_content());
            text.push_str(named.ok_or_else(|| damaged("it has an unknown entity"))?);
        }
    }
    Ok(())
}
