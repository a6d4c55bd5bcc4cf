//! The behaviours sheet: what objects offer to do, step by step.

use grs_core::database::performer::{Behaviour, Step, StepKind};
use grs_core::database::{Database, Extra, Listed, NameKind, Rule, Tier};
use grs_core::{Name, supplied};
use grs_performer::names::{DECIDE, OFFER, STEP};

use super::calls::Calls;
use super::cells;
use crate::codec::{Decoder, Defined, Writer, damaged, expect_known, unique};
use crate::declaration::SheetImport;
use crate::diagnostic::{Code, Fault, Report};
use crate::draft::Draft;
use crate::schema::{
    Candidate, CellType, Certainty, Choices, Column, EFFECTS, FLAGS, NAME, Naming, Recognition,
    SheetSpec, WAS,
};
use crate::sheets::made_rules::{add_made_rule, claim_name, stem};
use crate::sheets::responses;
use crate::sheets::rules::{
    APPLY_ACTOR, APPLY_WORLD, CONCEPT, CRITERIA, RESPONSES, RULE_KEYWORD, WHO, equals, read_rule,
};
use crate::syntax::{self, Parser};
use crate::table::{Block, Cells, Record, Roles};

const BEHAVIOUR_KEYWORD: &str = "behaviour";
/// Starts a step of the behaviour above.
const STEP_KEYWORD: &str = "step";
/// Only the stored text has this field.
const RULE: &Column = &Column::new("rule", CellType::Notation, "The rule that the row became.");

const RESPONSE_TYPE: &Column =
    &responses::RESPONSE_TYPE.with_note("The kind of step.").with_choices(Choices::Words(&[
        "move", "anim", "sound", "wait", "hold", "call", "find", "dispatch", "invite", "do",
    ]));

pub(super) const RESPONSE: &Column =
    &responses::RESPONSE.with_note("What the step plays, calls or goes to.");

pub(super) const APPLY_OBJECT: &Column = &Column::new(
    "applyobject",
    CellType::Notation,
    "Facts for the object to remember, written like applyactor.",
);

pub(super) const EXIT: &Column = &Column::new(
    "exit",
    CellType::Notation,
    "The behaviour to run if this step is stopped or fails.",
)
.with_choices(Choices::NamesOf("behaviours"));

/// Any of these columns makes its row a step. `criteria` alone does not.
const OF_STEP: &[&Column] = &[
    RESPONSE_TYPE,
    RESPONSE,
    EFFECTS,
    APPLY_ACTOR,
    APPLY_WORLD,
    APPLY_OBJECT,
    EXIT,
    &FLAGS.with_choices(Choices::Words(&["atomic", "idle", "nowait"])),
];

pub(super) static SPEC: SheetSpec = SheetSpec {
    title: "behaviours",
    other_titles: &["behaviors"],
    item: "behaviour",
    columns: &[
        &[
            &NAME.with_note("Names the behaviour. Rows below with no name are its further steps."),
            CRITERIA,
        ],
        OF_STEP,
        &[WAS],
    ],
    required: &[NAME, RESPONSE_TYPE],
    recognition: Recognition::Rule(recognise),
    stands_alone: true,
    naming: Some(Naming {
        noun: "behaviour",
        code: Code::UnknownBehaviour,
        help: "define it in a behaviours sheet, which is headed `name,responsetype,response,exit`",
    }),
    saved_as: Some(NameKind::Behaviour),
    has_steps: true,
    ..SheetSpec::DEFAULT
};

fn recognise(header: &Candidate) -> Option<Certainty> {
    let is_rules = header.has_any(&[CONCEPT, WHO, RESPONSES]);
    let is_shown = header.file_has_title || header.has_any(&[EXIT, APPLY_OBJECT]);
    (!is_rules && is_shown && header.has_any(&[RESPONSE_TYPE, RESPONSE]))
        .then(|| Certainty::certain_if(header.has(RESPONSE_TYPE)))
}

