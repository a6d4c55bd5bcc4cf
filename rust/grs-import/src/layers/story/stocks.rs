//! The stocks sheet: what chests and shops hold when they are first opened.

use grs_core::Name;
use grs_core::database::story::Stock;
use grs_core::database::{Database, Listed, NameKind};

use super::goods::{goods, goods_text};
use super::items;
use crate::codec::{Decoder, Defined, Writer, unique};
use crate::declaration::SheetImport;
use crate::diagnostic::{Fault, Report};
use crate::draft::Draft;
use crate::schema::{Candidate, CellType, Certainty, Column, Recognition, SheetSpec, WAS};
use crate::sheets::responses;
use crate::syntax::{self, Parser};
use crate::table::{Block, Cells};

const KEYWORD: &str = "stock";

const ID: &Column = &responses::ID.with_note("Names the stock, with no spaces.");

const CONTENTS: &Column =
    &Column::new("contents", CellType::Notation, "Items, with a count after a colon: key coin:3.");

pub(super) const PER_MEMBER: &Column = &Column::new(
    "per_member",
    CellType::Notation,
    "Concepts to ask of each member of the party, whose rules may add to the stock.",
);

pub(super) static SPEC: SheetSpec = SheetSpec {
    title: "stocks",
    has_common_title: true,
    item: "stock",
    key: ID,
    key_in_words: Some("the id of a stock"),
    columns: &[&[ID, CONTENTS, PER_MEMBER, WAS]],
    required: &[ID],
    recognition: Recognition::Rule(recognise),
    saved_as: Some(NameKind::Stock),
    ..SheetSpec::DEFAULT
};

fn recognise(header: &Candidate) -> Option<Certainty> {
    let is_shown = || header.file_has_title || (header.has(ID) && header.is_pure());
    (header.has(PER_MEMBER) || (header.has(CONTENTS) && is_shown())).then_some(Certainty::Likely)
}

fn stock(id: Name, cells: &mut impl Cells) -> Stock {
    Stock {
        id,
        contents: cells.get(CONTENTS, goods).unwrap_or_default(),
        per_member: cells.get(PER_MEMBER, concepts).unwrap_or_default(),
    }
}

fn concepts(parser: &mut Parser, text: &str) -> Result<Vec<Name>, Fault> {
    Ok(parser.each(syntax::split_list(text), |_, item| syntax::spaced_name(item)))
}

pub(super) struct Stocks;

impl SheetImport for Stocks {
    fn spec(&self) -> &'static SheetSpec {
        &SPEC
    }

    fn read<'a>(&self, draft: &mut Draft<'a>, block: &Block<'a>, report: &mut Report) {
        let Some(id) = draft.define_single_row(block, report, syntax::word) else { return };
        let stock = stock(id, &mut (block.head, report));
        let listed = stock.contents.iter().map(|(item, _)| item);
        draft.refer(&items::SPEC, listed, block.head.place(CONTENTS));
        draft.database.story.stocks.push(stock);
        draft.keep_row(block.head);
    }

    fn sort(&self, database: &mut Database) {
        database.story.stocks.sort_by(|a, b| a.id.cmp(&b.id));
    }

    fn keywords(&self) -> &'static [&'static str] {
        &[KEYWORD]
    }

    fn encode(&self, database: &Database, out: &mut Writer) {
        for stock in &database.story.stocks {
            let concepts = Vec::from_iter(stock.per_member.iter().map(syntax::in_list));
            out.start(KEYWORD, stock.id.as_str());
            out.cell(CONTENTS, goods_text(&stock.contents));
            out.cell(PER_MEMBER, Listed(&concepts, " "));
        }
    }

    fn decode(&self, _: &str, line: &mut Decoder) -> Result<(), Fault> {
        let stock = stock(line.name()?, line);
        line.database.story.stocks.push(stock);
        Ok(())
    }

    fn verify(&self, database: &Database, _: &Defined) -> Result<(), Fault> {
        unique(KEYWORD, database.story.stocks.iter().map(|it| &it.id)).map(drop)
    }
}
