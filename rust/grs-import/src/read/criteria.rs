//! A row of a criteria sheet.

use grs_core::database::{Condition, Criterion};
use grs_core::{Name, Score};

use crate::column::Column;
use crate::diagnostic::Report;
use crate::sheet::Record;
use crate::syntax::{self, Parser, Spaces};

pub(super) fn read(name: Name, row: Record, report: &mut Report) -> Option<Criterion> {
    let fact = row.require(Column::Fact, report, |_, text| syntax::name(text, Spaces::Refused));
    let pattern = row.require(Column::Match, report, Parser::pattern);
    let weight = row.parse(Column::Weight, report, Parser::criterion_weight).unwrap_or(Score::ONE);
    let optional = row.parse(Column::Optional, report, Parser::yes_or_no).unwrap_or_default();
    Some(Criterion {
        name,
        condition: Condition { fact: fact?, pattern: pattern? }.into(),
        weight,
        optional,
    })
}
