//! Takes out the rows in which a writer has summed up the numbers above.

use grs_core::template;
use rustc_hash::{FxHashMap, FxHashSet};

use super::row::Row;
use super::sheet::{Record, Sheet};
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::syntax::Parser;

/// What spreadsheets and their users call such a row.
const LABELS: &str = "total,totals,subtotal,grand total,sum,average,summe,gesamt,ergebnis,totale,\
    totaal,somme,suma,razem,итого,всего,合計,小計,合计,总计,합계";

/// The sum of each column over some rows.
#[derive(Default)]
struct Sums {
    rows: usize,
    by_column: FxHashMap<usize, f64>,
}

impl Sums {
    fn add(&mut self, numbers: &[(usize, f64)]) {
        self.rows += 1;
        numbers.iter().for_each(|&(column, it)| *self.by_column.entry(column).or_default() += it);
    }

    /// A row of zeros may well be a row of its own, and so may one that only repeats a single row,
    /// unless its label is written as a heading is.
    fn are(&self, numbers: &[(usize, f64)], record: &Record) -> bool {
        let is_lower_case = record.row.texts().any(|it| it.starts_with(char::is_lowercase));
        // A sum may be shown with fewer decimals than it has.
        let is_right = |&(column, sum): &(usize, f64)| {
            self.by_column.get(&column).is_some_and(|it| (it - sum).abs() < 0.051)
        };
        self.rows > usize::from(is_lower_case)
            && numbers.iter().any(|it| it.1 != 0.0)
            && numbers.iter().all(is_right)
    }
}

pub(crate) fn remove(sheets: &mut [Sheet], report: &mut Report) {
    if !sheets.iter().flat_map(Sheet::records).any(|record| label(&record).is_some()) {
        return;
    }
    let used = labels_in_use(sheets);
    for sheet in sheets {
        let (mut all, mut since_last, mut totals) = (Sums::default(), Sums::default(), Vec::new());
        for record in sheet.records() {
            let numbers = Vec::from_iter(numbers(sheet, record.row));
            if let Some(label) = label(&record) {
                let adds_up = all.are(&numbers, &record) || since_last.are(&numbers, &record);
                let is_used = used.contains(label);
                if adds_up && !is_used {
                    totals.push(record.row.number);
                    since_last = Sums::default();
                    continue;
                }
                if adds_up || !is_used {
                    warn(&record, report);
                }
            }
            all.add(&numbers);
            since_last.add(&numbers);
        }
        sheet.rows.retain(|row| totals.binary_search(&row.number).is_err());
    }
}

fn warn(record: &Record, report: &mut Report) {
    let Some(name) = record.key() else { return };
    let cause = format!("{} is read as a name, though its row looks like a summary", Shown(name));
    let help = "if the row only sums up the others, put `#` before this word";
    report.add(record.key_place(), Fault::new(Code::SuspectCell, cause).help(help));
}

fn numbers(sheet: &Sheet, row: &Row) -> impl Iterator<Item = (usize, f64)> {
    row.cells().filter_map(|(column, text)| {
        let number = Parser::new(sheet.decimals).try_number(text.trim_end_matches('%'));
        Some((column, number.ok()??.number()?))
    })
}

fn as_label(text: &str) -> Option<&'static str> {
    let word = Some(text).filter(|it| it.len() < 16)?.trim_end_matches(':').to_lowercase();
    LABELS.split(',').find(|&label| label == word)
}

/// Returns the label of a row that has one as its name or in the first column, and only numbers after.
fn label(record: &Record) -> Option<&'static str> {
    let mut cells = record.cells();
    let (position, heading, text) = cells.next()?;
    let is_placed = heading.known() == Some(record.sheet.kind.spec.key) || position == 0;
    let is_numeric = |text: &str| text.starts_with(|it: char| it.is_ascii_digit() || it == '-');
    let label = (is_placed && cells.all(|cell| is_numeric(cell.2))).then(|| as_label(text))??;
    Some(label).filter(|_| numbers(record.sheet, record.row).count() + 1 == record.row.len())
}

/// Returns the labels that other cells refer to, and that may therefore be real names.
fn labels_in_use(sheets: &[Sheet]) -> FxHashSet<&'static str> {
    let mut used = FxHashSet::default();
    let rows = sheets.iter().flat_map(Sheet::records).filter(|it| label(it).is_none());
    for (_, heading, text) in rows.flat_map(|it| it.cells()) {
        let words = text.split(|it: char| !it.is_alphanumeric()).filter(|_| heading.is_formal());
        used.extend(words.filter_map(as_label));
        used.extend(template::facts_in(text).filter_map(|it| as_label(it.as_str())));
    }
    used
}
