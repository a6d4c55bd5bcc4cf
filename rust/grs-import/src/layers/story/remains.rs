//! The Story layer's columns of the actors sheet, which say what a character's death leaves.

use grs_core::Name;
use grs_core::database::Character;
use grs_core::database::story::Remains;
use grs_story::names::{self, ALIVE};

use super::cell_rules::{add_cell, as_text};
use super::goods::{goods, goods_text};
use super::items;
use crate::codec::{Decoder, Defined, Writer, expect_known};
use crate::declaration::ActorColumns;
use crate::diagnostic::{Fault, Report};
use crate::draft::Draft;
use crate::schema::{CellType, Column};
use crate::sheets::rules::RULE_KEYWORD;
use crate::syntax::{self, Parser};
use crate::table::{Cells, Record};

const CARRIES: &Column =
    &Column::new("carries", CellType::Notation, "The items on the character's body: key coin:3.");

const DEAD: &Column = &Column::new(
    "dead",
    CellType::Notation,
    "yes, or a word such as drowned, if the character starts as a body.",
);

const DEATH_LINE: &Column =
    &Column::new("death_line", CellType::Prose, "The text that is shown as the character dies.");

const BODY_LINE: &Column =
    &Column::new("body_line", CellType::Prose, "The text for the first look at the body.");

pub(super) struct RemainsColumns;

impl ActorColumns for RemainsColumns {
    fn columns(&self) -> &'static [&'static Column] {
        &[CARRIES, DEAD, DEATH_LINE, BODY_LINE]
    }

    fn read<'a>(
        &self,
        actor: &mut Character,
        draft: &mut Draft<'a>,
        row: Record<'a>,
        report: &mut Report,
    ) {
        let owner = [actor.name.as_str()];
        actor.story = Remains {
            carries: row.parse(CARRIES, report, goods).unwrap_or_default(),
            dead: row.parse(DEAD, report, dead).flatten(),
            death_line: add_cell(draft, &owner, row, as_text!(DEATH_LINE), report),
            body_line: add_cell(draft, &owner, row, as_text!(BODY_LINE), report),
        };
        let carried = actor.story.carries.iter().map(|(item, _)| item);
        draft.refer(&items::SPEC, carried, row.place(CARRIES));
    }

    fn encode(&self, actor: &Character, out: &mut Writer) {
        out.cell(CARRIES, goods_text(&actor.story.carries));
        out.optional(DEAD, actor.story.dead.as_ref());
        out.optional(DEATH_LINE, actor.story.death_line.as_ref());
        out.optional(BODY_LINE, actor.story.body_line.as_ref());
    }

    fn decode(&self, actor: &mut Character, line: &mut Decoder) {
        actor.story = Remains {
            carries: line.get(CARRIES, goods).unwrap_or_default(),
            dead: line.get(DEAD, Parser::word),
            death_line: line.get(DEATH_LINE, Parser::word),
            body_line: line.get(BODY_LINE, Parser::word),
        };
    }

    fn verify(&self, actor: &Character, defined: &Defined) -> Result<(), Fault> {
        let rules = actor.story.death_line.iter().chain(&actor.story.body_line);
        expect_known(RULE_KEYWORD, &defined.rules, rules)
    }
}

/// Parses how a character died before the game began. Gives `None` if the character is alive.
fn dead(parser: &mut Parser, text: &str) -> Result<Option<Name>, Fault> {
    match parser.yes_or_no(text) {
        Ok(is_dead) => Ok(is_dead.then(|| names::DEAD.clone())),
        Err(_) => {
            let how = syntax::word(text)
                .map_err(|it| it.help("write `yes`, or one word such as `drowned`"))?;
            Ok(Some(how).filter(|how| *how != *ALIVE))
        }
    }
}
