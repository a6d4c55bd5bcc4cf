//! The concepts sheet: the priority and the timing of each thing that can happen.

use grs_core::database::{Concept, ConceptTiming, Database, Listed, NameKind};
use grs_core::{Name, Time};

use super::rules::{APPLY_ACTOR, APPLY_WORLD};
use crate::codec::{Decoder, Defined, Writer, unique};
use crate::declaration::SheetImport;
use crate::diagnostic::{Fault, Report};
use crate::draft::Draft;
use crate::schema::{
    COOLDOWN, CellType, Choices, Column, Evidence, NAME, Recognition, SheetSpec, WAS,
};
use crate::syntax::{self, Parser};
use crate::table::{Block, Cells};

const KEYWORD: &str = "concept";

const PRIORITY: &Column = &Column::new(
    "priority",
    CellType::Number,
    "A higher number interrupts a lower. nopriority is for background chatter.",
)
.with_choices(Choices::Words(&["nopriority", "0", "1", "5", "10"]))
.with_evidence(Evidence::Strong);

pub(crate) const WAIT: &Column =
    &Column::new("wait", CellType::Seconds, "Seconds that a busy actor keeps this in mind.")
        .with_evidence(Evidence::Strong)
        .with_width(9);

pub(crate) const CHANNEL: &Column = &Column::new(
    "channel",
    CellType::Name,
    "The channel that it is spoken on, such as radio. Only actors who have the channel take part.",
);

pub(crate) static SPEC: SheetSpec = SheetSpec {
    title: "concepts",
    item: "concept",
    columns: &[&[
        &NAME.with_note("Something that happens in the game."),
        PRIORITY,
        &COOLDOWN.with_note("Seconds before anyone answers this concept again."),
        WAIT,
        CHANNEL,
        // The rules sheet has these two as well, and gets a header that speaks for neither sheet.
        &APPLY_ACTOR
            .with_note(
                "Facts that the actor remembers at every such query, answered or not: hits:++1.",
            )
            .with_evidence(Evidence::Weak),
        &APPLY_WORLD
            .with_note("Facts for everyone to remember, written like applyactor.")
            .with_evidence(Evidence::Weak),
        WAS,
    ]],
    recognition: Recognition::BestFit,
    saved_as: Some(NameKind::Concept),
    ..SheetSpec::DEFAULT
};

fn concept(name: Name, cells: &mut impl Cells) -> Concept {
    let timing = ConceptTiming {
        priority: cells.get(PRIORITY, Parser::priority),
        cooldown: cells.get(COOLDOWN, Parser::seconds).unwrap_or_default(),
        wait: cells.get(WAIT, Parser::seconds).unwrap_or_default(),
    };
    Concept {
        name,
        timing,
        channel: cells.get(CHANNEL, |_, text| syntax::spaced_name(text)),
        actor_writes: cells.get(APPLY_ACTOR, Parser::writes).unwrap_or_default(),
        world_writes: cells.get(APPLY_WORLD, Parser::writes).unwrap_or_default(),
    }
}

pub(crate) struct Concepts;

impl SheetImport for Concepts {
    fn spec(&self) -> &'static SheetSpec {
        &SPEC
    }

    fn read<'a>(&self, draft: &mut Draft<'a>, block: &Block<'a>, report: &mut Report) {
        let Some(name) = draft.define_single_row(block, report, syntax::spaced_name) else {
            return;
        };
        draft.database.concepts.push(concept(name, &mut (block.head, report)));
        draft.keep_row(block.head);
    }

    fn sort(&self, database: &mut Database) {
        database.concepts.sort_by(|a, b| a.name.cmp(&b.name));
    }

    fn keywords(&self) -> &'static [&'static str] {
        &[KEYWORD]
    }

    fn encode(&self, database: &Database, out: &mut Writer) {
        for Concept { name, timing, channel, actor_writes, world_writes } in &database.concepts {
            out.start(KEYWORD, name.as_str());
            out.optional(PRIORITY, timing.priority);
            out.unless(COOLDOWN, timing.cooldown, Time::ZERO);
            out.unless(WAIT, timing.wait, Time::ZERO);
            out.optional(CHANNEL, channel.as_ref());
            out.cell(APPLY_ACTOR, Listed(actor_writes, " "));
            out.cell(APPLY_WORLD, Listed(world_writes, " "));
        }
    }

    fn decode(&self, _: &str, line: &mut Decoder) -> Result<(), Fault> {
        let concept = concept(syntax::spaced_name(line.title())?, line);
        line.database.concepts.push(concept);
        Ok(())
    }

    fn verify(&self, database: &Database, _: &Defined) -> Result<(), Fault> {
        unique(KEYWORD, database.concepts.iter().map(|it| &it.name)).map(drop)
    }
}
