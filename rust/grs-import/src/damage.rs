//! Cells that a spreadsheet program has changed behind the writer's back.

use crate::column::{Column, Heading, SheetKind};
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::files::{Mark, Oddity};
use crate::sheet::{Record, Sheet};

const RETYPE: &str = "format the column as text, and type the cell again";
/// What formulas give when they fail, in the languages that spreadsheets are most used in.
const FORMULA_ERRORS: &str = "#NAME? #VALUE! #REF! #DIV/0! #N/A #NUM! #NULL! #SPILL! #CALC! #ERROR! \
    #WERT! #BEZUG! #NV #ZAHL! #NOM? #VALEUR! #¿NOMBRE? #¡VALOR! #¡REF! #NOME? #VALORE! #VALOR! \
    #RIF! #N/D #NAAM? #WAARDE! #NAZWA? #NAMN? #NAVN? #NIMI? #NÁZEV? #AD? #ИМЯ? #ЗНАЧ! #ССЫЛКА!";
const TRUE_ABROAD: &str =
    "WAHR VRAI VERDADERO VERO VERDADEIRO WAAR SANT SAND SANN TOSI PRAWDA PRAVDA IGAZ DOĞRU ИСТИНА";
const FALSE_ABROAD: &str =
    "FALSCH FAUX FALSO ONWAAR FALSKT FALSK USANN EPÄTOSI FAŁSZ NEPRAVDA HAMIS YANLIŞ ЛОЖЬ";
/// How the names of months start, in English and its neighbours.
const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec mär mrz mai okt dez fév avr \
    jui aoû déc ene abr ago dic gen mag giu lug set ott fev out mei mrt";
/// `9` stands for digits and `M` for a month.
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
    let records: Vec<Record> = sheet.records().collect();
    for record in &records {
        for (position, heading, text) in record.cells() {
            // `#NAME?` as a name looks like a row that is switched off.
            let is_live = !record.is_switched_off() || is_formula_error(record.owner);
            if let Some(fault) = is_live.then(|| in_text(heading, text)).flatten() {
                report.add(record.place_at(position), fault);
            }
        }
    }
    for mark in &sheet.marks {
        let from_mark = &records[records.partition_point(|it| it.row.number < mark.row)..];
        let Some(record) = from_mark.first().filter(|it| it.row.number == mark.row) else {
            continue;
        };
        if let Some(fault) = in_mark(mark, from_mark).filter(|_| !record.is_switched_off()) {
            report.add(record.place_at(mark.column), fault);
        }
    }
}

/// The value of a word that a spreadsheet in another language writes for `true` or `false`.
pub(crate) fn translated_bool(text: &str) -> Option<(bool, Fault)> {
    let lists = [(true, TRUE_ABROAD), (false, FALSE_ABROAD)];
    let (flag, _) = lists.into_iter().find(|(_, words)| words.split(' ').any(|it| it == text))?;
    let cause = format!("{} is how a spreadsheet translates `{flag}`, and is read so", Shown(text));
    let help = format!("write `{}`, which no spreadsheet changes", u8::from(flag));
    Some((flag, Fault::new(Code::SuspectCell, cause).help(help)))
}

