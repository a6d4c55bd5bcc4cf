//! Every choice in a line must be sound, or the player would see its braces.

use grs_core::template::{self, ChoiceError};

use crate::diagnostic::{Code, Fault, Plain, Report};
use crate::draft::Draft;
use crate::registry::LAYER_IMPORTS;
use crate::sheets::responses::RESPONSE;

const EXAMPLE: &str = "write it as in `{n, plural, one {# coin} other {# coins}}`";
const SELECT_EXAMPLE: &str = "write it as in `{gender, select, female {she} other {they}}`";

pub(super) fn check_lines(draft: &Draft, report: &mut Report) {
    let lines = draft.lines().map(|(_, line, row)| (line.text.as_str(), row.place(RESPONSE)));
    for (text, place) in lines.chain(LAYER_IMPORTS.iter().flat_map(|it| it.other_texts(draft))) {
        first_fault(text).into_iter().for_each(|fault| report.add(place, fault));
    }
}

pub(crate) fn first_fault(text: &str) -> Option<Fault> {
    const LONGEST_CAUSE: usize = 200;
    let error = template::choice_error(text)?;
    let help = match error {
        ChoiceError::NoOther(_) => "add `other {…}`, which is taken when nothing else fits",
        _ if text.contains("select,") => SELECT_EXAMPLE,
        _ => EXAMPLE,
    };
    let cause = String::from_iter(error.to_string().chars().take(LONGEST_CAUSE));
    Some(Fault::new(Code::BadChoice, Plain(&cause).to_string()).help(help))
}
