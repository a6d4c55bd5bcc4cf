//! The criteria sheet: tests that have a name, so that many rules can list them.

use grs_core::database::{Criterion, Database};
use grs_core::{Name, Score};

use super::responses;
use crate::codec::{Decoder, Defined, Writer, unique};
use crate::declaration::SheetImport;
use crate::diagnostic::{Code, Fault, Report};
use crate::draft::Draft;
use crate::schema::{
    CellType, Choices, Column, Evidence, NAME, Naming, Recognition, SheetSpec, WAS,
};
use crate::syntax::{self, Parser};
use crate::table::{Block, Cells};

pub(super) const KEYWORD: &str = "criterion";

pub(crate) const FACT: &Column = &Column::new("fact", CellType::Notation, "The fact to test.")
    .with_choices(Choices::NamesOf("facts"))
    .with_evidence(Evidence::Strong);

pub(crate) const MATCH: &Column = &Column::new(
    "match",
    CellType::Match,
    "Such as 5, <30, >30,<50, \"rain\"|\"snow\", !=\"Em\", exists or missing. Text needs quotes.",
)
.with_evidence(Evidence::Strong);

const WEIGHT: &Column = &responses::WEIGHT.with_note("What it adds to a rule's score. Blank is 1.");

const OPTIONAL: &Column = &Column::new(
    "optional",
    CellType::YesOrNo,
    "If yes, it adds to the score when it holds, and never stops a rule.",
)
.with_evidence(Evidence::Strong);

pub(crate) static SPEC: SheetSpec = SheetSpec {
    title: "criteria",
    item: "criterion",
    columns: &[&[
        &NAME.with_note("Names a test that rules can list, with no spaces."),
        FACT,
        MATCH,
        WEIGHT,
        OPTIONAL,
        WAS,
    ]],
    required: &[NAME, FACT, MATCH],
    recognition: Recognition::BestFit,
    naming: Some(Naming {
        noun: "criterion",
        code: Code::UnknownCriterion,
        help: "define it in a criteria sheet, or test a fact: `health<30`",
    }),
    ..SheetSpec::DEFAULT
};

/// Reads a criterion, or returns `None` if its fact or its match is blank or wrong.
fn criterion(name: Name, cells: &mut impl Cells) -> Option<Criterion> {
    let subject = cells.get(FACT, Parser::subject);
    let pattern = cells.get(MATCH, Parser::pattern);
    let weight = cells.get(WEIGHT, Parser::criterion_weight).unwrap_or(Score::ONE);
    let optional = cells.get(OPTIONAL, Parser::yes_or_no).unwrap_or_default();
    let condition = subject?(pattern?).into();
    Some(Criterion { name, condition, weight, optional })
}

pub(crate) struct Criteria;

impl SheetImport for Criteria {
    fn spec(&self) -> &'static SheetSpec {
        &SPEC
    }

    // A term with full-width signs is a test only if no criterion has that name.
    fn is_read_first(&self) -> bool {
        true
    }

    fn read<'a>(&self, draft: &mut Draft<'a>, block: &Block<'a>, report: &mut Report) {
        let Some(name) = draft.define_single_row(block, report, syntax::word) else { return };
        block.head.expect_filled(FACT, report);
        block.head.expect_filled(MATCH, report);
        if let Some(criterion) = criterion(name, &mut (block.head, report)) {
            draft.database.criteria.push(criterion);
            draft.keep_row(block.head);
        }
    }

    fn sort(&self, database: &mut Database) {
        database.criteria.sort_by(|a, b| a.name.cmp(&b.name));
    }

    fn keywords(&self) -> &'static [&'static str] {
        &[KEYWORD]
    }

    fn encode(&self, database: &Database, out: &mut Writer) {
        for criterion in &database.criteria {
            out.start(KEYWORD, criterion.name.as_str());
            out.cell(FACT, &criterion.condition.fact);
            out.cell(MATCH, &criterion.condition.pattern);
            out.unless(WEIGHT, criterion.weight, Score::ONE);
            out.unless(OPTIONAL, criterion.optional, false);
        }
    }

    fn decode(&self, _: &str, line: &mut Decoder) -> Result<(), Fault> {
        let criterion = criterion(line.name()?, line).ok_or_else(|| line.unreadable())?;
        line.database.criteria.push(criterion);
        Ok(())
    }

    fn verify(&self, database: &Database, _: &Defined) -> Result<(), Fault> {
        unique(KEYWORD, database.criteria.iter().map(|it| &it.name)).map(drop)
    }
}
