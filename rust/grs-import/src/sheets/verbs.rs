//! The verbs sheet: the game's own verbs, which effects may call.

use grs_core::Name;
use grs_core::database::{Database, Listed, Verb};

use crate::codec::{Decoder, Defined, Writer, unique};
use crate::declaration::SheetImport;
use crate::diagnostic::{Fault, Report};
use crate::draft::Draft;
use crate::schema::{CellType, Certainty, Column, NAME, Recognition, SheetSpec, WAS};
use crate::syntax::{self, Parser};
use crate::table::{Block, Cells};

const KEYWORD: &str = "verb";

const ARGUMENTS: &Column = &Column::new(
    "arguments",
    CellType::Notation,
    "A name for each argument. One that ends in ? may be left out, and ... takes any number.",
);

const WAITS: &Column = &Column::new(
    "waits",
    CellType::YesOrNo,
    "If yes, the effects after the verb wait until it has finished, and so does its talk or conversation.",
);

pub(crate) static SPEC: SheetSpec = SheetSpec {
    title: "verbs",
    item: "verb",
    columns: &[&[
        &NAME.with_note("A verb that the game's script carries out."),
        ARGUMENTS,
        WAITS,
        WAS,
    ]],
    recognition: Recognition::Rule(|header| {
        header.has_name_and_any(&[ARGUMENTS, WAITS]).then_some(Certainty::Likely)
    }),
    ..SheetSpec::DEFAULT
};

fn verb(name: Name, cells: &mut impl Cells) -> Verb {
    let parameters = cells.get(ARGUMENTS, Parser::parameters).unwrap_or_default();
    Verb { name, parameters, waits: cells.get(WAITS, Parser::yes_or_no).unwrap_or_default() }
}

pub(crate) struct Verbs;

impl SheetImport for Verbs {
    fn spec(&self) -> &'static SheetSpec {
        &SPEC
    }

    /// An effect is read knowing whether its verb is the game's.
    fn is_read_first(&self) -> bool {
        true
    }

    fn read<'a>(&self, draft: &mut Draft<'a>, block: &Block<'a>, report: &mut Report) {
        let Some(name) = draft.define_single_row(block, report, syntax::word) else { return };
        draft.database.verbs.push(verb(name, &mut (block.head, report)));
    }

    fn sort(&self, database: &mut Database) {
        database.verbs.sort_by(|a, b| a.name.cmp(&b.name));
    }

    fn keywords(&self) -> &'static [&'static str] {
        &[KEYWORD]
    }

    fn encode(&self, database: &Database, out: &mut Writer) {
        for verb in &database.verbs {
            out.start(KEYWORD, verb.name.as_str());
            out.cell(ARGUMENTS, Listed(&verb.parameters, " "));
            out.unless(WAITS, verb.waits, false);
        }
    }

    fn decode(&self, _: &str, line: &mut Decoder) -> Result<(), Fault> {
        let verb = verb(line.name()?, line);
        line.database.verbs.push(verb);
        Ok(())
    }

    fn verify(&self, database: &Database, _: &Defined) -> Result<(), Fault> {
        unique(KEYWORD, database.verbs.iter().map(|it| &it.name)).map(drop)
    }
}
