//! From its rows to behaviours.

use grs_core::database::performer::{Behaviour, Step, StepKind};
use grs_core::database::{Rule, Tier};
use grs_core::{Name, supplied};
use grs_performer::names::{DECIDE, OFFER, STEP};

use super::cells;
use crate::column::Column::{
    self, ApplyActor, ApplyObject, ApplyWorld, Criteria, Effects, Flags, Response, ResponseType,
};
use crate::column::SheetKind;
use crate::diagnostic::{Code, Fault, Report};
use crate::layers::made_rules::stem;
use crate::read::{Draft, Names, equals};
use crate::sheet::{Block, Record, Roles, Sheet};
use crate::syntax::Parser;

const OFFERING: Roles = &[(Flags, None), (Effects, None), (ApplyActor, None), (ApplyWorld, None)];
const BARE: Roles =
    &[(Criteria, None), (Flags, None), (Effects, None), (ApplyActor, None), (ApplyWorld, None)];
const ACTING: Roles = &[(Flags, None)];
const ACTING_REGARDLESS: Roles = &[(Flags, None), (Criteria, None)];

pub(crate) struct PerformerDraft<'a> {
    /// Even one with no rows counts.
    pub has_sheets: bool,
    pub behaviours: Names<'a>,
    /// For each of the database's behaviours, one for each step.
    pub(super) step_rows: Vec<Vec<Record<'a>>>,
}

impl PerformerDraft<'_> {
    pub fn new(sheets: &[Sheet]) -> Self {
        Self {
            has_sheets: sheets.iter().any(|it| it.kind == SheetKind::Behaviours),
            behaviours: Names::new(SheetKind::Behaviours.item()),
            step_rows: Vec::new(),
        }
    }
}

impl<'a> Draft<'a> {
    /// Every step, with its row.
    pub fn steps(&self) -> impl Iterator<Item = (&Step, Record<'a>)> {
        let behaviours = self.database.behaviours.iter().zip(&self.performer.step_rows);
        behaviours.flat_map(|(behaviour, rows)| behaviour.steps.iter().zip(rows.iter().copied()))
    }

    /// The named row's criteria are the whole behaviour's, unless they say what to `find`.
    pub fn add_behaviour(&mut self, name: Name, block: &Block<'a>, report: &mut Report) {
        let head = block.head;
        let finds = head
            .text(ResponseType)
            .is_some_and(|it| it.eq_ignore_ascii_case(StepKind::Find.as_str()));
        let offering = head.with_roles(if finds { BARE } else { OFFERING });
        let rule = self.claim_name(&stem(&[name.as_str(), DECIDE.as_str()]), offering);
        let rule = self.read_rule(
            rule,
            vec![equals(&supplied::CONCEPT, &DECIDE), equals(&OFFER, &name)],
            offering,
            report,
        );
        let rule = self.add_made_rule(Rule { tier: Tier::Last, ..rule }, offering);

        let (mut steps, mut rows) = (Vec::new(), Vec::new());
        let is_step = |row: &Record| {
            row.first_filled(Column::OF_ACTION).or(row.first_filled(&[Flags])).is_some()
        };
        let first = Some(head)
            .filter(is_step)
            .map(|row| (row, if finds { ACTING } else { ACTING_REGARDLESS }));
        for (row, roles) in first.into_iter().chain(block.tail.iter().map(|&row| (row, ACTING))) {
            if let Some(step) = self.read_step(&stem(&[name.as_str(), "step"]), row, roles, report)
            {
                steps.push(step);
                rows.push(row);
            }
        }
        if first.is_none() && block.tail.is_empty() {
            report.add(
                head.place(Column::Name),
                Fault::new(Code::EmptyGroup, "this behaviour has no steps"),
            );
        }
        self.database.behaviours.push(Behaviour { name, rule, steps });
        self.performer.step_rows.push(rows);
    }

    fn read_step(
        &mut self,
        stem: &Name,
        row: Record<'a>,
        roles: Roles,
        report: &mut Report,
    ) -> Option<Step> {
        let has_effects =
            row.first_filled(&[Effects, ApplyActor, ApplyWorld, ApplyObject]).is_some();
        let kind = match row.text(ResponseType) {
            None if has_effects && row.text(Response).is_none() => Some(StepKind::Do),
            None => {
                let fault = Fault::new(
                    Code::MissingValue,
                    "this step needs a `responsetype`, such as `anim`",
                );
                report.add(row.place(ResponseType), fault);
                None
            }
            Some(_) => row.parse(ResponseType, report, cells::kind),
        };
        let acting = row.with_roles(roles);
        let rule = (has_effects || acting.text(Criteria).is_some()).then(|| {
            let name = self.claim_name(stem, acting);
            let rule =
                self.read_rule(name, vec![equals(&supplied::CONCEPT, &STEP)], acting, report);
            self.add_made_rule(rule, acting)
        });
        let (flags, kind) = (row.parse(Flags, report, cells::flags).unwrap_or_default(), kind?);
        if cells::needs_response(kind) && row.text(Response).is_none() {
            let cause = format!("a step of the type `{}` needs a `response`", kind.as_str());
            report.add(row.place(Response), Fault::new(Code::MissingValue, cause));
        }
        if flags.is_unwaited && !matches!(kind, StepKind::Anim | StepKind::Sound | StepKind::Do) {
            report.add(
                row.place(Flags),
                Fault::new(Code::BadFlag, "only an `anim`, a `sound` or a `do` can be `nowait`"),
            );
        }
        let (text, wait) = row
            .parse(Response, report, |parser, it| cells::response(parser, kind, it))
            .unwrap_or_default();
        Some(Step {
            kind,
            text,
            wait,
            rule,
            object_writes: row.parse(ApplyObject, report, Parser::writes).unwrap_or_default(),
            exit: row.parse(Column::Exit, report, cells::behaviour),
            flags,
            extra: row.extra(),
        })
    }
}
