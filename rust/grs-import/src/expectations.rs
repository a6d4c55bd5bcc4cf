//! The rows of a folder's tests sheets.

use grs_core::{Name, Time, Value};

use crate::column::{Column, SheetKind};
use crate::damage;
use crate::diagnostic::{Code, Diagnostic, Fault, Report};
use crate::files::{Folder, read_sheets};
use crate::script::Location;
use crate::sheet::Record;
use crate::syntax::{Parser, spaced_name};

/// A query, and what the writer expects of it.
#[derive(Debug)]
pub struct Expectation {
    /// Empty if the sheet gives none.
    pub name: String,
    /// Whether it goes on from the row above, with all that was said and written there.
    pub continues: bool,
    /// How long after the row above.
    pub wait: Time,
    /// Empty for an actor whom no rule names.
    pub who: Name,
    pub concept: Name,
    pub facts: Vec<(Name, Value)>,
    /// What is typed at the actor's mind.
    pub text: Option<String>,
    /// Those that may win. Empty if only the line matters.
    pub rules: Vec<Name>,
    /// A text or an id.
    pub line: Option<String>,
    pub location: Location,
}

/// Or else the errors in them.
pub fn expectations(folder: &impl Folder) -> Result<Vec<Expectation>, Vec<Diagnostic>> {
    let mut report = Report::default();
    let contents = read_sheets(folder, &mut report);
    let mut expectations = Vec::new();
    for sheet in contents.sheets.iter().filter(|sheet| sheet.kind == SheetKind::Tests) {
        damage::check(sheet, &mut report);
        let mut is_open = false;
        for record in sheet.records().filter(|it| !it.is_switched_off()) {
            is_open &= record.text(Column::Name).is_none();
            if record.filled_columns().any(|column| column != Column::Name) {
                expectations.extend(read(record, is_open, &mut report));
                is_open = !record.owner.is_empty();
            }
        }
    }
    let errors: Vec<_> = report.finish().into_iter().filter(Diagnostic::is_error).collect();
    if errors.is_empty() { Ok(expectations) } else { Err(errors) }
}

fn read(row: Record, continues: bool, report: &mut Report) -> Option<Expectation> {
    if row.first_filled(&[Column::Rule, Column::Line]).is_none() {
        let help = "name a `rule` or a `line`; for silence, write `none` as the rule";
        let fault = Fault::new(Code::MissingValue, "this test expects nothing").help(help);
        report.add(row.place(Column::Rule), fault);
    }
    let rules = |_: &mut Parser, text: &str| text.split('|').map(spaced_name).collect();
    Some(Expectation {
        name: row.owner.to_owned(),
        continues,
        wait: row.parse(Column::Wait, report, Parser::seconds).unwrap_or_default(),
        who: row.parse(Column::Who, report, |_, it| spaced_name(it)).unwrap_or_else(|| "".into()),
        facts: row.parse(Column::Facts, report, Parser::facts).unwrap_or_default(),
        text: row.text(Column::Text).map(str::to_owned),
        rules: row.parse(Column::Rule, report, rules).unwrap_or_default(),
        line: row.text(Column::Line).map(str::to_owned),
        location: Location::of(row),
        concept: row.require(Column::Concept, report, |_, it| spaced_name(it))?,
    })
}
