//! The deeds sheet: the things that characters do, and who learns of them.

use grs_core::database::social::{DeedKind, Reach};
use grs_core::database::{Database, NameKind};
use grs_core::{Name, fold};

use super::cells::{amount, share};
use crate::codec::{Decoder, Defined, Writer, unique};
use crate::declaration::SheetImport;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::Draft;
use crate::schema::{
    Candidate, CellType, Certainty, Choices, Column, NAME, Naming, Recognition, SheetSpec, WAS,
};
use crate::syntax::{self, Parser};
use crate::table::{Block, Cells};

const KEYWORD: &str = "deed";

pub(super) const IMPACT: &Column = &Column::new(
    "impact",
    CellType::Number,
    "How good or bad the deed is for its target, from -100 to 100.",
);

pub(super) const BEARINGS: &Column = &Column::new(
    "bearings",
    CellType::Notation,
    "How the deed bears on each motivation: justice:60 peace:-20.",
);

const REACH: &Column =
    &Column::new("reach", CellType::Notation, "Who learns of the deed at once. Blank is sight.")
        .with_choices(Choices::Words(&["victim", "sight", "shout", "radio", "hive"]));

const RADIUS: &Column = &Column::new(
    "radius",
    CellType::Number,
    "How far sight and shout reach. Blank is the project's nearby radius.",
);

const LASTS: &Column = &Column::new(
    "lasts",
    CellType::Seconds,
    "Seconds until everyone forgets the deed. Blank is 1800, and 0 is for ever.",
);

const BLAME: &Column = &Column::new(
    "blame",
    CellType::Number,
    "The share that also falls on the doer's first parent, from 0 to 1.",
);

pub(super) const SECRET: &Column = &Column::new(
    "secret",
    CellType::YesOrNo,
    "If yes, the target learns of the deed only as anyone else would.",
);

pub(super) static SPEC: SheetSpec = SheetSpec {
    title: "deeds",
    item: "deed",
    columns: &[&[
        &NAME.with_note("Names a kind of deed, with no spaces."),
        IMPACT,
        BEARINGS,
        REACH,
        RADIUS,
        LASTS,
        BLAME,
        SECRET,
        WAS,
    ]],
    recognition: Recognition::Rule(recognise),
    naming: Some(Naming {
        noun: "deed",
        code: Code::UnknownDeed,
        help: "define it in a deeds sheet, which is headed `name,impact,reach`",
    }),
    saved_as: Some(NameKind::Deed),
    ..SheetSpec::DEFAULT
};

fn recognise(header: &Candidate) -> Option<Certainty> {
    (header.fits() && header.has_name_and_any(&[IMPACT, BEARINGS])).then_some(Certainty::Likely)
}

fn deed(name: Name, cells: &mut impl Cells) -> DeedKind {
    DeedKind {
        name,
        impact: cells.get(IMPACT, amount),
        bearings: cells.get(BEARINGS, bearings).unwrap_or_default(),
        reach: cells.get(REACH, reach),
        radius: cells.get(RADIUS, radius),
        lasts: cells.get(LASTS, Parser::seconds),
        blame: cells.get(BLAME, share),
        is_secret: cells.get(SECRET, Parser::yes_or_no),
    }
}

pub(super) struct Deeds;

impl SheetImport for Deeds {
    fn spec(&self) -> &'static SheetSpec {
        &SPEC
    }

    fn read<'a>(&self, draft: &mut Draft<'a>, block: &Block<'a>, report: &mut Report) {
        let Some(name) = draft.define_single_row(block, report, syntax::word) else { return };
        draft.database.social.deeds.push(deed(name, &mut (block.head, report)));
        draft.keep_row(block.head);
    }

    fn sort(&self, database: &mut Database) {
        database.social.deeds.sort_by(|a, b| a.name.cmp(&b.name));
    }

    fn keywords(&self) -> &'static [&'static str] {
        &[KEYWORD]
    }

    fn encode(&self, database: &Database, out: &mut Writer) {
        for deed in &database.social.deeds {
            out.start(KEYWORD, deed.name.as_str());
            out.optional(IMPACT, deed.impact);
            out.cell(BEARINGS, syntax::amounts_text(&deed.bearings));
            out.optional(REACH, deed.reach.map(Reach::as_str));
            out.optional(RADIUS, deed.radius);
            out.optional(LASTS, deed.lasts);
            out.optional(BLAME, deed.blame);
            out.optional(SECRET, deed.is_secret);
        }
    }

    fn decode(&self, _: &str, line: &mut Decoder) -> Result<(), Fault> {
        let deed = deed(line.name()?, line);
        line.database.social.deeds.push(deed);
        Ok(())
    }

    fn verify(&self, database: &Database, _: &Defined) -> Result<(), Fault> {
        unique(KEYWORD, database.social.deeds.iter().map(|it| &it.name)).map(drop)
    }
}

fn bearings(parser: &mut Parser, text: &str) -> Result<Vec<(Name, f64)>, Fault> {
    parser.amounts(
        text,
        "write `justice:60 peace:-20`, with spaces only between motivations",
        amount,
    )
}

fn reach(_: &mut Parser, text: &str) -> Result<Reach, Fault> {
    Reach::ALL.into_iter().find(|reach| reach.as_str() == fold(text)).ok_or_else(|| {
        Fault::new(Code::BadReach, format!("{} is not a reach", Shown(text)))
            .help("write one of `victim`, `sight`, `shout`, `radio` and `hive`; a distance goes under `radius`")
            .did_you_mean(grs_core::nearest(text, Reach::ALL.map(Reach::as_str)))
    })
}

fn radius(parser: &mut Parser, text: &str) -> Result<f64, Fault> {
    parser.number_as(text, "a distance above 0", |it| (it > 0.0).then_some(it))
}
