//! Braces that will reach the player as they stand.

use grs_core::template::{Piece, fact_and_decimals, pieces};

use crate::column::Column;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::read::Draft;
use crate::syntax::{self, Spaces};

pub(super) fn check(draft: &Draft, report: &mut Report) {
    let of_steps = draft.steps().map(|(step, row)| (&step.text, row));
    for (text, row) in draft.lines().map(|(_, line, row)| (&line.text, row)).chain(of_steps) {
        if let Some(fault) = pieces(text).find_map(fault).or_else(|| wide(text)) {
            report.add(row.place(Column::Response), fault);
        }
    }
}

fn fault(piece: Piece) -> Option<Fault> {
    let is_name = |text| syntax::name(text, Spaces::Refused).is_ok();
    let (cause, help) = match piece {
        Piece::Literal(_) => return None,
        Piece::Fact(written) if is_name(fact_and_decimals(written).0) => return None,
        Piece::Fact(written) if written.split_once(':').is_some_and(|it| is_name(it.0)) => (
            format!("{} has an unknown format", Shown(&format!("{{{written}}}"))),
            "to round a number, write `{gap:0}`, `{gap:0.0}` or `{gap:0.00}`",
        ),
        Piece::Fact(fact) => (
            format!("{} is not a fact's name in braces", Shown(&format!("{{{fact}}}"))),
            "write only the name, as in `{playername}`; for a brace itself, write it twice",
        ),
        Piece::Stray("{") => (
            "this line has a `{` that opens no placeholder".to_owned(),
            "close it, as in `{playername}`, or write `{{` for the brace itself",
        ),
        Piece::Stray(_) => (
            "this line has a `}` that closes no placeholder".to_owned(),
            "open it, as in `{playername}`, or write `}}` for the brace itself",
        ),
    };
    Some(Fault::new(Code::BadPlaceholder, cause).help(help))
}

/// Japanese and Chinese keyboards give these for braces.
fn wide(text: &str) -> Option<Fault> {
    let (fact, _) = text.split_once('｛')?.1.split_once('｝')?;
    syntax::name(fact, Spaces::Refused).ok().filter(|_| fact.is_ascii())?;
    let cause = format!("{} is in full-width braces, which make no placeholder", Shown(fact));
    let help = format!("write {}", Shown(&format!("{{{fact}}}")));
    Some(Fault::new(Code::BadPlaceholder, cause).help(help))
}