// A behaviour becomes one rule that says when it may be chosen, and each step with criteria or
// effects becomes another. These roles hide the cells that are not for the rule in question.
const AS_OFFER: Roles = &[(FLAGS, None), (EFFECTS, None), (APPLY_ACTOR, None), (APPLY_WORLD, None)];
const AS_OFFER_WITHOUT_CRITERIA: Roles =
    &[(CRITERIA, None), (FLAGS, None), (EFFECTS, None), (APPLY_ACTOR, None), (APPLY_WORLD, None)];
const AS_STEP: Roles = &[(FLAGS, None)];
const AS_STEP_WITHOUT_CRITERIA: Roles = &[(FLAGS, None), (CRITERIA, None)];

/// Reads the columns that mean the same in a sheet and in the stored text.
fn step(kind: StepKind, rule: Option<Name>, extra: Extra, cells: &mut impl Cells) -> Step {
    let response = cells.get(RESPONSE, |parser, text| cells::response(parser, kind, text));
    let (text, wait) = response.unwrap_or_default();
    Step {
        kind,
        text,
        wait,
        rule,
        object_writes: cells.get(APPLY_OBJECT, Parser::writes).unwrap_or_default(),
        exit: cells.get(EXIT, Parser::word),
        flags: cells.get(FLAGS, cells::flags).unwrap_or_default(),
        extra,
    }
}

pub(super) struct Behaviours;

impl SheetImport for Behaviours {
    fn spec(&self) -> &'static SheetSpec {
        &SPEC
    }

    fn read<'a>(&self, draft: &mut Draft<'a>, block: &Block<'a>, report: &mut Report) {
        let head = block.head;
        let Some(name) = draft.define(head, report, syntax::word) else { return };
        // The named row's criteria are the whole behaviour's, unless they say what to `find`.
        let finds = head
            .text(RESPONSE_TYPE)
            .is_some_and(|it| it.eq_ignore_ascii_case(StepKind::Find.as_str()));
        let (as_offer, as_step) = match finds {
            true => (AS_OFFER_WITHOUT_CRITERIA, AS_STEP),
            false => (AS_OFFER, AS_STEP_WITHOUT_CRITERIA),
        };
        let rule = add_offer_rule(draft, &name, head.with_roles(as_offer), report);
        let first = head.first_filled(OF_STEP).map(|_| (head, as_step));
        if first.is_none() && block.tail.is_empty() {
            let fault = Fault::new(Code::EmptyGroup, "this behaviour has no steps");
            report.add(head.place(NAME), fault);
        }
        let rows = first.into_iter().chain(block.tail.iter().map(|&row| (row, AS_STEP)));
        let steps =
            rows.filter_map(|(row, roles)| read_step(draft, &name, row, roles, report)).collect();
        draft.database.behaviours.push(Behaviour { name, rule, steps });
    }

    fn sort(&self, database: &mut Database) {
        database.behaviours.sort_by(|a, b| a.name.cmp(&b.name));
    }

    fn keywords(&self) -> &'static [&'static str] {
        &[BEHAVIOUR_KEYWORD, STEP_KEYWORD]
    }

    fn encode(&self, database: &Database, out: &mut Writer) {
        for behaviour in &database.behaviours {
            out.start(BEHAVIOUR_KEYWORD, behaviour.name.as_str());
            out.cell(RULE, &behaviour.rule);
            for step in &behaviour.steps {
                out.start(STEP_KEYWORD, step.kind.as_str());
                out.cell(RESPONSE, &step.text);
                out.optional(RULE, step.rule.as_ref());
                out.cell(APPLY_OBJECT, Listed(&step.object_writes, " "));
                out.optional(EXIT, step.exit.as_ref());
                out.cell(FLAGS, cells::flags_text(step.flags));
                out.extra(&step.extra);
            }
        }
    }

    fn decode(&self, keyword: &str, line: &mut Decoder) -> Result<(), Fault> {
        let lacking = || damaged("a behaviour is not whole");
        let rule = line.get(RULE, Parser::word);
        if keyword == BEHAVIOUR_KEYWORD {
            let (name, rule) = (line.name()?, rule.ok_or_else(lacking)?);
            line.database.behaviours.push(Behaviour { name, rule, steps: Vec::new() });
            return Ok(());
        }
        let kind = cells::kind(&mut line.parser, &line.fields.title)?;
        if cells::needs_response(kind) && !line.fields.has(RESPONSE) {
            return Err(lacking());
        }
        let step = step(kind, rule, line.extra(), line);
        let Some(behaviour) = line.database.behaviours.last_mut() else {
            return Err(line.unreadable());
        };
        behaviour.steps.push(step);
        Ok(())
    }

    fn verify(&self, database: &Database, defined: &Defined) -> Result<(), Fault> {
        let behaviours = &database.behaviours;
        let names = unique(BEHAVIOUR_KEYWORD, behaviours.iter().map(|it| &it.name))?;
        let steps = || behaviours.iter().flat_map(|it| &it.steps);
        let called = steps().flat_map(Step::behaviours);
        expect_known(BEHAVIOUR_KEYWORD, &names, &Vec::from_iter(called))?;
        let rules = behaviours.iter().map(|it| &it.rule).chain(steps().flat_map(|it| &it.rule));
        expect_known(RULE_KEYWORD, &defined.rules, rules)?;
        let fault = Calls::of(behaviours).faults.pop();
        fault.map_or(Ok(()), |(.., fault)| Err(damaged(fault.into_cause())))
    }
}

