//! Its definitions in a database's text.

use grs_core::Name;
use grs_core::database::Listed;
use grs_core::database::performer::{Behaviour, Step};
use rustc_hash::FxHashSet;

use super::calls::Calls;
use super::cells;
use crate::column::Column;
use crate::diagnostic::Fault;
use crate::stored::{Fields, Writer, damaged, expect_known, unique};
use crate::syntax::Parser;

const BEHAVIOUR: &str = "behaviour";
/// Of the behaviour above.
const STEP: &str = "step";

pub(crate) fn write(behaviours: &[Behaviour], out: &mut Writer) {
    for behaviour in behaviours {
        out.start(BEHAVIOUR, behaviour.name.as_str());
        out.cell(Column::Rule, &behaviour.rule);
        for step in &behaviour.steps {
            out.start(STEP, step.kind.as_str());
            out.cell(Column::Response, &step.text);
            out.optional(Column::Rule, step.rule.as_ref());
            out.cell(Column::ApplyObject, Listed(&step.object_writes, " "));
            out.optional(Column::Exit, step.exit.as_ref());
            out.cell(Column::Flags, cells::flags_text(step.flags));
            out.extra(&step.extra);
        }
    }
}

/// Returns whether the line is one of this layer's.
pub(crate) fn read(
    keyword: &str,
    fields: &mut Fields,
    parser: &mut Parser,
    behaviours: &mut Vec<Behaviour>,
) -> Result<bool, Fault> {
    let lacking = || damaged("a behaviour is not whole");
    match (keyword, behaviours.last_mut()) {
        (BEHAVIOUR, _) => behaviours.push(Behaviour {
            name: cells::behaviour(parser, &fields.title)?,
            rule: fields.parse(Column::Rule, parser, cells::behaviour)?.ok_or_else(lacking)?,
            steps: Vec::new(),
        }),
        (STEP, Some(behaviour)) => {
            let kind = cells::kind(parser, &fields.title)?;
            let response = fields
                .parse(Column::Response, parser, |it, text| cells::response(it, kind, text))?;
            let (text, wait) = response
                .or_else(|| (!cells::needs_response(kind)).then(Default::default))
                .ok_or_else(lacking)?;
            behaviour.steps.push(Step {
                kind,
                text,
                wait,
                rule: fields.parse(Column::Rule, parser, cells::behaviour)?,
                object_writes: fields
                    .parse(Column::ApplyObject, parser, Parser::writes)?
                    .unwrap_or_default(),
                exit: fields.parse(Column::Exit, parser, cells::behaviour)?,
                flags: fields.parse(Column::Flags, parser, cells::flags)?.unwrap_or_default(),
                extra: std::mem::take(&mut fields.extra),
            });
        }
        _ => return Ok(false),
    }
    Ok(true)
}

pub(crate) fn check(behaviours: &[Behaviour], rules: &FxHashSet<&Name>) -> Result<(), Fault> {
    let (known, steps) = (unique(BEHAVIOUR, behaviours.iter().map(|it| &it.name))?, || {
        behaviours.iter().flat_map(|it| &it.steps)
    });
    expect_known(
        BEHAVIOUR,
        &known,
        &Vec::from_iter(steps().flat_map(|it| it.callee().into_iter().chain(it.exit.clone()))),
    )?;
    expect_known(
        "rule",
        rules,
        behaviours.iter().map(|it| &it.rule).chain(steps().flat_map(|it| &it.rule)),
    )?;
    Calls::of(behaviours)
        .faults
        .pop()
        .map_or(Ok(()), |(.., fault)| Err(damaged(fault.into_cause())))
}
