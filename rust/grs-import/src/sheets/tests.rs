//! The tests sheet: queries and steps of play, and what the writer expects of them. Only `grs test` reads its rows.

use std::sync::Arc;

use grs_core::database::{Condition, Database, Term};
use grs_core::{Name, Time, Value};

use super::concepts::WAIT;
use super::rules::{CONCEPT, WHO};
use crate::codec::{Decoder, Defined, Writer};
use crate::declaration::SheetImport;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::Draft;
use crate::files::text_of_cell;
use crate::schema::{
    Candidate, CellType, Certainty, Choices, Column, Evidence, NAME, Recognition, SheetSpec,
};
use crate::syntax::{self, Action, KnownTerms, Parser};
use crate::table::{Block, Sheet};
use crate::table::{Location, Record};

const FACTS: &Column =
    &Column::new("facts", CellType::Notation, "The situation: health:20 map:\"old town\".")
        .with_evidence(Evidence::Strong)
        .with_width(18);

const RULE: &Column =
    &Column::new("rule", CellType::Notation, "The rule that should win, or none for silence.")
        .with_aliases(&["expectedrule"])
        .with_choices(Choices::NamesOf("rules"))
        .with_evidence(Evidence::Strong)
        .with_width(18);

const LINE: &Column = &Column::new(
    "line",
    CellType::Notation,
    "A line that the winning rule should have, or its id.",
)
.with_aliases(&["expectedline"])
.with_evidence(Evidence::Strong)
.with_width(38);

const TEXT: &Column =
    &Column::new("text", CellType::Notation, "What is typed at the actor's mind.");

const DO: &Column = &Column::new(
    "do",
    CellType::Notation,
    "A step of play, such as: talk Marta, choose Good night., take coal from crate.",
)
.with_width(30);

const OFFERED: &Column =
    &Column::new("offered", CellType::Notation, "An option that the player can now choose.")
        .with_width(24);

const HIDDEN: &Column =
    &Column::new("hidden", CellType::Notation, "An option that is now hidden or locked.")
        .with_width(24);

const EXPECT: &Column =
    &Column::new("expect", CellType::Notation, "What should be true after the step: has.key>0.")
        .with_width(20);

const SEED: &Column =
    &Column::new("seed", CellType::Number, "A number that decides chance from this row on.");

/// Any of these columns makes its row a step of play, and not a query.
const OF_PLAY: &[&Column] = &[DO, OFFERED, HIDDEN, EXPECT];

pub(crate) static SPEC: SheetSpec = SheetSpec {
    title: "tests",
    item: "test",
    columns: &[
        &[
            &NAME.with_note("Starts a test afresh. Rows below with no name go on from it."),
            &WHO.with_note("Who is asked."),
            CONCEPT,
            FACTS,
            RULE,
            LINE,
            &WAIT.with_note("Seconds that pass after the row above."),
            TEXT,
            SEED,
        ],
        OF_PLAY,
    ],
    required: &[],
    recognition: Recognition::Rule(recognise),
    is_compiled: false,
    ..SheetSpec::DEFAULT
};

fn recognise(header: &Candidate) -> Option<Certainty> {
    let is_shown = header.has(FACTS) || (header.file_has_title && header.has_any(&[RULE, LINE]));
    let has_steps = header.has(DO) && (header.file_has_title || header.has_any(&[OFFERED, EXPECT]));
    (header.fits() && (has_steps || (header.has(CONCEPT) && is_shown))).then_some(Certainty::Likely)
}

pub(crate) struct Tests;

/// The sheet is recognised like any other, but nothing of it goes into a database.
impl SheetImport for Tests {
    fn spec(&self) -> &'static SheetSpec {
        &SPEC
    }

    fn read<'a>(&self, _: &mut Draft<'a>, _: &Block<'a>, _: &mut Report) {}

    fn sort(&self, _: &mut Database) {}

    fn keywords(&self) -> &'static [&'static str] {
        &[]
    }

    fn encode(&self, _: &Database, _: &mut Writer) {}

    fn decode(&self, _: &str, line: &mut Decoder) -> Result<(), Fault> {
        Err(line.unreadable())
    }

    fn verify(&self, _: &Database, _: &Defined) -> Result<(), Fault> {
        Ok(())
    }
}

/// One row of a tests sheet.
#[derive(Debug)]
pub struct Expectation {
    /// The test's name, which is empty if the sheet gives none.
    pub name: String,
    /// Whether the row goes on from the row above, with all that was said and written there.
    pub continues: bool,
    /// How long after the row above this row happens.
    pub wait: Time,
    pub seed: Option<u64>,
    /// The actor who is asked. An empty name stands for one whom no rule names.
    pub who: Name,
    pub facts: Vec<(Name, Value)>,
    /// The text or the id of a line that the winner should have, or that should be heard.
    pub line: Option<String>,
    pub check: Check,
    pub location: Location,
}

