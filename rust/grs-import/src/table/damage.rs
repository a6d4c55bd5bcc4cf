//! Cells that a spreadsheet program has changed behind the writer's back.

use super::row::{Mark, Oddity};
use super::sheet::{Record, Sheet};
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::schema::{CellType, Heading};

const RETYPE: &str = "format the column as text, and type the cell again";
/// What formulas give when they fail, in the languages that spreadsheets are most used in.
const FORMULA_ERRORS: &str = "#NAME? #VALUE! #REF! #DIV/0! #N/A #NUM! #NULL! #SPILL! #CALC! #ERROR! \
    #WERT! #BEZUG! #NV #ZAHL! #NOM? #VALEUR! #¿NOMBRE? #¡VALOR! #¡REF! #NOME? #VALORE! #VALOR! \
    #RIF! #N/D #NAAM? #WAARDE! #NAZWA? #NAMN? #NAVN? #NIMI? #NÁZEV? #AD? #ИМЯ? #ЗНАЧ! #ССЫЛКА!";
/// How the names of months start, in English and its neighbours.
const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec mär mrz mai okt dez fév avr \
    jui aoû déc ene abr ago dic gen mag giu lug set ott fev out mei mrt";
/// The forms of a date. `9` stands for digits and `M` for a month.
const DATE_SHAPES: [&str; 16] = [
    "9/9",
    "9/9/9",
    "9-9-9",
    "9.9.9",
    "9.9.",
    "9-M",
    "9-M-9",
    "9/M",
    "9 M",
    "9 M 9",
    "9. M",
    "9.M",
    "M-9",
    "M 9",
    "9月9日",
    "9年9月9日",
];
const TIME_SHAPES: [&str; 4] = ["9:9", "9:9:9", "9:9.9", "9:9,9"];

pub(crate) fn check(sheet: &Sheet, report: &mut Report) {
    for record in sheet.records() {
        for (position, heading, text) in record.cells() {
            // `#NAME?` as a name looks like a row that is switched off.
            let is_live = !record.is_switched_off() || is_formula_error(record.owner);
            if let Some(fault) = is_live.then(|| in_text(heading, text)).flatten() {
                report.add(record.place_at(position), fault);
            }
        }
    }
    let records = Vec::from_iter(sheet.records().take_while(|_| !sheet.marks.is_empty()));
    for mark in &sheet.marks {
        let Ok(index) = records.binary_search_by_key(&mark.row, |it| it.row.number) else {
            continue;
        };
        let record = &records[index];
        if let Some(fault) = in_mark(mark, record).filter(|_| !record.is_switched_off()) {
            report.add(record.place_at(mark.column), fault);
        }
    }
}

fn in_text(heading: &Heading, text: &str) -> Option<Fault> {
    if !heading.is_used() {
        return None;
    }
    if is_formula_error(text) {
        let cause = format!("a spreadsheet took this cell for a formula, and left {}", Shown(text));
        let help = format!("it does so if a cell starts with `=`, `+` or `-`; {RETYPE}");
        return Some(Fault::new(Code::SpreadsheetDamage, cause).help(help));
    }
    if let Some(fault) = garbled(text) {
        return Some(fault);
    }
    let cell_type = heading.known()?.cell_type;
    if matches!(cell_type, CellType::Match | CellType::Id) && is_shortened_number(text) {
        let cause = format!("a spreadsheet has shortened a long number to {}", Shown(text));
        return Some(Fault::new(Code::SpreadsheetDamage, cause).help(RETYPE));
    }
    let is_numeric = matches!(cell_type, CellType::Match | CellType::Number | CellType::Seconds);
    is_numeric.then(|| date_or_time(text)).flatten().map(|it| converted(it, cell_type, text))
}

fn in_mark(mark: &Mark, record: &Record) -> Option<Fault> {
    let sheet = record.sheet;
    let heading = sheet.heading(mark.column);
    let text = record.row.text_at(mark.column);
    match (mark.oddity, heading.known()) {
        (Oddity::Date | Oddity::Time, Some(column)) => {
            Some(converted(mark.oddity, column.cell_type, text?))
        }
        (Oddity::Uncalculated, _) if heading.is_used() => {
            let cause = "this cell is a formula that was saved without its result";
            let help = "save the workbook in a spreadsheet program; if it is meant as text, \
                        do not start it with `=`";
            Some(Fault::new(Code::SpreadsheetDamage, cause).help(help))
        }
        (Oddity::Formatted, Some(column))
            if matches!(column.cell_type, CellType::Prose | CellType::Id | CellType::Name) =>
        {
            let cause = format!("a spreadsheet made this a number, which reads {}", Shown(text?));
            Some(Fault::new(Code::SpreadsheetDamage, cause).help(RETYPE))
        }
        _ => None,
    }
}

fn converted(oddity: Oddity, cell_type: CellType, text: &str) -> Fault {
    let what = if oddity == Oddity::Date { "a date" } else { "a time" };
    let cause = format!(
        "{} is {what}, since a spreadsheet converts any cell that looks like {what}",
        Shown(text)
    );
    let form = match cell_type {
        CellType::Match => "; write a range as `>=1,<=2`, and text in \"quotes\"",
        CellType::Seconds => ", as seconds: `90` or `1.5`",
        _ => "",
    };
    Fault::new(Code::SpreadsheetDamage, cause).help(format!("{RETYPE}{form}"))
}

