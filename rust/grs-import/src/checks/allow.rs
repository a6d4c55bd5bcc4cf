//! Warnings that the writer has silenced: for a row in the `allow` column, or for a whole sheet in
//! a row named `#allow: CODES`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Code, Fault, Place, Report, Shown};
use crate::schema::Heading;
use crate::table::Sheet;

/// This row number stands for every row.
const WHOLE_SHEET: u32 = 0;

pub(crate) type Allowed = FxHashSet<(u32, &'static str)>;
type BySheet<'a> = FxHashMap<(&'a str, &'a str), Allowed>;

/// Takes out the diagnostics that are allowed, and reports the `allow` cells that are wrong.
pub(crate) fn apply(sheets: &[Sheet], report: &mut Report) {
    let by_sheet = allowed_by_sheet(sheets, report);
    remove(&by_sheet, report);
}

/// Takes out the errors that are allowed. This cannot wait, since later passes skip work after one.
pub(crate) fn apply_to_errors(sheets: &[Sheet], report: &mut Report) {
    if report.diagnostics.iter().any(|it| it.is_error() && it.code.can_be_allowed()) {
        remove(&allowed_by_sheet(sheets, &mut Report::default()), report);
    }
}

fn allowed_by_sheet<'a>(sheets: &'a [Sheet], report: &mut Report) -> BySheet<'a> {
    sheets.iter().map(|it| ((it.path.as_str(), it.tab.as_str()), allowed(it, report))).collect()
}

fn remove(by_sheet: &BySheet, report: &mut Report) {
    report.diagnostics.retain(|it| {
        let allowed = by_sheet.get(&(it.file.as_str(), it.tab.as_str()));
        !allowed.is_some_and(|allowed| is_allowed(allowed, it.row, it.code))
    });
}

pub(crate) fn is_allowed(allowed: &Allowed, row: u32, code: Code) -> bool {
    [WHOLE_SHEET, row].iter().any(|&row| allowed.contains(&(row, code.as_str())))
}

pub(crate) fn allowed(sheet: &Sheet, report: &mut Report) -> Allowed {
    let (mut allowed, mut inherited) = (Allowed::default(), Vec::new());
    for record in sheet.records() {
        let name = record.key();
        if let Some(list) = name.and_then(directive) {
            let codes = codes(list, record.key_place(), report);
            allowed.extend(codes.into_iter().map(|code| (WHOLE_SHEET, code)));
        }
        if record.is_switched_off() {
            continue;
        }
        let cells = record.cells().filter(|(_, heading, _)| **heading == Heading::Allow);
        let mut own: Vec<_> =
            cells.flat_map(|(at, _, list)| codes(list, record.place_at(at), report)).collect();
        own.sort_unstable();
        own.dedup();
        if name.is_some() {
            inherited = std::mem::take(&mut own);
        }
        allowed.extend(own.iter().chain(&inherited).map(|&code| (record.row.number, code)));
    }
    allowed
}

fn directive(name: &str) -> Option<&str> {
    let (word, list) = name.strip_prefix('#')?.split_once(':')?;
    word.trim().eq_ignore_ascii_case("allow").then_some(list)
}

fn codes(list: &str, place: Place, report: &mut Report) -> Vec<&'static str> {
    let words = list.split(|it: char| it.is_whitespace() || it == ',').filter(|it| !it.is_empty());
    let code = |word: &str| {
        let fault = match Code::parse(word) {
            Some(code) if code.can_be_allowed() => return Some(code.as_str()),
            Some(_) => {
                let cause =
                    format!("{} is an error, and only warnings can be silenced", Shown(word));
                Fault::new(Code::BadAllow, cause).help("mend it, or switch its row off with `#`")
            }
            None => Fault::new(Code::BadAllow, format!("no warning has the code {}", Shown(word)))
                .help("write what stands in the warning's brackets, such as `unused-group`")
                .did_you_mean(report.nearest(word, Code::warnings().map(Code::as_str))),
        };
        report.add(place, fault);
        None
    };
    words.filter_map(code).collect()
}