fn in_text(heading: &Heading, text: &str) -> Option<Fault> {
    if !matches!(heading, Heading::Known(_) | Heading::Own(_)) {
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
    use Column::{Cooldown, Delay, Id, Match, Odds, Priority, ResayDelay, Wait, Weight};
    let column = heading.known()?;
    if matches!(column, Match | Id) && is_shortened_number(text) {
        let cause = format!("a spreadsheet has shortened a long number to {}", Shown(text));
        return Some(Fault::new(Code::SuspectCell, cause).help(RETYPE));
    }
    let is_numeric = matches!(
        column,
        Match
            | Delay
            | Cooldown
            | Wait
            | ResayDelay
            | Weight
            | Odds
            | Priority
            | Column::Mood
            | Column::Turns
            | Column::Power
            | Column::Baseline
            | Column::Value
            | Column::Impact
            | Column::Radius
            | Column::Lasts
            | Column::Blame
    );
    is_numeric.then(|| date_or_time(text)).flatten().map(|it| converted(it, column, text))
}

/// `rows` start with the marked one.
fn in_mark(mark: &Mark, rows: &[Record]) -> Option<Fault> {
    let (record, sheet) = (rows.first()?, rows.first()?.sheet);
    let heading = sheet.heading(mark.column);
    let text = record.cells().find(|&(position, ..)| position == mark.column).map(|it| it.2);
    let carries_down = |it| it == sheet.kind.key() || matches!(it, Column::Node | Column::Stage);
    let is_used = matches!(heading, Heading::Known(_) | Heading::Own(_));
    match (mark.oddity, heading.known()) {
        (Oddity::Date | Oddity::Time, Some(column)) => Some(converted(mark.oddity, column, text?)),
        (Oddity::Uncalculated, _) if is_used => {
            let cause = "this cell is a formula that was saved without its result";
            let help = "save the workbook in a spreadsheet program; if it is meant as text, \
                        do not start it with `=`";
            Some(Fault::new(Code::SpreadsheetDamage, cause).help(help))
        }
        (Oddity::Formatted, Some(column))
            if column.is_prose() || matches!(column, Column::Id | Column::Name | Column::Who) =>
        {
            let cause = format!("a spreadsheet made this a number, which reads {}", Shown(text?));
            Some(Fault::new(Code::SuspectCell, cause).help(RETYPE))
        }
        (Oddity::Merged { last_row }, column) if is_used && !column.is_some_and(carries_down) => {
            // A rule's own cells may well span its variants.
            let is_of_block = !matches!(sheet.kind, SheetKind::Dialog | SheetKind::Quests)
                && column.is_none_or(|it| !Column::OF_RESPONSE.contains(&it));
            let mut covered = rows[1..].iter().take_while(|it| it.row.number <= last_row);
            let missed = covered.find(|it| !is_of_block || it.text(sheet.kind.key()).is_some())?;
            let cause = format!(
                "{} is in merged cells, so it counts for this row and not for row {}",
                Shown(text?),
                missed.row.number
            );
            Some(Fault::new(Code::SuspectCell, cause).help("unmerge them, and fill each row"))
        }
        (Oddity::AfterComma, column) if column.is_none_or(takes_any_text) => {
            let before = sheet.heading(mark.column.checked_sub(1)?).known()?;
            let follows_line = before.is_prose() && record.text(before).is_some();
            let cause = format!("{} looks like the rest of the line, cut at a comma", Shown(text?));
            let help = "put the line in \"quotes\", or take out the space before this cell";
            (follows_line && *heading != Heading::Blank)
                .then(|| Fault::new(Code::StrayCell, cause).help(help))
        }
        _ => None,
    }
}

fn takes_any_text(column: Column) -> bool {
    column.is_prose() || matches!(column, Column::Id | Column::Audio | Column::Awaits)
}

fn converted(oddity: Oddity, column: Column, text: &str) -> Fault {
    let what = if oddity == Oddity::Date { "a date" } else { "a time" };
    let cause =
        format!("{} is {what}, which a spreadsheet makes of what looks like one", Shown(text));
    let form = match column {
        Column::Match => "; write a range as `>=1,<=2`, and text in \"quotes\"",
        Column::Delay | Column::Cooldown | Column::Wait | Column::ResayDelay | Column::Lasts => {
            ", as seconds: `90` or `1.5`"
        }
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

/// As in `1.23457E+11`.
fn is_shortened_number(text: &str) -> bool {
    text.split_once("E+").is_some_and(|(digits, power)| {
        shape(digits).is_some_and(|it| it == "9.9" || it == "9,9") && power.parse::<u8>().is_ok()
    })
}

/// UTF-8 that a program opened as Windows-1252 and saved again, or letters lost on the way.
fn garbled(text: &str) -> Option<Fault> {
    if text.is_ascii() {
        return None;
    }
    let cause = if text.contains('\u{fffd}') {
        format!("{} has lost letters to a wrong encoding", Shown(text))
    } else {
        // Garbled Western text always has one of these, and sound text seldom passes for it.
        let has_sign = text.contains(['Ã', 'Â', 'â', 'ã', 'Ð']);
        let (bytes, _, has_others) = has_sign.then(|| encoding_rs::WINDOWS_1252.encode(text))?;
        let meant = std::str::from_utf8(&bytes).ok().filter(|_| !has_others)?;
        format!("{} looks like {} opened in a wrong encoding", Shown(text), Shown(meant))
    };
    let help = "type it again, and import the file as UTF-8 when a spreadsheet opens it";
    Some(Fault::new(Code::SuspectCell, cause).help(help))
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

/// `None` for a text too long to be a date, or with a word that is no month.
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
