//! The actors sheet: a row for each character, with columns that belong to the layers.

use grs_core::Name;
use grs_core::database::{Character, Database, NameKind};

use crate::codec::{Decoder, Defined, Writer, unique};
use crate::declaration::{ActorColumns, SheetImport};
use crate::diagnostic::{Code, Fault, Report};
use crate::draft::Draft;
use crate::schema::{Candidate, Certainty, Column, NAME, Naming, Recognition, SheetSpec, WAS};
use crate::syntax;
use crate::table::Block;

const KEYWORD: &str = "actor";

pub(crate) static SPEC: SheetSpec = SheetSpec {
    title: "actors",
    item: "actor",
    columns: &[&[NAME, WAS]],
    recognition: Recognition::Rule(recognise),
    naming: Some(Naming {
        noun: "actor",
        code: Code::UnknownCharacter,
        help: "give it a row in an actors sheet",
    }),
    saved_as: Some(NameKind::Character),
    lists_characters: true,
    ..SheetSpec::DEFAULT
};

fn recognise(header: &Candidate) -> Option<Certainty> {
    let of_layers = Vec::from_iter(header.own.iter().copied().filter(|&it| it != NAME));
    (header.fits() && header.has_name_and_any(&of_layers)).then_some(Certainty::Likely)
}

/// The actors sheet, with the columns of each layer that has some.
pub(crate) struct Actors(pub Vec<&'static dyn ActorColumns>);

fn blank(name: Name) -> Character {
    Character { name, mind: Default::default(), story: Default::default() }
}

impl SheetImport for Actors {
    fn spec(&self) -> &'static SheetSpec {
        &SPEC
    }

    fn added_columns(&self) -> Vec<&'static Column> {
        self.0.iter().flat_map(|layer| layer.columns()).copied().collect()
    }

    fn read<'a>(&self, draft: &mut Draft<'a>, block: &Block<'a>, report: &mut Report) {
        let Some(name) = draft.define_single_row(block, report, syntax::spaced_name) else {
            return;
        };
        let mut actor = blank(name);
        self.0.iter().for_each(|layer| layer.read(&mut actor, draft, block.head, report));
        draft.database.actors.push(actor);
        draft.keep_row(block.head);
    }

    fn sort(&self, database: &mut Database) {
        database.actors.sort_by(|a, b| a.name.cmp(&b.name));
    }

    fn keywords(&self) -> &'static [&'static str] {
        &[KEYWORD]
    }

    fn encode(&self, database: &Database, out: &mut Writer) {
        for actor in &database.actors {
            out.start(KEYWORD, actor.name.as_str());
            self.0.iter().for_each(|layer| layer.encode(actor, out));
        }
    }

    fn decode(&self, _: &str, line: &mut Decoder) -> Result<(), Fault> {
        let mut actor = blank(syntax::spaced_name(line.title())?);
        self.0.iter().for_each(|layer| layer.decode(&mut actor, line));
        line.database.actors.push(actor);
        Ok(())
    }

    fn verify(&self, database: &Database, defined: &Defined) -> Result<(), Fault> {
        unique(KEYWORD, database.actors.iter().map(|it| &it.name))?;
        let verify = |actor| self.0.iter().try_for_each(|layer| layer.verify(actor, defined));
        database.actors.iter().try_for_each(verify)
    }
}
