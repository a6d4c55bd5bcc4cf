//! The facts sheet: the facts that the game supplies, with their types and defaults.

use grs_core::database::{Database, Fact, FactKind, Literal, NameKind};
use grs_core::{Name, fold};

use crate::codec::{Decoder, Defined, Writer, unique};
use crate::declaration::SheetImport;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::Draft;
use crate::schema::{
    Candidate, CellType, Certainty, Choices, Column, Evidence, NAME, Recognition, SheetSpec, WAS,
};
use crate::syntax;
use crate::table::{Block, Cells};

const KEYWORD: &str = "fact";

const TYPE: &Column =
    &Column::new("type", CellType::Notation, "number, text, bool, or actor for the name of one.")
        .with_choices(Choices::Words(&["number", "text", "bool", "actor"]))
        .with_evidence(Evidence::Strong);

const DEFAULT: &Column =
    &Column::new("default", CellType::Notation, "The value while the game has not set the fact.")
        .with_evidence(Evidence::Strong);

pub(crate) static SPEC: SheetSpec = SheetSpec {
    title: "facts",
    item: "fact",
    columns: &[&[
        &NAME.with_note(
            "A fact that the game supplies. Any other that no rule writes gets a warning.",
        ),
        TYPE,
        DEFAULT,
        WAS,
    ]],
    recognition: Recognition::Rule(recognise),
    saved_as: Some(NameKind::Fact),
    ..SheetSpec::DEFAULT
};

fn recognise(header: &Candidate) -> Option<Certainty> {
    let count = header.count(&[TYPE, DEFAULT]);
    (header.has(NAME) && header.fits() && header.is_shown_by(count > 0, count == 2))
        .then_some(Certainty::Likely)
}

fn fact(name: Name, cells: &mut impl Cells) -> Fact {
    let kind = cells.get(TYPE, |_, text| kind(text));
    let default = cells.get(DEFAULT, |parser, text| parser.value_of(kind, text));
    Fact { name, kind, default }
}

/// Parses a fact's type. GDScript's names count too, since a programmer may well write them.
fn kind(text: &str) -> Result<FactKind, Fault> {
    match fold(text).as_str() {
        "number" | "int" | "integer" | "float" => Ok(FactKind::Number),
        "text" | "string" | "stringname" => Ok(FactKind::Text),
        "bool" | "boolean" | "yes/no" => Ok(FactKind::Bool),
        "actor" | "grsactor" => Ok(FactKind::Actor),
        _ => Err(Fault::new(Code::BadType, format!("{} is not a type of fact", Shown(text)))
            .help("write `number`, `text`, `bool` or `actor`, or leave the cell blank")
            .did_you_mean(grs_core::nearest(text, ["number", "text", "bool", "actor"]))),
    }
}

pub(crate) struct Facts;

impl SheetImport for Facts {
    fn spec(&self) -> &'static SheetSpec {
        &SPEC
    }

    fn read<'a>(&self, draft: &mut Draft<'a>, block: &Block<'a>, report: &mut Report) {
        let Some(name) = draft.define_single_row(block, report, syntax::word) else { return };
        draft.database.facts.push(fact(name, &mut (block.head, report)));
    }

    fn sort(&self, database: &mut Database) {
        database.facts.sort_by(|a, b| a.name.cmp(&b.name));
    }

    fn keywords(&self) -> &'static [&'static str] {
        &[KEYWORD]
    }

    fn encode(&self, database: &Database, out: &mut Writer) {
        for fact in &database.facts {
            out.start(KEYWORD, fact.name.as_str());
            out.optional(TYPE, fact.kind.map(FactKind::as_str));
            out.optional(DEFAULT, fact.default.as_ref().map(Literal));
        }
    }

    fn decode(&self, _: &str, line: &mut Decoder) -> Result<(), Fault> {
        let fact = fact(line.name()?, line);
        line.database.facts.push(fact);
        Ok(())
    }

    fn verify(&self, database: &Database, _: &Defined) -> Result<(), Fault> {
        unique(KEYWORD, database.facts.iter().map(|it| &it.name)).map(drop)
    }
}
