//! Takes out the rows in which a writer has summed up the numbers above.

use rustc_hash::{FxHashMap, FxHashSet};

use super::row::Row;
use super::sheet::Sheet;
use crate::diagnostic::{Code, Fault, Report, Shown};

/// What spreadsheets and their users call such a row.
const LABELS: &str = "total,totals,subtotal,grand total,sum,summe,gesamt,ergebnis,totale,totaal,\
    somme,suma,razem,итого,всего,合計,小計,合计,总计,합계";

type Sums = FxHashMap<usize, f64>;

pub(crate) fn remove(sheets: &mut [Sheet], report: &mut Report) {
    if !sheets.iter().flat_map(|sheet| &sheet.rows).any(|row| label(row).is_some()) {
        return;
    }
    let used = labels_in_use(sheets);
    for sheet in sheets {
        let (mut all, mut since_last, mut kept) = (Sums::default(), Sums::default(), Vec::new());
        sheet.rows.retain(|row| {
            let is_labelled = label(row).is_some_and(|it| !used.contains(it));
            if is_labelled && (adds_up(row, &all) || adds_up(row, &since_last)) {
                since_last.clear();
                return false;
            }
            kept.extend(is_labelled.then_some(row.number));
            for (column, number) in row.cells.iter().filter_map(|it| Some((it.0, number(&it.1)?))) {
                *all.entry(column).or_default() += number;
                *since_last.entry(column).or_default() += number;
            }
            true
        });
        let rows = sheet.records().filter(|it| kept.binary_search(&it.row.number).is_ok());
        for record in rows.filter(|it| it.key() == it.row.texts().next()) {
            let cause = format!(
                "{} is read as a name, since this row does not hold the sums of the rows above",
                Shown(record.owner)
            );
            let help = "if the row is a total, put `#` before this word";
            report.add(record.key_place(), Fault::new(Code::SuspectCell, cause).help(help));
        }
    }
}

fn number(text: &str) -> Option<f64> {
    let starts_well = text.starts_with(|it: char| it.is_ascii_digit() || it == '-');
    starts_well.then(|| text.trim_end_matches('%').replace(',', ".").parse().ok())?
}

fn as_label(text: &str) -> Option<&'static str> {
    let word = Some(text).filter(|it| it.len() < 16)?.trim_end_matches(':').to_lowercase();
    LABELS.split(',').find(|&label| label == word)
}

/// Returns the label of a row that has only numbers after it.
fn label(row: &Row) -> Option<&'static str> {
    let mut texts = row.texts();
    let first = texts.next()?;
    texts.all(|it| number(it).is_some()).then(|| as_label(first))?
}

/// Returns the labels that other cells refer to, and that are therefore real names.
fn labels_in_use(sheets: &[Sheet]) -> FxHashSet<&'static str> {
    let rows = sheets.iter().flat_map(Sheet::records).filter(|it| label(it.row).is_none());
    let cells = rows.flat_map(|it| it.cells()).filter(|cell| cell.1.is_formal());
    cells
        .flat_map(|cell| cell.2.split(|it: char| !it.is_alphanumeric()))
        .filter_map(as_label)
        .collect()
}

fn adds_up(row: &Row, sums: &Sums) -> bool {
    let stated = || row.cells.iter().filter_map(|(column, text)| Some((column, number(text)?)));
    // A sum may be shown with fewer decimals than it has.
    let is_right =
        |(column, sum): (_, f64)| sums.get(column).is_some_and(|it| (it - sum).abs() < 0.051);
    stated().next().is_some() && stated().all(is_right)
}
