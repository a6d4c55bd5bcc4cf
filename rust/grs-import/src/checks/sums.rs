//! Every sum in a line must be sound. Those in other cells are checked as the cells are read.

use grs_core::Sum;
use grs_core::template::{self, Piece, fact_and_format};

use crate::diagnostic::{Fault, Report};
use crate::draft::Draft;
use crate::registry::LAYER_IMPORTS;
use crate::sheets::responses::RESPONSE;
use crate::syntax::{Parser, length_of_braces};

pub(super) fn check_lines(draft: &Draft, report: &mut Report) {
    for (_, line, row) in draft.lines() {
        let parser = Parser::new(row.sheet.decimals);
        first_fault(&parser, &line.text)
            .into_iter()
            .for_each(|it| report.add(row.place(RESPONSE), it));
    }
    for (text, place) in LAYER_IMPORTS.iter().flat_map(|it| it.other_texts(draft)) {
        first_fault(&Parser::default(), text).into_iter().for_each(|it| report.add(place, it));
    }
}

/// A face such as `{=^.^=}` is no attempt at a sum.
pub(crate) fn is_meant_as_sum(body: &str) -> bool {
    body.trim().is_empty() || body.contains(char::is_alphanumeric)
}

pub(crate) fn first_fault(parser: &Parser, text: &str) -> Option<Fault> {
    let is_meant = |body: &&str| is_meant_as_sum(body);
    let check = |inside: &str| {
        let body = Sum::body_of(fact_and_format(inside).0).filter(is_meant)?;
        parser.sum_body(&format!("{{{inside}}}"), body).err()
    };
    template::find(text, |piece| match piece {
        Piece::Fact(inside) => check(inside),
        Piece::Choice(choice) => check(choice.argument),
        Piece::Stray(brace) => {
            let rest = template::rest_from(text, brace);
            Sum::body_of(rest.strip_prefix('{')?)?;
            parser.sum(&rest[..length_of_braces(rest)])?.err()
        }
        Piece::Literal(_) | Piece::Count => None,
    })
}
