//! Finds braces that will reach the player as they stand, missing plural forms, and pacing tags that do nothing.

use grs_core::template::{self, Piece, fact_and_format};
use grs_core::{Sum, pacing};

use crate::checks::choices;
use crate::checks::sums::{self, is_meant_as_sum};
use crate::diagnostic::{Code, Fault, Plain, Report, Shown};
use crate::draft::Draft;
use crate::registry::LAYER_IMPORTS;
use crate::sheets::responses::RESPONSE;
use crate::syntax::{self, Parser};

pub(super) fn check(draft: &Draft, language: &str, report: &mut Report) {
    let lines = draft.lines().map(|(_, line, row)| (line.text.as_str(), row.place(RESPONSE)));
    for (text, place) in lines.chain(LAYER_IMPORTS.iter().flat_map(|it| it.other_texts(draft))) {
        let fault = warning(text).or_else(|| plural_form(text, language));
        fault.filter(|_| error(text).is_none()).into_iter().for_each(|it| report.add(place, it));
    }
}

/// Describes the first mistake in the braces or the pacing tags of a text that is in no sheet, such
/// as a translation.
pub fn mistake_in_text(text: &str) -> Option<String> {
    error(text).or_else(|| warning(text)).map(|fault| fault.into_sentence())
}

fn error(text: &str) -> Option<Fault> {
    choices::first_fault(text).or_else(|| sums::first_fault(&Parser::default(), text))
}

fn warning(text: &str) -> Option<Fault> {
    template::find(text, fault)
        .or_else(|| wide(text))
        .or_else(|| bad_pacing(text))
        .or_else(|| mistyped_wait(text))
}

fn plural_form(text: &str, language: &str) -> Option<Fault> {
    let cause = Plain(&template::form_problem(text, language)?.to_string()).to_string();
    let help = "add the form; if the sheets are in another language, set `grs/source_language`";
    Some(Fault::new(Code::PluralForm, cause).help(help))
}

fn fault(piece: &Piece) -> Option<Fault> {
    let is_sum = |text| Sum::body_of(text).is_some_and(is_meant_as_sum);
    let is_name = |text| syntax::word(text).is_ok();
    let (cause, help) = match *piece {
        Piece::Literal(_) | Piece::Count => return None,
        Piece::Choice(ref choice) => return fault(&Piece::Fact(choice.argument)),
        Piece::Fact(written) if is_name(fact_and_format(written).0) => return None,
        Piece::Fact(written) if is_sum(written) => return None,
        Piece::Fact(written)
            if written.contains(['*', '+', '/']) && Sum::parse(written).is_ok() =>
        {
            (
                format!("{} lacks the `=` of a sum", Shown(&format!("{{{written}}}"))),
                "write it as in `{= price * 2}`",
            )
        }
        Piece::Fact(written) if written.split_once(':').is_some_and(|it| is_name(it.0)) => (
            format!("{} has an unknown format", Shown(&format!("{{{written}}}"))),
            "to round a number, write `{gap:0}` or `{gap:0.0}`; to translate a value, `{item:tr}`",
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

fn bad_pacing(text: &str) -> Option<Fault> {
    let (_, tag) =
        pacing::tags(text).find(|it| !it.1.contains('{') && pacing::beat(it.1).is_none())?;
    let help =
        "write `[wait=0.5]` with up to 100 seconds, `[speed=2]` with 0.01 to 100, or `[mark=name]`";
    Some(
        Fault::new(Code::BadPlaceholder, format!("{} does nothing", Shown(&format!("[{tag}]"))))
            .help(help),
    )
}

/// Finds `[pause=1]` and `[wait 1]`. With no number, such a word is more likely a stage direction.
fn mistyped_wait(text: &str) -> Option<Fault> {
    let mut tags = text.split('[').skip(1).filter_map(|it| Some(it.split_once(']')?.0));
    tags.find_map(|tag| {
        let (word, seconds) = tag.split_once(['=', ' ', ':'])?;
        let meant = format!("wait={}", seconds.trim());
        let is_wait = ["wait", "pause"].iter().any(|it| it.eq_ignore_ascii_case(word));
        (is_wait && pacing::beat(tag).is_none() && pacing::beat(&meant).is_some()).then(|| {
            let cause =
                format!("{} is no tag, so the player will see it", Shown(&format!("[{tag}]")));
            Fault::new(Code::BadPlaceholder, cause).help(format!("write `[{meant}]`"))
        })
    })
}

/// Finds full-width braces, which Japanese and Chinese keyboards give.
fn wide(text: &str) -> Option<Fault> {
    let (fact, _) = text.split_once('｛')?.1.split_once('｝')?;
    (Sum::body_of(fact).is_some() || (fact.is_ascii() && syntax::word(fact).is_ok()))
        .then_some(())?;
    let cause = format!("{} is in full-width braces, which make no placeholder", Shown(fact));
    let help = format!("write {}", Shown(&format!("{{{fact}}}")));
    Some(Fault::new(Code::BadPlaceholder, cause).help(help))
}
