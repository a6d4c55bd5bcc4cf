//! Every behaviour that a cell names must exist, and every ending must be able to end.

use grs_core::Name;
use grs_core::database::Operand;
use grs_core::database::performer::{Step, StepKind};
use grs_performer::names::{GOAL, OF_OBJECT, OFFER, SHOCK_VERB};

use super::calls::Calls;
use crate::check::{expect, expect_answers};
use crate::column::{Column, SheetKind};
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::lint::mentions::Mentions;
use crate::read::Draft;
use crate::sheet::Record;

pub(crate) fn check<'a>(
    draft: &'a Draft<'a>,
    mentions: &Mentions<'a>,
    lost_kinds: &[SheetKind],
    report: &mut Report,
) {
    let (mut named, mut concepts) = (Vec::new(), Vec::new());
    let mut calls = Calls::of(&draft.database.behaviours);
    for (behaviour, step, fault) in std::mem::take(&mut calls.faults) {
        report.add(draft.performer.step_rows[behaviour][step].place(Column::Response), fault);
    }
    for (step, row) in draft.steps() {
        let place = row.place(Column::Response);
        named.extend(step.callee().filter(|it| !it.is_empty()).map(|it| (it, place)));
        named.extend(step.exit.clone().map(|it| (it, row.place(Column::Exit))));
        concepts.extend(
            (step.kind == StepKind::Dispatch && !step.text.is_empty())
                .then(|| (Name::new(&step.text), place)),
        );
        check_step(step, row, &calls, report);
    }
    for (effect, place) in
        draft.effects().filter(|(it, _)| !it.is_the_games && it.verb.folded() == SHOCK_VERB)
    {
        if let Some(Operand::Literal(behaviour)) = effect.arguments.first() {
            named.push((Name::new(&behaviour.to_string()), place));
        }
    }
    for (test, place) in
        mentions.tests.iter().filter(|(it, _)| it.fact == *OFFER || it.fact == *GOAL)
    {
        named.extend(test.texts().map(|behaviour| (behaviour.clone(), *place)));
    }
    for (name, place) in named.into_iter().filter(|_| !lost_kinds.contains(&SheetKind::Behaviours))
    {
        expect(&name, &draft.performer.behaviours, Code::UnknownBehaviour, || place, report);
    }
    if lost_kinds.is_empty() {
        expect_answers(&concepts, mentions, "write a rule for it", report);
    }
}

fn check_step(step: &Step, row: Record, calls: &Calls, report: &mut Report) {
    if let Some(exit) = step.exit.as_ref().filter(|it| calls.holds(it)) {
        let cause =
            format!("{} has a `hold`, so as an exit it would never end", Shown(exit.as_str()));
        report.add(row.place(Column::Exit), Fault::new(Code::BadStep, cause));
    }
    if step.flags.is_atomic
        && (step.kind == StepKind::Hold || step.callee().is_some_and(|it| calls.holds(&it)))
    {
        let fault = Fault::new(
            Code::BadFlag,
            "a `hold` lasts until it is stopped, so it cannot be `atomic`",
        );
        report.add(row.place(Column::Flags), fault);
    }
    if let Some(write) =
        step.object_writes.iter().find(|it| it.fact.folded().starts_with(OF_OBJECT))
    {
        let cause = format!(
            "this gives the object a fact that is itself named {}",
            Shown(write.fact.as_str())
        );
        report.add(
            row.place(Column::ApplyObject),
            Fault::new(Code::SuspectCell, cause).help("leave out `object.` here"),
        );
    }
}
