//! The tests sheet: queries, and what the writer expects of them. Only `grs test` reads its rows.

use grs_core::database::Database;
use grs_core::{Name, Time, Value};

use super::concepts::WAIT;
use super::rules::{CONCEPT, WHO};
use crate::codec::{Decoder, Defined, Writer};
use crate::declaration::SheetImport;
use crate::diagnostic::{Code, Fault, Report};
use crate::draft::Draft;
use crate::schema::{
    Candidate, CellType, Certainty, Choices, Column, Evidence, NAME, Recognition, SheetSpec,
    Starter,
};
use crate::syntax::{self, Parser};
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

pub(crate) static SPEC: SheetSpec = SheetSpec {
    title: "tests",
    item: "test",
    columns: &[&[
        &NAME.with_note("Starts a test afresh. Rows below with no name go on from it."),
        &WHO.with_note("Who is asked."),
        CONCEPT,
        FACTS,
        RULE,
        LINE,
        &WAIT.with_note("Seconds that pass after the row above."),
        TEXT,
    ]],
    required: &[CONCEPT],
    recognition: Recognition::Rule(recognise),
    is_compiled: false,
    starter: Some(Starter { position: 6, example: EXAMPLE }),
    ..SheetSpec::DEFAULT
};

const EXAMPLE: &str = r#"name,who,concept,facts,rule,line,notes
hurt,Em,idle,health:20,EmIdleHurt,,Run these with: grs test
well,Em,idle,,,Quiet today.,
meeting,Em,greet,playername:Sam,,You must be Sam. I'm Em.,
,Em,greet,,AnyoneGreet,,A row with no name goes on from the row above.
outsider,Al,idle,,none,,Nobody answers.
"#;

fn recognise(header: &Candidate) -> Option<Certainty> {
    let is_shown = header.has(FACTS) || (header.file_has_title && header.has_any(&[RULE, LINE]));
    (header.has(CONCEPT) && header.fits() && is_shown).then_some(Certainty::Likely)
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

/// A query, and what the writer expects of it.
#[derive(Debug)]
pub struct Expectation {
    /// The test's name, which is empty if the sheet gives none.
    pub name: String,
    /// Whether the row goes on from the row above, with all that was said and written there.
    pub continues: bool,
    /// How long after the row above the query is sent.
    pub wait: Time,
    /// The actor who is asked. An empty name stands for one whom no rule names.
    pub who: Name,
    pub concept: Name,
    pub facts: Vec<(Name, Value)>,
    /// What is typed at the actor's mind.
    pub text: Option<String>,
    /// The rules that may win. The list is empty if only the line matters.
    pub rules: Vec<Name>,
    /// The text or the id of a line that the winner should have.
    pub line: Option<String>,
    pub location: Location,
}

pub(crate) fn read(sheet: &Sheet, report: &mut Report) -> Vec<Expectation> {
    let (mut expectations, mut is_open) = (Vec::new(), false);
    for row in sheet.records().filter(|it| !it.is_switched_off()) {
        is_open &= row.text(NAME).is_none();
        if row.filled_columns().any(|column| column != NAME) {
            expectations.extend(expectation(row, is_open, report));
            is_open = !row.owner.is_empty();
        }
    }
    expectations
}

fn expectation(row: Record, continues: bool, report: &mut Report) -> Option<Expectation> {
    if row.first_filled(&[RULE, LINE]).is_none() {
        let help = "name a `rule` or a `line`; for silence, write `none` as the rule";
        let fault = Fault::new(Code::MissingValue, "this test expects nothing").help(help);
        report.add(row.place(RULE), fault);
    }
    let rules = |_: &mut Parser, text: &str| text.split('|').map(syntax::spaced_name).collect();
    let name = |_: &mut Parser, text: &str| syntax::spaced_name(text);
    Some(Expectation {
        name: row.owner.to_owned(),
        continues,
        wait: row.parse(WAIT, report, Parser::seconds).unwrap_or_default(),
        who: row.parse(WHO, report, name).unwrap_or_else(|| "".into()),
        facts: row.parse(FACTS, report, Parser::facts).unwrap_or_default(),
        text: row.text(TEXT).map(str::to_owned),
        rules: row.parse(RULE, report, rules).unwrap_or_default(),
        line: row.text(LINE).map(str::to_owned),
        location: row.location(),
        concept: row.require(CONCEPT, report, name)?,
    })
}
