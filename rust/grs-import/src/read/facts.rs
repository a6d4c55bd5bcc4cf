//! A row of a facts sheet.

use grs_core::database::{Fact, FactKind};
use grs_core::{Name, fold};

use crate::column::Column;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::sheet::Record;

pub(super) fn read(name: Name, row: Record, report: &mut Report) -> Fact {
    let kind = row.parse(Column::Type, report, |_, text| kind(text));
    let default = row.parse(Column::Default, report, |parser, text| parser.value_of(kind, text));
    Fact { name, kind, default }
}

/// A programmer may well write GDScript's names.
pub(crate) fn kind(text: &str) -> Result<FactKind, Fault> {
    match fold(text).as_str() {
        "number" | "int" | "integer" | "float" => Ok(FactKind::Number),
        "text" | "string" | "stringname" => Ok(FactKind::Text),
        "bool" | "boolean" | "yes/no" => Ok(FactKind::Bool),
        _ => Err(Fault::new(Code::BadType, format!("{} is not a type of fact", Shown(text)))
            .help("write `number`, `text` or `bool`, or leave the cell blank")
            .did_you_mean(grs_core::nearest(text, ["number", "text", "bool"]))),
    }
}
