//! The cells of a step.

use grs_core::Time;
use grs_core::database::performer::{StepFlags, StepKind};

use crate::diagnostic::{Code, Fault, Shown};
use crate::syntax::{self, Parser, split_list};

const FLAGS: [&str; 3] = ["atomic", "idle", "nowait"];

pub(super) fn kind(_: &mut Parser, text: &str) -> Result<StepKind, Fault> {
    StepKind::ALL.into_iter().find(|it| it.as_str().eq_ignore_ascii_case(text)).ok_or_else(|| {
        let fault = Fault::new(Code::BadStep, format!("there is no step of the type {}", Shown(text)));
        match text.eq_ignore_ascii_case("say") {
            true => fault.help("to have the actor speak, `dispatch` a concept, and write a rule for that"),
            false => fault
                .help("write `call`, `move`, `anim`, `sound`, `wait`, `hold`, `find`, `dispatch` or `invite`; for a step of the game's own, write `do`")
                .did_you_mean(grs_core::nearest(text, StepKind::ALL.map(StepKind::as_str))),
        }
    })
}

/// Returns a step's text as it is kept, and the least and the most time that a `wait` lasts.
pub(super) fn response(
    parser: &mut Parser,
    kind: StepKind,
    text: &str,
) -> Result<(String, [Time; 2]), Fault> {
    let name = match kind {
        StepKind::Call | StepKind::Invite => syntax::word(text)?,
        StepKind::Dispatch | StepKind::Find => syntax::spaced_name(text)?,
        StepKind::Wait => return wait(parser, text),
        _ => return Ok((text.to_owned(), [Time::ZERO; 2])),
    };
    Ok((name.to_string(), [Time::ZERO; 2]))
}

fn wait(parser: &mut Parser, text: &str) -> Result<(String, [Time; 2]), Fault> {
    let help = "write seconds, or the least and the most with a space between: `2 5`";
    let times = split_list(text).map(|it| parser.seconds(it).map_err(|fault| fault.help(help)));
    match times.collect::<Result<Vec<_>, _>>()?[..] {
        [time] => Ok((time.to_string(), [time; 2])),
        [least, most] if least <= most => Ok((format!("{least} {most}"), [least, most])),
        _ => {
            Err(Fault::new(Code::BadNumber, format!("{} is no time to wait", Shown(text)))
                .help(help))
        }
    }
}

pub(super) fn needs_response(kind: StepKind) -> bool {
    !matches!(kind, StepKind::Move | StepKind::Hold | StepKind::Find | StepKind::Do)
}

pub(super) fn flags(parser: &mut Parser, text: &str) -> Result<StepFlags, Fault> {
    let listed = parser.each(split_list(text), |_, word| {
        FLAGS.into_iter().find(|it| it.eq_ignore_ascii_case(word)).ok_or_else(|| {
            Fault::new(Code::BadFlag, format!("a step has no flag {}", Shown(word)))
                .help("it takes atomic idle nowait, separated by spaces")
                .did_you_mean(grs_core::nearest(word, FLAGS))
        })
    });
    let [is_atomic, is_idle, is_unwaited] = FLAGS.map(|flag| listed.contains(&flag));
    Ok(StepFlags { is_atomic, is_idle, is_unwaited })
}

pub(super) fn flags_text(StepFlags { is_atomic, is_idle, is_unwaited }: StepFlags) -> String {
    let set = FLAGS.into_iter().zip([is_atomic, is_idle, is_unwaited]).filter(|it| it.1);
    Vec::from_iter(set.map(|it| it.0)).join(" ")
}
