//! A row of a concepts sheet.

use grs_core::Name;
use grs_core::database::{Concept, ConceptTiming};

use crate::column::Column;
use crate::diagnostic::Report;
use crate::sheet::Record;
use crate::syntax::Parser;

pub(super) fn read(name: Name, row: Record, report: &mut Report) -> Concept {
    let timing = ConceptTiming {
        priority: row.parse(Column::Priority, report, Parser::priority),
        cooldown: row.parse(Column::Cooldown, report, Parser::seconds).unwrap_or_default(),
        wait: row.parse(Column::Wait, report, Parser::seconds).unwrap_or_default(),
    };
    Concept { name, timing }
}
