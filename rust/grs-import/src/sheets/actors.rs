//! The actors sheet: a row for each character, with the core's columns and those of the layers.

use grs_core::Name;
use grs_core::database::{Character, Database, NameKind};

use crate::codec::{Decoder, Defined, Writer, unique};
use crate::declaration::{ActorColumns, SheetImport};
use crate::diagnostic::{Code, Fault, Report};
use crate::draft::Draft;
use crate::schema::{
    Candidate, CellType, Certainty, Column, NAME, Naming, Recognition, SheetSpec, WAS,
};
use crate::syntax;
use crate::table::{Block, Cells};

const KEYWORD: &str = "actor";

pub(crate) const CHANNELS: &Column = &Column::new(
    "channels",
    CellType::Notation,
    "The channels that the character has, such as radio.",
);

const TALK_GROUP: &Column = &Column::new(
    "talk_group",
    CellType::Notation,
    "Characters with the same talk group speak one at a time.",
);

pub(crate) const PORTRAIT: &Column = &Column::new(
    "portrait",
    CellType::Text,
    "The character's picture in a dialogue box, as in res://faces/gus_{face}.png.",
);

const DISPLAY_NAME: &Column = &Column::new(
    "display_name",
    CellType::Text,
    "The name that the player sees, and that is translated. Blank is the name itself.",
);

pub(crate) static SPEC: SheetSpec = SheetSpec {
    title: "actors",
    item: "actor",
    columns: &[&[NAME, DISPLAY_NAME, CHANNELS, TALK_GROUP, PORTRAIT, WAS]],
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
    let of_layers = Vec::from_iter(
        header
            .own
            .iter()
            .copied()
            .filter(|it| ![NAME, DISPLAY_NAME, CHANNELS, PORTRAIT].contains(it)),
    );
    // A game's own table may have these everyday words, so they count only under the sheet's title.
    let has_own = header.file_has_title
        && (header.has_name_and_any(&[CHANNELS, PORTRAIT])
            || (header.has_name_and_any(&[DISPLAY_NAME]) && header.is_pure()));
    (header.fits() && (has_own || header.has_name_and_any(&of_layers))).then_some(Certainty::Likely)
}

/// The actors sheet, with the columns of each layer that has some.
pub(crate) struct Actors(pub Vec<&'static dyn ActorColumns>);

/// Reads the core's own columns. The layers fill in the rest.
fn character(name: Name, cells: &mut impl Cells) -> Character {
    let channels = cells.get(CHANNELS, |parser, text| {
        Ok(parser.each(syntax::split_list(text), |_, it| syntax::spaced_name(it)))
    });
    Character {
        name,
        display_name: cells.get(DISPLAY_NAME, |_, text| Ok(text.to_owned())).unwrap_or_default(),
        channels: channels.unwrap_or_default(),
        talk_group: cells.get(TALK_GROUP, |_, it| syntax::spaced_name(it)).unwrap_or("".into()),
        portrait: cells.get(PORTRAIT, |_, text| Ok(text.to_owned())).unwrap_or_default(),
        mind: Default::default(),
        story: Default::default(),
    }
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
        let mut actor = character(name, &mut (block.head, &mut *report));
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
            out.cell(
                CHANNELS,
                Vec::from_iter(actor.channels.iter().map(syntax::in_list)).join(" "),
            );
            out.cell(TALK_GROUP, actor.talk_group.as_str());
            out.cell(DISPLAY_NAME, &actor.display_name);
            out.cell(PORTRAIT, &actor.portrait);
            self.0.iter().for_each(|layer| layer.encode(actor, out));
        }
    }

    fn decode(&self, _: &str, line: &mut Decoder) -> Result<(), Fault> {
        let mut actor = character(syntax::spaced_name(line.title())?, line);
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