/// Returns every step of the draft, with its row.
pub(super) fn steps<'d, 'a>(draft: &'d Draft<'a>) -> impl Iterator<Item = (&'d Step, Record<'a>)> {
    let steps = draft.database.behaviours.iter().flat_map(|behaviour| &behaviour.steps);
    steps.zip(draft.rows(&SPEC).iter().copied())
}

fn add_offer_rule<'a>(
    draft: &mut Draft<'a>,
    behaviour: &Name,
    row: Record<'a>,
    report: &mut Report,
) -> Name {
    let name = claim_name(draft, &stem(&[behaviour.as_str(), DECIDE.as_str()]), row);
    let implied = vec![equals(&supplied::CONCEPT, &DECIDE), equals(&OFFER, behaviour)];
    let rule = read_rule(draft, name, implied, row, report);
    add_made_rule(draft, Rule { tier: Tier::Last, ..rule }, row)
}

fn read_step<'a>(
    draft: &mut Draft<'a>,
    behaviour: &Name,
    row: Record<'a>,
    roles: Roles,
    report: &mut Report,
) -> Option<Step> {
    let has_effects =
        row.first_filled(&[EFFECTS, APPLY_ACTOR, APPLY_WORLD, APPLY_OBJECT]).is_some();
    let kind = match row.text(RESPONSE_TYPE) {
        None if has_effects && row.text(RESPONSE).is_none() => Some(StepKind::Do),
        None => {
            let cause = "this step needs a `responsetype`, such as `anim`";
            report.add(row.place(RESPONSE_TYPE), Fault::new(Code::MissingValue, cause));
            None
        }
        Some(_) => row.parse(RESPONSE_TYPE, report, cells::kind),
    };
    let as_rule = row.with_roles(roles);
    let rule = (has_effects || as_rule.text(CRITERIA).is_some()).then(|| {
        let name = claim_name(draft, &stem(&[behaviour.as_str(), "step"]), as_rule);
        let rule = read_rule(draft, name, vec![equals(&supplied::CONCEPT, &STEP)], as_rule, report);
        add_made_rule(draft, rule, as_rule)
    });
    let Some(kind) = kind else {
        // The flags do not depend on the kind, so their errors can still be reported.
        row.parse(FLAGS, report, cells::flags);
        return None;
    };
    if cells::needs_response(kind) && row.text(RESPONSE).is_none() {
        let cause = format!("a step of the type `{}` needs a `response`", kind.as_str());
        report.add(row.place(RESPONSE), Fault::new(Code::MissingValue, cause));
    }
    let step = step(kind, rule, row.extra(), &mut (row, &mut *report));
    if step.flags.is_unwaited
        && !matches!(kind, StepKind::Anim | StepKind::Sound | StepKind::Invite | StepKind::Do)
    {
        let cause = "only an `anim`, a `sound`, an `invite` or a `do` can be `nowait`";
        report.add(row.place(FLAGS), Fault::new(Code::BadFlag, cause));
    }
    draft.keep_row(row);
    Some(step)
}