fn is_formula_error(text: &str) -> bool {
    let is_numbered = |(word, number): (&str, &str)| {
        matches!(word, "Err" | "Fehler") && number.len() == 3 && number.parse::<u16>().is_ok()
    };
    match text.starts_with('#') {
        true => FORMULA_ERRORS.split(' ').any(|error| error == text),
        false => text.len() <= 12 && text.split_once(':').is_some_and(is_numbered),
    }
}

/// Whether the text is a long number as a spreadsheet shortens it, such as `1.23457E+11`.
fn is_shortened_number(text: &str) -> bool {
    text.split_once("E+").is_some_and(|(digits, power)| {
        shape(digits).is_some_and(|it| it == "9.9" || it == "9,9") && power.parse::<u8>().is_ok()
    })
}

/// Finds UTF-8 that a program opened as Windows-1252 and saved again, or letters lost on the way.
fn garbled(text: &str) -> Option<Fault> {
    if text.is_ascii() {
        return None;
    }
    let cause = if text.contains('\u{fffd}') {
        format!("{} has lost letters to a wrong encoding", Shown(text))
    } else {
        let meant = ungarbled(text)?;
        format!("{} looks like {} opened in a wrong encoding", Shown(text), Shown(&meant))
    };
    let help = "type it again, and import the file as UTF-8 when a spreadsheet opens it; if it is \
                meant so, write `garbled-text` under `allow`";
    Some(Fault::new(Code::GarbledText, cause).help(help))
}

/// Returns `Café` for `CafÃ©`, and `None` for text that is not garbled so.
pub(crate) fn ungarbled(text: &str) -> Option<String> {
    // Garbled Western text always has one of these letters, and sound text seldom passes for it.
    let has_sign = text.contains(['Ã', 'Â', 'â', 'ã', 'Ð']);
    // Portuguese in capitals may end a word so before a sign, as in `AMANHÃ…`.
    let ends_word = |(before, after): (&str, &str)| {
        before.ends_with(char::is_uppercase)
            && after.starts_with(['…', '”', '’', '»', '—', '–', '\u{a0}'])
    };
    let has_sign = has_sign && !text.split_once('Ã').is_some_and(ends_word);
    let (bytes, _, has_others) = has_sign.then(|| encoding_rs::WINDOWS_1252.encode(text))?;
    String::from_utf8(bytes.into_owned()).ok().filter(|_| !has_others)
}

/// Whether a word cannot be Western text, as with `B³¹d` or `donÕt`. Text in other encodings comes out
/// like that if it is read as Windows-1252.
pub(crate) fn is_odd_as_western(word: &str) -> bool {
    const SIGNS: &str = "‘’‚“”„«»–—…•·€£°©®™¡¿\u{a0}\u{ad}‹›×÷½²§¢¤†‰´¨¬";
    let goes_on =
        |offset, it: char| word[offset + it.len_utf8()..].starts_with(char::is_alphabetic);
    let pairs = std::iter::once(' ').chain(word.chars()).zip(word.char_indices());
    pairs.filter(|(_, (_, it))| !it.is_ascii()).any(|(before, (offset, it))| match it {
        // Hungarian's `ő` comes out as this letter, which Portuguese has only before an `e`.
        'õ' => !word.contains("õe"),
        '¿' | '¡' => before.is_alphabetic(),
        _ if it == 'ƒ' || before == '‚' => true,
        _ if it.is_alphabetic() => it.is_uppercase() && before.is_lowercase(),
        '³' => before != 'm' || goes_on(offset, it),
        // These are letters in the Central European encodings.
        '¼' | '¾' | '¥' | '±' | '¶' | '¦' => before.is_alphabetic() || goes_on(offset, it),
        _ => !SIGNS.contains(it),
    })
}

fn date_or_time(text: &str) -> Option<Oddity> {
    let shape = shape(text.trim_end_matches(" AM").trim_end_matches(" PM"))?;
    let undated = TIME_SHAPES.iter().find_map(|time| shape.strip_suffix(time)?.strip_suffix(' '));
    let date = undated.unwrap_or(&shape);
    // `may-1` is more likely a name than a date, which a spreadsheet would start with a capital.
    let is_word = text.starts_with(char::is_lowercase);
    if TIME_SHAPES.contains(&shape.as_str()) {
        Some(Oddity::Time)
    } else {
        (DATE_SHAPES.contains(&date) && !is_word).then_some(Oddity::Date)
    }
}

/// Returns the form of a text as `DATE_SHAPES` writes it. Returns `None` if the text is too long to
/// be a date, or has a word that is no month.
fn shape(text: &str) -> Option<String> {
    let is_letter = |it: char| it.is_alphabetic() && it < '\u{3000}';
    let (mut shape, mut rest) = (String::new(), Some(text).filter(|it| it.len() <= 32)?);
    while let Some(first) = rest.chars().next() {
        let (sign, after) = if first.is_ascii_digit() {
            ('9', rest.trim_start_matches(|it: char| it.is_ascii_digit()))
        } else if is_letter(first) {
            let after = rest.trim_start_matches(is_letter);
            let word = rest[..rest.len() - after.len()].to_lowercase();
            MONTHS.split(' ').find(|month| word.starts_with(month) && word.chars().count() <= 4)?;
            ('M', after.trim_start_matches('.'))
        } else {
            (first, &rest[first.len_utf8()..])
        };
        shape.push(sign);
        rest = after;
    }
    Some(shape)
}