#[derive(Debug)]
pub enum Check {
    Query(QueryCheck),
    Play(PlayCheck),
}

#[derive(Debug)]
pub struct QueryCheck {
    pub concept: Name,
    /// What is typed at the actor's mind.
    pub text: Option<String>,
    /// The rules that may win. The list is empty if only the line matters.
    pub rules: Vec<Name>,
}

#[derive(Debug)]
pub struct PlayCheck {
    /// The step to take. With none, the row checks more of the step above.
    pub action: Option<Action>,
    pub offered: Option<String>,
    pub hidden: Option<String>,
    pub expected: Vec<Arc<Condition>>,
}

pub(crate) fn read(sheet: &Sheet, report: &mut Report) -> Vec<Expectation> {
    let (mut expectations, mut is_open) = (Vec::<Expectation>::new(), false);
    for row in sheet.records().filter(|it| !it.is_switched_off()) {
        is_open &= row.text(NAME).is_none();
        if row.filled_columns().any(|column| column != NAME) {
            let is_play = row.first_filled(OF_PLAY).is_some()
                || (row.text(CONCEPT).is_none() && sheet.position(DO).is_some());
            // A step makes no sense by itself, so it goes on from the row above even with no names.
            is_open |= is_play && row.text(NAME).is_none() && row.owner.is_empty();
            let check = if is_play { play(row, report) } else { query(row, report) };
            expectations.extend(check.map(|check| expectation(row, check, is_open, report)));
            is_open = !row.owner.is_empty();
        }
    }
    expectations
}

fn name(_: &mut Parser, text: &str) -> Result<Name, Fault> {
    syntax::spaced_name(text)
}

fn expectation(row: Record, check: Check, continues: bool, report: &mut Report) -> Expectation {
    let seed = |parser: &mut Parser, text: &str| {
        let whole = |it: f64| (it >= 0.0 && it.fract() == 0.0).then_some(it as u64);
        parser.number_as(text, "a whole number from 0", whole)
    };
    Expectation {
        name: row.owner.to_owned(),
        continues,
        wait: row.parse(WAIT, report, Parser::seconds).unwrap_or_default(),
        seed: row.parse(SEED, report, seed).or_else(|| Action::split_seed(row.text(DO)?).1),
        who: row.parse(WHO, report, name).unwrap_or_else(|| "".into()),
        facts: row.parse(FACTS, report, Parser::facts).unwrap_or_default(),
        line: row.text(LINE).map(|it| text_of_cell(it).to_owned()),
        check,
        location: row.location(),
    }
}

fn query(row: Record, report: &mut Report) -> Option<Check> {
    if row.first_filled(&[RULE, LINE]).is_none() {
        let help = "name a `rule` or a `line`; for silence, write `none` as the rule";
        let fault = Fault::new(Code::MissingValue, "this test expects nothing").help(help);
        report.add(row.place(RULE), fault);
    }
    let rules = |_: &mut Parser, text: &str| text.split('|').map(syntax::spaced_name).collect();
    Some(Check::Query(QueryCheck {
        text: row.text(TEXT).map(str::to_owned),
        rules: row.parse(RULE, report, rules).unwrap_or_default(),
        concept: row.require(CONCEPT, report, name)?,
    }))
}

fn play(row: Record, report: &mut Report) -> Option<Check> {
    if let Some(column) = row.first_filled(&[CONCEPT, RULE, TEXT]) {
        let cause = format!("`{}` is for a query, and this row plays a step", column.header);
        let help = "give the query a row of its own, with a `concept`";
        report.add(row.place(column), Fault::new(Code::MisplacedValue, cause).help(help));
    }
    Some(Check::Play(PlayCheck {
        action: row.parse(DO, report, |parser, text| parser.action(Action::split_seed(text).0)),
        offered: row.text(OFFERED).map(|it| text_of_cell(it).to_owned()),
        hidden: row.text(HIDDEN).map(|it| text_of_cell(it).to_owned()),
        expected: row.parse(EXPECT, report, conditions).unwrap_or_default(),
    }))
}

fn conditions(parser: &mut Parser, text: &str) -> Result<Vec<Arc<Condition>>, Fault> {
    let condition = |term: Term| match term {
        Term::InPlace(condition) => Ok(condition),
        Term::Named(_) => {
            let cause = format!("{} is not a test of a fact", Shown(&term.to_string()));
            Err(Fault::new(Code::BadTerm, cause).help("write tests such as `has.key>0 met=true`"))
        }
    };
    parser.terms(text, &mut KnownTerms::default(), |_| false)?.into_iter().map(condition).collect()
}
