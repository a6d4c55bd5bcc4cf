//! The items sheet: the things that the party can carry, read and use.

use grs_core::database::story::Item;
use grs_core::database::{Database, Line, NameKind};

use super::cell_rules::{add_cell, add_rule, as_text, label};
use super::parts::out_of_place;
use crate::codec::{Decoder, Defined, Writer, expect_known, unique};
use crate::declaration::SheetImport;
use crate::diagnostic::{Code, Fault, Report};
use crate::draft::Draft;
use crate::schema::{
    Candidate, CellType, Certainty, Column, EFFECTS, NAME, Naming, Recognition, SheetSpec, WAS,
};
use crate::sheets::made_rules::stem;
use crate::sheets::responses;
use crate::sheets::rules::RULE_KEYWORD;
use crate::syntax::{self, Parser};
use crate::table::{Block, Cells, Roles};

const KEYWORD: &str = "item";

const ID: &Column = &responses::ID.with_note("Names the item in other cells, with no spaces.");

const DESCRIPTION: &Column =
    &Column::new("description", CellType::Prose, "What the player is told of the item.");

const READ: &Column = &Column::new("read", CellType::Prose, "The text, if the item is a note.");

const ON_READ: &Column =
    &Column::new("on_read", CellType::Notation, "Effects that run at the first reading.");

const ON_USE: &Column = &Column::new(
    "on_use",
    CellType::Notation,
    "Effects that run when the item is used. To use it up, start with take and its id.",
);

pub(super) static SPEC: SheetSpec = SheetSpec {
    title: "items",
    has_common_title: true,
    item: "item",
    key: ID,
    key_in_words: Some("the id of an item"),
    columns: &[&[
        ID,
        &NAME.with_note("What the player sees it called."),
        DESCRIPTION,
        READ,
        ON_READ,
        ON_USE,
        WAS,
    ]],
    required: &[ID],
    recognition: Recognition::Rule(recognise),
    naming: Some(Naming {
        noun: "item",
        code: Code::UnknownItem,
        help: "define it in an items sheet, which is headed `id,name,description` and has `x_` \
               before any column of your own",
    }),
    saved_as: Some(NameKind::Item),
    ..SheetSpec::DEFAULT
};

/// Many games have an items table of their own, so the title alone is not enough.
fn recognise(header: &Candidate) -> Option<Certainty> {
    let is_shown = match header.has_any(&[READ, ON_READ, ON_USE]) {
        true => header.file_has_title || (header.has(ID) && header.is_pure()),
        false => header.file_has_title && header.has(ID) && header.has(NAME) && header.is_pure(),
    };
    (header.fits() && is_shown).then_some(Certainty::Likely)
}

/// Each text and each list of effects becomes a rule, and the item keeps the rule's name.
pub(super) struct Items;

impl SheetImport for Items {
    fn spec(&self) -> &'static SheetSpec {
        &SPEC
    }

    fn read<'a>(&self, draft: &mut Draft<'a>, block: &Block<'a>, report: &mut Report) {
        let Some(id) = draft.define_single_row(block, report, syntax::word) else { return };
        let row = block.head;
        if row.text(ON_READ).is_some() && row.text(READ).is_none() {
            let cause = "this item has nothing under `read`, so these effects never run";
            let fault = Fault::new(Code::MisplacedValue, cause)
                .help("give it a text, or move them to `on_use`");
            report.add(row.place(ON_READ), fault);
        }
        let named = row.with_roles(as_text!(NAME));
        let name =
            Line { text: row.text(NAME).unwrap_or(id.as_str()).to_owned(), ..label(named, report) };
        let name =
            add_rule(draft, &stem(&["item", id.as_str(), NAME.header]), Some(name), named, report);
        let mut rule = |roles: Roles| add_cell(draft, &["item", id.as_str()], row, roles, report);
        let item = Item {
            name,
            description: rule(as_text!(DESCRIPTION)),
            read: rule(as_text!(READ)),
            on_read: rule(&[(EFFECTS, Some(ON_READ))]),
            on_use: rule(&[(EFFECTS, Some(ON_USE))]),
            id,
        };
        draft.database.story.items.push(item);
    }

    fn sort(&self, database: &mut Database) {
        database.story.items.sort_by(|a, b| a.id.cmp(&b.id));
    }

    fn keywords(&self) -> &'static [&'static str] {
        &[KEYWORD]
    }

    fn encode(&self, database: &Database, out: &mut Writer) {
        for item in &database.story.items {
            out.start(KEYWORD, item.id.as_str());
            out.cell(NAME, &item.name);
            out.optional(DESCRIPTION, item.description.as_ref());
            out.optional(READ, item.read.as_ref());
            out.optional(ON_READ, item.on_read.as_ref());
            out.optional(ON_USE, item.on_use.as_ref());
        }
    }

    fn decode(&self, keyword: &str, line: &mut Decoder) -> Result<(), Fault> {
        let item = Item {
            id: line.name()?,
            name: line.get(NAME, Parser::word).ok_or_else(|| out_of_place(keyword))?,
            description: line.get(DESCRIPTION, Parser::word),
            read: line.get(READ, Parser::word),
            on_read: line.get(ON_READ, Parser::word),
            on_use: line.get(ON_USE, Parser::word),
        };
        line.database.story.items.push(item);
        Ok(())
    }

    fn verify(&self, database: &Database, defined: &Defined) -> Result<(), Fault> {
        let ids = unique(KEYWORD, database.story.items.iter().map(|it| &it.id))?;
        let stocked = database.story.stocks.iter().flat_map(|it| &it.contents);
        let carried = database.actors.iter().flat_map(|it| &it.story.carries);
        expect_known(KEYWORD, &ids, stocked.chain(carried).map(|(item, _)| item))?;
        let rules = database.story.items.iter().flat_map(|it| {
            [&it.description, &it.read, &it.on_read, &it.on_use]
                .into_iter()
                .flatten()
                .chain([&it.name])
        });
        expect_known(RULE_KEYWORD, &defined.rules, rules)
    }
}
