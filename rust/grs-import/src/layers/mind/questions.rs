//! The questions sheet. Each question becomes a rule with lines of its own, so that it is
//! translated, voiced and explained like any other.

use std::sync::Arc;

use grs_core::database::mind::Question;
use grs_core::database::{Database, Listed, NameKind, Rule, Tier};
use grs_core::{Name, supplied};
use grs_mind::{QUESTION_TURNS, names};

use crate::codec::{Decoder, Defined, Writer, damaged, unique};
use crate::declaration::SheetImport;
use crate::diagnostic::{Code, Fault, Report};
use crate::draft::Draft;
use crate::schema::{
    Candidate, CellType, Certainty, Choices, Column, NAME, Naming, Recognition, SheetSpec, WAS,
};
use crate::sheets::responses::{self, AUDIO, DELAY, ID, RESPONSE};
use crate::sheets::rules::{self, OF_RULE, equals, read_rule};
use crate::syntax::{self, Parser};
use crate::table::{Block, Cells};

const KEYWORD: &str = "question";

pub(super) const EXPECT: &Column = &Column::new(
    "expect",
    CellType::Notation,
    "The tags that answer the question. If blank, any text does.",
)
.with_aliases(&["expects"])
.with_choices(Choices::NamesOf("lexicon"));

const TURNS: &Column =
    &Column::new("turns", CellType::Number, "How many turns the question stays open. Blank is 3.");

pub(super) static SPEC: SheetSpec = SheetSpec {
    title: "questions",
    item: "question",
    columns: &[&[
        &NAME.with_note("Names the question. Rows below with no name are other wordings."),
        RESPONSE,
        EXPECT,
        TURNS,
        DELAY,
        ID,
        AUDIO,
        WAS,
    ]],
    required: &[NAME, RESPONSE],
    recognition: Recognition::Rule(recognise),
    naming: Some(Naming {
        noun: "question",
        code: Code::UnknownQuestion,
        help: "define it in a questions sheet, which is headed `name,response,expect`",
    }),
    saved_as: Some(NameKind::Question),
    ..SheetSpec::DEFAULT
};

fn recognise(header: &Candidate) -> Option<Certainty> {
    let is_shown = header.file_has_title || (header.has(NAME) && header.has(RESPONSE));
    (!header.has_any(OF_RULE) && header.has_any(&[EXPECT, TURNS]) && is_shown)
        .then_some(Certainty::Likely)
}

fn question(name: Name, cells: &mut impl Cells) -> Question {
    let tags = |parser: &mut Parser, text: &str| syntax::names(parser, &text.replace('|', " "));
    Question {
        name,
        expects: cells.get(EXPECT, tags).unwrap_or_default(),
        turns: cells.get(TURNS, Parser::turns).unwrap_or(QUESTION_TURNS),
    }
}

pub(super) struct Questions;

impl SheetImport for Questions {
    fn spec(&self) -> &'static SheetSpec {
        &SPEC
    }

    fn read<'a>(&self, draft: &mut Draft<'a>, block: &Block<'a>, report: &mut Report) {
        let Some(name) = draft.define(block.head, report, syntax::word) else { return };
        block.head.expect_filled(RESPONSE, report);
        for row in &block.tail {
            if let Some(column) = row.first_filled(&[EXPECT, TURNS]) {
                let cause = format!("`{}` belongs on a question's named row", column.header);
                let help = "a row with no name is another wording of the question above";
                report.add(row.place(column), Fault::new(Code::MisplacedValue, cause).help(help));
            }
        }
        let question = question(name.clone(), &mut (block.head, &mut *report));
        draft.database.mind.questions.push(question);
        draft.keep_row(block.head);
        // A second question of this name has been reported already.
        let first = draft.names(&SPEC).defined.get(&name);
        if first.is_none_or(|it| it.is_on_row_of(&block.head.place(NAME))) {
            add_rule(draft, name, block, report);
        }
    }

    fn sort(&self, database: &mut Database) {
        database.mind.questions.sort_by(|a, b| a.name.cmp(&b.name));
    }

    fn keywords(&self) -> &'static [&'static str] {
        &[KEYWORD]
    }

    fn encode(&self, database: &Database, out: &mut Writer) {
        for question in &database.mind.questions {
            out.start(KEYWORD, question.name.as_str());
            out.cell(EXPECT, Listed(&question.expects, " "));
            out.cell(TURNS, question.turns);
        }
    }

    fn decode(&self, _: &str, line: &mut Decoder) -> Result<(), Fault> {
        if !line.fields.has(TURNS) {
            return Err(damaged("a question has no turns"));
        }
        let question = question(line.name()?, line);
        line.database.mind.questions.push(question);
        Ok(())
    }

    fn verify(&self, database: &Database, _: &Defined) -> Result<(), Fault> {
        unique(KEYWORD, database.mind.questions.iter().map(|it| &it.name)).map(drop)
    }
}

fn add_rule<'a>(draft: &mut Draft<'a>, name: Name, block: &Block<'a>, report: &mut Report) {
    let (head, place) = (block.head, block.head.place(NAME));
    let is_free = !draft.names(&rules::SPEC).has(&name);
    draft.names_mut(&rules::SPEC).define(&name, place, Code::DuplicateName, report);
    if is_free {
        draft.names_mut(&responses::SPEC).define(&name, place, Code::DuplicateName, report);
    }
    responses::add_own_group(draft, name.clone(), block, report);
    let implied = vec![equals(&supplied::CONCEPT, &names::ASKING), equals(&names::QUESTION, &name)];
    let rule = read_rule(draft, name.clone(), implied, head, report);
    draft.database.rules.push(Arc::new(Rule { tier: Tier::First, groups: vec![name], ..rule }));
    draft.rule_rows.push(head);
}
