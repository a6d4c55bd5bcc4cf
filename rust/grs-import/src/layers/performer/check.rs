//! Every behaviour that a cell names must exist, and every exit must be able to end.

use grs_core::Name;
use grs_core::database::Operand;
use grs_core::database::performer::{Step, StepKind};
use grs_performer::names::{GOAL, OF_OBJECT, OFFER, SHOCK_VERB};

use super::behaviours::{self, APPLY_OBJECT, EXIT, RESPONSE, steps};
use super::calls::Calls;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::{Draft, Mentions};
use crate::schema::FLAGS;
use crate::table::Record;

pub(super) fn check<'a>(draft: &'a Draft<'a>, mentions: &Mentions<'a>, report: &mut Report) {
    let (mut named, mut concepts) = (Vec::new(), Vec::new());
    let mut calls = Calls::of(&draft.database.behaviours);
    let mut rows = draft.rows(&behaviours::SPEC);
    let rows_by_behaviour = Vec::from_iter(
        draft.database.behaviours.iter().filter_map(|it| rows.split_off(..it.steps.len())),
    );
    for (behaviour, step, fault) in std::mem::take(&mut calls.faults) {
        report.add(rows_by_behaviour[behaviour][step].place(RESPONSE), fault);
    }
    for (step, row) in steps(draft) {
        let place = row.place(RESPONSE);
        named.extend(step.leads_to().filter(|it| !it.is_empty()).map(|it| (it, place)));
        named.extend(step.exit.clone().map(|it| (it, row.place(EXIT))));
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
    for (name, place) in named.into_iter().filter(|_| !draft.is_lost(&behaviours::SPEC)) {
        draft.names(&behaviours::SPEC).expect(&name, place, report);
    }
    if !draft.has_lost_sheets() {
        mentions.expect_answers(&concepts, "write a rule for it", report);
    }
}

fn check_step(step: &Step, row: Record, calls: &Calls, report: &mut Report) {
    if let Some(exit) = step.exit.as_ref().filter(|it| calls.holds(it)) {
        let cause =
            format!("{} has a `hold`, so as an exit it would never end", Shown(exit.as_str()));
        report.add(row.place(EXIT), Fault::new(Code::BadStep, cause));
    }
    if let Some(exit) = step.exit.as_ref().filter(|it| calls.invites(it)) {
        let cause = format!(
            "{} has an `invite`, and an exit cannot wait for a partner",
            Shown(exit.as_str())
        );
        let help = "give the partner's own steps an `exit`; both run when either is stopped";
        report.add(row.place(EXIT), Fault::new(Code::BadStep, cause).help(help));
    }
    let waits_for_hold = step.kind == StepKind::Invite
        && !step.flags.is_unwaited
        && calls.holds(&Name::new(&step.text));
    if step.flags.is_atomic
        && (step.kind == StepKind::Hold
            || waits_for_hold
            || step.callee().is_some_and(|it| calls.holds(&it)))
    {
        let fault = Fault::new(
            Code::BadFlag,
            "a `hold` lasts until it is stopped, so it cannot be `atomic`",
        );
        report.add(row.place(FLAGS), fault);
    }
    if let Some(write) =
        step.object_writes.iter().find(|it| it.fact.folded().starts_with(OF_OBJECT))
    {
        let cause = format!(
            "this gives the object a fact that is itself named {}",
            Shown(write.fact.as_str())
        );
        report.add(
            row.place(APPLY_OBJECT),
            Fault::new(Code::SuspectCell, cause).help("leave out `object.` here"),
        );
    }
}
